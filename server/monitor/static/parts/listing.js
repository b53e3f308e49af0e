// A list with filters and pages, both of which its address remembers.

import { remember } from "../address.js";
import { h, patch } from "../dom.js";
import { refreshNow } from "../live.js";

/**
 * @param {URLSearchParams} query
 * @param {HTMLElement[]} fields The names of their controls are parameters of the address.
 * @param {(chosen: Query, signal: AbortSignal) => Promise<{content: Child, next?: string}>} load
 */
export function listing(query, fields, load, [backLabel, onLabel] = ["Newer", "Older"]) {
  /** Where each page up to this one starts. */
  let starts = query.get("after") ? [query.get("after") ?? ""] : [];
  let typing = 0;
  const chosen = () => ({ ...Object.fromEntries([...new FormData(filters)].map(([name, value]) => [name, String(value).trim()])), after: starts.at(-1) });
  /** @param {string[]} to */
  const go = (to) => {
    clearTimeout(typing);
    if (!filters.isConnected || filters.closest("[inert]")) return;
    starts = to;
    remember(chosen());
    refreshNow();
  };
  const filters = h("form", {
    class: "filters", role: "search",
    oninput: ({ target }) => {
      clearTimeout(typing);
      typing = setTimeout(() => go([]), target instanceof HTMLSelectElement ? 0 : 250);
    },
    onsubmit: (event) => {
      event.preventDefault();
      go([]);
    },
  }, fields);
  const results = h("div", { class: "card" });
  /** @param {string} label @param {string[] | false} to */
  const turn = (label, to) => h("button", { type: "button", class: "button small", "aria-disabled": String(!to), onclick: () => to && go(to) }, label);
  return {
    view: [filters, results],
    /** @param {AbortSignal} signal */
    async refresh(signal) {
      const { content, next } = await load(chosen(), signal);
      patch(results, content, (next || starts.length > 0) && h("nav", { class: "pager", "aria-label": "Pages of the list", "data-key": "pager" },
        turn(backLabel, starts.length > 0 && starts.slice(0, -1)), turn(onLabel, !!next && [...starts, next])));
    },
  };
}

export const pageSize = "25";

/** @param {Process[]} all @returns {import("./controls.js").Choice[]} */
export const processChoices = (all) => [["", "All processes"], ...all.map((p) => p.name)];
