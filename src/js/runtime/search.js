// Finds the records for a query. src/runtime/search.rs is the same rule in Rust.
/** @import { Guessed, Index, Load, Lookup, Match, Plan, Unmatched } from "./types.d.ts" */
import { mayBeGuessed } from "./guesses.js";
import { planQuery } from "./plan.js";
import { rankRecords } from "./ranking.js";
import { addPositions, guessWords, lookUpTerms } from "./terms.js";
import { accented, spelled, tokens } from "./text.js";
import { EXPLAINED, NEAR_WORD, nearTexts } from "./unmatched.js";

/**
 * The words that a record should have. The parts of `wi-fi` aren't, on a site that writes `wifi`.
 * @param {Plan} plan
 * @param {Lookup[]} terms
 */
function askedWords(plan, terms) {
  const joined = plan.words.filter(
    (word) => word.isJoined && word.whole.some((number) => terms[number].matches.length),
  );
  return plan.words.filter(
    (word) =>
      word.isPlain &&
      word.whole.some((number) => !terms[number].isIgnored) &&
      !joined.some((own) => own.text.includes(word.text)),
  );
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
 * @param {number} earlier The number of misses before this one.
 * @returns {Unmatched}
 */
function explainedMiss(guessed, earlier) {
  const miss = queryMiss(guessed.word);
  const written = guessed.written;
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
 * @returns {Promise<{hits: number[], terms: Lookup[], unmatched: Unmatched[]}>}
 */
export async function searchRecords(load, index, total, query) {
  const loader = { load: load, vocabulary: await load("vocabulary"), files: new Map() };
  const common = loader.vocabulary.common;
  // Each word with its accents, by how it is spelled.
  const typed = new Map(tokens(accented(query)).map((word) => [spelled(word), word]));
  const typedAs = (/** @type {string} */ text) => typed.get(text) ?? text;
  const words = Array.from(typed.keys());
  const commonWords = words.filter((word) => common.includes(typedAs(word)));
  const plan = planQuery(spelled(query), commonWords);
  const terms = await lookUpTerms(loader, plan.terms);
  // Whoever types no accent at all may mean any.
  if (words.some((word) => word !== typedAs(word)))
    terms.forEach((term, number) => preferAccents(term, typedAs(plan.terms[number])));

  const placed = plan.phrases.flatMap((phrase) => phrase.terms);
  const inPhrases = terms.filter((_, number) => placed.some((one) => one.term === number));
  const quotedMatches = inPhrases.flatMap((term) => term.matches);
  await addPositions(loader, quotedMatches);

  const asked = askedWords(plan, terms);
  const missing = asked.filter(
    (word) => mayBeGuessed(word.text) && !terms[word.whole[0]].matches.length,
  );
  const missingTexts = missing.map((word) => word.text);
  const guessed = await guessWords(loader, index.words, missingTexts);
  missing.forEach((word, number) => {
    const matches = guessed[number].matches;
    // A slip in a common word counts no more than that word would.
    const isCommon = plan.words.length > 1 && common.includes(matches[0]?.form);
    terms[word.whole[0]].matches = isCommon ? [] : matches;
  });

  const ranked = rankRecords(plan, terms, total);
  const unmatched = ranked.absent.map((text) => {
    const miss = queryMiss('"' + text + '"');
    return plan.isMostlyUnquoted ? { ...miss, used: text } : miss;
  });
  for (const word of asked) {
    const own = guessed[missing.indexOf(word)];
    if (!own && ranked.found.includes(word)) continue;
    unmatched.push(own ? explainedMiss(own, unmatched.length) : queryMiss(word.text));
  }
  for (const miss of unmatched) miss.value = typedAs(String(miss.value));
  return { hits: ranked.hits, terms: terms, unmatched: unmatched };
}
