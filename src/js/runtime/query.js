// Answers list and query tools. src/runtime/query.rs is the same rule in Rust.
/** @import { Answer, Arguments, Get, Index, List, Load, Query } from "./types.d.ts" */
import { loadFile, unavailable } from "./files.js";
import { applyFilter, recordsOf } from "./filter.js";
import { hitItems } from "./hits.js";
import { unpack } from "./packing.js";
import { ENVELOPE_CHARS, pageRange, sizeOf } from "./paging.js";
import { searchRecords } from "./search.js";

/**
 * Unlike `Object.keys`, it doesn't go through all of a shard.
 * @param {object} file
 */
function isEmpty(file) {
  for (const _ in file) return false;
  return true;
}

/**
 * The records that a call's query and filters leave.
 * @param {Load} load
 * @param {Index} index
 * @param {number} total
 * @param {Arguments} applied
 * @param {number} page
 * @returns {Promise<Query>}
 */
async function findHits(load, index, total, applied, page) {
  const filters = index.filters.filter((filter) => Object.hasOwn(applied, filter.name));
  const loaded = await Promise.all([
    applied.query ? searchRecords(load, index, total, String(applied.query)) : undefined,
    Promise.all(filters.map((filter) => load("filter-" + index.filters.indexOf(filter)))),
  ]);
  const ranked = loaded[0];
  const columns = loaded[1];
  const query = {
    load: load,
    index: index,
    total: total,
    applied: applied,
    page: page,
    terms: ranked?.terms,
    hits: ranked ? ranked.hits : Array.from(new Array(total).keys()),
    unmatched: ranked ? ranked.unmatched : [],
    skipped: 0,
  };
  const skipped = new Set();
  filters.forEach((filter, number) => {
    const result = applyFilter(columns[number], filter, applied[filter.name], total);
    applied[filter.name] = result.applied;
    for (const record of result.wordy) if (!result.passes(record)) skipped.add(record);
    query.hits = query.hits.filter((record) => result.passes(record) || result.wordy.has(record));
    query.unmatched = query.unmatched.concat(result.unmatched);
  });
  const possible = query.hits.length;
  if (skipped.size) query.hits = query.hits.filter((record) => !skipped.has(record));
  query.skipped = possible - query.hits.length;
  return query;
}

/**
 * The argument `sort`, `limit` or `count_by`, unless a filter has that name.
 * @param {Query} query
 * @param {string} name
 */
function controlOf(query, name) {
  const isFilter = query.index.filters.some((filter) => filter.name === name);
  return isFilter ? undefined : query.applied[name];
}

/**
 * A file that has a number for each record.
 * @param {Query} query
 * @param {string} name
 */
async function loadByRecord(query, name) {
  const numbers = unpack((await query.load(name))[0]);
  if (numbers.length !== query.total) throw new Error(name + " is malformed");
  return numbers;
}

/**
 * What ends the answer, if there is anything to say.
 * @param {Query} query
 */
function remarksOf(query) {
  const unmatched = query.unmatched.length ? { unmatched: query.unmatched } : {};
  return query.skipped ? { ...unmatched, skipped: query.skipped } : unmatched;
}

/**
 * What the entries of a page may take.
 * @param {Query} query
 */
function roomOf(query) {
  const href = query.terms ? 0 : (query.index.href ?? 0);
  const reserved = ENVELOPE_CHARS + href + sizeOf(remarksOf(query));
  return query.index.budget - reserved - sizeOf(query.applied);
}

/**
 * The entries of the page that was asked for.
 * @param {Query} query
 * @param {number[]} sizes
 * @param {number} pageSize It holds unless the call has a `limit`.
 */
function shownRange(query, sizes, pageSize) {
  const limit = Number(controlOf(query, "limit") ?? pageSize);
  return pageRange(sizes, query.page, limit, roomOf(query));
}

/**
 * What follows the items or the counts.
 * @param {Query} query
 * @param {boolean} hasMore
 */
