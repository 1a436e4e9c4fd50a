// Loads what an index has for the terms of a query. src/runtime/terms.rs is the same rule in Rust,
// and explains the numbers.
/** @import { Guessed, Lookup, Match, Shard, TermLoader, Unsure } from "./types.d.ts" */
import { basesOf, guessesAt } from "./guesses.js";
import { distinct } from "./plan.js";

const QUERY_FILES = 32;
const FIRST_FILES = 24;
const GUESSED_SHARDS = 2;

/**
 * By code points, as in Rust. The operators would compare units of UTF-16.
 * @param {string} a
 * @param {string} b
 */
function isSortedAfter(a, b) {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) > (b.codePointAt(index) ?? -1);
}

/**
 * @param {TermLoader} loader
 * @param {string} text
 */
function shardOf(loader, text) {
  const moved = loader.vocabulary.moved.find((entry) => entry[0] === text);
  if (moved) return moved[1];
  const starts = loader.vocabulary.starts;
  let low = 0;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    const isBefore = isSortedAfter(starts[middle], text);
    high = isBefore ? middle : high;
    low = isBefore ? low : middle + 1;
  }
  return low;
}

/**
 * Loads those of the files that are within the limit, side by side.
 * @param {TermLoader} loader
 * @param {string[]} names
 * @param {number} limit
 */
async function loadWithin(loader, names, limit) {
  const files = loader.files;
  for (const name of names) {
    if (files.size < limit && !files.has(name)) files.set(name, undefined);
  }
  const admitted = names.filter((name) => files.has(name));
  await Promise.all(admitted.map(async (name) => files.set(name, await loader.load(name))));
}

/**
 * @param {TermLoader} loader
 * @param {string[]} texts
 * @param {number} limit
 */
function loadShards(loader, texts, limit) {
  const names = texts.map((text) => "terms-" + shardOf(loader, text));
  return loadWithin(loader, names, limit);
}

/**
 * Undefined if it isn't loaded.
 * @param {TermLoader} loader
 * @param {string} text
 * @returns {Shard | undefined}
 */
function shardWith(loader, text) {
  return loader.files.get("terms-" + shardOf(loader, text));
}

/**
 * The stems of the families that have a form. Undefined if its shard isn't loaded.
 * @param {TermLoader} loader
 * @param {string} text
 */
function stemsOf(loader, text) {
  const shard = shardWith(loader, text);
  if (!shard) return undefined;
  const here = shard[0].filter((family) => family[2].some((form) => form[0] === text));
  const elsewhere = shard[1].filter((entry) => entry[0] === text);
  return here.map((family) => family[0]).concat(elsewhere.map((entry) => entry[1]));
}

/**
 * None if the family's shard isn't loaded.
 * @param {TermLoader} loader
 * @param {string} stem
 * @param {string} form
 * @returns {Match[]}
 */
function matchesOf(loader, stem, form) {
  const family = shardWith(loader, stem)?.[0].find((own) => own[0] === stem);
  return family ? [{ family: family, form: form }] : [];
}

/**
 * @param {TermLoader} loader
 * @param {string[]} terms
 * @returns {Promise<Lookup[]>}
 */
export async function lookUpTerms(loader, terms) {
  await loadShards(loader, terms, FIRST_FILES);
  const stems = terms.map((term) => stemsOf(loader, term));
  const all = stems.flatMap((own) => own ?? []);
  await loadShards(loader, all, QUERY_FILES);
  return stems.map((own, number) => {
    const matches = (own ?? []).flatMap((stem) => matchesOf(loader, stem, terms[number]));
    return { matches: matches, isIgnored: own?.length !== matches.length };
  });
}

/**
 * @param {TermLoader} loader
 * @param {Match[]} matches
 */
export async function addPositions(loader, matches) {
  const names = matches.map((match) => "positions-" + shardOf(loader, match.family[0]));
  await loadWithin(loader, names, QUERY_FILES);
  matches.forEach((match, number) => {
    const file = loader.files.get(names[number]);
    const family = shardWith(loader, match.family[0])?.[0].indexOf(match.family) ?? -1;
    if (!file) return;
    match.positions = file[family];
    if (match.positions === undefined) throw new Error(names[number] + " is malformed");
  });
}

/**
 * @param {TermLoader} loader
 * @param {Unsure} word
 * @param {string[]} lines
 */
function guessesInFewShards(loader, word, lines) {
  const all = guessesAt(word, lines, loader.vocabulary);
  const numbers = all.map((guess) => shardOf(loader, guess.stem));
  const shards = distinct(numbers).slice(0, GUESSED_SHARDS);
  return all.filter((_, number) => shards.includes(numbers[number]));
}

/**
 * Guesses at each word.
 * @param {TermLoader} loader
 * @param {number} wordFiles
 * @param {Unsure[]} words
 * @returns {Promise<Guessed[]>}
 */
export async function guessWords(loader, wordFiles, words) {
  const fileOf = (/** @type {string} */ base) =>
    "words-" + ((base.codePointAt(0) ?? 0) % wordFiles);
  const names = words.map((word) => distinct(basesOf(word.word, loader.vocabulary).map(fileOf)));
  await loadWithin(loader, names.flat(), QUERY_FILES);
  const lines = names.map((own) => own.flatMap((name) => loader.files.get(name) ?? []));
  const guesses = words.map((word, number) => guessesInFewShards(loader, word, lines[number]));
  const stems = guesses.flat().map((guess) => guess.stem);
  await loadShards(loader, stems, QUERY_FILES);
  return words.map((word, number) => {
    const found = guesses[number].filter((guess) => matchesOf(loader, guess.stem, "").length);
    return {
      word: word.word,
      lines: lines[number],
      written: found.map((guess) => guess.written),
      matches: found.flatMap((guess) => matchesOf(loader, guess.stem, guess.form)),
    };
  });
}
