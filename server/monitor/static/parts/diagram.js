// A process's diagram, with marks on its activities.

import { get, path } from "../api.js";
import { h, patch, svg } from "../dom.js";
import { card } from "./blocks.js";

/** @typedef {{state: string, label?: string, says: string}} Mark A mark with no label has its state's sign. */

/** A state is told by a sign as well as a colour. @type {Record<string, string>} */
const signs = {
  ran: "M-3.2 0-1 2.4 3.2-2.4", failed: "M0-3.6V.6M0 3.4v.1", undone: "M-.6-2.8-3.6 0l3 2.8M3.2-2.8.2 0l3 2.8",
  waiting: "M0-3.6V0l2.6 1.8", stopped: "M-2.5-2.5l5 5m0-5-5 5", skipped: "M-3 0h6",
};

/** These are drawn on the border of another shape, where a sign would hide that one's. */
const onBorder = ".kind-catch, .kind-catchAll, .kind-compensationHandler, .kind-terminationHandler";

// Only the server's own drawing comes through here, and it escapes the process's text.
const rules = { createHTML: (/** @type {string} */ text) => text };
const policy = window.trustedTypes?.createPolicy("diagram", rules) ?? rules;

/** @param {Mark} mark @param {string} [transform] */
function pin({ state, label }, transform) {
  const width = label ? Math.max(18, 10 + 6.6 * label.length) : 16;
  return svg("g", { class: "pin", "data-tone": state, transform },
    svg("rect", { x: -width / 2, y: label ? -9 : -8, width, height: label ? 18 : 16, rx: 9 }),
    label ? svg("text", { y: 3.8 }, label) : svg("path", { d: signs[state] }));
}

/** @param {[state: string, meaning: string][]} legend @param {(id: number) => void} [choose] It is told of a click on an activity. */
export function diagram(legend, choose) {
  /** @param {Event} event */
  const onclick = ({ target }) => {
    const group = target instanceof Element && target.closest("[data-activity][data-tone]");
    if (group) choose?.(Number(group.getAttribute("data-activity")));
  };
  const paper = h("div", { class: `diagram fit${choose ? " traced" : ""}`, tabindex: 0, role: "group", "aria-label": "Diagram", onclick });
  const zoom = h("button", { type: "button", class: "button small", "aria-pressed": "false" }, "Actual size");
  zoom.onclick = () => (zoom.ariaPressed = String(!paper.classList.toggle("fit")));
  const note = h("span", { class: "note" });
  const key = h("footer", { class: "legend" },
    legend.map(([state, meaning]) => h("span", {}, svg("svg", { viewBox: "-9 -9 18 18", "aria-hidden": "true" }, pin({ state, says: "" })), meaning)), note);
  const pins = svg("g", { "aria-hidden": "true" });
  /** @type {Drawing | undefined} */
  let drawing;
  let shown = "";
  return {
    view: card("Diagram", [key, paper], zoom),
    note,
    /** @param {string} version @param {AbortSignal} signal @returns {Promise<Drawing>} */
    async load(version, signal) {
      if (drawing && version === shown) return drawing;
      /** @type {Drawing} */
      const loaded = await get(path`monitor/api/versions/${version}/diagram`, {}, signal);
      const picture = new DOMParser().parseFromString(policy.createHTML(loaded.svg), "image/svg+xml").documentElement;
      paper.replaceChildren(picture);
      picture.append(pins);
      shown = version;
      return (drawing = loaded);
    },
    /** @param {Map<number, Mark>} marks */
    mark(marks, chosen = -1) {
      patch(pins, [...paper.querySelectorAll("g")].map((group) => {
        const { activity, scope, x, y } = group.dataset;
        if (!activity) return null;
        const mark = marks.get(Number(activity)) ?? marks.get(Number(scope));
        group.dataset.name ??= group.getAttribute("aria-label") ?? "";
        group.setAttribute("aria-label", mark ? `${group.dataset.name}: ${mark.says}` : group.dataset.name);
        group.classList.toggle("chosen", Number(activity) === chosen);
        if (mark) group.dataset.tone = mark.state;
        else delete group.dataset.tone;
        // A frame or a handler that merely ran is told by what is in it.
        const quiet = mark?.state === "ran" && (group.matches(onBorder) || (!mark.label && !group.querySelector(".shape")));
        return mark && !quiet && pin(mark, `translate(${x} ${y})`);
      }));
    },
  };
}
