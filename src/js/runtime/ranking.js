// Scores records for a query, in integers. src/search/ranking.rs is the same rule in Rust, and
// explains it.
/** @import { Lookup, Match, Plan, QueryWord } from "./types.d.ts" */
import { SENTENCES, sentenceBits, unpack } from "./packing.js";
import { scoresWithPhrase } from "./phrases.js";

const RERANKED = 100;
const NEARNESS = 64;
const EXACT_PARTS = 5;
const TOPIC_EXACT_PARTS = 1;
const QUESTION_WORDS = 10;
const ONLY_WORD_LEAD = 1 << 20;

/**
 * What one term gives each record.
 * @typedef {{scores: Int32Array, sentences: Int32Array, weight: number, nearness: number}} TermColumn
 */

/**
 * That of the likeliest match.
 * @param {Lookup} term
 */
export function weightOf(term) {
  return term.matches[0]?.family[1] ?? 0;
}

/**
 * Raises each record's score to what one family gives it.
 * @param {TermColumn} column
 * @param {Match} match
 * @param {string | undefined} typed Its accents, if they count.
 * @param {number} exactParts
 * @param {number} lead
 */
function scoreMatch(column, match, typed, exactParts, lead) {
  const total = column.scores.length;
  const exact = new Int32Array(total);
  const best = new Int32Array(total);
  const sum = new Int32Array(total);
  const records = [];
  const weight = Math.min(column.weight, match.family[1]);
  const exactForms = match.family[2].filter(
    (form) => form[0] === match.form && (!typed || typed === (form[3] ?? form[0])),
  );
  const rarity = Math.max(0, Math.min(...exactForms.map((form) => form[1])) - match.family[1]);
  for (const form of match.family[2]) {
    const exactWeight = exactForms.includes(form) ? weight + rarity : 0;
    const isOtherWord = form[0] === match.form && !exactForms.includes(form);
    const postings = unpack(form[2]);
    let record = 0;
    for (let index = 0; index < postings.length; index += 3) {
      record += postings[index];
      const impact = postings[index + 1];
      if (!sum[record]) records.push(record);
      exact[record] += exactWeight * impact;
      best[record] = Math.max(best[record], impact);
      sum[record] += impact;
      if (!isOtherWord) column.sentences[record] |= sentenceBits(postings[index + 2]);
    }
  }
  for (const id of records) {
    const familyScore = weight * (best[id] + ((sum[id] - best[id]) >> 2));
    const parts = exactParts * exact[id] + (8 - exactParts) * familyScore;
    column.scores[id] = Math.max(column.scores[id], (parts >> 2) + lead);
  }
}

/**
 * @param {Lookup} term
 * @param {number} total
 * @param {number} words How many the query has.
 * @returns {TermColumn}
 */
function scoreTerm(term, total, words) {
  const column = {
    scores: new Int32Array(total),
    sentences: new Int32Array(total),
    weight: weightOf(term),
    nearness: weightOf(term) * NEARNESS,
  };
  const exactParts = words > QUESTION_WORDS ? TOPIC_EXACT_PARTS : EXACT_PARTS;
  const lead = term.isGuessed && words === 1 ? ONLY_WORD_LEAD : 0;
  term.matches.forEach((match, position) =>
    scoreMatch(column, match, term.accented, exactParts, position ? 0 : lead),
  );
  return column;
}

/**
 * The most that the terms in one sentence of a record add together, times their share of the query.
 * @param {TermColumn[]} columns
 * @param {number} record
 */
function nearnessOf(columns, record) {
  let most = 0;
  for (let sentence = 1; sentence <= SENTENCES; sentence++) {
    let sum = 0;
    for (let term = 0; term < columns.length; term++)
      sum += columns[term].nearness * ((columns[term].sentences[record] >> sentence) & 1);
    most = Math.max(most, sum);
  }
  const all = columns.reduce((sum, column) => sum + column.nearness, 0);
  return Math.floor((most * most) / Math.max(1, all));
}