function answerEnd(query, hasMore) {
  const more = hasMore ? { next_page: query.page + 1 } : {};
  return { page: query.page, ...more, arguments: query.applied, ...remarksOf(query) };
}

/**
 * Loads no record.
 * @param {Query} query
 * @param {string} field
 * @returns {Promise<Answer>}
 */
async function answerCounts(query, field) {
  // Counts have an order of their own.
  if (controlOf(query, "sort")) delete query.applied.sort;
  const isHit = new Uint8Array(query.total);
  for (const record of query.hits) isHit[record] = 1;
  /** @type {[unknown, string, number][]} */
  const entries = await query.load("count-" + query.index.counts?.indexOf(field));
  const counted = entries.map((entry) => {
    const hits = recordsOf(entry[1]).filter((record) => isHit[record]);
    return { value: entry[0], count: hits.length, size: entry[2] };
  });
  const all = counted.filter((own) => own.count).sort((a, b) => b.count - a.count);

  const sizes = all.map((own) => own.size);
  const range = shownRange(query, sizes, Infinity);
  const shown = all.slice(range.start, range.end);
  const counts = shown.map((own) => ({ value: own.value, count: own.count }));
  const end = answerEnd(query, range.end < all.length);
  return { counts: counts, total: query.hits.length, distinct: all.length, ...end };
}

/**
 * A record without a value comes last in either direction, and equal ones keep their order.
 * @param {Query} query
 * @param {string} written Like `price` or `-price`.
 */
async function sortHits(query, written) {
  const number = query.index.sorts?.indexOf(written.replace(/^-/, ""));
  const ranks = await loadByRecord(query, "sort-" + number);
  const sign = written.startsWith("-") ? -1 : 1;
  const place = (/** @type {number} */ record) => sign * ranks[record] || query.total + 1;
  query.hits.sort((a, b) => place(a) - place(b));
}

/**
 * The room that each hit takes. If a page of the largest would fit, the true sizes make no
 * difference and aren't loaded.
 * @param {Query} query
 */
async function hitSizes(query) {
  const index = query.index;
  const added = query.terms ? index : { excerpt: 0, section: 0, longer: 0 };
  const largest = index.largest + added.excerpt + added.section;
  const most = Math.min(index.page_size, query.hits.length) * largest;
  if (most <= Math.max(0, roomOf(query) - added.longer)) return query.hits.map(() => largest);
  const all = await loadByRecord(query, added.section ? "hit-sizes" : "sizes");
  return query.hits.map((record) => added.excerpt + all[record]);
}

/**
 * @param {Query} query
 * @returns {Promise<Answer>}
 */
async function answerItems(query) {
  const index = query.index;
  const sizes = await hitSizes(query);
  // The first page keeps room for longer excerpts.
  const longer = query.terms ? index.longer : 0;
  const reserved = sizes.map((size, rank) => (rank ? size : size + longer));
  const range = shownRange(query, reserved, index.page_size);
  const left = sizes.slice(0, range.end).reduce((room, size) => room - size, roomOf(query));
  const spare = range.start ? 0 : Math.max(0, left);

  const loadRecord = async (/** @type {number} */ id) =>
    (await query.load("records-" + Math.floor(id / index.chunk)))[id % index.chunk];
  const records = await Promise.all(query.hits.slice(range.start, range.end).map(loadRecord));
  const items = query.terms
    ? hitItems(index, records, query.terms, spare)
    : records.map((record) => record[0]);
  const total = query.hits.length;
  return { items: items, total: total, ...answerEnd(query, range.end < total) };
}

/** @param {Query} query */
async function answerQuery(query) {
  const counted = controlOf(query, "count_by");
  if (counted) return answerCounts(query, String(counted));
  const sort = controlOf(query, "sort");
  if (sort) await sortHits(query, String(sort));
  return answerItems(query);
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
    return answerQuery(await findHits(load, index, list.total, applied, page));
  }
  if (page > list.pages) return { items: [], total: list.total, page: page, arguments: {} };
  return loadFile(get, root + (page > 1 ? "/page/" + page : "") + ".json");
}
