// Instances, newest first, by process, status, key or milestone.

import { get, processes } from "../api.js";
import { h } from "../dom.js";
import { between, capital } from "../format.js";
import { badge, empty, heading, idLink, moment, statuses, table } from "../parts/blocks.js";
import { field, offer, select, textInput } from "../parts/controls.js";
import { listing, pageSize, processChoices } from "../parts/listing.js";

/** @param {Row[]} rows @param {boolean} byMilestone */
const rowsView = (rows, byMilestone) => table(rows, (r) => r.milestone ?? r.id, [
  ["Instance", (r) => [r.status === "purged" ? h("code", {}, r.id) : idLink("instances", r.id), h("small", {}, r.process)]],
  ["Status", (r) => badge(r.status)],
  ["Details", (r) => [
    r.keys?.map((key) => h("code", { class: "chip" }, key)),
    r.reason ? h("small", { class: "clamp" }, r.reason) : r.owes && h("small", {}, "Has messages to deliver"),
  ], "wide minor"],
  [byMilestone ? "Reached" : "Started", (r) => moment(r.reached ?? r.started), "number minor"],
  ["Duration", (r) => r.status !== "purged" && h("span", { class: r.ended ? "" : "faint" }, between(r.started, r.ended)), "number minor"],
]);

/** Reads "path=value", or a value alone. @param {string} text @returns {Query} */
function dataFilter(text) {
  const [, path, value] = /^([^=]*)=(.*)$/.exec(text) ?? [];
  return path ? { [`data.${path.trim()}`]: value.trim() } : { data: text };
}

/** @param {Visit} visit @returns {Page} */
export function instancesPage({ query }) {
  const key = textInput("key", query.get("key"), { type: "search", placeholder: "4711, byOrder=4711, or an id" });
  const data = textInput("data", query.get("data"), { type: "search", placeholder: "customer.tier=gold" });
  const process = select("process", [], query.get("process"));
  const status = select("status", [["", "Any status"], ...statuses.map((s) => /** @type {[string, string]} */ ([s, capital(s)]))], query.get("status"));
  const milestone = select("milestone", [], query.get("milestone"));
  const [keyField, dataField] = [field("Key or id", key), field("Milestone's data", data)];
  const parent = query.get("parent") ?? "";
  const fields = [keyField, dataField, field("Process", process), field("Status", status), field("Milestone", milestone), h("input", { type: "hidden", name: "parent", value: parent })];

  const list = listing(query, fields, async (chosen, signal) => {
    keyField.hidden = !!chosen.milestone;
    dataField.hidden = !chosen.milestone;
    const common = { process: chosen.process, status: chosen.status, after: chosen.after, limit: pageSize };
    /** @type {[{instances: Row[], next: string}, Process[], {counts: MilestoneCount[]}]} */
    const [{ instances, next }, all, { counts }] = await Promise.all([
      chosen.milestone
        ? get("monitor/api/reachers", { ...common, name: chosen.milestone, ...dataFilter(chosen.data ?? "") }, signal)
        : get("monitor/api/instances", { ...common, key: chosen.key, parent }, signal),
      processes(signal),
      get("v1/milestones/counts", { process: chosen.process }, signal),
    ]);
    offer(process, processChoices(all));
    offer(milestone, [["", "Any or none"], ...new Set(counts.map((c) => c.name).sort())]);
    const none = next ? empty("None among these milestones", "Older ones may match.") : empty("No instance matches", "A key must be written whole.");
    return { content: instances.length ? rowsView(instances, !!chosen.milestone) : none, next };
  });
  const about = parent ? ["Those that ", idLink("instances", parent), " has called."] : "Every run of a process, newest first.";
  return { title: "Instances", view: h("div", {}, heading("Instances", { about }), list.view), refresh: list.refresh };
}
