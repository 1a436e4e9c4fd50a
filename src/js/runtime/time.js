// Reads days, times of day, instants and durations.
// src/records/time.rs has the same rules in Rust.

const MINUTE_MS = 60000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
const PERIOD = /^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/;
const CLOCK = /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?(?: ?([ap])m)?$/i;
const DURATION = /^(\d{1,5})(?::([0-5]\d))?:([0-5]\d)(?:[.,](\d+))?$/;
/** A day, a clock, and UTC or an offset. A zone's name may follow an offset. */
const DAY_AND_TIME = new RegExp(
  "^(\\d{4}-\\d\\d-\\d\\d)[T ]+([\\d:.]+(?: ?[ap]m)?) *" +
    "(?:(Z|UTC|GMT)|([+-])([01]\\d|2[0-3])(?::?([0-5]\\d))?(?: [a-z]+|\\[[\\w/+-]+\\])?)?$",
  "i",
);

/**
 * Whether it is a year, a month or a day.
 * @param {string} text
 */
export function isPeriod(text) {
  return PERIOD.test(text);
}

/**
 * A time of day like `9:05`, `14:10:30` or `2:10 pm`, in milliseconds from midnight.
 * @param {string} text
 */
export function readClock(text) {
  const parts = CLOCK.exec(text);
  if (!parts) return undefined;
  const half = parts[5]?.toLowerCase();
  const written = Number(parts[1]);
  if (half && (written < 1 || written > 12)) return undefined;
  const hours = half ? (written % 12) + (half === "p" ? 12 : 0) : written;
  const fraction = Number((parts[4] || "").padEnd(3, "0").slice(0, 3));
  const seconds = Number(parts[3] || 0);
  const time = hours * HOUR_MS + Number(parts[2]) * MINUTE_MS + seconds * 1000 + fraction;
  return time <= DAY_MS ? time : undefined;
}

/**
 * A day with a time: what a clock on the wall shows, as milliseconds from 1970, and any offset in
 * milliseconds east of UTC.
 * @param {string} text
 * @returns {{day: string, wall: number, offset: number | undefined} | undefined}
 */
export function readInstant(text) {
  const parts = DAY_AND_TIME.exec(text);
  if (!parts) return undefined;
  const day = parts[1];
  const midnight = new Date(day + "T00:00:00Z");
  const clock = readClock(parts[2]);
  // An engine may take the 30th of February for a day in March.
  if (midnight.getUTCDate() !== Number(day.slice(8)) || clock === undefined) return undefined;
  const size = Number(parts[5] || 0) * HOUR_MS + Number(parts[6] || 0) * MINUTE_MS;
  const east = parts[4] === "-" ? -size : size;
  const hasOffset = parts[3] || parts[4];
  return { day: day, wall: midnight.getTime() + clock, offset: hasOffset ? east : undefined };
}

/**
 * A length of time like `52:05` or `1:48:30`, in milliseconds.
 * @param {string} text
 */
export function readDuration(text) {
  const parts = DURATION.exec(text);
  if (!parts) return undefined;
  const minutes = parts[2] ? Number(parts[1]) * 60 + Number(parts[2]) : Number(parts[1]);
  const fraction = Number((parts[4] || "").padEnd(3, "0").slice(0, 3));
  return minutes * MINUTE_MS + Number(parts[3]) * 1000 + fraction;
}

/**
 * Like `0:52:05`, with a fraction if it has one.
 * @param {number} length
 */
export function durationText(length) {
  const withinHour = new Date(length % HOUR_MS).toISOString().slice(13, 23);
  return Math.floor(length / HOUR_MS) + withinHour.replace(/\.000$|0+$/, "");
}

/**
 * Like `09:05`, without its seconds.
 * @param {number} time
 */
export function clockText(time) {
  return durationText(time - (time % MINUTE_MS))
    .slice(0, -3)
    .padStart(5, "0");
}
