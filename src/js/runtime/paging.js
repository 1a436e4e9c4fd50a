// Cuts a list into pages that fit an answer. src/runtime/paging.rs is the same rule in Rust.

/** @import { Paging } from "./types.d.ts" */

import { plainNumeral } from "./arguments.js";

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
  if (typeof value !== "object" || !value) return plainNumeral(value)?.length ?? LONGEST_NUMBER;
  const names = Object.keys(value);
  return names.reduce((sum, name) => sum + name.length + AROUND_A_NAME + sizeOf(value[name]), 0);
}

/**
 * Where the page that starts at `start` ends.
 * @param {Paging} paging
 * @param {number[]} sizes
 * @param {number} start
 */
function pageEnd(paging, sizes, start) {
  const files = new Set();
  let used = 0;
  let end = start;
  for (; end < sizes.length; end++) {
    used += sizes[end];
    files.add(paging.fileOf(end));
    const isFull =
      end - start >= paging.pageSize || used > paging.room || files.size > paging.mostFiles;
    if (end > start && isFull) break;
  }
  return end;
}

/**
 * The entries of one page, counted from 1. One past the last has none.
 * @param {Paging} paging
 * @param {number[]} sizes
 * @param {number} page
 */
export function pageRange(paging, sizes, page) {
  let start = 0;
  for (let skipped = 1; skipped < page && start < sizes.length; skipped++) {
    start = pageEnd(paging, sizes, start);
  }
  return { start: start, end: pageEnd(paging, sizes, start) };
}
