// Reads `now`, `today`, `tomorrow` and `yesterday` from the caller's clock.
// src/runtime/clock.rs is the same rule in Rust.
/** @import { Filter } from "./types.d.ts" */
import { caseless } from "./text.js";

const DAY_MS = 86400000;
const DAYS_AHEAD = new Map(Object.entries({ now: 0, today: 0, tomorrow: 1, yesterday: -1 }));

/**
 * The present in a zone, like `2026-03-01T14:10:05+01:00`.
 * @param {string} zone
 */
function zonedNow(zone) {
  const now = Date.now();
  const format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  const offset = /[+-]\d\d:\d\d/.exec(format.format(now))?.[0] ?? "+00:00";
  const east = -Date.parse("1970-01-01T00:00" + offset);
  return new Date(now + east).toISOString().slice(0, 19) + offset;
}

/**
 * What such a word is for a filter's column, in the site's zone. Undefined for any other text.
 * @param {string} text
 * @param {Filter} filter
 * @param {string} zone
 */
export function readRelative(text, filter, zone) {
  const word = caseless(text);
  if (word === "now" && filter.type === "instant") return zonedNow(zone);
  if (word === "now" && filter.type === "time") return zonedNow(zone).slice(11, 16);
  const ahead = DAYS_AHEAD.get(word);
  if (ahead === undefined || !["date", "instant", "weekday"].includes(filter.type))
    return undefined;
  const day = new Date(Date.parse(zonedNow(zone).slice(0, 10)) + ahead * DAY_MS);
  if (filter.type !== "weekday") return day.toISOString().slice(0, 10);
  return day.toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
}
