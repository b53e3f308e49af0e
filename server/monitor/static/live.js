// Keeps the open page up to date. It polls, and so also sees what other nodes do.

const pause = 2000;

/** @type {((signal: AbortSignal) => Promise<void>) | undefined} */
let work;
let running = new AbortController();
let timer = 0;

/** Calls refresh now, and again and again while the tab is seen. @param {typeof work} refresh It must not throw. */
export function follow(refresh) {
  work = refresh;
  return refreshNow();
}

export async function refreshNow() {
  clearTimeout(timer);
  running.abort();
  const { signal } = (running = new AbortController());
  const began = performance.now();
  await work?.(signal);
  // A page that is costly for the server asks less often.
  const wait = Math.min(Math.max(pause, 5 * (performance.now() - began)), 30 * pause);
  if (work && !signal.aborted) timer = setTimeout(() => document.hidden || refreshNow(), wait);
}

document.addEventListener("visibilitychange", () => document.hidden || refreshNow());
