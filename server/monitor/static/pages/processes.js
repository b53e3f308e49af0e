// The first page: every process, and how its instances stand.

import { href } from "../address.js";
import { processes } from "../api.js";
import { h, patch } from "../dom.js";
import { capital, count, plural, shortVersion } from "../format.js";
import { empty, heading, processLink, statuses, table } from "../parts/blocks.js";
import { statusBar, total } from "../parts/charts.js";

const headline = ["running", "waiting", "suspended", "faulted", "completed"];

/** @param {Counts} counts @param {string} [process] */
export const tiles = (counts, process) => h("div", { class: "tiles" }, headline.map((status) =>
  h("a", { class: `tile${status === "suspended" && counts[status] ? " urgent" : ""}`, "data-tone": status, href: href("instances", "", { process, status }) },
    h("span", {}, capital(status)), h("strong", {}, count(counts[status])))));

/** @param {Process} p @param {string} status */
const tally = (p, status) => p.counts[status]
  ? h("a", { class: "tally", "data-tone": status, href: href("instances", "", { process: p.name, status }) }, count(p.counts[status]))
  : h("span", { class: "faint" }, "0");

/** @returns {Page} */
export function processesPage() {
  const body = h("div", { class: "column" });
  return {
    title: "Processes",
    view: h("div", {}, heading("Processes", { about: "What this server runs, and how its instances stand." }), body),
    async refresh(signal) {
      const all = await processes(signal);
      patch(body,
        tiles(Object.fromEntries(statuses.map((status) => [status, all.reduce((sum, p) => sum + p.counts[status], 0)]))),
        h("div", { class: "card" }, all.length === 0 ? empty("No process is served") : table(all, (p) => p.name, [
          ["Process", (p) => [h("strong", {}, processLink(p.name)), p.description && h("small", { class: "clamp" }, p.description)], "wide"],
          ["Version", (p) => [
            p.version ? h("code", {}, shortVersion(p.version)) : "removed",
            p.versions.length > 1 && h("small", {}, plural(p.versions.length, "version")),
          ], "minor"],
          ["Instances", (p) => statusBar(p.counts), "minor"],
          ["Waiting", (p) => tally(p, "waiting"), "number"],
          ["Suspended", (p) => tally(p, "suspended"), "number"],
          ["Faulted", (p) => tally(p, "faulted"), "number minor"],
          ["All", (p) => h("a", { href: href("instances", "", { process: p.name }) }, count(total(p.counts))), "number"],
        ])));
    },
  };
}
