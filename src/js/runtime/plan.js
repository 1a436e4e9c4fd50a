// Reads a query as the terms to look up. src/search/plan.rs is the same rule in Rust, and explains
// it.
/** @import { Phrase, Plan, QueryWord } from "./types.d.ts" */
import { clustersOf, isUnspaced, lengthOf, pairs, tokens } from "./text.js";

const QUERY_TERMS = 96;

/**
 * @template T
 * @param {T[]} values
 */
export function distinct(values) {
  return Array.from(new Set(values));
}

/** @param {string} token */
function wholeTerms(token) {
  const terms = isUnspaced(token) ? pairs(clustersOf(token)) : [];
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
 * @param {string} query Spelled as the index is.
 * @param {string[]} common These are left out if it has other words.
 * @returns {Plan}
 */
export function planQuery(query, common) {
  const quotedTokens = quotedTexts(query).flatMap(tokens);
  const all = distinct(quotedTokens.concat(tokens(query)));
  const telling = all.filter((token) => quotedTokens.includes(token) || !common.includes(token));
  const joined = tokens(query.replaceAll("-", "")).filter(
    (token) => !all.includes(token) && !isUnspaced(token),
  );
  const kept = distinct((telling.length ? telling : all).concat(joined));

  const preferred = kept.flatMap((token) =>
    looseTerms(token).length ? looseTerms(token) : wholeTerms(token),
  );
  const wanted = quotedTokens.flatMap(wholeTerms).concat(preferred, kept.flatMap(wholeTerms));
  const terms = distinct(wanted).slice(0, QUERY_TERMS);

  const numbers = (/** @type {string[]} */ some) =>
    Array.from(terms.keys()).filter((number) => some.includes(terms[number]));
  /** @returns {QueryWord} */
  const wordOf = (/** @type {string} */ token) => ({
    text: token,
    isPlain: all.includes(token) && !quotedTokens.includes(token),
    isJoined: !all.includes(token),
    whole: numbers(wholeTerms(token)),
    loose: numbers(looseTerms(token)),
  });
  const phrases = quotedTexts(query).map((text) => phraseOf(text, terms));
  const isMostlyUnquoted = terms.length > 2 * phrases.flatMap((phrase) => phrase.terms).length;
  return {
    terms: terms,
    words: kept.map(wordOf),
    phrases: phrases,
    isMostlyUnquoted: isMostlyUnquoted,
  };
}
