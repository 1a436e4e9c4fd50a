// Cuts a list into pages that fit an answer. src/runtime/paging.rs is the same rule in Rust.

/** Room for the keys and numbers around a list's items. */
export const ENVELOPE_CHARS = 100;
const AROUND_A_NAME = 6;
const LONGEST_NUMBER = 24;

/**
 * At least the room that a value takes in an answer.
 * @param {any} value
 * @returns {number}
 */
export function sizeOf(value) {
  if (typeof value === "string") return JSON.stringify(value).length;
  if (Array.isArray(value)) return value.reduce((sum, item) => sum + sizeOf(item) + 1, 2);
  if (typeof value !== "object" || !value) return LONGEST_NUMBER;
  const names = Object.keys(value);
  return names.reduce((sum, name) => sum + name.length + AROUND_A_NAME + sizeOf(value[name]), 0);
}

/**
 * Where the page that starts at `start` ends: at the page size, or before the entry that wouldn't
 * fit.
 * @param {number[]} sizes
 * @param {number} start
 * @param {number} pageSize
 * @param {number} room
 */
function pageEnd(sizes, start, pageSize, room) {
  let end = start;
  let used = 0;
  while (
    end < sizes.length &&
    end - start < pageSize &&
    (end === start || used + sizes[end] <= room)
  ) {
    used += sizes[end];
    end++;
  }
  return end;
}

/**
 * The entries of one page, counted from 1. One past the last has none.
 * @param {number[]} sizes
 * @param {number} page
 * @param {number} pageSize
 * @param {number} room
 */
export function pageRange(sizes, page, pageSize, room) {
  let start = 0;
  for (let skipped = 1; skipped < page && start < sizes.length; skipped++) {
    start = pageEnd(sizes, start, pageSize, room);
  }
  return { start: start, end: pageEnd(sizes, start, pageSize, room) };
}
