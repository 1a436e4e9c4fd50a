// Checks a call's arguments, since the browser doesn't.
// src/runtime/arguments.rs is the same rule in Rust.
/** @import { ArgumentRule, Arguments, InputSchema, Property, Scalar, Spec } from "./types.d.ts" */
import { readRelative } from "./clock.js";
import { standardText } from "./dates.js";
import { failure } from "./files.js";
import { likeness, fileName, lengthOf, trimmed } from "./text.js";
import { readClock } from "./time.js";
import { TAKES_ONE, listedIn, looksLikeSeveral } from "./unmatched.js";
import { isWeekly, weeklyText } from "./weekly.js";

const ARGUMENT_CHARS = 2000;
export const ARGUMENT_VALUES = 32;

/**
 * Text for a message: quoted, and short.
 * @param {string} text
 */
export function quoted(text) {
  return JSON.stringify(Array.from(text.slice(0, 400)).slice(0, 200).join(""));
}

/**
 * Undefined outside the range in which languages agree on how a number is written.
 * @param {unknown} value
 */
export function plainNumeral(value) {
  if (typeof value !== "number" || Math.abs(value) >= 1e15) return undefined;
  return value === 0 || Math.abs(value) >= 0.0001 ? String(value) : undefined;
}

/** @param {ArgumentRule} rule */
function accepted(rule) {
  const property = rule.property;
  if (property.enum) return "one of " + property.enum.map(quoted).join(", ");
  const orWord = (/** @type {string} */ word) => (rule.zone ? ', or "' + word + '"' : "");
  if (isWeekly(rule.filter))
    return 'a weekday, a date or a time, like "Sat", "Tue 17:30", "2026-03-01" or "now"';
  if (rule.filter?.type === "date") return 'a date like "2026-03-01"' + orWord("today");
  if (rule.filter?.type === "instant") {
    return 'a date like "2026-03-01", or a time like "2026-03-01T14:10+01:00"' + orWord("now");
  }
  if (rule.filter?.type === "time") return 'a time of day like "14:10"' + orWord("now");
  if (rule.filter?.type === "duration")
    return 'a duration like "1:30:00", or like "45:00" in minutes and seconds';
  if (property.type === "integer") {
    const most = property.maximum ? " to " + property.maximum : "";
    return "a whole number" + (property.minimum ? " from " + property.minimum + most : "");
  }
  if (property.type === "string") {
    return "text of at most " + (property.maxLength || ARGUMENT_CHARS) + " characters";
  }
  return property.type === "number" ? "a number" : "true or false";
}

/**
 * The end of a message that refuses a value.
 * @param {unknown} value
 * @param {ArgumentRule} rule
 */
function advice(value, rule) {
  const one = accepted(rule) + ".";
  if (rule.takesList) return "a list of at most " + ARGUMENT_VALUES + " values, each " + one;
  return rule.filter && looksLikeSeveral(value) ? one + " " + TAKES_ONE : one;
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
  const isInRange =
    number >= (property.minimum ?? number) && number <= (property.maximum ?? number);
  const isWhole = Number.isSafeInteger(number) && isInRange;
  // Adding 0 makes -0 a plain 0.
  return property.type === "number" || isWhole ? number + 0 : undefined;
}

/**
 * @param {unknown} value
 * @param {ArgumentRule} rule
 */
function plainText(value, rule) {
  const text = typeof value === "boolean" ? String(value) : (plainNumeral(value) ?? value);
  if (typeof text !== "string") return undefined;
  const limit = rule.property.maxLength || ARGUMENT_CHARS;
  return text.length > 2 * limit || lengthOf(text) > limit ? undefined : text;
}

/**
 * @param {unknown} value
 * @param {ArgumentRule} rule
 */
function asText(value, rule) {
  const text = plainText(value, rule);
  if (text === undefined) return undefined;
  const filter = rule.filter;
  if (filter && isWeekly(filter)) return weeklyText(text, filter, String(rule.zone));
  const isSpelled = filter && filter.type !== "text" && filter.type !== "weekday";
  const standard = isSpelled ? standardText(filter, text) : text;
  const choices = rule.property.enum;
  if (standard === undefined || !choices || rule.isKey || choices.includes(standard))
    return standard;
  const isMeant = (/** @type {string} */ choice) =>
    filter?.type === "time"
      ? readClock(choice) === readClock(standard)
      : likeness(choice) === likeness(standard);
  return choices.find(isMeant);
}

/**
 * @param {unknown} given
 * @param {ArgumentRule} rule
 * @returns {Scalar | undefined}
 */
function coerceOne(given, rule) {
  const filter = rule.filter;
  if (isWeekly(filter)) return asText(given, rule);
  const fromClock =
    typeof given === "string" && filter && rule.zone && readRelative(given, filter.type, rule.zone);
  const value = fromClock || given;
  const word = typeof value === "string" ? likeness(value) : undefined;
  const spellings = filter?.spellings ?? {};
  if (word !== undefined && Object.hasOwn(spellings, word)) return spellings[word];
  if (rule.property.type === "string") return asText(value, rule);
  if (rule.property.type !== "boolean") return asNumber(value, rule.property);
  if (value === true || word === "true" || word === "yes") return true;
  return value === false || word === "false" || word === "no" ? false : undefined;
}

/**
 * @param {unknown[]} values
 * @param {ArgumentRule} rule
 */
function coerceEach(values, rule) {
  const filled = values.filter((value) => !isAbsent(value));
  if (filled.length > ARGUMENT_VALUES) return undefined;
  const coerced = filled.map((value) => coerceOne(value, rule));
  // Beside one of the choices, other text is for the filter to report.
  const isLenient = rule.filter && rule.property.enum && coerced.some((one) => one !== undefined);
  const kept = coerced.flatMap(
    (one, number) => one ?? (isLenient ? plainText(filled[number], rule) : undefined) ?? [],
  );
  return kept.length === filled.length ? kept : undefined;
}

/**
 * The value as its type wants it, or undefined if it is no harmless slip.
 * @param {unknown} value
 * @param {ArgumentRule} rule
 */
function coerce(value, rule) {
  if (!rule.takesList) return coerceOne(value, rule);
  const values = Array.isArray(value) ? value : [value];
  const whole = coerceEach(values, rule);
  if (whole || values.length > 1 || typeof values[0] !== "string") return whole;
  const listed = listedIn(values[0]);
  return listed.length ? coerceEach(listed, rule) : undefined;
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
    const property = schema.properties[name];
    const rule = {
      property: property.items ?? property,
      takesList: Boolean(property.items),
      zone: spec.list?.index?.zone,
      isKey: name === spec.keys?.name,
      filter: spec.list?.index?.filters.find((filter) => filter.name === name),
    };
    const value = coerce(given.get(name), rule);
    // An empty list asks for nothing.
    if (Array.isArray(value) && !value.length) return;
    checked[name] = value;
    if (value !== undefined) return;
    const fault = given.has(name) ? " must be " : " is missing. It must be ";
    const problem = "Argument " + quoted(name) + fault + advice(given.get(name), rule);
    throw invalidArguments(problem, schema);
  });
  return checked;
}
