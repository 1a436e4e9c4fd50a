// Turns the spellings of days and times into the standard ones.
// src/records/dates.rs is the same rule in Rust.
/** @import { Filter } from "./types.d.ts" */
import { fold, trimmed } from "./text.js";
import { clockText, durationText, isPeriod, readClock, readDuration, readInstant } from "./time.js";

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
/** @type {Record<string, number>} Each era of Japan, with the year before its first. */
const ERAS = { 令和: 2018, 平成: 1988, 昭和: 1925 };
const CENTURY_PIVOT = 50;
const DAY_LENGTH = 10;

/** Each starts a text. `a` and `b` are the day and the month, in the column's order. */
const DAYS = [
  "(?<y>\\d{4})[-/.] ?(?<m>\\d\\d?)[-/.] ?(?<d>\\d\\d?)",
  "(?<era>令和|平成|昭和)? ?(?<y>\\d{1,4}|元) ?年(?: ?(?<m>\\d\\d?) ?月(?: ?(?<d>\\d\\d?) ?日)?)?",
  "(?<y>\\d{4})[-/](?<m>\\d\\d?)",
  "(?<a>\\d\\d?)[-/.] ?(?<b>\\d\\d?)[-/.] ?(?<y>\\d{4}|\\d\\d)",
  "(?<m>\\d\\d?)/(?<y>\\d{4})",
  "(?<d>\\d\\d?)(?:st|nd|rd|th|\\.)?[- ](?<name>[a-z]{3,9})\\.?,?[- ](?<y>\\d{4}|\\d\\d)",
  "(?<name>[a-z]{3,9})\\.? (?:(?<d>\\d\\d?)(?:st|nd|rd|th)?,? )?(?<y>\\d{4})",
  "(?<y>\\d{4})[- ](?<name>[a-z]{3,9})(?:[- ](?<d>\\d\\d?))?",
  "(?<y>\\d{4})",
].map((day) => new RegExp("^" + day + "(?: ?\\([^()\\d]{1,9}\\))?(?<rest>|\\D[^]*)$", "u"));
const HOUR = /^(\d\d?)(?:[.:](\d\d))? ?([ap])\.?m\.?$/;
const JAPANESE_HOUR = /^(午前|午後)? ?(\d\d?)[時:](?:(\d\d?)分?|(半))?$/;

/**
 * @param {Record<string, string>} parts
 * @param {string} text
 */
function yearOf(parts, text) {
  const written = parts.y === "元" ? 1 : Number(parts.y);
  if (parts.era) return ERAS[parts.era] + written;
  if (parts.y.length !== 2 || text.includes("年")) return written;
  return written + (written < CENTURY_PIVOT ? 2000 : 1900);
}

/**
 * The year, month or day that starts a text, like `2026-04`, and the folded rest.
 * @param {string} written
 * @param {string | undefined} order
 */
function splitPeriod(written, order) {
  const text = fold(trimmed(written));
  const parts = DAYS.find((day) => day.test(text))?.exec(text)?.groups;
  if (!parts || (parts.a && !order)) return undefined;
  let numbers = [parts.m, parts.d];
  if (parts.name) numbers[0] = String(MONTHS.findIndex((name) => name.startsWith(parts.name)) + 1);
  if (parts.a) numbers = order === "dmy" ? [parts.b, parts.a] : [parts.a, parts.b];
  const padded = numbers.filter(Boolean).map((number) => "-" + number.padStart(2, "0"));
  const period = yearOf(parts, text) + padded.join("");
  return isPeriod(period) ? { period: period, rest: parts.rest } : undefined;
}

/**
 * A year, a month or a day, or a day with a time.
 * @param {string} text
 * @param {string | undefined} order
 */
export function standardDate(text, order) {
  if (isPeriod(text) || readInstant(text)) return text;
  const found = splitPeriod(text, order);
  if (!found?.rest) return found?.period;
  const rest = found.rest.replace(/^[, ]+/, "");
  const instant = found.period + " " + (standardClock(rest) ?? rest.toUpperCase());
  return readInstant(instant) ? instant : undefined;
}

/** @param {string} text */
function japaneseClock(text) {
  const parts = JAPANESE_HOUR.exec(text);
  if (!parts) return "";
  const hours = parts[1] === "午後" ? (Number(parts[2]) % 12) + 12 : Number(parts[2]);
  const minutes = parts[4] ? "30" : (parts[3] ?? "0");
  // `3:1` is a score.
  return text.includes(":") && minutes.length < 2 ? "" : hours + ":" + minutes.padStart(2, "0");
}

/**
 * A time of day, also one like `9am` or `午後3時半`.
 * @param {string} written
 */
export function standardClock(written) {
  const bare = trimmed(written);
  if (readClock(bare) !== undefined) return bare;
  const text = fold(bare);
  const hour = HOUR.exec(text);
  const time = readClock(
    hour ? hour[1] + ":" + (hour[2] ?? "00") + " " + hour[3] + "m" : japaneseClock(text),
  );
  return time === undefined ? undefined : clockText(time);
}

/**
 * A date, a time or a duration in the standard spelling, if it is of the column's type.
 * @param {Filter} filter
 * @param {string} text
 */
export function standardText(filter, text) {
  if (filter.type === "instant") return standardDate(trimmed(text), filter.day_order);
  if (filter.type === "time") return standardClock(text);
  if (filter.type === "duration") {
    const length = readDuration(trimmed(text));
    return length === undefined ? undefined : durationText(length);
  }
  // A time is harmless where there are only days.
  const found = splitPeriod(text, filter.day_order);
  const hasTime = found?.period.length === DAY_LENGTH && /^[t ,]/.test(found.rest);
  return !found?.rest || hasTime ? found?.period : undefined;
}
