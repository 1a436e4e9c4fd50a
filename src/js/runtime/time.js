// Reads days, times of day and instants. src/records/time.rs has the same rules in Rust.

const MINUTE_MS = 60000;
const HOUR_MS = 60 * MINUTE_MS;
const PERIOD = /^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/;
const CLOCK = /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?(?: ?([ap])m)?$/i;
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
 * A year, a month or a day, without any time after it.
 * @param {string} text
 */
export function readPeriod(text) {
  const date = text.replace(/^(.{10})[T ][\s\S]*/, "$1");
  return isPeriod(date) ? date : undefined;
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
  return time <= 24 * HOUR_MS ? time : undefined;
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
