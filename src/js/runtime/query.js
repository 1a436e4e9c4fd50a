// Answers list and query tools. src/runtime/query.rs is the same rule in Rust.
/** @import { Answer, Arguments, Get, Index, List, Load, Paging, Query, StatsFile } from "./types.d.ts" */

import { FIT, UNKNOWN_FIT, fitsByRecord, totalOf } from "./demands.js";
import { loadFile, unavailable } from "./files.js";
import { applyFilter } from "./filter.js";
import { hitItems } from "./hits.js";
import { recordsOf, unpack } from "./packing.js";
import { ENVELOPE_CHARS, pageRange, sizeOf } from "./paging.js";
import { distinct } from "./plan.js";
import { projected } from "./projection.js";
import { searchRecords } from "./search.js";
import { loadStats } from "./stats.js";

const CALL_FILES = 50;
const STATS_KEY_CHARS = 9;
const BRACES_AND_COMMA = 3;

/** @param {object} file */
function isEmpty(file) {
  return !(Array.isArray(file) ? file : Object.keys(file)).length;
}

/** @param {number} total */
function allRecords(total) {
  const records = new Array(total);
  for (let record = 0; record < total; record++) records[record] = record;
  return records;
}

/**
 * Leaves the hits that meet the demands, and counts those of which that is unknown.
 * @param {Query} query
 * @param {Uint8Array} fits By record.
 */
function keepFitting(query, fits) {
  const all = query.hits;
  query.hits = [];
  for (let rank = 0; rank < all.length; rank++) {
    if (fits[all[rank]] === FIT) query.hits.push(all[rank]);
    if (fits[all[rank]] === UNKNOWN_FIT) query.skipped++;
  }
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
    termFiles: ranked?.files ?? 0,
    hits: ranked ? ranked.hits : allRecords(total),
    unmatched: ranked ? ranked.unmatched : [],
    skipped: 0,
  };
  const demands = filters.flatMap((filter, number) => {
    const result = applyFilter(
      columns[number],
      filter,
      applied[filter.name],
      totalOf(query, filter.list),
    );
    applied[filter.name] = result.applied;
    query.unmatched = query.unmatched.concat(result.unmatched);
    return result.demands;
  });
  if (demands.length) keepFitting(query, await fitsByRecord(query, demands));
  shortenUnmatched(query);
  return query;
}

/**
 * Keeps the first miss, and those after it that leave room for any hit.
 * @param {Query} query
 */
function shortenUnmatched(query) {
  const index = query.index;
  const hit = query.hits.length ? index.largest + index.excerpt + index.section : 0;
  const left = index.budget - hit - ENVELOPE_CHARS - sizeOf(query.applied);
  const room = Math.min(left, index.budget / 2);
  while (query.unmatched.length > 1 && sizeOf(remarksOf(query)) > room) query.unmatched.pop();
}

/**
 * An argument that shapes the answer, unless a filter has that name.
 * @param {Query} query
 * @param {string} name
 */
function controlOf(query, name) {
  const isFilter = query.index.filters.some((filter) => filter.name === name);
  return isFilter ? undefined : query.applied[name];
}

/**
 * Takes out of the echo those that have no effect.
 * @param {Query} query
 * @param {string[]} names
 */
