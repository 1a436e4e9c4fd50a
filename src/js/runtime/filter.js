// Applies one filter of a query. src/runtime/filter.rs is the same rule in Rust.
/** @import { Column, Filter, Scalar, Unmatched } from "./types.d.ts" */
import { ARGUMENT_VALUES } from "./arguments.js";
import { filterTest } from "./compare.js";
import { unpack } from "./packing.js";
import { fold, lengthOf, tokens } from "./text.js";
import { EXPLAINED, NEAR_CHARS, NEAR_VALUE, NEAR_WORD } from "./unmatched.js";
import { TAKES_LIST, TAKES_ONE, listedIn, looksLikeSeveral, nearTexts } from "./unmatched.js";

/**
 * The records that packed gaps name.
 * @param {string} gaps
 */
export function recordsOf(gaps) {
  const records = unpack(gaps);
  for (let index = 1; index < records.length; index++) records[index] += records[index - 1];
  return records;
}

/**
 * Each value, with a 1 for each record that has it.
 * @param {Column} column
 * @param {Filter} filter
 * @param {Scalar[]} values
 * @param {number} total
 */
function findEach(column, filter, values, total) {
  return values.map((value) => {
    const test = filterTest(filter, value);
    const records = new Uint8Array(total);
    for (const entry of column.filter((own) => own[0] !== null && test(own[0]))) {
      for (const record of recordsOf(entry[1])) records[record] = 1;
    }
    return { value: value, records: records, isMissing: !records.includes(1) };
  });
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
 * A test of a record, the records that it can only pass over, what was applied,
 * and the values that no record has.
 * @param {Column} column
 * @param {Filter} filter
 * @param {Scalar | Scalar[]} wanted
 * @param {number} total
 */
export function applyFilter(column, filter, wanted, total) {
  const whole = findEach(column, filter, [wanted].flat(), total);
  // A list may have been given as one text, like `a, b`.
  const first = whole[0];
  const maySplit = filter.many && whole.length === 1 && first.isMissing;
  const listed =
    maySplit && isComparedAsText(filter, first.value) ? listedIn(String(first.value)) : [];
  const isSplit = listed.length > 0 && listed.length <= ARGUMENT_VALUES;
  const found = isSplit ? findEach(column, filter, listed, total) : whole;

  const passes = (/** @type {number} */ record) => {
    if (filter.op === "excludes") return !found.some((own) => own.records[record]);
    if (filter.many === "all") return found.every((own) => own.records[record]);
    return found.some((own) => own.records[record]);
  };
  // Nothing beyond a bound is no slip.
  const isBound = filter.op === "gte" || filter.op === "lte";
  const unmatched = found
    .filter((own) => own.isMissing && !isBound)
    .map((own, number) => missedValue(column, filter, own.value, number < EXPLAINED));
  const wordy = new Set(column.flatMap((entry) => (entry[0] === null ? recordsOf(entry[1]) : [])));
  return { passes: passes, wordy: wordy, applied: isSplit ? listed : wanted, unmatched: unmatched };
}
