// Talks to the server. The token travels only in a header.

import { parse } from "./json.js";

const tokenKey = "segno.token";

export const token = () => sessionStorage.getItem(tokenKey) ?? localStorage.getItem(tokenKey) ?? "";

/** Keeps a token for this tab, or for the browser. An empty one signs out. @param {string} value */
export function keepToken(value, lasting = false) {
  sessionStorage.removeItem(tokenKey);
  localStorage.removeItem(tokenKey);
  if (value) (lasting ? localStorage : sessionStorage).setItem(tokenKey, value);
}

/** An answer that is no success. Its status is 0 if there was none. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message @param {any} [body] */
  constructor(status, message, body) {
    super(message);
    this.status = status;
    this.body = body;
  }
}

/** Makes a path whose values cannot leave their segments. @param {TemplateStringsArray} parts @param {...string} values */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** Leaves out parameters that are empty. @param {string} start @param {Query} query */
export function withQuery(start, query) {
  const search = String(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []))));
  return search ? `${start}?${search}` : start;
}

/** A header is bytes, and the server reads them as UTF-8. @param {string} text */
export const headerValue = (text) => String.fromCharCode(...new TextEncoder().encode(text));

/** @param {string} url @param {RequestInit} [options] */
export async function request(url, options = {}) {
  const headers = new Headers(options.headers);
  // With this the server's 401 does not make the browser ask for a password.
  headers.set("X-Requested-With", "monitor");
  if (token() && !headers.has("Authorization")) headers.set("Authorization", `Bearer ${headerValue(token())}`);
  let response, text;
  try {
    response = await fetch(url, { ...options, headers });
    text = await response.text();
  } catch {
    options.signal?.throwIfAborted();
    throw new Refusal(0, options.method ? "The server did not answer, so this may or may not have been done." : "The server cannot be reached.");
  }
  options.signal?.throwIfAborted();
  const body = response.headers.get("Content-Type") === "application/json" ? parse(text) : text;
  if (response.status === 401) dispatchEvent(new Event("unauthorized"));
  if (!response.ok) throw new Refusal(response.status, body?.message ?? `The server answered ${response.status}.`, body);
  return { status: response.status, headers: response.headers, body };
}

/** @param {string} url @param {Query} [query] @param {AbortSignal} [signal] @returns {Promise<any>} */
export const get = async (url, query = {}, signal) => (await request(withQuery(url, query), { signal })).body;

/** @param {string} url @param {unknown} [value] @returns {Promise<any>} */
export const post = async (url, value) => (await postText(url, JSON.stringify(value) ?? "")).body;

/** Sends JSON or XML as it was typed. @param {string} url @param {string} text @param {Record<string, string>} [headers] */
export function postText(url, text, headers = {}) {
  const type = text.trimStart().startsWith("<") ? "application/xml; charset=utf-8" : "application/json";
  return request(url, { method: "POST", body: text, headers: { ...headers, "Content-Type": type } });
}

/** @param {AbortSignal} signal @returns {Promise<Process[]>} */
export const processes = async (signal) => (await get("v1/processes", {}, signal)).processes;
