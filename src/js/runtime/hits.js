// Adds to each item what a search shows of it. src/runtime/hits.rs is the same rule in Rust.
/** @import { Answer, Index, Lookup, StoredRecord } from "./types.d.ts" */
import {
  completedPassage,
  jsonUnits,
  passageOf,
  passageWithRival,
  rankParagraphs,
} from "./excerpt.js";

const EXCERPT_KEY_CHARS = 13;
const LONGER_HITS = 2;

/**
 * The items with their excerpts and sections.
 * @param {Index} index
 * @param {StoredRecord[]} records
 * @param {Lookup[]} terms
 * @param {number} spare The room that the first hits share for longer excerpts.
 * @returns {Answer[]}
 */
export function hitItems(index, records, terms, spare) {
  const short = Math.max(0, index.excerpt - EXCERPT_KEY_CHARS);
  let left = spare;
  return records.map((record, rank) => {
    const item = { ...record[0] };
    const sections = record[2];
    const limit = short + (rank < LONGER_HITS ? Math.min(left, index.longer) : 0);
    const paragraphs = rankParagraphs(record[1], terms);
    const best = paragraphs[0].number;
    const section = sections?.find((own) => own[0] <= best && best < own[1]);
    let excerpt = passageOf(paragraphs[0], Number(section?.[0] === best), limit);
    // A record's fields belong together, but a page's paragraphs each stand alone.
    if (!sections) excerpt = completedPassage(paragraphs, excerpt, [item.title, item.name], limit);
    if (sections && !rank)
      excerpt = passageWithRival(paragraphs, excerpt, [item.title, item.summary], limit);
    left = Math.max(0, left - Math.max(0, jsonUnits(excerpt) - short));
    if (!Object.hasOwn(item, "excerpt")) item.excerpt = excerpt;
    if (section && typeof item.url === "string" && !Object.hasOwn(item, "section"))
      item.section = { title: section[2], url: item.url + "#" + section[3] };
    return item;
  });
}
