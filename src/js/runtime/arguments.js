// Checks a call's arguments, since the browser doesn't. src/runtime/arguments.rs is the same rule in Rust.
/** @import { Arguments, InputSchema, Property, Scalar } from "./types.d.ts" */
import { failure } from "./files.js";
import { caseless, fileName, trimmed } from "./text.js";

const ARGUMENT_CHARS = 2000;

/**
 * Text for a message: quoted, and short.
 * @param {string} text
 */
export function quoted(text) {
  return JSON.stringify(Array.from(text.slice(0, 400)).slice(0, 200).join(""));
}

/** @param {Property} property */
function accepted(property) {
  if (property.enum) return "one of " + property.enum.map(quoted).join(", ");
  if (property.format) return 'a date like "2026-03-01"';
  if (property.type === "integer")
    return "a whole number" + (property.minimum ? " from " + property.minimum : "");
  if (property.type === "string")
    return "text of at most " + (property.maxLength || ARGUMENT_CHARS) + " characters";
  return property.type === "number" ? "a number" : "true or false";
}

/**
 * @param {unknown} value
 * @param {Property} property
 */
function asNumber(value, property) {
  const isNumeral =
    typeof value === "string" &&
    value.length < 100 &&
    /^[+-]?(\d+\.?\d*|\.\d+)$/.test(trimmed(value));
  const number = isNumeral ? Number(trimmed(value)) : value;
  if (typeof number !== "number" || !Number.isFinite(number)) return undefined;
  const isWhole = Number.isSafeInteger(number) && (!property.minimum || number >= property.minimum);
  return property.type === "number" || isWhole ? number + 0 : undefined;
}

/**
 * @param {unknown} value
 * @param {Property} property
 * @param {boolean} isKey An unknown key is the lookup's to report.
 */
function asText(value, property, isKey) {
  // Outside this range, languages disagree on how a number is written.
  const isPlain =
    typeof value === "number" &&
    Math.abs(value) < 1e15 &&
    (value === 0 || Math.abs(value) >= 0.0001);
  const text = isPlain || typeof value === "boolean" ? String(value) : value;
  const limit = property.maxLength || ARGUMENT_CHARS;
  if (typeof text !== "string" || text.length > 2 * limit || Array.from(text).length > limit)
    return undefined;
  if (property.enum && !isKey)
    return property.enum.find((choice) => caseless(choice) === caseless(text));
  if (!property.format) return text;
  const date = trimmed(text).replace(/^(.{10})[T ][\s\S]*/, "$1");
  return /^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/.test(date) ? date : undefined;
}

/**
 * The value as its type wants it, or undefined if it is no harmless slip.
 * @param {unknown} value
 * @param {Property} property
 * @param {boolean} isKey
 * @returns {Scalar | undefined}
 */
function coerce(value, property, isKey) {
  if (property.type === "string") return asText(value, property, isKey);
  if (property.type !== "boolean") return asNumber(value, property);
  const word = typeof value === "string" ? caseless(value) : value;
  return [true, false].find((truth) => word === truth || word === String(truth));
}

/**
 * @param {string} problem
 * @param {InputSchema} schema
 */
export function invalidArguments(problem, schema) {
  const names = Object.keys(schema.properties).sort();
  const usage = names
    .map((name) => name + (schema.required?.includes(name) ? " (required)" : ""))
    .join(", ");
  return failure(
    "invalid_arguments",
    problem + (usage ? " Arguments: " + usage + "." : " This tool takes no arguments."),
  );
}

/**
 * The arguments that were really given: null and blank text mean absent.
 * @param {unknown} input
 * @param {InputSchema} schema
 * @returns {Map<string, unknown>}
 */
export function givenArguments(input, schema) {
  const object = input ?? {};
  if (typeof object !== "object" || Array.isArray(object))
    throw invalidArguments("Give the arguments as a JSON object.", schema);
  const isGiven = (/** @type {unknown} */ value) =>
    (typeof value === "string" ? trimmed(value) : (value ?? "")) !== "";
  return new Map(Object.entries(object).filter((entry) => isGiven(entry[1])));
}

/**
 * @param {Map<string, unknown>} given
 * @param {InputSchema} schema
 * @param {string | undefined} keyName
 * @returns {Arguments}
 */
export function checkArguments(given, schema, keyName) {
  const names = Object.keys(schema.properties).sort();
  const unknown = Array.from(given.keys()).filter((name) => !names.includes(name));
  // Engines order an object's keys differently, so the one to report is chosen by a rule.
  const order = (/** @type {string} */ name) => fileName(quoted(name));
  if (unknown.length) {
    throw invalidArguments(
      "Unknown argument " + quoted(unknown.reduce((a, b) => (order(b) < order(a) ? b : a))) + ".",
      schema,
    );
  }
  const checked = Object.create(null);
  names.forEach((name) => {
    const property = schema.properties[name];
    if (!given.has(name) && !schema.required?.includes(name)) return;
    checked[name] = coerce(given.get(name), property, name === keyName);
    const fault = given.has(name) ? " must be " : " is missing. It must be ";
    if (checked[name] === undefined)
      throw invalidArguments("Argument " + quoted(name) + fault + accepted(property) + ".", schema);
  });
  return checked;
}
