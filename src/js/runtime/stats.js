// Sums up a field over some records. src/runtime/stats.rs is the same rule in Rust.

/** @import { Answer, Query, Scalar, StatsFile } from "./types.d.ts" */

import { recordsOf } from "./packing.js";
import { durationText } from "./time.js";

/**
 * @param {Query} query
 * @param {string} name
 * @returns {Promise<StatsFile>}
 */
export async function loadStats(query, name) {
  const fields = query.index.stats ?? [];
  const number = fields.findIndex((stats) => stats.field === name);
  /** @type {[Scalar | null, string, number | null][]} */
  const entries = await query.load("stats-" + number);
  const counts = new Int32Array(query.total);
  const sums = new Float64Array(query.total);
  // The positions of two entries.
  const least = new Int32Array(query.total).fill(entries.length);
  const greatest = new Int32Array(query.total);
  const hasWord = new Uint8Array(query.total);
  /** @type {number[]} */
  const listed = [];
  entries.forEach((entry, position) => {
    const first = listed.length;
    recordsOf(entry[1], listed);
    for (let index = first; index < listed.length; index++) {
      const record = listed[index];
      if (entry[0] === null) {
        hasWord[record] = 1;
        continue;
      }
      counts[record]++;
      sums[record] += entry[2] ?? 0;
      least[record] = Math.min(least[record], position);
      greatest[record] = position;
    }
  });

  const divided = (/** @type {number} */ sum, /** @type {number} */ count) => {
    const amount = sum / (count * fields[number].scale);
    return fields[number].type === "duration" ? durationText(Math.round(amount)) : amount;
  };
  /** @returns {Answer} */
  const over = (/** @type {number[]} */ records) => {
    const count = records.reduce((all, record) => all + counts[record], 0);
    if (!count) return { count: 0 };
    const sum = records.reduce((all, record) => all + sums[record], 0);
    const min = entries[records.reduce((own, record) => Math.min(own, least[record]), Infinity)];
    const max = entries[records.reduce((own, record) => Math.max(own, greatest[record]), 0)];
    const amounts = min[2] === null ? {} : { sum: divided(sum, 1), mean: divided(sum, count) };
    return { count: count, ...amounts, min: min[0], max: max[0] };
  };
  return { hasWord: hasWord, over: over };
}