function dropControls(query, names) {
  for (const name of names) if (controlOf(query, name)) delete query.applied[name];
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
 * @param {Query} query
 * @param {number} pageSize It holds unless the call has a `limit`.
 * @returns {Paging}
 */
function pagingOf(query, pageSize) {
  const href = query.terms ? 0 : (query.index.href ?? 0);
  const reserved = ENVELOPE_CHARS + href + sizeOf(remarksOf(query));
  return {
    pageSize: Number(controlOf(query, "limit") ?? pageSize),
    room: query.index.budget - reserved - sizeOf(query.applied),
    fileOf: () => 0,
    mostFiles: 1,
  };
}

/**
 * What follows the items, the counts or the stats.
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
 * @param {StatsFile | undefined} stats
 * @returns {Promise<Answer>}
 */
async function answerCounts(query, field, stats) {
  const isHit = new Uint8Array(query.total);
  for (const record of query.hits) isHit[record] = 1;
  /** @type {[unknown, string, number][]} */
  const entries = await query.load("count-" + query.index.counts?.indexOf(field));
  const all = entries.flatMap((entry) => {
    const records = recordsOf(entry[1]).filter((record) => isHit[record]);
    if (!records.length) return [];
    const added = stats && { stats: stats.over(records) };
    const size = entry[2] + (added ? STATS_KEY_CHARS + sizeOf(added.stats) : 0);
    return [{ shown: { value: entry[0], count: records.length, ...added }, size: size }];
  });
  all.sort((a, b) => b.shown.count - a.shown.count);
  const sizes = all.map((own) => own.size);
  const range = pageRange(pagingOf(query, Infinity), sizes, query.page);
  const counts = all.slice(range.start, range.end).map((own) => own.shown);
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
 * @param {Paging} paging
 */
async function hitSizes(query, paging) {
  const index = query.index;
  const added = query.terms ? index : { excerpt: 0, section: 0, longer: 0 };
  const largest = index.largest + added.excerpt + added.section;
  const most = Math.min(paging.pageSize, query.hits.length) * largest;
  if (most <= Math.max(0, paging.room - added.longer)) return query.hits.map(() => largest);
  const all = await loadByRecord(query, added.section ? "hit-sizes" : "sizes");
  return query.hits.map((record) => added.excerpt + all[record]);
}

/**
 * The records of some hits, with only `fields` if there are any.
 * @param {Query} query
 * @param {{start: number, end: number}} range
 * @param {string[] | undefined} fields
 */
function loadHits(query, range, fields) {
  const chunk = query.index.chunk;
  const loadRecord = async (/** @type {number} */ id) => {
    const record = (await query.load("records-" + Math.floor(id / chunk)))[id % chunk];
    return fields ? [projected(record[0], fields) ?? {}, record[1], record[2]] : record;
  };
  return Promise.all(query.hits.slice(range.start, range.end).map(loadRecord));
}

/**
 * The page's items, and the rank of the hit after them.
 * @param {Query} query
 * @param {Paging} paging
 */
async function usualItems(query, paging) {
  const index = query.index;
  const sizes = await hitSizes(query, paging);
  // The first page keeps room for longer excerpts.
  if (query.terms && sizes.length) sizes[0] += index.longer;
  const range = pageRange(paging, sizes, query.page);
  const records = await loadHits(query, range, index.show);
  if (!query.terms) return { items: records.map((record) => record[0]), end: range.end };
  const left = sizes
    .slice(0, range.end)
    .reduce((room, size) => room - size, paging.room + index.longer);
  const spare = range.start ? 0 : Math.max(0, left);
  return { items: hitItems(index, records, query.terms, spare), end: range.end };
}

/**
 * The same, for items with just these fields.
 * @param {Query} query
 * @param {Paging} paging
 * @param {string[]} fields
 */
async function chosenItems(query, paging, fields) {
  const loadSizes = (/** @type {string} */ field) =>
    loadByRecord(query, "field-" + query.index.fields?.indexOf(field));
  const byField = await Promise.all(fields.map(loadSizes));
  const sizes = query.hits.map((record) =>
    byField.reduce((sum, all) => sum + all[record], BRACES_AND_COMMA),
  );
  const range = pageRange(paging, sizes, query.page);
  const records = await loadHits(query, range, fields);
  return { items: records.map((record) => record[0]), end: range.end };
}

/**
 * @param {Query} query
 * @returns {Promise<Answer>}
 */
async function answerItems(query) {
  const index = query.index;
  const sort = controlOf(query, "sort");
  if (sort) await sortHits(query, String(sort));
  const fields = distinct([controlOf(query, "fields") ?? []].flat().map(String));
  const otherFiles = query.termFiles + Object.keys(query.applied).length + fields.length;
  const paging = {
    ...pagingOf(query, index.fills && !query.terms ? Infinity : index.page_size),
    fileOf: (/** @type {number} */ rank) => Math.floor(query.hits[rank] / index.chunk),
    mostFiles: Math.max(index.page_size, CALL_FILES - otherFiles - (index.lists ?? []).length - 2),
  };
  const page = await (fields.length
    ? chosenItems(query, paging, fields)
    : usualItems(query, paging));
  const total = query.hits.length;
  return { items: page.items, total: total, ...answerEnd(query, page.end < total) };
}

/**
 * @param {Query} query
 * @returns {Promise<Answer>}
 */
async function answerQuery(query) {
  const summed = controlOf(query, "stats");
  const stats = summed ? await loadStats(query, String(summed)) : undefined;
  if (stats) query.skipped += query.hits.filter((record) => stats.hasWord[record]).length;
  const counted = controlOf(query, "count_by");
  if (counted) {
    dropControls(query, ["sort", "fields"]);
    return answerCounts(query, String(counted), stats);
  }
  if (!stats) return answerItems(query);
  dropControls(query, ["sort", "fields", "limit"]);
  return { stats: stats.over(query.hits), total: query.hits.length, ...answerEnd(query, false) };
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