/**
 * Adds the terms' scores to the records that have them all, and tells whether any has.
 * @param {Int32Array} scores
 * @param {TermColumn[]} columns
 * @param {number} times
 */
function addJointScores(scores, columns, times) {
  if (!columns.length || columns.some((column) => !column.weight)) return false;
  const joint = columns
    .map((column) => column.scores)
    .reduce((sums, next) => sums.map((sum, id) => (sum && next[id] ? sum + next[id] : 0)));
  for (let id = 0; id < scores.length; id++) scores[id] += times * joint[id];
  return joint.some(Boolean);
}

/**
 * The records that have a score, best first, once the best have gained for nearness.
 * @param {Int32Array} scores
 * @param {TermColumn[]} columns
 */
function orderRecords(scores, columns) {
  const total = scores.length;
  // One number orders by score and then by record, so that the engine's own sort does the work.
  const ranks = new Float64Array(total);
  let count = 0;
  for (let id = 0; id < total; id++) {
    if (scores[id]) ranks[count++] = id - scores[id] * total;
  }
  const recordOf = (/** @type {number} */ rank) => rank - Math.floor(rank / total) * total;
  const ranked = ranks.subarray(0, count).sort();
  const reranked = ranked
    .subarray(0, RERANKED)
    .map((rank) => rank - nearnessOf(columns, recordOf(rank)) * total);
  ranked.set(reranked.sort());
  return Array.from(ranked, recordOf);
}

/**
 * A record that is a hit for other words also scores for its pieces of a run that it lacks.
 * @param {Int32Array} scores
 * @param {QueryWord} word
 * @param {TermColumn[]} columns
 */
function addPieceScores(scores, word, columns) {
  for (let id = 0; id < scores.length; id++) {
    if (!scores[id] || word.whole.every((term) => columns[term].scores[id])) continue;
    for (const term of word.loose) scores[id] += columns[term].scores[id];
  }
}

/**
 * Adds up the scores, and gives the words for which any record scores.
 * @param {Int32Array} scores
 * @param {QueryWord[]} words
 * @param {TermColumn[]} columns
 */
function scoreWords(scores, words, columns) {
  const columnsOf = (/** @type {number[]} */ terms) => terms.map((term) => columns[term]);
  /** @type {QueryWord[]} */
  const foundWhole = [];
  const found = words.filter((word) => {
    if (word.role === "little") return false;
    const isWhole = addJointScores(scores, columnsOf(word.whole), word.count);
    const pieces = isWhole ? [] : columnsOf(word.loose);
    if (word.whole.length > 1) {
      const factor = isWhole && words.length === 1 ? NEARNESS * 2 : NEARNESS / 2;
      for (const column of columnsOf(word.whole).concat(pieces))
        column.nearness = column.weight * factor;
      if (isWhole) foundWhole.push(word);
    }
    return (
      isWhole || pieces.filter((column) => addJointScores(scores, [column], word.count)).length
    );
  });
  for (const word of foundWhole) addPieceScores(scores, word, columns);
  const little = words.flatMap((word) => (word.role === "little" ? word.whole : []));
  for (const column of columnsOf(little)) {
    for (let id = 0; id < scores.length; id++) scores[id] += scores[id] && column.scores[id];
  }
  return found;
}

/**
 * The matching records, best first, the words for which any scores, and the phrases that none has.
 * @param {Plan} plan
 * @param {Lookup[]} terms
 * @param {number} total
 */
export function rankRecords(plan, terms, total) {
  const columns = terms.map((term) => scoreTerm(term, total, plan.words.length));
  const scores = new Int32Array(total);
  const found = scoreWords(scores, plan.words, columns);

  const kept = scores.slice();
  const absent = [];
  for (const phrase of plan.phrases) {
    const having = scoresWithPhrase(scores, phrase, terms);
    const isPresent = having.some(Boolean);
    if (!isPresent) absent.push(phrase.text);
    if (!isPresent && plan.isMostlyUnquoted) continue;
    for (let id = 0; id < total; id++) if (!having[id]) kept[id] = 0;
  }
  return { hits: orderRecords(kept, columns), found: found, absent: absent };
}
