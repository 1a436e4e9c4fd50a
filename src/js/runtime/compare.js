// How a filter compares. src/records/compare.rs is the same rule in Rust.
/** @import { Comparable, Filter, Scalar } from "./types.d.ts" */
import { caseless, fold } from "./text.js";
import { isPeriod, readClock, readInstant } from "./time.js";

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
 * A year or a month stands for all its days.
 * @param {string} op
 * @param {Comparable} value
 * @param {string} period
 */
function isInOrderByDay(op, value, period) {
  const day = Array.isArray(value) ? value[0] : String(value);
  return isInOrder(op, day.slice(0, period.length), period);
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
 * A test of a field's value. For `excludes` it finds the values to drop.
 * @param {Filter} filter
 * @param {Scalar} wanted An argument that has passed its check.
 * @returns {(value: Comparable) => boolean}
 */
export function filterTest(filter, wanted) {
  const op = filter.op;
  const text = String(wanted);
  if (op === "contains" || op === "excludes") {
    const part = fold(text);
    return (value) => fold(String(value)).includes(part);
  }
  if (filter.type === "date") return (value) => isInOrderByDay(op, value, text);
  if (filter.type === "instant") return instantTest(op, text);
  if (filter.type === "time") {
    const time = Number(readClock(text));
    return (value) => isInOrder(op, Number(value), time);
  }
  if (typeof wanted !== "string") return (value) => isInOrder(op, Number(value), Number(wanted));
  const whole = caseless(wanted);
  return (value) => caseless(String(value)) === whole;
}
