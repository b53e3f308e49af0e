// One task: what it is about, and the form that completes it.

import { href } from "../address.js";
import { Refusal, get, path, post, postText } from "../api.js";
import { h, patch } from "../dom.js";
import { capital } from "../format.js";
import { pretty } from "../json.js";
import { badge, card, empty, exactMoment, facts, heading, idLink, moment } from "../parts/blocks.js";
import { action, codeInput, field, form, submitButton, tick } from "../parts/controls.js";
import { toast } from "../parts/dialog.js";
import { schemaForm } from "../parts/schemaform.js";
import { fieldsView } from "../parts/value.js";

/** @param {Task} task */
function answerForm({ id, name, schema }) {
  const fields = schema === undefined ? undefined : schemaForm(schema);
  const text = codeInput("answer", 8);
  const textField = field("Answer", text, "JSON or XML.");
  const asText = h("input", { type: "checkbox", checked: !fields });
  textField.hidden = !asText.checked;
  asText.onchange = () => {
    if (!fields) return;
    if (asText.checked) text.value = pretty(fields.draft()) ?? "";
    textField.hidden = !(fields.view.hidden = asText.checked);
  };
  return form([fields?.view, textField], [submitButton("Complete the task"), fields && tick("Write it as JSON", asText)], async () => {
    try {
      await postText(path`v1/tasks/${id}/complete`, fields && !asText.checked ? JSON.stringify(fields.read()) : text.value);
    } catch (error) {
      if (error instanceof Refusal && !asText.checked) fields?.blame(error.message);
      throw error;
    }
    toast(`Completed ${name}`);
    location.hash = href("tasks");
  });
}

/** Says why there is no form, or nothing if there is one. @param {Task} task @param {Session} session */
function instead({ status, assignee, closed, result }, session) {
  if (closed) return result === undefined ? empty(`This task is ${status}`) : fieldsView(result);
  if (session.role !== "person") return empty("Only a person can complete it", "Sign in with the token of one of its candidates.");
  return assignee && assignee !== session.name && empty(`${assignee} has claimed it`, "It is free again if they release it.");
}

/** @param {Visit} visit @returns {Page} */
export function taskPage({ id, session }) {
  const [top, about, obstacle] = [0, 1, 2].map(() => h("div", { class: "column" }));
  // The form is made once, so that what is typed outlasts whatever else happens to the task.
  const answer = h("div");
  const operator = session.role === "operator";
  /** @param {string} verb @param {string} done */
  const change = (verb, done) => action(capital(verb), () => post(path`v1/tasks/${id}/${verb}`).then(() => done));
  return {
    title: `Task ${id}`,
    view: h("div", {}, top, h("div", { class: "split" }, about, card("Answer", [obstacle, answer]))),
    async refresh(signal) {
      /** @type {Task} */
      const t = await get(path`v1/tasks/${id}`, {}, signal);
      const actions = t.status === "open" ? !operator && change("claim", "It is yours")
        : t.status === "claimed" && (operator || t.assignee === session.name) && change("release", "Released");
      patch(top,
        heading([capital(t.name), badge(t.status)], { back: ["tasks", "Tasks"], about: ["Task ", h("code", {}, id)], actions }),
        h("div", { class: "card strip" }, facts([
          ["Process", t.process],
          ["Instance", operator && idLink("instances", t.instance)],
          ["For", `${t.candidates.join(", ") || "anybody"}${t.exclude.length ? `, but not ${t.exclude.join(", ")}` : ""}`],
          [t.status === "completed" ? "Completed by" : "Claimed by", t.assignee],
          ["Opened", exactMoment(t.created)],
          ["Due", t.due && !t.closed && moment(t.due)],
          ["Closed", t.closed && exactMoment(t.closed)],
        ])));
      patch(about, card("Details", t.data === null ? empty("The task has no data") : fieldsView(t.data)));
      const reason = instead(t, session);
      patch(obstacle, reason);
      answer.hidden = !!reason;
      if (!reason && !answer.firstChild) answer.append(answerForm(t));
    },
  };
}
