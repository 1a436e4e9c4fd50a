// Reads a query as the terms to look up. src/search/plan.rs is the same rule in Rust, and explains
// it.
/** @import { Phrase, Plan, QueryWord, Vocabulary } from "./types.d.ts" */
import { otherNames } from "./synonyms.js";
import { clustersOf, isUnspaced, lengthOf, pairs, tokens, withoutLongMark } from "./text.js";

const QUERY_TERMS = 96;
const MOST_REPEATS = 8;

/**
 * @template T
 * @param {T[]} values
 */
export function distinct(values) {
  return Array.from(new Set(values));
}

/** @param {string} token */
function wholeTerms(token) {
  const terms = isUnspaced(token) ? pairs(clustersOf(withoutLongMark(token))) : [];
  return terms.length ? terms : [token];
}

/**
 * The terms that stand in for a long run that no record has whole.
 * @param {string} token
 */
function looseTerms(token) {
  if (!isUnspaced(token) || lengthOf(token) < 4) return [];
  const pieces = token.split(/[\u3041-\u3096]+/).filter(Boolean);
  return pieces.length ? pieces.flatMap(wholeTerms) : wholeTerms(token);
}

/**
 * What stands between quotes. One that isn't closed yet quotes nothing.
 * @param {string} query
 */
function quotedTexts(query) {
  const closed = query.split(/["“”„]/).slice(0, -1);
  return closed.filter((text, number) => number % 2 && tokens(text).length);
}

/**
 * @param {string} text
 * @param {string[]} terms
 * @returns {Phrase}
 */
function phraseOf(text, terms) {
  let start = 0;
  const placed = tokens(text).flatMap((token) => {
    const place = (/** @type {string} */ term, /** @type {number} */ number) => ({
      term: terms.indexOf(term),
      offset: start + number,
    });
    const own = wholeTerms(token).map(place);
    start += isUnspaced(token) ? clustersOf(token).length : 1;
    return own;
  });
  return { text: text, terms: placed.filter((one) => one.term >= 0) };
}

/**
 * Without the vocabulary's common words, if it has others.
 * @param {string} query
 * @param {(token: string) => string} typedAs
 * @param {Vocabulary} vocabulary
 */
function ownWords(query, typedAs, vocabulary) {
  const inQuotes = quotedTexts(query).flatMap(tokens);
  const typed = tokens(query);
  const isAmong = (/** @type {string[] | undefined} */ list, /** @type {string} */ token) =>
    !inQuotes.includes(token) && list?.includes(typedAs(token));
  const all = distinct(inQuotes.concat(typed));
  const telling = all.filter((token) => !isAmong(vocabulary.common, token));
  const kept = telling.length ? telling : all;
  const hasContent = !kept.every((token) => isAmong(vocabulary.little, token));
  return kept.map((token) => {
    const unquoted = hasContent && isAmong(vocabulary.little, token) ? "little" : "plain";
    const count = Math.min(typed.filter((other) => other === token).length, MOST_REPEATS);
    return { text: token, role: inQuotes.includes(token) ? "quoted" : unquoted, count: count };
  });
}

/**
 * The words that hyphens join, each as one, and the synonyms of those outside quotes.
 * @param {string} query
 * @param {Vocabulary} vocabulary
 */
function addedWords(query, vocabulary) {
  const own = tokens(query);
  const joined = tokens(query.replaceAll("-", "")).filter(
    (token) => !own.includes(token) && !isUnspaced(token),
  );
  const asOne = distinct(joined).map((token) => ({
    text: token,
    replaced: own.filter((part) => token.includes(part)),
  }));
  const inQuotes = quotedTexts(query).flatMap(tokens);
  const synonyms = otherNames(
    own.filter((token) => !inQuotes.includes(token)),
    vocabulary,
  );
  return asOne.concat(synonyms).map((name) => ({ ...name, role: "added", count: 1 }));
}

/**
 * @param {string} query Without accents.
 * @param {(token: string) => string} typedAs Gives a token with its accents.
 * @param {Vocabulary} vocabulary
 * @returns {Plan}
 */
export function planQuery(query, typedAs, vocabulary) {
  const all = ownWords(query, typedAs, vocabulary).concat(addedWords(query, vocabulary));
  const whole = all.map((word) => word.text.split(" ").flatMap(wholeTerms));
  const loose = all.map((word) => (word.role === "added" ? [] : looseTerms(word.text)));
  const inQuotes = whole.filter((_, number) => all[number].role === "quoted");
  const preferred = loose.map((pieces, number) => (pieces.length ? pieces : whole[number]));
  const terms = distinct(inQuotes.concat(preferred, whole).flat()).slice(0, QUERY_TERMS);

  const numbers = (/** @type {string[]} */ some) =>
    Array.from(terms.keys()).filter((number) => some.includes(terms[number]));
  /** @type {QueryWord[]} */
  const words = all.map((word, number) => ({
    ...word,
    whole: numbers(whole[number]),
    loose: numbers(loose[number]),
  }));
  const phrases = quotedTexts(query).map((text) => phraseOf(text, terms));
  const isMostlyUnquoted = terms.length > 2 * phrases.flatMap((phrase) => phrase.terms).length;
  return {
    terms: terms,
    words: words,
    phrases: phrases,
    isMostlyUnquoted: isMostlyUnquoted,
  };
}
