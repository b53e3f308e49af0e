// What surrounds every page: the navigation, who is signed in, the theme, and whether the server answers.

import { href } from "../address.js";
import { token } from "../api.js";
import { h, patch } from "../dom.js";
import { capital } from "../format.js";
import { notice } from "./blocks.js";
import { toasts } from "./dialog.js";
import { icon } from "./icons.js";

const sections = /** @type {const} */ (["processes", "instances", "messages", "tasks", "milestones", "send", "compare"]);
const themes = ["auto", "light", "dark"];
const root = document.documentElement;

root.dataset.theme = localStorage.getItem("segno.theme") ?? "auto";

function themeButton() {
  const label = h("span", {}, `Theme: ${root.dataset.theme}`);
  const onclick = () => {
    const theme = themes[(themes.indexOf(root.dataset.theme ?? "") + 1) % themes.length];
    localStorage.setItem("segno.theme", (root.dataset.theme = theme));
    patch(label, `Theme: ${theme}`);
  };
  return h("button", { type: "button", onclick }, icon("theme"), label);
}

export const logo = () => h("img", { src: "monitor/segno.svg", alt: "", width: 28, height: 28 });

/**
 * @typedef {object} Shell
 * @property {Node[]} parts
 * @property {HTMLElement} content It has the page.
 * @property {(page: string) => void} mark Marks the page that is open.
 * @property {(problem: string) => void} report It is given "" if all is well.
 */

/** @param {Session} session @param {(optional: boolean) => void} signIn @param {() => void} signOut @returns {Shell} */
export function shell(session, signIn, signOut) {
  const links = sections.filter((name) => session.role === "operator" || name === "tasks")
    .map((name) => h("a", { href: href(name), "data-page": name }, icon(name), capital(name)));
  const pulse = h("span", { class: "pulse" });
  const trouble = h("div", { role: "alert" });
  const content = h("div", { class: "content" });
  const main = h("main", { tabindex: -1 }, trouble, content);
  const side = h("header", { class: "side" },
    h("div", { class: "brand" }, h("a", { href: href(""), title: session.version && `Segno ${session.version}` }, logo(), "Segno"), pulse),
    h("nav", { "aria-label": "Pages" }, links),
    h("div", { class: "account" },
      themeButton(),
      token()
        ? h("button", { type: "button", onclick: signOut }, icon("leave"), h("span", {}, `Sign out ${session.name ?? "operator"}`))
        : h("button", { type: "button", onclick: () => signIn(true) }, icon("person"), h("span", {}, "Sign in"))));
  return {
    parts: [h("button", { type: "button", class: "skip", onclick: () => main.focus() }, "Skip to the content"), side, main, toasts],
    content,
    mark(page) {
      for (const link of links) link.ariaCurrent = link.dataset.page === page ? "page" : null;
    },
    report(problem) {
      pulse.classList.toggle("stale", problem !== "");
      patch(pulse, problem ? "Stale" : "Live");
      patch(trouble, problem && notice("failed", problem, "What is shown may be out of date. Trying again…"));
    },
  };
}
