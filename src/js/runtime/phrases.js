// Finds the records that have a phrase. src/search/phrases.rs is the same rule in Rust.
/** @import { Lookup, Phrase } from "./types.d.ts" */
import { unpack } from "./packing.js";

/** A packed zero, which ends a record's positions and is part of no other number. */
const END = "#";

/**
 * By record, where the form of a term stands with any accents. The positions stay packed, since
 * those of most records are never needed.
 * @param {Lookup} term
 * @param {number} total
 */
function packedPositions(term, total) {
  /** @type {(string | undefined)[]} */
  const byRecord = new Array(total);
  for (const match of term.matches) {
    match.family[2].forEach((form, number) => {
      if (form[0] !== match.form) return;
      const pieces = (match.positions?.[number] ?? "").split(END);
      const postings = unpack(form[2]);
      let record = 0;
      for (let index = 0; index < postings.length; index += 3) {
        record += postings[index];
        const earlier = byRecord[record];
        byRecord[record] = earlier ? earlier + END + pieces[index / 3] : pieces[index / 3];
      }
    });
  }
  return byRecord;
}

/**
 * Where a phrase starts that has a term so far into it, in ascending order.
 * @param {string} packed
 * @param {number} offset
 */
function startsOf(packed, offset) {
  const starts = unpack(packed);
  let position = 0;
  let isMixed = false;
  for (let index = 0; index < starts.length; index++) {
    isMixed = isMixed || !starts[index];
    position = starts[index] && position + starts[index];
    starts[index] = position ? position - offset : -1;
  }
  return isMixed ? starts.sort((a, b) => a - b) : starts;
}

/**
 * @param {number[]} starts
 * @param {number[]} others
 */
function sharedStarts(starts, others) {
  const shared = [];
  let next = 0;
  for (let index = 0; index < starts.length; index++) {
    while (next < others.length && others[next] < starts[index]) next++;
    if (starts[index] >= 0 && others[next] === starts[index]) shared.push(starts[index]);
  }
  return shared;
}

/**
 * The scores of the records that have the phrase, and zero for the others. A term whose files are
 * past the limit of a search stands for any word.
 * @param {Int32Array} scores
 * @param {Phrase} phrase
 * @param {Lookup[]} terms
 */
export function scoresWithPhrase(scores, phrase, terms) {
  const isLoaded = (/** @type {Lookup} */ term) =>
    !term.isIgnored && term.matches.every((match) => match.positions !== undefined);
  const weightOf = (/** @type {number} */ term) => terms[term].matches[0]?.family[1] ?? 0;
  // The rarest first, which rules most records out.
  const placed = phrase.terms
    .filter((one) => isLoaded(terms[one.term]))
    .sort((a, b) => weightOf(b.term) - weightOf(a.term));
  const packed = placed.map((one) => packedPositions(terms[one.term], scores.length));
  const kept = scores.slice();
  for (let record = 0; record < kept.length; record++) {
    for (let term = 0; term < packed.length; term++) if (!packed[term][record]) kept[record] = 0;
    /** @type {number[] | undefined} */
    let starts;
    for (let term = 0; term < packed.length && kept[record]; term++) {
      const own = startsOf(packed[term][record] ?? "", placed[term].offset);
      starts = sharedStarts(starts ?? own, own);
      if (!starts.length) kept[record] = 0;
    }
  }
  return kept;
}
