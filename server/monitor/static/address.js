// The addresses of pages: #/PAGE/ID?QUERY.

import { withQuery } from "./api.js";

/** @param {string} page @param {string} [id] @param {Query} [query] */
export const href = (page, id, query = {}) => withQuery(`#/${page}${id ? `/${encodeURIComponent(id)}` : ""}`, query);

export function here() {
  const [, page = "", id = "", search = ""] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  // Unlike decodeURIComponent, this takes a stray % as it is.
  return { page, id: new URLSearchParams(`id=${id}`).get("id") ?? "", query: new URLSearchParams(search) };
}

/** Puts a page's choices in its address, for a reload or a link, without opening it again. @param {Query} query */
export function remember(query) {
  const { page, id } = here();
  history.replaceState(null, "", href(page, id, query));
}
