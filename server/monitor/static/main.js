// Signs in, and opens the page that the address names.

import { here, href } from "./address.js";
import { Refusal, get, keepToken } from "./api.js";
import { h, patch } from "./dom.js";
import { explain } from "./format.js";
import { follow } from "./live.js";
import { comparePage } from "./pages/compare.js";
import { instancePage } from "./pages/instance.js";
import { instancesPage } from "./pages/instances.js";
import { messagePage, messagesPage } from "./pages/messages.js";
import { milestonesPage } from "./pages/milestones.js";
import { processPage } from "./pages/process.js";
import { processesPage } from "./pages/processes.js";
import { sendPage } from "./pages/send.js";
import { signInPage } from "./pages/signin.js";
import { taskPage } from "./pages/task.js";
import { tasksPage } from "./pages/tasks.js";
import { empty, notice } from "./parts/blocks.js";
import { shell } from "./parts/shell.js";

/** Each has the page without an id, and the page with one. @type {Map<string, ((visit: Visit) => Page)[]>} */
const pages = new Map([
  ["processes", [processesPage, processPage]],
  ["instances", [instancesPage, instancePage]],
  ["messages", [messagesPage, messagePage]],
  ["tasks", [tasksPage, taskPage]],
  ["milestones", [milestonesPage]],
  ["send", [sendPage]],
  ["compare", [comparePage]],
]);

const purged = "It may have been purged: what has ended is kept only for a time. ";

/** Why a page may not find what an address names. */
const absences = new Map([["instances", purged], ["messages", purged], ["tasks", "It may be for somebody else, or have been purged with its instance. "]]);

/** @param {Session} session */
function enter(session) {
  const frame = shell(session, signIn, () => {
    keepToken("");
    start();
  });
  document.body.replaceChildren(...frame.parts);
  onhashchange = () => open(session, frame, true);
  open(session, frame, false);
}

/** @param {Session} session @param {import("./parts/shell.js").Shell} frame @param {boolean} moveFocus */
function open(session, frame, moveFocus) {
  if (session.role === "person" && here().page !== "tasks") history.replaceState(null, "", href("tasks"));
  const { page: name, id, query } = here();
  const page = pages.get(name || "processes")?.[id ? 1 : 0]?.({ id, query, session }) ?? lostPage();
  frame.mark(name || "processes");
  document.querySelector("dialog")?.close();
  // The page before stays in sight until this one has its data.
  frame.content.inert = true;
  follow(async (signal) => {
    let view = page.view;
    try {
      await page.refresh(signal);
      frame.report("");
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) reportError(error);
      const missing = error instanceof Refusal && error.status === 404;
      frame.report(missing ? "" : explain(error));
      if (missing) view = lostPage(explain(error), absences.get(name)).view;
      else if (!view.isConnected) view = h("div");
    }
    if (signal.aborted) return;
    const arriving = frame.content.inert;
    const shown = view === page.view;
    if (arriving || shown !== page.view.isConnected) frame.content.replaceChildren(view);
    if (!arriving) return;
    frame.content.inert = false;
    document.title = `${page.title} · Segno`;
    scrollTo(0, 0);
    if (moveFocus) view.querySelector("h1")?.focus({ preventScroll: true });
  });
}

/** @returns {Page} */
function lostPage(why = "There is no page at this address.", reason = "") {
  const hint = [reason, h("a", { href: href("") }, "Go to the start")];
  const view = h("div", {}, h("h1", { tabindex: -1 }, "Not found"), empty(why, hint));
  return { title: "Not found", view, refresh: async () => {} };
}

/** @param {boolean} optional It is true if the server also admits those with no token. */
function signIn(optional) {
  follow(undefined);
  onhashchange = null;
  document.title = "Sign in · Segno";
  document.body.replaceChildren(signInPage(enter, optional ? start : undefined));
  document.getElementsByName("token")[0].focus();
}

function start() {
  const trouble = h("main", { class: "gate" });
  follow(async (signal) => {
    try {
      /** @type {Session} */
      const session = await get("monitor/api/session", {}, signal);
      if (session.role) return enter(session);
      // Without its stale token, the browser may be let in.
      keepToken("");
      signIn((await get("monitor/api/session", {}, signal)).role !== "");
    } catch (error) {
      if (signal.aborted) return;
      patch(trouble, notice("failed", explain(error)));
      document.body.replaceChildren(trouble);
    }
  });
}

document.querySelector(".unstarted")?.remove();
addEventListener("unauthorized", start);
if (typeof JSON.rawJSON === "function") start();
else document.body.append(h("main", { class: "gate" }, notice("failed", "This browser is too old for the monitor: it would round long numbers.")));
