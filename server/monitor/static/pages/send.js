// A form that sends or publishes a message, or starts an instance.

import { Refusal, headerValue, path, postText, processes, withQuery } from "../api.js";
import { h, patch } from "../dom.js";
import { badge, card, empty, facts, heading, idLink, notice } from "../parts/blocks.js";
import { codeInput, field, form, offer, select, submitButton, textInput } from "../parts/controls.js";
import { valueView } from "../parts/value.js";

/** No process or operation can have these names. */
const [everybody, start] = ["*", "+"];

/** @param {unknown} value */
const padded = (value) => h("div", { class: "padded" }, valueView(value));

/** @param {Receipt} r */
const receiptView = (r) => facts([
  ["Process", r.process], ["Fate", r.fate && badge(r.fate)], ["Reason", r.reason],
  ["Message", r.message && idLink("messages", r.message)], ["Instance", r.instance && idLink("instances", r.instance)],
]);

/** @param {Instance} i */
const instanceView = (i) => [
  facts([["Status", badge(i.status)], ["Instance", i.microflow ? "It is not stored" : idLink("instances", i.id)], ["Fault", i.fault && `${i.fault}: ${i.faultMessage ?? ""}`]]),
  i.output !== null && i.output !== undefined && padded(i.output),
];

/** @param {Awaited<ReturnType<typeof postText>>} answer @returns {Child} */
function answerView({ status, headers, body }) {
  if (status === 201) return instanceView(body);
  if (status === 200) return [receiptView({ fate: "replied", message: headers.get("Segno-Message") ?? "", instance: headers.get("Segno-Instance") }), padded(body)];
  if (!body.receipts) return receiptView(body);
  return [body.receipts.map(receiptView), body.dead && h("div", { class: "padded" }, notice("failed", "Nobody took it", ["It is the dead message ", idLink("messages", body.dead)]))];
}

/** A fault and a late reply are answers too, though their statuses are those of errors. @param {unknown} error */
function lateOrFault(error) {
  if (error instanceof Refusal && error.status === 422) return notice("failed", `The fault ${error.body.fault}`, [error.message, error.body.data !== null && valueView(error.body.data)]);
  if (error instanceof Refusal && error.body?.id) return notice("suspended", "Accepted, but there is no reply yet", ["It still runs, as the message ", idLink("messages", error.body.id)]);
  throw error;
}

/** @param {Visit} visit @returns {Page} */
export function sendPage({ query }) {
  const process = select("process", [], query.get("process"));
  const operation = select("operation", [], query.get("operation"));
  const body = codeInput("body", 12);
  const instance = textInput("instance", query.get("instance"));
  const key = textInput("key");
  const instanceField = field("Instance", instance, "Optional. Without it, its keys route it.");
  const button = submitButton("Send");
  const answer = h("div", { "aria-live": "polite" }, empty("Nothing is sent yet", "The receipt or the reply will be here."));
  /** @type {Process[]} */
  let all = [];

  /** @param {string} chosen */
  function offerOperations(chosen) {
    const p = all.find(({ name }) => name === process.value);
    const names = new Set((p ? [p] : all).flatMap(({ operations }) => operations.map(({ name }) => name)));
    offer(operation, [...(p && !p.startsByMessage && !p.removed ? [/** @type {[string, string]} */ ([start, "Start an instance"])] : []), ...names], chosen);
    instanceField.hidden = !p || operation.value === start;
    patch(button, !p ? "Publish" : operation.value === start ? "Start" : "Send");
  }
  process.onchange = () => offerOperations("");
  operation.onchange = () => offerOperations(operation.value);

  async function submit() {
    if (!operation.value) throw new Error("There is no operation to send to.");
    const url = process.value === everybody ? path`v1/messages/${operation.value}`
      : operation.value === start ? path`v1/processes/${process.value}/instances?wait=1s`
        : withQuery(path`v1/processes/${process.value}/operations/${operation.value}`, { instance: instance.value.trim(), wait: "10s" });
    patch(answer, empty("Sending…"));
    try {
      patch(answer, answerView(await postText(url, body.value, key.value.trim() ? { "Idempotency-Key": headerValue(key.value.trim()) } : {})));
    } catch (error) {
      patch(answer, empty("No receipt"));
      patch(answer, h("div", { class: "padded" }, lateOrFault(error)));
    }
  }

  const fields = [
    h("div", { class: "pair" }, field("Process", process), field("Operation", operation)),
    field("Body", body, "JSON or XML. It is sent just as you write it."),
    h("div", { class: "pair" }, instanceField, field("Idempotency key", key, "Optional. A repeat with it does nothing.")),
  ];
  return {
    title: "Send",
    view: h("div", {},
      heading("Send", { about: "Send a message to a process, publish it to all, or start an instance." }),
      h("div", { class: "split" }, card("Message", form(fields, button, submit)), card("Answer", answer))),
    async refresh(signal) {
      all = await processes(signal);
      offer(process, [...all.map(({ name }) => name), [everybody, "Every subscriber (publish)"]]);
      offerOperations(operation.value);
    },
  };
}
