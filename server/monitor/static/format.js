// Words for numbers, times and errors.

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} version */
export const shortVersion = (version) => version.slice(0, 12);

/** @param {unknown} error */
export const explain = (error) => capital(error instanceof Error ? error.message : String(error));

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.9995) return `${Number((seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0))} ms`;
  if (seconds < 59.5) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  const whole = Math.round(seconds);
  /** @type {[number, string, number, string]} */
  const [size, unit, smallSize, smallUnit] = whole < 3600 ? [60, "min", 1, "s"] : whole < 86400 ? [3600, "h", 60, "min"] : [86400, "d", 3600, "h"];
  const rest = Math.floor((whole % size) / smallSize);
  return `${count(Math.floor(whole / size))} ${unit}${rest ? ` ${rest} ${smallUnit}` : ""}`;
}

/** @param {string} from @param {string} [to] It is now if it is absent. */
export const between = (from, to) => duration(Math.max((to ? Date.parse(to) : Date.now()) - Date.parse(from), 0) / 1000);

/** Writes a time in the browser's zone, as 2030-01-31 09:00:00.000. @param {string} time */
export function local(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60000).toISOString().replace("T", " ").slice(0, -1);
}

const relative = new Intl.RelativeTimeFormat("en");

/** @param {string} time */
export function fromNow(time) {
  const minutes = (Date.parse(time) - Date.now()) / 60000;
  if (Math.abs(minutes) < 1) return minutes > 0.1 ? "within a minute" : "just now";
  if (Math.abs(minutes) < 60) return relative.format(Math.round(minutes), "minute");
  if (Math.abs(minutes) < 48 * 60) return relative.format(Math.round(minutes / 60), "hour");
  return relative.format(Math.round(minutes / 1440), "day");
}
