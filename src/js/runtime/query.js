// Answers list and query tools. src/runtime/query.rs is the same rule in Rust.
/** @import { Answer, Arguments, Get, Index, List, Load, Query, Unmatched } from "./types.d.ts" */
import { loadFile, unavailable } from "./files.js";
import { applyFilter, recordsOf } from "./filter.js";
import { ENVELOPE_CHARS, pageRange, sizeOf } from "./paging.js";
import { excerpt, rankQuery, unpack } from "./search.js";
import { hashText } from "./text.js";
import { EXPLAINED, NEAR_WORD, nearTexts } from "./unmatched.js";

/**
 * Unlike `Object.keys`, it doesn't go through all of a shard.
 * @param {object} file
 */
function isEmpty(file) {
  for (const _ in file) return false;
  return true;
}

/**
 * @param {Load} load
 * @param {Index} index
 * @param {string[]} words
 * @returns {Promise<Unmatched[]>}
 */
function unmatchedWords(load, index, words) {
  const miss = async (/** @type {string} */ word, /** @type {number} */ number) => {
    const files = number < EXPLAINED ? index.words : 0;
    const known = files ? await load("words-" + (hashText(Array.from(word)[0], 0) % files)) : [];
    return { argument: "query", value: word, near: nearTexts(word, known, NEAR_WORD) };
  };
  return Promise.all(words.map(miss));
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
    applied.query ? rankQuery(load, index, total, String(applied.query)) : undefined,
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
    matches: ranked?.matches,
    hits: ranked ? ranked.hits : Array.from(new Array(total).keys()),
    unmatched: await unmatchedWords(load, index, ranked ? ranked.missing : []),
  };
  filters.forEach((filter, number) => {
    const result = applyFilter(columns[number], filter, applied[filter.name], total);
    applied[filter.name] = result.applied;
    query.hits = query.hits.filter(result.passes);
    query.unmatched = query.unmatched.concat(result.unmatched);
  });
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

/** @param {Query} query */
function unmatchedPart(query) {
  return query.unmatched.length ? { unmatched: query.unmatched } : {};
}

/**
 * What the entries of a page may take.
 * @param {Query} query
 */
function roomOf(query) {
  const href = query.matches ? 0 : (query.index.href ?? 0);
  const reserved = ENVELOPE_CHARS + href + sizeOf(unmatchedPart(query));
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
  return { page: query.page, ...more, arguments: query.applied, ...unmatchedPart(query) };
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
 * @param {Query} query
 * @returns {Promise<Answer>}
 */
async function answerItems(query) {
  const index = query.index;
  const hits = query.hits;
  const matches = query.matches;
  const excerptChars = matches ? index.excerpt : 0;
  // If a page of the largest would fit, the true sizes make no difference and aren't loaded.
  const most = Math.min(index.page_size, hits.length) * (index.largest + excerptChars);
  const allFit = most <= Math.max(0, roomOf(query));
  const ownSizes = allFit ? undefined : await loadByRecord(query, "sizes");
  const sizes = hits.map((id) => excerptChars + (ownSizes ? ownSizes[id] : index.largest));
  const range = shownRange(query, sizes, index.page_size);

  const loadItem = async (/** @type {number} */ id) => {
    const records = await query.load("records-" + Math.floor(id / index.chunk));
    const item = records[id % index.chunk][0];
    const passages = records[id % index.chunk][1];
    return matches ? { ...item, excerpt: item.excerpt ?? excerpt(passages, matches) } : item;
  };
  const items = await Promise.all(hits.slice(range.start, range.end).map(loadItem));
  return { items: items, total: hits.length, ...answerEnd(query, range.end < hits.length) };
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
