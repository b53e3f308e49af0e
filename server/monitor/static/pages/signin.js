// Asks for a token, and keeps it once the server knows it.

import { headerValue, keepToken, request } from "../api.js";
import { h } from "../dom.js";
import { field, form, submitButton, tick } from "../parts/controls.js";
import { logo } from "../parts/shell.js";

/** @param {(session: Session) => void} enter @param {() => void} [goBack] It is there if the server needs no token. */
export function signInPage(enter, goBack) {
  const input = h("input", { type: "password", name: "token", autocomplete: "current-password" });
  // A password manager files the token under this name.
  const account = h("input", { type: "text", autocomplete: "username", value: "segno", hidden: true });
  const lasting = h("input", { type: "checkbox" });
  const submit = async () => {
    const typed = input.value.trim();
    if (!typed) throw new Error("Type your token.");
    /** @type {{body: Session}} */
    const { body: session } = await request("monitor/api/session", { headers: { Authorization: `Bearer ${headerValue(typed)}` } });
    if (!session.role) throw new Error("This is not the token of an operator or of a person.");
    keepToken(typed, lasting.checked);
    enter(session);
  };
  return h("main", { class: "gate" }, h("div", { class: "card" },
    logo(),
    h("h1", {}, "Sign in to Segno"),
    h("p", {}, "Your own token opens your tasks. The server's opens everything else."),
    form(
      [account, field("Token", input), tick("Stay signed in on this browser", lasting)],
      [submitButton("Sign in"), goBack && h("button", { type: "button", class: "button", onclick: goBack }, "Go on without")],
      submit)));
}
