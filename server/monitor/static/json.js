// Reads JSON without losing a digit. JSON.stringify writes such values back as they came.

/**
 * A number that JavaScript would write in another way, such as 19.990 or 1e40, stays raw JSON.
 * @param {string} text @returns {any}
 */
export function parse(text) {
  return JSON.parse(text, (_, value, { source }) =>
    typeof value === "number" && source !== undefined && source !== String(value) ? JSON.rawJSON(source) : value);
}

/** @param {unknown} value */
export const pretty = (value) => JSON.stringify(value, null, 2);

/** @param {unknown} value @returns {value is Record<string, unknown>} */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);

/** Shows a string without its quotes, and anything else as JSON. @param {unknown} value */
export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));
