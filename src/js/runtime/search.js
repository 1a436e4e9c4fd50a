// Scores records for a query, in integers. src/search/ranking.rs is the same rule in Rust, and
// explains it.
/** @import { Index, Load, Match } from "./types.d.ts" */
import { fold, hashText, isUnspaced, pairs, stem, tokens } from "./text.js";

const QUERY_TERMS = 32;
const RERANKED = 100;
const NEARNESS = 64;
const SENTENCES = 30;
const STOP_WORDS =
  "a about am an and any anything are as at be been being by can could did do does for from had " +
  "has have he her here him his how i if in is it its me my of on or our please s she should " +
  "some something t that the their them there these they this those to us was we were what when " +
  "where which who why will with would you your";

/**
 * What one term gives each record.
 * @typedef {{scores: Int32Array, sentences: Int32Array, weight: number}} TermColumn
 */

/**
 * Reads numbers written as characters: 93 to 124 are the low digits in base 32, and 35 to 90 end a
 * number.
 * @param {string} text
 */
export function unpack(text) {
  const numbers = [];
  let value = 0;
  let unit = 1;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 93) {
      value += (code - 93) * unit;
      unit *= 32;
      continue;
    }
    numbers.push(value + (code - 35) * unit);
    value = 0;
    unit = 1;
  }
  return numbers;
}

/**
 * The terms that stand in for a long run that no record has whole.
 * @param {string} run
 */
function looseTerms(run) {
  if (Array.from(run).length < 4) return [];
  const pieces = run.split(/[\u3041-\u3096]+/).filter(Boolean);
  return pieces.length ? pieces.flatMap(termsOfRun) : pairs(run);
}

/** @param {string} run */
function termsOfRun(run) {
  return pairs(run).length ? pairs(run) : [run];
}

/**
 * For each token: the terms that a record needs all of, and those that count singly if no record
 * has them all.
 * @param {string} query
 */
function planQuery(query) {
  const all = Array.from(new Set(tokens(fold(query))));
  const stopWords = STOP_WORDS.split(" ");
  const telling = all.filter((token) => !stopWords.includes(token));
  const groups = (telling.length ? telling : all).map((token) =>
    isUnspaced(token)
      ? { token: token, whole: termsOfRun(token), loose: looseTerms(token) }
      : { token: token, whole: [token], loose: [] },
  );
  const preferred = groups.flatMap((group) => (group.loose.length ? group.loose : group.whole));
  const wanted = preferred.concat(groups.flatMap((group) => group.whole));
  const terms = Array.from(new Set(wanted)).slice(0, QUERY_TERMS);
  const kept = (/** @type {string[]} */ some) => terms.filter((term) => some.includes(term));
  return {
    terms: terms,
    groups: groups.map((group) => ({
      ...group,
      whole: kept(group.whole),
      loose: kept(group.loose),
    })),
  };
}

/**
 * One bit for each sentence that a posting names.
 * @param {number} packed Each digit is a sentence. Zero stands for all of them.
 */
function sentenceBits(packed) {
  if (!packed) return -1;
  const base = SENTENCES + 1;
  let bits = 0;
  for (let rest = packed; rest; rest = Math.floor(rest / base)) bits |= 1 << (rest % base);
  return bits;
}

/**
 * Each record's score for one term, and the term's sentences there as bits.
 * @param {string} term
 * @param {any[]} entry The stem's weight, then each form with its weight and postings.
 * @param {number} total
 * @returns {TermColumn}
 */
function scoreTerm(term, entry, total) {
  const stemWeight = Number(entry[0]);
  const scores = new Int32Array(total);
  const sentences = new Int32Array(total);
  const best = new Int32Array(total);
  const sum = new Int32Array(total);
  for (let form = 1; form < entry.length; form += 3) {
    const postings = unpack(entry[form + 2]);
    const exactWeight = entry[form] === term ? entry[form + 1] : 0;
    let record = 0;
    for (let index = 0; index < postings.length; index += 3) {
      record += postings[index];
      const impact = postings[index + 1];
      const packedSentences = postings[index + 2];
      scores[record] += exactWeight * impact;
      best[record] = Math.max(best[record], impact);
      sum[record] += impact;
      sentences[record] |= sentenceBits(packedSentences);
    }
  }
  for (let id = 0; id < total; id++)
    scores[id] += stemWeight * (best[id] + ((sum[id] - best[id]) >> 2));
  return { scores: scores, sentences: sentences, weight: stemWeight };
}

