// Answers list and query tools. src/runtime/query.rs is the same rule in Rust.
/** @import { Answer, Arguments, Get, Index, List, Scalar } from "./types.d.ts" */
import { loadFile } from "./files.js";
import { excerpt, rankQuery, unpack } from "./search.js";
import { caseless, fold } from "./text.js";

/** Room for the keys and numbers around a list's items. */
const ENVELOPE_CHARS = 100;

/**
 * A test of a field's value. For `excludes` it finds the values to drop.
 * @param {Index["filters"][number]} filter
 * @param {Scalar} wanted
 * @returns {(value: Scalar) => boolean}
 */
function filterTest(filter, wanted) {
  const text = String(wanted);
  const isSubstring = filter.op === "contains" || filter.op === "excludes";
  const folded = isSubstring ? fold(text) : caseless(text);
  return (value) => {
    if (isSubstring) return fold(String(value)).includes(folded);
    // A year or a month stands for all its days.
    const own = filter.dates ? String(value).slice(0, text.length) : value;
    if (filter.op !== "eq") return filter.op === "gte" ? own >= wanted : own <= wanted;
    return typeof own === "string" ? caseless(own) === folded : own === wanted;
  };
}

/**
 * Whether each record passes one filter.
 * @param {[Scalar, string][]} column Each distinct value with the records that have it.
 * @param {Index["filters"][number]} filter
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
 * Where the page that starts at `start` ends: at the page size, or before the item that wouldn't fit.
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
 * @param {(name: string) => Promise<any>} load
 * @param {Index} index
 * @param {number} total
 * @param {Arguments} applied
 * @param {number} page
 * @returns {Promise<Answer>}
 */
async function runQuery(load, index, total, applied, page) {
  const filters = index.filters.filter((filter) => Object.hasOwn(applied, filter.name));
  const loadColumn = (/** @type {Index["filters"][number]} */ filter) =>
    load("filter-" + index.filters.indexOf(filter));
  const loaded = await Promise.all([
    applied.query ? rankQuery(load, index, total, String(applied.query)) : undefined,
    Promise.all(filters.map(loadColumn)),
  ]);
  const found = loaded[0];
  const masks = filters.map((filter, at) =>
    passing(loaded[1][at], filter, applied[filter.name], total),
  );
  const candidates = found ? found.hits : Array.from(new Array(total).keys());
  const hits = masks.reduce((kept, mask) => kept.filter((id) => mask[id]), candidates);

  const argumentChars = (/** @type {string} */ name) =>
    name.length +
    6 +
    (typeof applied[name] === "string" ? JSON.stringify(applied[name]).length : 24);
  const room = Object.keys(applied).reduce(
    (left, name) => left - argumentChars(name),
    index.budget - ENVELOPE_CHARS,
  );
  const extra = found ? index.excerpt : 0;
  const allFit = Math.min(index.page_size, hits.length) * (index.largest + extra) <= room;
  const ownSizes = allFit ? undefined : unpack((await load("sizes"))[0]);
  const sizes = hits.map((id) => extra + (ownSizes ? ownSizes[id] : index.largest));
  let start = 0;
  for (let skipped = 1; skipped < page && start < hits.length; skipped++)
    start = pageEnd(sizes, start, index.page_size, room);
  const end = pageEnd(sizes, start, index.page_size, room);

  const shown = hits.slice(start, end);
  const chunks = await Promise.all(
    shown.map((id) => load("records-" + Math.floor(id / index.chunk))),
  );
  const items = shown.map((id, at) => {
    const record = chunks[at][id % index.chunk];
    return found
      ? { ...record[0], excerpt: record[0].excerpt ?? excerpt(record[1], found.matches) }
      : record[0];
  });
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
    const load = (/** @type {string} */ name) => {
      if (!files.has(name))
        files.set(name, loadFile(get, root + "/index/" + index.stamp + "/" + name + ".json"));
      return files.get(name);
    };
    return runQuery(load, index, list.total, applied, page);
  }
  if (page > list.pages) return { items: [], total: list.total, page: page, arguments: {} };
  return loadFile(get, root + (page > 1 ? "/page/" + page : "") + ".json");
}
