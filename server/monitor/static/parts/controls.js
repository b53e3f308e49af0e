// Fields and buttons.

import { h, newID, patch } from "../dom.js";
import { explain } from "../format.js";
import { refreshNow } from "../live.js";
import { notice } from "./blocks.js";
import { toast } from "./dialog.js";

/** @param {Child} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  control.id ||= newID();
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, hint && h("small", { id: `${control.id}-hint` }, hint));
}

/** @param {string} name @param {string | null} [value] @param {import("../dom.js").Attributes} [more] */
export const textInput = (name, value, more = {}) =>
  h("input", { type: "text", name, value: value ?? "", autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...more });

/** @param {string} name */
export const codeInput = (name, rows = 6) => h("textarea", { name, rows, class: "code", autocapitalize: "off", spellcheck: "false" });

/** @param {string} label @param {HTMLInputElement} input */
export const tick = (label, input) => h("label", { class: "tick" }, input, label);

/** @typedef {string | [value: string, label: string]} Choice */

/** @param {string} name @param {Choice[]} choices @param {string | null} [value] */
export function select(name, choices, value) {
  const element = h("select", { name });
  offer(element, choices, value ?? undefined);
  return element;
}

/** Changes a select's choices. What is chosen stays, even if it is not among them. @param {HTMLSelectElement} element @param {Choice[]} choices */
export function offer(element, choices, value = element.value) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  if (value && !pairs.some(([known]) => known === value)) pairs.push([value, value]);
  patch(element, pairs.map(([known, label]) => h("option", { value: known, "data-key": known }, label)));
  if (element.value !== value && pairs.some(([known]) => known === value)) element.value = value;
}

/**
 * A button that asks something of the server, and tells how that went. It is never disabled, which would lose the focus.
 * @param {Child} label @param {() => Promise<string | void>} act @param {import("../dom.js").Attributes} [more]
 */
export function action(label, act, more = {}) {
  /** @param {Event} event */
  const onclick = async ({ currentTarget: button }) => {
    if (!button || busy.has(button)) return;
    busy.add(button);
    try {
      const done = await act();
      if (done) toast(done);
    } catch (error) {
      toast(explain(error), true);
    }
    await refreshNow();
    busy.delete(button);
  };
  return h("button", { type: "button", class: "button", onclick, ...more }, label);
}

/** @type {WeakSet<EventTarget>} */
const busy = new WeakSet();

/** A form that is sent once at a time, and shows why that failed. @param {Child} fields @param {Child} buttons @param {() => Promise<void>} submit */
export function form(fields, buttons, submit) {
  const problem = h("div", { role: "alert" });
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    patch(problem);
    try {
      await submit();
    } catch (error) {
      patch(problem, notice("failed", explain(error)));
    }
    element.ariaBusy = null;
  };
  const element = h("form", { class: "form", novalidate: true, onsubmit }, fields, problem, h("div", { class: "actions" }, buttons));
  return element;
}

/** @param {string} label */
export const submitButton = (label, style = "primary") => h("button", { type: "submit", class: `button ${style}` }, label);

/** Offers text as a file. @param {string} name @param {string} text */
export function download(name, text) {
  const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}
