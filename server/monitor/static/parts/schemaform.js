// Makes fields from a JSON Schema. They check only that what is typed has a meaning; the server holds it to the schema.

import { h, newID, patch } from "../dom.js";
import { capital, explain } from "../format.js";
import { isObject, parse, plain, pretty } from "../json.js";
import { codeInput, field, select, textInput, tick } from "./controls.js";
import { icon } from "./icons.js";

/**
 * @typedef {object} Reading What reading a form finds besides its value.
 * @property {Map<string, (problem: string) => void>} places Shows a problem at a field, by the server's path for it.
 * @property {[path: string, problem: string][]} problems
 *
 * @typedef {object} Field
 * @property {HTMLElement} view
 * @property {(path: string, reading: Reading) => unknown} read It is undefined if nothing is filled in.
 *
 * @typedef {{label: string, required: boolean, root: Schema | boolean, depth: number, initial?: unknown}} Place
 */

const deepest = 6;

/** Follows references within the schema. Any other gives a field for JSON. @param {unknown} schema @param {unknown} root @returns {Schema} */
function resolve(schema, root) {
  for (let hops = 0; isObject(schema) && typeof schema.$ref === "string" && hops < 16; hops++) {
    const { $ref, ...beside } = schema;
    const steps = /^#(\/|$)/.test($ref) ? $ref.split("/").slice(1) : [undefined];
    const target = steps.reduce((/** @type {any} */ at, step) => step && at?.[decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~")], root);
    schema = { ...(isObject(target) ? target : {}), ...beside };
  }
  return isObject(schema) ? schema : {};
}

/** @param {unknown} written @param {Place} place @returns {Field} */
function fieldFor(written, place) {
  const schema = resolve(written, place.root);
  place = { ...place, label: schema.title ?? place.label, initial: place.initial ?? (place.required || place.depth < 2 ? schema.default : undefined) };
  const types = [schema.type ?? (schema.properties ? "object" : [])].flat().filter((type) => type !== "null");
  const type = types.length === 1 && place.depth < deepest ? types[0] : "";
  const choices = "const" in schema ? [schema.const] : schema.enum;
  if (choices) return choice(schema, place, choices);
  if (type === "boolean") return yesOrNo(schema, place);
  if (type === "string") return text(schema, place);
  if (type === "number" || type === "integer") return number(schema, place);
  if (type === "object" && schema.properties) return object(schema, place);
  if (type === "array" && isObject(schema.items) && !schema.prefixItems) return array(schema, place);
  return json(schema, place);
}

/** @param {Place} place */
const caption = ({ label, required }) => [label, !required && h("span", { class: "optional" }, " optional")];

/**
 * Gives a field its place for a problem.
 * @param {HTMLElement} view @param {HTMLElement} control @param {Place} place @param {Field["read"]} read It may throw. @returns {Field}
 */
function checked(view, control, place, read) {
  const note = h("small", { class: "problem", id: newID() });
  view.append(note);
  control.setAttribute("aria-describedby", `${control.getAttribute("aria-describedby") ?? ""} ${note.id}`.trim());
  if (place.required && control.matches("input, select, textarea, [role]")) control.ariaRequired = "true";
  /** @param {string} problem */
  const show = (problem) => {
    patch(note, capital(problem));
    control.ariaInvalid = problem ? "true" : null;
  };
  return {
    view,
    read(path, reading) {
      show("");
      reading.places.set(path, show);
      try {
        return read(path, reading);
      } catch (error) {
        reading.problems.push([path, explain(error)]);
        return null;
      }
    },
  };
}

/** @param {Schema} schema @param {Place} place @param {unknown[]} values */
function choice(schema, place, values) {
  const initial = values.length === 1 && place.required ? 0 : values.findIndex((value) => JSON.stringify(value) === JSON.stringify(place.initial));
  const labels = values.map((value, i) => /** @type {[string, string]} */ ([String(i), plain(value)]));
  const input = select("", [["", "Choose…"], ...labels], initial < 0 ? "" : String(initial));
  return checked(field(caption(place), input, schema.description), input, place, () => (input.value ? values[Number(input.value)] : undefined));
}

/** An answer that is not given is never taken for no. @param {Schema} schema @param {Place} place */
function yesOrNo(schema, place) {
  const name = newID();
  const answers = new Map([["Yes", true], ["No", false], ["No answer", undefined]]);
  if (place.required) answers.delete("No answer");
  const inputs = [...answers].map(([label, value]) => ({ label, value, input: h("input", { type: "radio", name, value: label, checked: value === place.initial }) }));
  const view = group(schema, place, h("div", { class: "choices" }, inputs.map(({ label, input }) => tick(label, input))));
  view.className = "field";
  view.role = "radiogroup";
  return checked(view, view, place, () => inputs.find(({ input }) => input.checked)?.value);
}

/** @param {Schema} schema @param {Place} place */
function text(schema, place) {
  const input = schema.format === "date" ? textInput("", "", { type: "date" })
    : schema.format ? textInput("", "", { placeholder: schema.format === "date-time" ? "2030-01-31T09:00:00Z" : schema.format })
      : h("textarea", { rows: 1 });
  if (typeof place.initial === "string") input.value = place.initial;
  return checked(field(caption(place), input, schema.description), input, place, () => {
    if (input.validity.badInput) throw new Error("This date is not whole.");
    return input.value || undefined;
  });
}

/** The browser's own field for numbers would round them. @param {Schema} schema @param {Place} place */
function number(schema, place) {
  const input = textInput("", place.initial === undefined ? "" : plain(place.initial), { class: "number" });
  const bounds = [schema.minimum !== undefined && `at least ${plain(schema.minimum)}`, schema.maximum !== undefined && `at most ${plain(schema.maximum)}`];
  const kind = [schema.type === "integer" ? "A whole number" : "A number", ...bounds].filter(Boolean).join(", ");
  return checked(field(caption(place), input, schema.description ?? kind), input, place, () => {
    const typed = input.value.trim();
    if (typed && !/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(typed)) throw new Error("Write a number such as 12 or 1250.75.");
    return typed ? JSON.rawJSON(typed) : undefined;
  });
}

/** @param {Schema} schema @param {Place} place */
function json(schema, place) {
  const input = codeInput("", 3);
  if (place.initial !== undefined) input.value = pretty(place.initial);
  return checked(field(caption(place), input, [schema.description, "Write it as JSON."].join(" ").trim()), input, place,
    () => (input.value.trim() ? parse(input.value) : undefined));
}

/** @param {Schema} schema @param {Place} place @param {Child} content */
const group = (schema, place, content) => h("fieldset", { class: place.depth ? "group nested" : "group" },
  place.label && h("legend", {}, caption(place)), schema.description && h("small", {}, schema.description), content);

/** Names a field as the server does. @param {string} path @param {string} name */
const within = (path, name) => (/^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(name) ? `${path}.${name}` : `${path}[${JSON.stringify(name)}]`);

/** @param {string} name */
const labelOf = (name) => capital(name.replace(/([a-z])([A-Z])(?=[a-z])/g, (_, a, b) => `${a} ${b.toLowerCase()}`).replaceAll("_", " "));

/** @param {Schema} schema @param {Place} place */
function object(schema, place) {
  const { properties = {}, required = [] } = schema;
  const initial = new Map(Object.entries(isObject(place.initial) ? place.initial : {}));
  const fields = [...new Set([...Object.keys(properties), ...required])].filter((name) => properties[name] !== false).map((name) => ({
    name,
    ...fieldFor(properties[name], { ...place, label: labelOf(name), required: required.includes(name), depth: place.depth + 1, initial: initial.get(name) }),
  }));
  const view = group(schema, place, fields.map((f) => f.view));
  return checked(view, view, place, (path, reading) => {
    const values = fields.map(({ name, read }) => ({ name, value: read(within(path, name), reading) }));
    // An optional group that nobody has touched asks for nothing.
    if (!place.required && values.every(({ value }) => value === undefined || (typeof value === "object" && plain(value).length === 2))) return undefined;
    for (const { name, value } of values) {
      if (value === undefined && required.includes(name)) reading.problems.push([within(path, name), "This is required."]);
    }
    return Object.fromEntries(values.filter(({ value }) => value !== undefined).map(({ name, value }) => [name, value]));
  });
}

/** @param {Schema} schema @param {Place} place */
function array(schema, place) {
  /** @type {Set<Field>} */
  const items = new Set();
  const more = h("button", { type: "button", class: "button small", "aria-label": `Add to ${place.label || "the list"}` }, icon("add"), "Add");
  const view = group(schema, place, more);
  /** @param {unknown} [initial] */
  const add = (initial) => {
    const item = fieldFor(schema.items, { ...place, label: "Item", required: true, depth: place.depth + 1, initial });
    const remove = () => {
      items.delete(item);
      row.remove();
      more.hidden = false;
      more.focus();
    };
    const row = h("div", { class: "item" }, item.view, h("button", { type: "button", class: "button small", "aria-label": "Remove this item", onclick: remove }, icon("remove")));
    items.add(item);
    more.before(row);
    more.hidden = items.size >= (schema.maxItems ?? Infinity);
    return row;
  };
  more.onclick = () => focusIn(add());
  if (Array.isArray(place.initial)) place.initial.forEach((value) => add(value));
  while (place.required && items.size < Math.min(schema.minItems ?? 0, 3)) add();
  return checked(view, view, place, (path, reading) => {
    const values = [...items].map((item, i) => {
      const value = item.read(`${path}[${i}]`, reading);
      if (value === undefined) reading.problems.push([`${path}[${i}]`, "Fill this in, or remove it."]);
      return value;
    });
    return values.length || place.required ? values : undefined;
  });
}

/** @param {Element | null} element */
function focusIn(element) {
  const control = element?.matches("fieldset, div") ? element.querySelector("input, select, textarea, button") : element;
  if (control instanceof HTMLElement) control.focus();
}

/** @param {Schema | boolean} schema */
export function schemaForm(schema) {
  const { view, read } = fieldFor(schema, { label: resolve(schema, schema).properties ? "" : "Answer", required: true, root: schema, depth: 0 });
  /** @type {Reading} */
  let last = { places: new Map(), problems: [] };
  /** @param {Reading["problems"]} problems */
  const show = (problems) => {
    for (const [path, problem] of problems) last.places.get(path)?.(problem);
    focusIn(view.querySelector("[aria-invalid]"));
  };
  return {
    view,
    /** Returns what is filled in, right or not. */
    draft: () => read("message", { places: new Map(), problems: [] }),
    /** Returns what is filled in, or marks what is wrong and throws. */
    read() {
      const value = read("message", (last = { places: new Map(), problems: [] }));
      show(last.problems);
      if (last.problems.length) throw new Error("Some fields need another look.");
      return value ?? null;
    },
    /** Marks the fields that the server's refusal names, as in "…: message.lines[0].sku: too short; …". @param {string} refusal */
    blame: (refusal) => show([...refusal.matchAll(/[:;] (message[.[].*?): (.*?)(?=; message|; and \d|$)/g)].map(([, path, problem]) => [path, problem])),
  };
}
