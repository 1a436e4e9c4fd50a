// How a filter compares. src/records/compare.rs is the same rule in Rust.
/** @import { Comparable, Filter, Scalar } from "./types.d.ts" */
import { foldedPart, likeness } from "./text.js";
import { DAY_MS, isPeriod, readClock, readDuration, readInstant } from "./time.js";

/**
 * @param {string} op
 * @param {Scalar} own
 * @param {Scalar} wanted
 */
function isInOrder(op, own, wanted) {
  if (op === "gte") return own >= wanted;
  if (op === "lte") return own <= wanted;
  return own === wanted;
}

/**
 * A year or a month stands for all its days, on either side.
 * @param {string} op
 * @param {Comparable} value
 * @param {string} period
 */
function isInOrderByDay(op, value, period) {
  const day = Array.isArray(value) ? value[0] : String(value);
  return day !== "" && isInOrder(op, day.slice(0, period.length), period.slice(0, day.length));
}

/**
 * @param {string} op
 * @param {string} text
 * @returns {(value: Comparable) => boolean}
 */
function instantTest(op, text) {
  const wanted = isPeriod(text) ? undefined : readInstant(text);
  if (!wanted) return (value) => isInOrderByDay(op, value, text);
  return (value) => {
    if (!Array.isArray(value)) return isInOrderByDay(op, value, wanted.day);
    if (wanted.offset === undefined) return isInOrder(op, value[1], wanted.wall);
    return isInOrder(op, value[2], wanted.wall - wanted.offset);
  };
}

/**
 * A test of a span's `[first, last]`, or of a weekly one's `[weekday, first, last]`.
 * @param {Filter} filter
 * @param {string} text
 * @returns {(span: any) => boolean}
 */
function spanTest(filter, text) {
  if (filter.type !== "weekday") {
    const hasStarted = instantTest("lte", text);
    const lasts = instantTest("gte", text);
    return (span) => hasStarted(span[0]) && lasts(span[1]);
  }
  const words = text.split(" ");
  const day = words.find((word) => word.endsWith("day"));
  const clock = readClock(words[words.length - 1]);
  const time = Math.min(clock ?? 0, DAY_MS - 1);
  return (span) =>
    (!day || span[0] === day) && (clock === undefined || (span[1] <= time && time <= span[2]));
}

/**
 * A test of a field's value. For `excludes` it finds the values to drop.
 * @param {Filter} filter
 * @param {Scalar} wanted An argument that has passed its check.
 * @returns {(value: Comparable) => boolean}
 */
export function filterTest(filter, wanted) {
  const op = filter.op;
  const text = String(wanted);
  if (op === "during") return spanTest(filter, text);
  if (op === "contains" || op === "excludes") {
    const part = foldedPart(text);
    return (value) => foldedPart(String(value)).includes(part);
  }
  // A word like `TBD` among dates is compared as text.
  const type = isPeriod(text) || readInstant(text) ? filter.type : "text";
  if (type === "date") return (value) => isInOrderByDay(op, value, text);
  if (type === "instant") return instantTest(op, text);
  const read = filter.type === "duration" ? readDuration : readClock;
  const time = filter.type === "time" || filter.type === "duration" ? read(text) : undefined;
  if (time !== undefined) return (value) => typeof value === "number" && isInOrder(op, value, time);
  if (typeof wanted !== "string") return (value) => isInOrder(op, Number(value), Number(wanted));
  const whole = likeness(wanted);
  return (value) => likeness(String(value)) === whole;
}