/**
 * The weight of the terms in the sentence of a record that has most.
 * @param {TermColumn[]} columns
 * @param {number} record
 */
function nearWeight(columns, record) {
  let most = 0;
  for (let sentence = 1; sentence <= SENTENCES; sentence++) {
    let weight = 0;
    for (let term = 0; term < columns.length; term++)
      weight += columns[term].weight * ((columns[term].sentences[record] >> sentence) & 1);
    most = Math.max(most, weight);
  }
  return most;
}

/**
 * Adds the terms' scores to the records that have them all, and tells whether any has.
 * @param {Int32Array} scores
 * @param {TermColumn[]} columns
 */
function addJointScores(scores, columns) {
  const joint = columns
    .map((column) => column.scores)
    .reduce((sums, next) => sums.map((sum, id) => (sum && next[id] ? sum + next[id] : 0)));
  for (let id = 0; id < scores.length; id++) scores[id] += joint[id];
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
    .map((rank) => rank - NEARNESS * nearWeight(columns, recordOf(rank)) * total);
  ranked.set(reranked.sort());
  return Array.from(ranked, recordOf);
}

/**
 * The matching records, best first, and the tokens that no record has.
 * @param {Load} load
 * @param {Index} index
 * @param {number} total
 * @param {string} query
 * @returns {Promise<{hits: number[], matches: Match[], missing: string[]}>}
 */
export async function rankQuery(load, index, total, query) {
  const plan = planQuery(query);
  const shards = await Promise.all(
    plan.terms.map((term) => load("terms-" + (hashText(stem(term), 0) % index.shards))),
  );
  const columns = plan.terms.map((term, position) => {
    const shard = shards[position];
    const entry = Object.hasOwn(shard, stem(term)) ? shard[stem(term)] : [0];
    return scoreTerm(term, entry, total);
  });
  const columnOf = (/** @type {string} */ term) => columns[plan.terms.indexOf(term)];

  const scores = new Int32Array(total);
  const missing = [];
  for (const group of plan.groups) {
    if (!group.whole.length) continue;
    const hasWholeMatch = addJointScores(scores, group.whole.map(columnOf));
    if (hasWholeMatch) continue;
    const found = group.loose.filter((term) => addJointScores(scores, [columnOf(term)]));
    if (!found.length) missing.push(group.token);
  }

  const matches = plan.terms.map((term) => ({
    term: term,
    stem: stem(term),
    weight: columnOf(term).weight,
  }));
  return { hits: orderRecords(scores, columns), matches: matches, missing: missing };
}

/**
 * @param {string} line Folded.
 * @param {Match} match
 */
function scoreLine(line, match) {
  // Every form starts with its stem, but for a last letter that was a y. Most lines end here.
  const start = match.stem.length > 2 ? match.stem.replace(/i$/, "") : match.stem;
  if (!line.includes(start)) return 0;
  const forms = isUnspaced(match.term)
    ? [match.term]
    : tokens(line).filter((token) => token.startsWith(start));
  if (forms.includes(match.term)) return 3 * match.weight;
  return forms.some((form) => stem(form) === match.stem) ? 2 * match.weight : 0;
}

/**
 * The passage that shows most of the query. The last is the record's title, which serves only if no
 * other matches.
 * @param {string} passages One on each line.
 * @param {Match[]} matches
 */
export function excerpt(passages, matches) {
  const scores = fold(passages)
    .split("\n")
    .map((line) => matches.reduce((sum, match) => sum + scoreLine(line, match), 0));
  const titleScore = scores.pop();
  const top = scores.reduce((a, b) => Math.max(a, b), 0);
  const lines = passages.split("\n");
  if (titleScore && !top) return lines[scores.length];
  return lines[Math.max(0, scores.indexOf(top))];
}
