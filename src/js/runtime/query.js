// Answers list and query tools. src/runtime/query.rs is the same rule in Rust.
/** @import { Answer, Arguments, Comparable, Filter, Get } from "./types.d.ts" */
/** @import { Index, List, Scalar } from "./types.d.ts" */
import { filterTest } from "./compare.js";
import { loadFile, unavailable } from "./files.js";
import { excerpt, rankQuery, unpack } from "./search.js";

/** Room for the keys and numbers around a list's items. */
const ENVELOPE_CHARS = 100;
const AROUND_A_NAME = 6;
const LONGEST_NUMBER = 24;

/**
 * Unlike `Object.keys`, it doesn't go through all of a shard.
 * @param {object} file
 */
function isEmpty(file) {
  for (const _ in file) return false;
  return true;
}

/**
 * Whether each record passes one filter.
 * @param {[Comparable, string][]} column Each distinct value with the records that have it.
 * @param {Filter} filter
 * @param {Scalar} wanted
 * @param {number} total
 */
function passing(column, filter, wanted, total) {
  const test = filterTest(filter, wanted);
  const drops = filter.op === "excludes";
  const passes = new Uint8Array(total).fill(drops ? 1 : 0);
  column
    .filter((entry) => test(entry[0]))
    .forEach((entry) => {
      let record = 0;
      unpack(entry[1]).forEach((gap) => {
        record += gap;
        passes[record] = drops ? 0 : 1;
      });
    });
  return passes;
}

/**
 * Where the page that starts at `start` ends: at the page size, or before the item that wouldn't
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
 * What the items of a page may take, beside the echo of the arguments.
 * @param {Index} index
 * @param {Arguments} applied
 */
function roomForItems(index, applied) {
  let used = ENVELOPE_CHARS;
  Object.keys(applied).forEach((name) => {
    const value = applied[name];
    const valueChars = typeof value === "string" ? JSON.stringify(value).length : LONGEST_NUMBER;
    used += name.length + AROUND_A_NAME + valueChars;
  });
  return index.budget - used;
}

/**
 * @param {(name: string) => Promise<any>} load
 * @param {Index} index
 * @param {number} total
 * @param {Arguments} applied
 * @param {number} page
 * @returns {Promise<Answer>}
 */
async function runQuery(load, index, total, applied, page) {
  const filters = index.filters.filter((filter) => Object.hasOwn(applied, filter.name));
  const loaded = await Promise.all([
    applied.query ? rankQuery(load, index, total, String(applied.query)) : undefined,
    Promise.all(filters.map((filter) => load("filter-" + index.filters.indexOf(filter)))),
  ]);
  const found = loaded[0];
  const columns = loaded[1];
  let hits = found ? found.hits : Array.from(new Array(total).keys());
  filters.forEach((filter, number) => {
    const passes = passing(columns[number], filter, applied[filter.name], total);
    hits = hits.filter((id) => passes[id]);
  });

  const room = roomForItems(index, applied);
  const excerptChars = found ? index.excerpt : 0;
  // If a page of the largest would fit, the true sizes make no difference and aren't loaded.
  const allFit = Math.min(index.page_size, hits.length) * (index.largest + excerptChars) <= room;
  const ownSizes = allFit ? undefined : unpack((await load("sizes"))[0]);
  const sizes = hits.map((id) => excerptChars + (ownSizes ? ownSizes[id] : index.largest));
  let start = 0;
  for (let skipped = 1; skipped < page && start < hits.length; skipped++) {
    start = pageEnd(sizes, start, index.page_size, room);
  }
  const end = pageEnd(sizes, start, index.page_size, room);

  const loadItem = async (/** @type {number} */ id) => {
    const records = await load("records-" + Math.floor(id / index.chunk));
    const item = records[id % index.chunk][0];
    const passages = records[id % index.chunk][1];
    return found ? { ...item, excerpt: item.excerpt ?? excerpt(passages, found.matches) } : item;
  };
  const items = await Promise.all(hits.slice(start, end).map(loadItem));
  const more = end < hits.length ? { next_page: page + 1 } : {};
  return { items: items, total: hits.length, page: page, ...more, arguments: applied };
}

/**
 * @param {Get} get
 * @param {string} root
 * @param {List} list
 * @param {Arguments} checked
 * @returns {Promise<Answer>}
 */
export async function answerList(get, root, list, checked) {
  const page = Number(checked.page ?? 1);
  const applied = Object.fromEntries(
    Object.entries(checked).filter((entry) => entry[0] !== "page"),
  );
  const index = list.index;
  if (index && Object.keys(applied).length) {
    // Every file of one query comes from one stamped folder, so two builds can't mix.
    const files = new Map();
    const whole = (/** @type {object} */ file) => {
      if (index.filled && isEmpty(file)) throw unavailable(root + "/");
      return file;
    };
    const load = (/** @type {string} */ name) => {
      const path = root + "/index/" + index.stamp + "/" + name + ".json";
      if (!files.has(name)) files.set(name, loadFile(get, path).then(whole));
      return files.get(name);
    };
    return runQuery(load, index, list.total, applied, page);
  }
  if (page > list.pages) return { items: [], total: list.total, page: page, arguments: {} };
  return loadFile(get, root + (page > 1 ? "/page/" + page : "") + ".json");
}
