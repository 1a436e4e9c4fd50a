// Applies one filter of a query. src/runtime/filter.rs is the same rule in Rust.
/** @import { Column, Demand, Filter, Scalar, Unmatched } from "./types.d.ts" */
import { ARGUMENT_VALUES } from "./arguments.js";
import { filterTest } from "./compare.js";
import { FIT, UNFIT, UNKNOWN_FIT } from "./demands.js";
import { recordsOf } from "./packing.js";
import { fold, lengthOf, tokens } from "./text.js";
import { EXPLAINED, NEAR_CHARS, NEAR_VALUE, NEAR_WORD } from "./unmatched.js";
import { TAKES_LIST, TAKES_ONE, listedIn, looksLikeSeveral, nearTexts } from "./unmatched.js";

/**
 * Each value, with the records or items that have it.
 * @param {Column} column
 * @param {Filter} filter
 * @param {Scalar[]} values
 */
function findEach(column, filter, values) {
  return values.map((value) => {
    const test = filterTest(filter, value);
    /** @type {number[]} */
    const records = [];
    column.forEach((entry) => entry[0] !== null && test(entry[0]) && recordsOf(entry[1], records));
    return { value: value, records: records };
  });
}

/**
 * @param {Column} column
 * @param {Filter} filter
 * @param {{records: number[]}[]} alternatives
 * @param {number} total
 * @returns {Demand}
 */
function demandOf(column, filter, alternatives, total) {
  const excludes = filter.op === "excludes";
  const fits = new Uint8Array(total).fill(excludes ? FIT : UNFIT);
  for (const entry of column.filter((own) => own[0] === null)) {
    for (const record of recordsOf(entry[1])) fits[record] = UNKNOWN_FIT;
  }
  for (const found of alternatives) {
    found.records.forEach((record) => (fits[record] = excludes ? UNFIT : FIT));
  }
  return { list: filter.list, field: filter.field, fits: fits };
}

/**
 * @param {Filter} filter
 * @param {Scalar} value
 */
function isComparedAsText(filter, value) {
  return typeof value === "string" && filter.type === "text";
}

/**
 * Whole values, or for a filter that looks within them, their words.
 * @param {Column} column
 * @param {Filter} filter
 * @param {string} wanted
 */
function nearValues(column, filter, wanted) {
  const texts = column.map((entry) => entry[0]).filter((own) => typeof own === "string");
  const isShort = (/** @type {string} */ text) =>
    text.length <= NEAR_CHARS || lengthOf(text) <= NEAR_CHARS;
  if (filter.op === "eq") return nearTexts(wanted, texts.filter(isShort), NEAR_VALUE);
  const words = new Set(texts.flatMap((text) => tokens(fold(text))));
  return nearTexts(wanted, Array.from(words).filter(isShort), NEAR_WORD);
}

/**
 * @param {Column} column
 * @param {Filter} filter
 * @param {Scalar} value
 * @param {boolean} isExplained
 * @returns {Unmatched}
 */
function missedValue(column, filter, value, isExplained) {
  const hasNear = isExplained && isComparedAsText(filter, value);
  const near = hasNear ? nearValues(column, filter, String(value)) : [];
  const miss = { argument: filter.name, value: value, near: near };
  if (!looksLikeSeveral(value)) return miss;
  const advice = filter.many ? TAKES_LIST : TAKES_ONE;
  return { ...miss, note: "This looks like several values, and was taken as one. " + advice };
}

/**
 * What it demands, what was applied, and the values that no record has.
 * @param {Column} column
 * @param {Filter} filter
 * @param {Scalar | Scalar[]} wanted
 * @param {number} total
 */
export function applyFilter(column, filter, wanted, total) {
  const whole = findEach(column, filter, [wanted].flat());
  // A list may have been given as one text, like `a, b`.
  const first = whole[0];
  const maySplit = filter.many && whole.length === 1 && !first.records.length;
  const listed =
    maySplit && isComparedAsText(filter, first.value) ? listedIn(String(first.value)) : [];
  const isSplit = listed.length > 0 && listed.length <= ARGUMENT_VALUES;
  const found = isSplit ? findEach(column, filter, listed) : whole;

  const groups =
    filter.many === "all" && filter.op !== "excludes" ? found.map((own) => [own]) : [found];
  const demands = groups.map((alternatives) => demandOf(column, filter, alternatives, total));
  // Nothing beyond a bound is no slip.
  const isRange = ["gte", "lte", "during"].includes(filter.op);
  const unmatched = found
    .filter((own) => !own.records.length && !isRange)
    .map((own, number) => missedValue(column, filter, own.value, number < EXPLAINED));
  return { demands: demands, applied: isSplit ? listed : wanted, unmatched: unmatched };
}
