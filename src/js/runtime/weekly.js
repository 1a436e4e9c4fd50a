// Reads the argument of a weekly `during` filter. src/runtime/weekly.rs is the same rule in Rust.

/** @import { Filter } from "./types.d.ts" */

import { readRelative, weekdayName, zonedText } from "./clock.js";
import { standardClock, standardDate } from "./dates.js";
import { likeness, trimmed } from "./text.js";
import { clockText, readClock, readInstant } from "./time.js";

/** @param {Filter | undefined} filter */
export function isWeekly(filter) {
  return filter?.op === "during" && filter.type === "weekday";
}

/**
 * @param {string} date
 * @param {string} zone
 */
function inWeek(date, zone) {
  if (date < "1980" || date >= "3000") return undefined;
  if (date.length === "2026-03".length) return date;
  const written = readInstant(date);
  if (!written) return readInstant(date + "T00:00") && weekdayName(new Date(date));
  const local =
    written.offset === undefined
      ? new Date(written.wall).toISOString()
      : zonedText(written.wall - written.offset, zone);
  return weekdayName(new Date(local.slice(0, 10))) + " " + local.slice(11, 16);
}

/**
 * Like `Tuesday 17:30`, `Saturday` or `17:30`. A month stays as it is.
 * @param {string} text
 * @param {Filter} filter
 * @param {string} zone
 */
export function weeklyText(text, filter, zone) {
  const date = readRelative(text, "instant", zone) ?? standardDate(trimmed(text), filter.day_order);
  if (date) return inWeek(date, zone);
  const halves = /^([^\d午]*)([^]*)$/.exec(likeness(text)) ?? [];
  const day = halves[1].replace(/ at $/, "").replace(/(?<![ ,.])[ ,.]+$/, "");
  const spellings = filter.spellings ?? {};
  const name = Object.hasOwn(spellings, day) ? spellings[day] : readRelative(day, "weekday", zone);
  const time = readClock(standardClock(halves[2]) ?? "");
  if ((day && !name) || (halves[2] && time === undefined)) return undefined;
  return [name, time !== undefined && clockText(time)].filter(Boolean).join(" ") || undefined;
}
