// Two runs side by side. The server compares them, as it does for segno history --diff.

import { remember } from "../address.js";
import { post } from "../api.js";
import { h, patch } from "../dom.js";
import { plural } from "../format.js";
import { card, empty, heading } from "../parts/blocks.js";
import { field, form, submitButton, textInput, tick } from "../parts/controls.js";

/** How many steps that are the same stay in sight around a difference. */
const context = 3;

/** @param {File} file @returns {Promise<string>} */
const base64 = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(file);
});

/** @param {string} name @param {string} title @param {string | null} initial */
function side(name, title, initial) {
  const id = textInput(name, initial, { class: "number", oninput: () => (file.value = "") });
  const file = h("input", { type: "file", name: `${name}File`, accept: ".json,application/json", onchange: () => (id.value = "") });
  return {
    view: h("fieldset", { class: "group nested" }, h("legend", {}, title), field("The id of an instance", id), field("or a saved history", file)),
    async read() {
      const chosen = file.files?.[0];
      if (chosen) return { name: chosen.name, file: await base64(chosen) };
      if (!id.value.trim()) throw new Error(`${title} needs an id or a file.`);
      return { name: id.value.trim(), id: id.value.trim() };
    },
  };
}

/** @param {ComparedRow} row */
function rowView(row) {
  const cells = /** @type {const} */ (["left", "right"]).map((which) => {
    const differs = row.change === which || row.change === "changed";
    const sign = row.change === "changed" ? "changed" : "only here";
    return h("td", { "data-tone": differs && (row.change === "changed" ? "suspended" : which === "left" ? "failed" : "ran") },
      differs && h("span", { class: "sign" }, sign), row[which],
      row.details?.map((detail) => h("small", {}, `${detail.path}: `, h("mark", {}, detail[which] || "nothing"))));
  });
  return h("tr", {}, cells);
}

/** Folds each long stretch that is the same into a button. @param {ComparedRow[]} rows */
function rowsView(rows) {
  const near = rows.map((_, i) => rows.slice(Math.max(i - context, 0), i + context + 1).some(({ change }) => change !== "same"));
  const views = [];
  for (let i = 0; i < rows.length;) {
    const end = near[i] ? i + 1 : near.indexOf(true, i);
    const stretch = rows.slice(i, end < 0 ? undefined : end);
    const unfold = () => {
      fold.closest("table")?.focus({ preventScroll: true });
      fold.replaceWith(...stretch.map(rowView));
    };
    const fold = stretch.length === 1 ? rowView(stretch[0]) : h("tr", {}, h("td", { colspan: 2, class: "fold" },
      h("button", { type: "button", class: "button small", onclick: unfold }, `Show ${stretch.length} steps that are the same`)));
    views.push(fold);
    i += stretch.length;
  }
  return views;
}

/** @param {Visit} visit @returns {Page} */
export function comparePage({ query }) {
  const sides = [side("left", "The first run", query.get("left")), side("right", "The second run", query.get("right"))];
  const all = h("input", { type: "checkbox", checked: query.has("all") });
  const result = h("div", { class: "column" });
  const verdict = h("span", { role: "status" });
  const chooser = form(h("div", { class: "pair" }, sides.map((s) => s.view)), [submitButton("Compare"), tick("Also starts and ends", all), verdict], async () => {
    result.replaceChildren();
    patch(verdict);
    const [left, right] = await Promise.all(sides.map((s) => s.read()));
    /** @type {Comparison} */
    const { differences, rows } = await post("monitor/api/comparison", { left, right, all: all.checked });
    if (chooser.isConnected) remember({ left: left.id, right: right.id, all: all.checked ? "true" : "" });
    patch(verdict, differences ? plural(differences, "difference") : "No difference");
    result.append(card("Steps", differences === 0 ? empty("The two runs are the same", `Both took these ${plural(rows.length, "step")}, with the same data.`)
      : h("table", { class: "diff", tabindex: -1 },
        h("thead", {}, h("tr", {}, [left, right].map(({ name }) => h("th", { scope: "col" }, name)))), h("tbody", {}, rowsView(rows)))));
  });
  let asked = query.has("left") && query.has("right");
  return {
    title: "Compare",
    view: h("div", {}, heading("Compare two runs", { about: "Their steps and the data of each, but not when they happened." }), h("div", { class: "card" }, chooser), result),
    async refresh() {
      if (asked) chooser.dispatchEvent(new Event("submit"));
      asked = false;
    },
  };
}
