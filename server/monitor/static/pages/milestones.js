// How often a process reached each milestone, and how long it took to get there.

import { href, remember } from "../address.js";
import { get } from "../api.js";
import { h, patch } from "../dom.js";
import { count, duration } from "../format.js";
import { refreshNow } from "../live.js";
import { card, empty, heading, table } from "../parts/blocks.js";
import { bar, range } from "../parts/charts.js";
import { action, download, field, offer, select } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

/** Each measurement reads all the milestones of two names. */
const mostMeasured = 8;

/** @param {MilestoneCount[]} counts */
function countsView(counts) {
  if (counts.length === 0) return empty("No milestone was reached in this time");
  return table(counts, (c) => c.name, [
    ["Milestone", (c) => h("a", { href: href("instances", "", { process: c.process, milestone: c.name }) }, c.name), "label"],
    ["Share of the most reached", (c) => bar(c.count, counts[0].count), "wide"],
    ["Reached", (c) => count(c.count), "number"],
    ["%", (c) => `${Math.round((100 * c.count) / counts[0].count)}`, "number minor"],
  ]);
}

/** @param {Durations[]} measured @param {boolean} cut */
function durationsView(measured, cut) {
  const rows = measured.flatMap(({ seconds, ...rest }) => (seconds ? [{ ...rest, ...seconds }] : [])).sort((a, b) => a.median - b.median);
  if (rows.length === 0) return empty("No other milestone has followed this one");
  const most = Math.max(...rows.map((r) => r.max));
  return [
    table(rows, (r) => r.to, [
      ["To", (r) => [r.to, h("small", {}, `${count(r.count)} did, ${count(r.pending)} have not`)], "label"],
      [`From 0 to ${duration(most)}`, (r) => range(r, most), "wide minor"],
      ["Least", (r) => duration(r.min), "number minor"],
      ["Median", (r) => h("strong", {}, duration(r.median)), "number"],
      ["95%", (r) => duration(r.p95), "number"],
      ["Most", (r) => duration(r.max), "number"],
    ]),
    h("footer", { class: "legend" }, "The dot is the median, the box ends at the 95th percentile, and the line spans all.",
      rows.some((r) => r.sampled) && " Those two are of a random million.", cut && ` Only the ${mostMeasured} most reached are measured.`),
  ];
}

/** @param {Visit} visit @returns {Page} */
export function milestonesPage({ query }) {
  const process = select("process", [], query.get("process"));
  const days = select("days", [["", "All time"], ["1", "Last 24 hours"], ["7", "Last 7 days"], ["30", "Last 30 days"]], query.get("days"));
  const from = select("from", [], query.get("from"));
  const since = () => (Number(days.value) > 0 ? new Date(Math.max(Date.now() - Number(days.value) * 86400000, 0)).toISOString() : "");
  /** @param {Event} event */
  const onchange = ({ target }) => {
    if (target === process) from.replaceChildren();
    remember({ process: process.value, days: days.value, from: from.value });
    refreshNow();
  };
  const filters = h("div", { class: "filters", onchange }, field("Process", process), field("Period", days), field("Measure time from", from));
  const body = h("div", { class: "column" });
  const save = async () => download(`${process.value}-counts.csv`, await get("v1/milestones/counts", { process: process.value, from: since(), format: "csv" }));
  return {
    title: "Milestones",
    view: h("div", {}, heading("Milestones", { about: "How far instances get, and how long that takes." }), filters, body),
    async refresh(signal) {
      /** @type {{counts: MilestoneCount[]}} */
      const { counts: ever } = await get("v1/milestones/counts", {}, signal);
      filters.hidden = ever.length === 0;
      if (filters.hidden) return patch(body, h("div", { class: "card" }, empty("No milestone has been reached", "A process records one with the activity milestone.")));
      offer(process, [...new Set(ever.map((c) => c.process))]);
      const chosen = { process: process.value };
      // The first that a process ever reached is the likeliest start.
      const first = from.value || (await get("v1/milestones", { ...chosen, limit: "1" }, signal)).milestones[0]?.name;
      offer(from, ever.filter((c) => c.process === process.value).map((c) => c.name), first);
      /** @type {{counts: MilestoneCount[]}} */
      const { counts } = await get("v1/milestones/counts", { ...chosen, from: since() }, signal);
      const others = counts.sort((a, b) => b.count - a.count).filter((c) => c.name !== from.value);
      const measured = [];
      for (const { name } of others.slice(0, mostMeasured)) {
        measured.push(await get("v1/milestones/durations", { ...chosen, from: from.value, to: name, since: since() }, signal));
      }
      patch(body,
        card("Counts", countsView(counts), action([icon("save"), "CSV"], save, { class: "button small" })),
        card(`Time from ${from.value}`, durationsView(measured, others.length > mostMeasured)));
    },
  };
}
