// Bars. Each stands beside its numbers, so it says nothing to a screen reader.

import { svg } from "../dom.js";
import { count } from "../format.js";
import { statuses } from "./blocks.js";

/** @param {number} part @param {number} whole */
const share = (part, whole) => `${whole > 0 ? (100 * part) / whole : 0}%`;

/** @param {Counts} counts */
export const total = (counts, among = statuses) => among.reduce((sum, status) => sum + counts[status], 0);

/** @param {Counts} counts */
export function statusBar(counts) {
  return svg("svg", { class: "stack", "aria-hidden": "true" }, statuses.map((status, i) => counts[status] > 0 && svg("rect", {
    "data-tone": status, x: share(total(counts, statuses.slice(0, i)), total(counts)), width: share(counts[status], total(counts)), height: "100%",
  }, svg("title", {}, `${count(counts[status])} ${status}`))));
}

/** @param {number} value @param {number} most */
export const bar = (value, most) => svg("svg", { class: "bar", "aria-hidden": "true" }, svg("rect", { width: share(value, most), height: "100%", rx: 4 }));

/** A line from the least to the most, with a box from the median to the 95th percentile. @param {NonNullable<Durations["seconds"]>} s @param {number} most */
export function range(s, most) {
  return svg("svg", { class: "bar range", "aria-hidden": "true" },
    svg("line", { x1: share(s.min, most), x2: share(s.max, most), y1: "50%", y2: "50%" }),
    [s.min, s.max].map((end) => svg("line", { x1: share(end, most), x2: share(end, most), y1: "25%", y2: "75%" })),
    svg("rect", { x: share(s.median, most), width: share(s.p95 - s.median, most), y: "15%", height: "70%", rx: 3 }),
    svg("circle", { cx: share(s.median, most), cy: "50%", r: 6 }));
}
