// An instance's history, with filters. An entry opens to show its data whole.

import { h, patch } from "../dom.js";
import { between, count, local } from "../format.js";
import { card, empty, idLink } from "./blocks.js";
import { field, offer, select, textInput } from "./controls.js";
import { isWithin } from "./outcomes.js";
import { valueView } from "./value.js";

const step = 200;

/** @type {Record<string, string>} */
const tones = {
  received: "running", replied: "running", called: "running", answered: "running", sent: "running", spawned: "running", returned: "running",
  waiting: "waiting", compensating: "undone", rolledBack: "undone", recalling: "undone", retrying: "suspended", suspended: "suspended",
  commanded: "suspended", milestone: "completed", task: "waiting",
};

/** @type {[value: string, label: string, test: (entry: Entry) => boolean][]} */
const families = [
  ["", "Main entries", (e) => !e.minor],
  ["all", "All entries", () => true],
  ["messages", "Messages and calls", (e) => tones[e.kind] === "running" || ["dead", "resent"].includes(e.kind)],
  ["faults", "Faults and undos", (e) => !!e.fault || tones[e.kind] === "undone" || ["suspended", "terminated"].includes(e.kind)],
  ["people", "Tasks and commands", (e) => ["task", "commanded"].includes(e.kind)],
  ["business", "Milestones, decisions", (e) => ["milestone", "decided"].includes(e.kind)],
];

/** @param {Entry} entry @param {string} began */
function entryView(entry, began) {
  const body = h("div", { class: "more" });
  const ontoggle = () => patch(body,
    h("p", {}, [local(entry.time), entry.kind, entry.line && `${entry.file}:${entry.line}`].filter(Boolean).join(" · ")),
    entry.text && ["spawned", "returned", "recalling"].includes(entry.kind) && h("p", {}, "Instance ", idLink("instances", entry.text)),
    entry.text && entry.kind === "task" && h("p", {}, "Task ", idLink("tasks", entry.text)),
    entry.fault && h("p", { class: "fault" }, [entry.fault, entry.faultMessage].filter(Boolean).join(": ")),
    [entry.value, entry.faultData].map((value) => value !== undefined && valueView(value)));
  // A child answers so once it has undone its work.
  const tone = entry.kind === "returned" && entry.fault === "cancelled" ? "undone" : entry.fault ? "failed" : entry.kind === "ended" ? entry.text : tones[entry.kind];
  return h("li", { "data-key": entry.number, "data-final": true, "data-tone": tone ?? "stopped" },
    h("details", { ontoggle },
      h("summary", {},
        h("span", { class: "trace" }, entry.trace),
        h("time", { datetime: entry.time, title: local(entry.time) }, `+${between(began, entry.time)}`)),
      body));
}

/** @param {Child} tools @param {() => void} changed It is told when another activity is chosen. */
export function timeline(tools, changed) {
  const text = textInput("text", "", { type: "search", placeholder: "Text or data" });
  const family = select("family", families.map(([value, label]) => [value, label]));
  const activity = select("activity", []);
  const list = h("div");
  /** @type {Entry[]} */
  let entries = [];
  /** @type {Drawing["activities"]} */
  let activities = [];
  // The list grows at its end and keeps its start, so that what is being read stays where it is.
  let first = -1;

  function render() {
    const wanted = text.value.trim().toLowerCase();
    const found = entries.filter((e) => e.dropped || (families[family.selectedIndex][2](e)
      && (!activity.value || isWithin(activities, e.id, Number(activity.value)))
      && (!wanted || `${e.trace} ${JSON.stringify([e.value, e.faultData])}`.toLowerCase().includes(wanted))));
    if (first < 0 || found.length - first > 50 * step) first = Math.max(found.length - step, 0);
    const earlier = () => {
      first = Math.max(first - step, 0);
      render();
    };
    patch(list,
      first > 0 && h("div", { class: "pager", "data-key": "earlier" },
        h("button", { type: "button", class: "button small", onclick: earlier }, `Show earlier entries (${count(first)})`)),
      found.length ? h("ol", { class: "timeline" }, found.slice(first).map((e) => entryView(e, entries[0].time))) : empty("No entry matches"));
  }
  function filter() {
    first = -1;
    render();
    changed();
  }
  const filters = h("div", { class: "filters compact", role: "search", oninput: filter }, field("Find", text), field("Show", family), field("Activity", activity));
  return {
    view: card("Timeline", [filters, list], tools),
    chosen: () => (activity.value ? Number(activity.value) : -1),
    /** Shows only an activity's entries, or all again if it is chosen already. @param {number} id */
    choose(id) {
      const value = activity.value === String(id) ? "" : String(id);
      if (![...activity.options].some((o) => o.value === value)) activity.append(h("option", { value, "data-key": value }, activities[id].label));
      activity.value = value;
      filter();
    },
    /** @param {Entry[]} all @param {Drawing["activities"]} tree */
    show(all, tree) {
      if (all.length === entries.length && tree.length === activities.length && list.firstChild) return;
      [entries, activities] = [[...all], tree];
      const ids = new Set([...all.filter((e) => !e.minor).map((e) => e.id), Number(activity.value)].filter((id) => id > 0 && id < tree.length));
      offer(activity, [["", "Any"], ...[...ids].sort((a, b) => a - b).map((id) => /** @type {[string, string]} */ ([String(id), tree[id].label]))]);
      render();
    },
  };
}
