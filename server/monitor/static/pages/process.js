// One process: its versions and operations, and its diagram with the instances that are at each activity.

import { href } from "../address.js";
import { get, path } from "../api.js";
import { h, patch } from "../dom.js";
import { count, plural, shortVersion } from "../format.js";
import { card, heading } from "../parts/blocks.js";
import { statusBar, total } from "../parts/charts.js";
import { diagram } from "../parts/diagram.js";
import { tiles } from "./processes.js";

/** @param {Census} census @returns {Map<number, import("../parts/diagram.js").Mark>} */
function marks({ waiting, failed }) {
  return new Map(Object.keys({ ...waiting, ...failed }).map((id) => {
    const parts = [waiting[id] && `${count(waiting[id])} waiting`, failed[id] && `${count(failed[id])} failed`].filter(Boolean);
    const label = parts.length > 1 ? `${count(failed[id])} + ${count(waiting[id])}` : count(failed[id] ?? waiting[id]);
    return [Number(id), { state: failed[id] ? "failed" : "waiting", label, says: parts.join(", ") }];
  }));
}

/** @param {Process} p @param {string} shown */
const versions = (p, shown) => card("Versions", h("ul", { class: "rows" }, p.versions.map(({ version, current, counts }) =>
  h("li", { "data-key": version, "aria-current": version === shown && "true" },
    h("div", {},
      h("a", { class: "id", href: href("processes", p.name, { version }) }, shortVersion(version)),
      h("small", {}, `${current ? "Current" : "Earlier"} · ${count(total(counts, ["running", "waiting", "suspended"]))} live of ${count(total(counts))}`)),
    statusBar(counts)))));

/** @param {Process} p */
const operations = (p) => p.operations.length > 0 && card("Operations", h("ul", { class: "rows" }, p.operations.map(({ name, request, starts }) =>
  h("li", { "data-key": name },
    h("div", {}, h("code", {}, name), h("small", {}, `${request ? "Request" : "One-way"}${starts ? " · starts an instance" : ""}`)),
    h("a", { class: "button small", "aria-label": `Send ${name}`, href: href("send", "", { process: p.name, operation: name }) }, "Send")))));

/** @param {Visit} visit @returns {Page} */
export function processPage({ id, query }) {
  const top = h("div", { class: "column" });
  const side = h("div", { class: "column" });
  const picture = diagram([["waiting", "Wait here"], ["failed", "Suspended at a fault here"]]);
  return {
    title: id,
    view: h("div", {}, top, h("div", { class: "split lopsided" }, picture.view, side)),
    async refresh(signal) {
      /** @type {Process} */
      const p = await get(path`v1/processes/${id}`, {}, signal);
      const version = query.get("version") ?? p.versions[0].version;
      patch(top,
        heading(p.name, {
          back: ["processes", "Processes"], about: p.removed ? "It is no longer served, but still has instances." : p.description,
          actions: [
            h("a", { class: "button", href: href("instances", "", { process: id }) }, "Instances"),
            !p.removed && !p.startsByMessage && h("a", { class: "button primary", href: href("send", "", { process: id }) }, "Start an instance"),
          ],
        }),
        tiles(p.counts, id));
      patch(side, versions(p, version), operations(p));
      await picture.load(version, signal);
      /** @type {Census} */
      const census = await get(path`monitor/api/versions/${version}/census`, {}, signal);
      picture.mark(marks(census));
      const live = plural(census.live, "live instance");
      patch(picture.note, census.counted < census.live ? `A sample: the ${version === p.version ? "newest" : "oldest"} ${count(census.counted)} of ${live}` : live);
    },
  };
}
