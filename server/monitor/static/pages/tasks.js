// A person's inbox, or for an operator everybody's tasks.

import { href } from "../address.js";
import { get, processes } from "../api.js";
import { h } from "../dom.js";
import { badge, empty, heading, moment, table } from "../parts/blocks.js";
import { field, offer, select } from "../parts/controls.js";
import { listing, pageSize, processChoices } from "../parts/listing.js";
import { gist } from "../parts/value.js";

/** @param {Visit} visit @returns {Page} */
export function tasksPage({ query, session }) {
  const operator = session.role === "operator";
  const status = select("status", [
    ["", "To do"], ["open", "Not claimed"], ["claimed", "Claimed"], ["completed", "Completed"], ["expired", "Expired"], ["withdrawn", "Withdrawn"], ["all", "All"],
  ], query.get("status"));
  const process = select("process", [], query.get("process"));
  const list = listing(query, [field("Show", status), ...(operator ? [field("Process", process)] : [])], async (chosen, signal) => {
    /** @type {{tasks: Task[], next?: string}} */
    const { tasks, next } = await get("v1/tasks", { ...chosen, limit: pageSize }, signal);
    if (operator) offer(process, processChoices(await processes(signal)));
    const none = chosen.status ? empty("No task matches") : empty("Nothing to do", "New tasks appear here by themselves.");
    const content = tasks.length === 0 ? none : table(tasks, (t) => t.id, [
      ["Task", (t) => [h("strong", {}, h("a", { href: href("tasks", t.id) }, t.name)), h("span", { class: "faint" }, ` in ${t.process}`), h("small", { class: "clamp" }, gist(t.data))], "wide"],
      ["Status", (t) => badge(t.status)],
      ["For", (t) => t.assignee ?? (t.candidates.join(", ") || "anybody"), "minor"],
      ["Opened", (t) => moment(t.created), "number minor"],
      ["Due", (t) => t.due && !t.closed && moment(t.due), "number minor"],
    ]);
    return { content, next };
  }, ["Earlier", "Later"]);
  const title = operator ? "Tasks" : "Your tasks";
  const about = operator ? "What instances wait for people to do, oldest first." : `For ${[session.name, ...session.groups ?? []].join(", ")}. The oldest come first.`;
  return { title, view: h("div", {}, heading(title, { about }), list.view), refresh: list.refresh };
}
