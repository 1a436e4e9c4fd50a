// Checks a call's arguments, since the browser doesn't.
// src/runtime/arguments.rs is the same rule in Rust.
/** @import { ArgumentRule, Arguments, InputSchema, Property, Scalar, Spec } from "./types.d.ts" */
import { failure } from "./files.js";
import { caseless, fileName, trimmed } from "./text.js";
import { isPeriod, readClock, readInstant, readPeriod } from "./time.js";

const ARGUMENT_CHARS = 2000;

/**
 * Text for a message: quoted, and short.
 * @param {string} text
 */
export function quoted(text) {
  return JSON.stringify(Array.from(text.slice(0, 400)).slice(0, 200).join(""));
}

/** @param {ArgumentRule} rule */
function accepted(rule) {
  const property = rule.property;
  if (property.enum) return "one of " + property.enum.map(quoted).join(", ");
  if (rule.filter?.dates) return 'a date like "2026-03-01"';
  if (rule.filter?.type === "instant") {
    return 'a date like "2026-03-01", or a time like "2026-03-01T14:10+01:00"';
  }
  if (rule.filter?.type === "time") return 'a time of day like "14:10"';
  if (property.type === "integer") {
    return "a whole number" + (property.minimum ? " from " + property.minimum : "");
  }
  if (property.type === "string") {
    return "text of at most " + (property.maxLength || ARGUMENT_CHARS) + " characters";
  }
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
  // Adding 0 makes -0 a plain 0.
  return property.type === "number" || isWhole ? number + 0 : undefined;
}

/**
 * @param {unknown} value
 * @param {ArgumentRule} rule
 */
function asText(value, rule) {
  // Outside this range, languages disagree on how a number is written.
  const isPlain =
    typeof value === "number" &&
    Math.abs(value) < 1e15 &&
    (value === 0 || Math.abs(value) >= 0.0001);
  const text = isPlain || typeof value === "boolean" ? String(value) : value;
  if (typeof text !== "string") return undefined;
  const limit = rule.property.maxLength || ARGUMENT_CHARS;
  if (text.length > 2 * limit || Array.from(text).length > limit) return undefined;

  const bare = trimmed(text);
  const type = rule.filter?.type;
  if (rule.property.enum && !rule.isKey) {
    const isMeant = (/** @type {string} */ choice) =>
      type === "time" ? readClock(choice) === readClock(bare) : caseless(choice) === caseless(text);
    return rule.property.enum.find(isMeant);
  }
  if (rule.filter?.dates) return readPeriod(bare);
  if (type === "instant") return isPeriod(bare) || readInstant(bare) ? bare : undefined;
  if (type === "time") return readClock(bare) === undefined ? undefined : bare;
  return text;
}

/**
 * The value as its type wants it, or undefined if it is no harmless slip.
 * @param {unknown} value
 * @param {ArgumentRule} rule
 * @returns {Scalar | undefined}
 */
function coerce(value, rule) {
  if (rule.property.type === "string") return asText(value, rule);
  if (rule.property.type !== "boolean") return asNumber(value, rule.property);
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
  if (typeof object !== "object" || Array.isArray(object)) {
    throw invalidArguments("Give the arguments as a JSON object.", schema);
  }
  return new Map(Object.entries(object).filter((entry) => !isAbsent(entry[1])));
}

/** @param {unknown} value */
function isAbsent(value) {
  return typeof value === "string" ? trimmed(value) === "" : value === null || value === undefined;
}

/**
 * @param {Map<string, unknown>} given
 * @param {Spec} spec
 * @returns {Arguments}
 */
export function checkArguments(given, spec) {
  const schema = spec.input;
  const names = Object.keys(schema.properties).sort();
  const unknown = Array.from(given.keys()).filter((name) => !names.includes(name));
  if (unknown.length) {
    // Engines order an object's keys differently, so the one to report is chosen by a rule.
    const order = (/** @type {string} */ name) => fileName(quoted(name));
    const first = unknown.reduce((a, b) => (order(b) < order(a) ? b : a));
    throw invalidArguments("Unknown argument " + quoted(first) + ".", schema);
  }
  const checked = Object.create(null);
  names.forEach((name) => {
    if (!given.has(name) && !schema.required?.includes(name)) return;
    const rule = {
      property: schema.properties[name],
      isKey: name === spec.keys?.name,
      filter: spec.list?.index?.filters.find((filter) => filter.name === name),
    };
    checked[name] = coerce(given.get(name), rule);
    if (checked[name] !== undefined) return;
    const fault = given.has(name) ? " must be " : " is missing. It must be ";
    throw invalidArguments("Argument " + quoted(name) + fault + accepted(rule) + ".", schema);
  });
  return checked;
}
