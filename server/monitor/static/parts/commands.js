// The operator's commands. All that cannot be taken back ask first.

import { path, post, postText } from "../api.js";
import { h, newID } from "../dom.js";
import { capital, explain } from "../format.js";
import { parse, pretty } from "../json.js";
import { refreshNow } from "../live.js";
import { action, codeInput, field, form, submitButton, textInput } from "./controls.js";
import { showDialog, toast } from "./dialog.js";
import { icon } from "./icons.js";

/** @typedef {{fields?: Child, body?: () => string}} Repair */

/** @type {Record<string, {done: string, ask?: [title: string, effect: string, button: string], danger?: boolean, repair?: (instance: Instance) => Repair}>} */
const commands = {
  retry: {
    done: "Retried", repair: variables,
    ask: ["Retry the failed activity?", "It runs again. You may set variables first.", "Retry"],
  },
  skip: {
    done: "Skipped", repair: result,
    ask: ["Skip the failed activity?", "The instance goes on as if it had succeeded. This cannot be taken back.", "Skip the activity"],
  },
  fail: {
    done: "The fault goes on", danger: true,
    ask: ["Let the fault go on?", "Its handlers run, and it may end the instance. This cannot be taken back.", "Fail the activity"],
  },
  resume: { done: "Resumed" },
  suspend: { done: "Suspended" },
  cancel: {
    done: "Cancelling", danger: true,
    ask: ["Cancel this instance?", "It stops, and its termination and compensation handlers undo its work. This cannot be taken back.", "Cancel the instance"],
  },
  terminate: {
    done: "Terminated", danger: true,
    ask: ["Terminate this instance?", "It ends at once. No handler runs, so nothing that it has done is undone. This cannot be taken back.", "Terminate the instance"],
  },
};

/** @param {string} what @param {string} text */
function read(what, text) {
  try {
    return parse(text);
  } catch (error) {
    throw new Error(`${what} is not JSON; text needs "quotes". ${explain(error)}`);
  }
}

/** @param {Instance} instance @returns {Repair} */
function variables(instance) {
  const known = h("datalist", { id: newID() }, Object.keys(instance.variables).map((value) => h("option", { value })));
  /** @type {Set<{name: HTMLInputElement, value: HTMLTextAreaElement}>} */
  const rows = new Set();
  const add = h("button", { type: "button", class: "button small" }, icon("add"), "Set a variable");
  add.onclick = () => {
    const row = { name: textInput("variable", "", { list: known.id }), value: codeInput("value", 3) };
    row.name.onchange = () => {
      if (Object.hasOwn(instance.variables, row.name.value)) row.value.value ||= pretty(instance.variables[row.name.value]);
    };
    const remove = () => {
      rows.delete(row);
      item.remove();
      add.focus();
    };
    const item = h("div", { class: "item" },
      h("div", { class: "group" }, field("Variable", row.name, "A name, or a part such as order.amount"), field("Value, as JSON", row.value)),
      h("button", { type: "button", class: "button small", "aria-label": "Remove this variable", onclick: remove }, icon("remove")));
    rows.add(row);
    add.before(item);
    row.name.focus();
  };
  const body = () => {
    const given = [...rows].map(({ name, value }) => [name.value.trim(), value.value.trim()]).filter(([name, value]) => name || value);
    if (new Set(given.map(([name]) => name)).size < given.length) throw new Error("A variable is set twice.");
    return given.length ? JSON.stringify({ variables: Object.fromEntries(given.map(([name, value]) => [name, read(`The value of ${name}`, value)])) }) : "";
  };
  return { fields: h("div", { class: "group" }, known, add), body };
}

/** @returns {Repair} */
function result() {
  const input = codeInput("with", 4);
  const body = () => {
    const text = input.value.trim();
    return text === "" || text.startsWith("<") ? text : JSON.stringify({ with: read("The result", text) });
  };
  return { fields: field("Result to go on with", input, "JSON or XML for the activity's into. It may be left empty."), body };
}

/** @param {Instance} instance @param {string[]} allowed */
export function commandButtons(instance, allowed) {
  return Object.entries(commands).filter(([name]) => allowed.includes(name)).map(([name, { done, ask, danger, repair }]) => {
    const url = path`v1/instances/${instance.id}/${name}`;
    const style = danger ? "danger" : ["retry", "resume"].includes(name) ? "primary" : "";
    // Suspend and resume share a key, so that the focus stays on the one that replaces the other.
    const attributes = { class: `button ${style}`, "data-key": ask ? name : "pause", "data-command": name };
    if (!ask) return action(capital(name), () => post(url).then(() => done), attributes);
    const [title, effect, button] = ask;
    const onclick = () => showDialog(title, (close) => {
      const { fields, body } = repair?.(instance) ?? {};
      const back = h("button", { type: "button", class: "button", autofocus: !repair, onclick: close }, "Go back");
      return form([h("p", {}, effect), fields], [back, submitButton(button, danger ? "primary danger" : "primary")], async () => {
        await postText(url, body?.() ?? "");
        close();
        toast(done);
        await refreshNow();
        if (document.activeElement === document.body) document.querySelector("h1")?.focus({ preventScroll: true });
      });
    });
    return h("button", { type: "button", onclick, ...attributes }, capital(name));
  });
}
