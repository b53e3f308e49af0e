// Shows a process's data.

import { h } from "../dom.js";
import { count } from "../format.js";
import { isObject, plain, pretty } from "../json.js";
import { facts } from "./blocks.js";
import { download } from "./controls.js";

const mostShown = 20000;
const mostInGist = 160;
const tokens = /("(?:[^"\\]|\\.)*"?:?|-?\d[\d.eE+-]*|true|false|null)/;

/** Shows a value as JSON, or XML as it is. @param {unknown} value */
export function valueView(value) {
  const xml = typeof value === "string" && value.startsWith("<");
  const text = xml ? value : pretty(value);
  const shown = text.slice(0, mostShown);
  const save = () => download(xml ? "value.xml" : "value.json", text);
  return h("div", { class: "value" },
    h("pre", {}, xml ? shown : shown.split(tokens).map((part, i) => (i % 2 ? h("span", { class: kindOf(part) }, part) : part))),
    text.length > mostShown && h("button", { type: "button", class: "button small", onclick: save }, `Save all ${count(text.length)} characters`));
}

/** @param {string} token */
const kindOf = (token) => (token.endsWith(":") ? "key" : token.startsWith('"') ? "string" : "literal");

/** Shows an object as a list of its fields. @param {unknown} value @param {(value: unknown) => Child} [scalar] */
export function fieldsView(value, scalar = plain) {
  if (!isObject(value) || Object.keys(value).length === 0 || Object.keys(value).length > 200) return h("div", { class: "padded" }, valueView(value));
  return facts(Object.entries(value).map(([name, item]) => {
    const simple = !isObject(item) && !Array.isArray(item) && plain(item).length <= 500;
    return [name, simple ? h("span", {}, scalar(item)) : valueView(item)];
  }));
}

/** Shows a value on one line, with no punctuation. A cut is marked, or half an amount would pass for the whole. @param {unknown} value */
export function gist(value) {
  if (value === null) return "";
  const line = isObject(value) ? Object.entries(value).map(([name, item]) => `${name} ${plain(item)}`).join(" · ") : plain(value);
  return line.length > mostInGist ? `${line.slice(0, mostInGist)}…` : line;
}
