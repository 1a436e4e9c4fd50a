// Finds the records that have a phrase. src/search/phrases.rs is the same rule in Rust.
/** @import { Lookup, Match, Phrase, WordForm } from "./types.d.ts" */
import { unpack } from "./packing.js";

/** A place is one number: its record times this, and its position. */
const RECORD_PLACES = 0x10000000;

/**
 * Where a phrase starts that has a form so far into it.
 * @param {WordForm} form
 * @param {string} positions
 * @param {number} offset
 */
function startsOf(form, positions, offset) {
  const postings = unpack(form[2]);
  const starts = [];
  let posting = 0;
  let record = postings[0];
  let position = 0;
  for (const gap of unpack(positions)) {
    position += gap;
    if (gap) {
      if (position >= offset) starts.push(record * RECORD_PLACES + position - offset);
      continue;
    }
    posting += 3;
    record += postings[posting];
    position = 0;
  }
  return starts;
}

/**
 * The same for the form of a match, with any accents.
 * @param {Match} match
 * @param {number} offset
 */
function matchStarts(match, offset) {
  return match.family[2].flatMap((form, number) =>
    form[0] === match.form ? startsOf(form, match.positions?.[number] ?? "", offset) : [],
  );
}

/**
 * Tells whether a record has the phrase. A term whose files are past the limit of a search stands
 * for any word.
 * @param {Phrase} phrase
 * @param {Lookup[]} terms
 * @returns {(record: number) => boolean}
 */
export function phraseTest(phrase, terms) {
  const isLoaded = (/** @type {Lookup} */ term) =>
    !term.isIgnored && term.matches.every((match) => match.positions !== undefined);
  const byTerm = phrase.terms
    .filter((placed) => isLoaded(terms[placed.term]))
    .map((placed) =>
      terms[placed.term].matches.flatMap((match) => matchStarts(match, placed.offset)),
    );
  if (!byTerm.length) return () => true;
  // The rarest first, so that each set is small.
  byTerm.sort((a, b) => a.length - b.length);
  const starts = byTerm.reduce((earlier, own) => {
    const all = new Set(earlier);
    return own.filter((start) => all.has(start));
  });
  const having = new Set(starts.map((start) => Math.floor(start / RECORD_PLACES)));
  return (record) => having.has(record);
}
