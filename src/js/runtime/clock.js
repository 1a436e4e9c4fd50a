// Reads `now`, `today`, `tomorrow` and `yesterday` from the caller's clock.
// src/runtime/clock.rs is the same rule in Rust.
import { caseless } from "./text.js";
import { DAY_MS } from "./time.js";

const DAYS_AHEAD = new Map(Object.entries({ now: 0, today: 0, tomorrow: 1, yesterday: -1 }));

/**
 * An instant in a zone, like `2026-03-01T14:10:05+01:00`.
 * @param {number} instant
 * @param {string} zone
 */
export function zonedText(instant, zone) {
  const format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  const offset = /[+-]\d\d:\d\d/.exec(format.format(instant))?.[0] ?? "+00:00";
  const east = -Date.parse("1970-01-01T00:00" + offset);
  return new Date(instant + east).toISOString().slice(0, 19) + offset;
}

/** @param {Date} day In UTC. */
export function weekdayName(day) {
  return day.toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
}

/**
 * What such a word is for a column of this type, in the site's zone. Undefined for any other text.
 * @param {string} text
 * @param {string} type
 * @param {string} zone
 */
export function readRelative(text, type, zone) {
  const word = caseless(text);
  const ahead = DAYS_AHEAD.get(word);
  if (ahead === undefined) return undefined;
  const now = zonedText(Date.now(), zone);
  if (word === "now" && type === "instant") return now;
  if (word === "now" && type === "time") return now.slice(11, 16);
  const day = new Date(Date.parse(now.slice(0, 10)) + ahead * DAY_MS);
  if (type === "weekday") return weekdayName(day);
  return type === "date" || type === "instant" ? day.toISOString().slice(0, 10) : undefined;
}
