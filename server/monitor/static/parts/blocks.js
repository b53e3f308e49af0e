// The small pieces that pages are made of.

import { href } from "../address.js";
import { h } from "../dom.js";
import { fromNow, local } from "../format.js";
import { icon } from "./icons.js";

export const statuses = ["running", "waiting", "suspended", "completed", "faulted", "exited", "cancelled", "terminated"];

/** @param {Child} title @param {{about?: Child, back?: [string, string], actions?: Child}} [parts] */
export function heading(title, { about, back, actions } = {}) {
  return h("div", { class: "heading" },
    h("div", {},
      back && h("a", { class: "back", href: href(back[0]) }, back[1]),
      h("h1", { tabindex: -1 }, title),
      about && h("p", {}, about)),
    actions && h("div", { class: "actions" }, actions));
}

/** @param {string} title @param {Child} body @param {Child} [tools] */
export const card = (title, body, tools) =>
  h("section", { class: "card", "data-key": title, "aria-label": title }, h("header", {}, h("h2", {}, title), tools), body);

/** Shows the status of an instance or a task, or the fate of a message. @param {string} status */
export const badge = (status) => h("span", { class: "badge", "data-tone": status }, status);

/** @param {string} title @param {Child} [hint] */
export const empty = (title, hint) => h("div", { class: "empty" }, h("strong", {}, title), hint && h("p", {}, hint));

/** @param {string} tone @param {Child} title @param {Child} [more] */
export const notice = (tone, title, more) =>
  h("div", { class: "notice", "data-tone": tone }, icon("alert"), h("div", {}, h("strong", {}, title), more && h("div", {}, more)));

/** @param {string} time */
export const moment = (time) => h("time", { datetime: time, title: local(time) }, fromNow(time));

/** @param {string} time */
export const exactMoment = (time) => h("time", { datetime: time, title: time }, local(time).slice(0, -4));

/** @param {string} page @param {string} id */
export const idLink = (page, id) => h("a", { class: "id", href: href(page, id) }, id);

/** @param {string} name */
export const processLink = (name) => h("a", { href: href("processes", name) }, name);

/** Lists names and values, but not those that have no value. @param {[string, Child][]} pairs */
export const facts = (pairs) =>
  h("dl", { class: "facts" }, pairs.map(([name, value]) => value && h("div", { "data-key": name }, h("dt", {}, name), h("dd", {}, value))));

/**
 * A column's class may be "number", "wide", or "minor" for one that a narrow screen does without.
 * @template T @param {T[]} items @param {(item: T) => string} key @param {[string, (item: T) => Child, string?][]} columns
 */
export function table(items, key, columns) {
  return h("div", { class: "scroll" }, h("table", {},
    h("thead", {}, h("tr", {}, columns.map(([name, , style]) => h("th", { scope: "col", class: style }, name)))),
    h("tbody", {}, items.map((item) => h("tr", { "data-key": key(item) }, columns.map(([, cell, style]) => h("td", { class: style }, cell(item))))))));
}
