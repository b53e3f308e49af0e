// One instance: where it is, what it has done, its data, and the operator's commands.

import { href } from "../address.js";
import { Refusal, get, path } from "../api.js";
import { h, patch } from "../dom.js";
import { between, capital, shortVersion } from "../format.js";
import { pretty } from "../json.js";
import { badge, card, exactMoment, facts, heading, idLink, moment, notice } from "../parts/blocks.js";
import { commandButtons } from "../parts/commands.js";
import { action, download } from "../parts/controls.js";
import { diagram } from "../parts/diagram.js";
import { icon } from "../parts/icons.js";
import { outcomes } from "../parts/outcomes.js";
import { timeline } from "../parts/timeline.js";
import { fieldsView, valueView } from "../parts/value.js";

/** The most children that the server sends with an instance. */
const childrenShown = 100;

/** The file is the same as that of segno history --save. @param {string} id */
async function saveHistory(id) {
  const entries = [];
  for (let after = ""; after !== undefined;) {
    const page = await get(path`v1/instances/${id}/history`, { after, limit: "1000" });
    entries.push(...page.entries);
    after = page.next;
  }
  download(`history-${id}.json`, `${pretty({ entries })}\n`);
}

/** @param {Instance} instance */
function summary(instance) {
  const { process, version, started, ended, parent, keys } = instance;
  return h("div", { class: "card strip", "data-key": "summary" }, facts([
    ["Version", h("a", { class: "id", href: href("processes", process, { version }) }, shortVersion(version))],
    ["Started", exactMoment(started)],
    ["Ended", ended && exactMoment(ended)],
    [ended ? "Took" : "Age", between(started, ended)],
    ["Called by", parent && idLink("instances", parent)],
    ["Keys", keys.length > 0 && keys.slice(0, 20).map(({ key, held }) => h("code", { class: held ? "chip" : "chip faint", title: held ? "Held" : "Let go" }, key))],
  ]));
}

/** @param {Instance} instance */
function trouble({ status, reason, fault, faultMessage, faultData }) {
  const data = faultData !== undefined && valueView(faultData);
  if (reason) return notice("suspended", "Suspended", [capital(reason), data]);
  return fault && notice(status, `Ended with the fault ${fault}`, [faultMessage, data]);
}

/** @param {Instance} instance @param {Wait} wait */
function waitView({ id, process }, { kind, text, operation, task, instance, until, activity }) {
  const link = operation ? [href("send", "", { process, operation, instance: id }), "Send it"]
    : task ? [href("tasks", task), "Open"] : instance && [href("instances", instance), "Open"];
  return h("li", { "data-key": text },
    h("div", {}, kind === "time" && until ? ["The time ", exactMoment(until)] : capital(text), h("small", {}, activity, until && [" · due ", moment(until)])),
    link && h("a", { class: "button small", href: link[0] }, link[1]));
}

/** @param {Instance} instance */
function relations(instance) {
  const { id, waitingFor, children } = instance;
  return [
    waitingFor.length > 0 && card("Waiting for", h("ul", { class: "rows" }, waitingFor.map((wait) => waitView(instance, wait)))),
    children.length > 0 && card("Children",
      h("ul", { class: "rows" }, children.map((child) =>
        h("li", { "data-key": child.id }, h("div", {}, idLink("instances", child.id), h("small", {}, child.process)), badge(child.status)))),
      children.length === childrenShown && h("a", { href: href("instances", "", { parent: id }) }, "List all")),
  ];
}

/** @param {Instance} instance */
const data = ({ output, variables }) => [
  output !== null && card("Output", h("div", { class: "padded" }, valueView(output))),
  Object.keys(variables).length > 0 && card("Variables", fieldsView(variables, (value) => h("code", {}, JSON.stringify(value)))),
];

/** @param {Visit} visit @returns {Page} */
export function instancePage({ id }) {
  const [top, above, below] = [0, 1, 2].map(() => h("div", { class: "column" }));
  /** @type {Entry[]} */
  const entries = [];
  /** @type {ReturnType<typeof outcomes>} */
  let marks = new Map();
  const history = timeline(h("div", { class: "actions" },
    h("a", { class: "button small", href: href("compare", "", { left: id }) }, icon("compare"), "Compare"),
    action([icon("save"), "Save"], () => saveHistory(id), { class: "button small", "aria-label": "Save the history as a file" }),
  ), () => picture.mark(marks, history.chosen()));
  const picture = diagram([["ran", "Ran"], ["waiting", "Waits"], ["failed", "Failed"], ["undone", "Undone"], ["stopped", "Stopped"], ["skipped", "Skipped"]], history.choose);

  /** @param {AbortSignal} signal */
  async function catchUp(signal) {
    for (;;) {
      const last = entries.at(-1);
      /** @type {Progress} */
      const now = await get(path`monitor/api/instances/${id}`, { after: last && String(last.number + (last.dropped ?? 1) - 1) }, signal);
      entries.push(...now.entries ?? []);
      if (!now.more) return now;
    }
  }

  return {
    title: `Instance ${id}`,
    view: h("div", {}, top, h("div", { class: "split uneven" }, h("div", { class: "column" }, picture.view, below), h("div", { class: "column" }, above, history.view))),
    async refresh(signal) {
      const now = await catchUp(signal);
      const { instance } = now;
      // An instance whose version no longer compiles has no diagram, and must still be shown.
      const drawing = now.problem ? undefined : await picture.load(instance.version, signal).catch((error) => {
        if (!(error instanceof Refusal && error.status === 500)) throw error;
      });
      patch(top,
        heading([instance.process, badge(instance.status)], {
          back: ["instances", "Instances"], about: ["Instance ", h("code", {}, id)], actions: commandButtons(instance, now.commands ?? []),
        }),
        summary(instance), trouble(instance), now.problem && notice("failed", capital(now.problem)));
      patch(above, relations(instance));
      patch(below, data(instance));
      if (drawing) picture.mark((marks = outcomes(drawing.activities, entries, now)), history.chosen());
      patch(picture.note, entries.some((e) => e.dropped) && "Part of the history was dropped, so more may have run");
      history.show(entries, drawing?.activities ?? []);
    },
  };
}
