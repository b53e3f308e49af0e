// Messages by their fate, the dead ones first, and one message with its body.

import { href } from "../address.js";
import { get, path, post, processes } from "../api.js";
import { h, patch } from "../dom.js";
import { capital } from "../format.js";
import { badge, card, empty, exactMoment, facts, heading, idLink, moment, notice, processLink, table } from "../parts/blocks.js";
import { action, field, offer, select } from "../parts/controls.js";
import { listing, pageSize, processChoices } from "../parts/listing.js";
import { valueView } from "../parts/value.js";

/** @param {Message} m */
const nameOf = (m) => m.operation || "start";

/** @param {Message} m @param {string} style */
const resend = (m, style) => m.fate === "dead" && action("Resend", async () => {
  /** @type {Receipt} */
  const { fate } = await post(path`v1/messages/${m.id}/resend`);
  return m.outbound ? "It is back in its instance's outbox" : `Sent again, and now ${fate}`;
}, { class: `button ${style}`, "aria-label": `Resend ${nameOf(m)} ${m.id}` });

/** @param {Visit} visit @returns {Page} */
export function messagesPage({ query }) {
  const process = select("process", [], query.get("process"));
  const fate = select("fate", [["dead", "Dead"], ["held", "Held"], ["consumed", "Consumed"], ["refused", "Refused"], ["ignored", "Ignored"], ["any", "Any fate"]], query.get("fate"));
  const list = listing(query, [field("Fate", fate), field("Process", process)], async (chosen, signal) => {
    /** @type {[{messages: Message[], next?: string}, Process[]]} */
    const [{ messages, next }, all] = await Promise.all([
      get("monitor/api/messages", { ...chosen, fate: chosen.fate === "any" ? "" : chosen.fate, limit: pageSize }, signal), processes(signal)]);
    offer(process, processChoices(all));
    const content = messages.length === 0 ? empty(chosen.fate === "any" ? "No messages" : `No ${chosen.fate} messages`) : table(messages, (m) => m.id, [
      ["Message", (m) => [h("strong", {}, h("a", { href: href("messages", m.id) }, nameOf(m))), h("small", {}, m.process ? `${m.outbound ? "from" : "to"} ${m.process}` : "published")]],
      ["Fate", (m) => badge(m.fate)],
      ["Details", (m) => [m.instance && idLink("instances", m.instance), m.reason && h("small", { class: "clamp" }, capital(m.reason))], "wide minor"],
      ["Arrived", (m) => moment(m.arrived), "number minor"],
      ["Action", (m) => resend(m, "small"), "number"],
    ]);
    return { content, next };
  });
  const about = "A dead message found no instance, or could not be delivered. You can send it again.";
  return { title: "Messages", view: h("div", {}, heading("Messages", { about }), list.view), refresh: list.refresh };
}

/** @param {Visit} visit @returns {Page} */
export function messagePage({ id }) {
  const view = h("div");
  return {
    title: `Message ${id}`,
    view,
    async refresh(signal) {
      /** @type {Message} */
      const m = await get(path`v1/messages/${id}`, {}, signal);
      patch(view,
        heading([nameOf(m), badge(m.fate)], { back: ["messages", "Messages"], about: ["Message ", h("code", {}, id)], actions: resend(m, "primary") }),
        h("div", { class: "card strip" }, facts([
          [m.outbound ? "From" : "To", m.process ? processLink(m.process) : "Every subscriber"],
          ["Instance", m.instance && idLink("instances", m.instance)],
          ["Arrived", exactMoment(m.arrived)],
          [`${capital(m.fate)} since`, exactMoment(m.since)],
          ["Repeats", m.original && idLink("messages", m.original)],
        ])),
        m.fault && notice("failed", m.fault, capital(m.reason ?? "")),
        card("Body", h("div", { class: "padded" }, valueView(m.body))));
    },
  };
}
