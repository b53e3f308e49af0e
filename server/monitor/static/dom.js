// Builds elements and brings them up to date. Text only ever becomes text nodes and attributes.

/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

const handlers = ["onclick", "ontoggle"];

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes} [attributes] @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag @param {Attributes} [attributes] @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const node of nodes(children)) element.append(node);
  return element;
}

/** @param {Child} child @returns {Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (!child) return [];
  return [typeof child === "string" ? document.createTextNode(child) : child];
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/**
 * Gives an element these children by changing only what differs, so that focus, selection and scrolling stay.
 * Children are matched by data-key, or else in order. One with data-final is left as it is. Fields do not belong here.
 * @param {Element} parent @param {...Child} children
 */
export function patch(parent, ...children) {
  const old = [...parent.childNodes];
  const keyed = new Map(old.map((node) => [keyOf(node), node]));
  const unkeyed = old.filter((node) => keyOf(node) === null);
  const wanted = nodes(children).map((fresh) => {
    const key = keyOf(fresh);
    const match = key === null ? unkeyed.shift() : keyed.get(key);
    keyed.delete(key);
    return match?.nodeName === fresh.nodeName ? update(match, fresh) : fresh;
  });
  const kept = new Set(wanted);
  for (const node of old) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node @param {Node} fresh */
function update(node, fresh) {
  if (!(node instanceof Element && fresh instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
  } else if (!node.hasAttribute("data-final")) {
    for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    for (const name of handlers) Reflect.set(node, name, Reflect.get(fresh, name));
    patch(node, [...fresh.childNodes]);
  }
  return node;
}

let ids = 0;

/** Returns an id that no other element has. */
export const newID = () => `e${++ids}`;
