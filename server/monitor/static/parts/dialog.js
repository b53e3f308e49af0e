// What is shown over a page: dialogs, and short reports.

import { h, newID, patch } from "../dom.js";

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} text */
export function toast(text, failed = false) {
  const element = h("div", { "data-tone": failed ? "failed" : "completed" }, text);
  toasts.replaceChildren(element);
  setTimeout(() => element.remove(), failed ? 15000 : 5000);
}

/** @param {string} title @param {(close: () => void) => Child} content */
export function showDialog(title, content) {
  const id = newID();
  const dialog = h("dialog", { "aria-labelledby": id });
  patch(dialog, h("h2", { id }, title), content(() => dialog.close()));
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
