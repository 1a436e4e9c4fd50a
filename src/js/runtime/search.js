// Finds the records for a query. src/runtime/search.rs is the same rule in Rust.
/** @import { Guessed, Index, Load, Lookup, Match, Plan, TermLoader, Unmatched } from "./types.d.ts" */
import { mayBeGuessed } from "./guesses.js";
import { unpack } from "./packing.js";
import { planQuery } from "./plan.js";
import { rankRecords } from "./ranking.js";
import { addPositions, guessWords, lookUpTerms } from "./terms.js";
import { accented, isUnspaced, oneKana, tokens, unaccented } from "./text.js";
import { EXPLAINED, NEAR_WORD, nearTexts } from "./unmatched.js";

/**
 * The words that a record should have. The parts of `wi-fi` aren't on a site that writes `wifi`,
 * nor is a word whose synonym it has.
 * @param {Plan} plan
 * @param {Lookup[]} terms
 */
function askedWords(plan, terms) {
  const there = plan.words.filter(
    (word) => word.whole.length && word.whole.every((number) => terms[number].matches.length),
  );
  const replaced = there.flatMap((word) => word.replaced ?? []);
  return plan.words.filter(
    (word) =>
      word.role === "plain" &&
      word.whole.some((number) => !terms[number].isIgnored) &&
      ((there.includes(word) && !isUnspaced(word.text)) || !replaced.includes(word.text)),
  );
}

/**
 * Gives the term of each word that no record has the matches of the guesses at it, and that of the
 * unfinished one those of its completions. The former are returned.
 * @param {TermLoader} loader
 * @param {number} wordFiles
 * @param {Plan} plan
 * @param {string | undefined} unfinished
 * @param {Lookup[]} terms
 */
async function addGuesses(loader, wordFiles, plan, unfinished, terms) {
  const asked = askedWords(plan, terms).map((word) => {
    const term = terms[word.whole[0]];
    return { word: word.text, isKnown: term.matches.length > 0, term: term };
  });
  const unsure = asked.filter(
    (one) => mayBeGuessed(one.word) && (!one.isKnown || one.word === unfinished),
  );
  const guessed = await guessWords(loader, wordFiles, unsure);
  unsure.forEach((one, number) => {
    const matches = guessed[number].matches;
    // A slip in a common word counts no more than that word would.
    const isCommon = plan.words.length > 1 && loader.vocabulary.common.includes(matches[0]?.form);
    if (isCommon && !one.isKnown) return;
    one.term.matches = one.term.matches.concat(matches);
    one.term.isGuessed = true;
  });
  return guessed.filter((_, number) => !unsure[number].isKnown);
}

/**
 * @param {Match} match
 * @param {number | undefined} record
 */
function isInRecord(match, record) {
  return match.family[2].some((form) => {
    let own = 0;
    return unpack(form[2]).some((gap, index) => index % 3 === 0 && (own += gap) === record);
  });
}

/**
 * @param {Lookup} term
 * @param {string} typed
 */
function preferAccents(term, typed) {
  const has = (/** @type {Match} */ match) =>
    match.family[2].some((form) => typed === (form[3] ?? form[0]));
  term.matches.sort((a, b) => Number(has(b)) - Number(has(a)));
  if (term.matches.some(has)) term.accented = typed;
}

/**
 * @param {string} text
 * @returns {Unmatched}
 */
function queryMiss(text) {
  return { argument: "query", value: text, near: [] };
}

/**
 * @param {Guessed} guessed
 * @param {number | undefined} bestHit
 * @param {number} earlier The number of misses before this one.
 * @returns {Unmatched}
 */
function explainedMiss(guessed, bestHit, earlier) {
  const miss = queryMiss(guessed.word);
  // The query's other words may have settled which was meant.
  const meant = Math.max(
    0,
    guessed.matches.findIndex((match) => isInRecord(match, bestHit)),
  );
  const written = guessed.written.splice(meant, 1).concat(guessed.written);
  if (written.length) return { ...miss, near: written.slice(0, 3), used: written[0] };
  if (earlier >= EXPLAINED) return miss;
  const commonestForms = guessed.lines.flatMap((line) => line.split(" ").slice(1, 2));
  return { ...miss, near: nearTexts(guessed.word, commonestForms, NEAR_WORD) };
}

/**
 * @param {Load} load
 * @param {Index} index
 * @param {number} total
 * @param {string} query
 * @returns {Promise<{hits: number[], terms: Lookup[], unmatched: Unmatched[], files: number}>}
 */
export async function searchRecords(load, index, total, query) {
  const loader = { load: load, vocabulary: await load("vocabulary"), files: new Map() };
  // Each word with its accents, by how it is without them.
  const typed = new Map(tokens(accented(query)).map((word) => [unaccented(word), word]));
  const typedAs = (/** @type {string} */ text) => typed.get(text) ?? text;
  const plan = planQuery(unaccented(query), typedAs, loader.vocabulary);
  const terms = await lookUpTerms(loader, plan.terms.map(oneKana));
  // Whoever types no accent at all may mean any. The kana that was typed ranks first.
  const hasAccents = Array.from(typed.keys()).some((word) => word !== typedAs(word));
  plan.terms.forEach((text, number) => {
    if (hasAccents || isUnspaced(text)) preferAccents(terms[number], typedAs(text));
  });
  const placed = plan.phrases.flatMap((phrase) => phrase.terms);
  const inPhrases = terms.filter((_, number) => placed.some((one) => one.term === number));
  const quotedMatches = inPhrases.flatMap((term) => term.matches);
  await addPositions(loader, quotedMatches);

  const unfinished = query.endsWith("*") ? tokens(unaccented(query)).pop() : undefined;
  const guessed = await addGuesses(loader, index.words, plan, unfinished, terms);

  const ranked = rankRecords(plan, terms, total);
  const unmatched = ranked.absent.map((text) => {
    const miss = queryMiss('"' + text + '"');
    return plan.isMostlyUnquoted ? { ...miss, used: text } : miss;
  });
  for (const word of askedWords(plan, terms)) {
    const own = guessed.find((one) => one.word === word.text);
    if (!own && ranked.found.includes(word)) continue;
    unmatched.push(
      own ? explainedMiss(own, ranked.hits[0], unmatched.length) : queryMiss(word.text),
    );
  }
  for (const miss of unmatched) miss.value = typedAs(String(miss.value));
  return { hits: ranked.hits, terms: terms, unmatched: unmatched, files: loader.files.size + 1 };
}
