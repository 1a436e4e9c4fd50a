// Chooses what a hit shows of its record. src/search/excerpt.rs is the same rule in Rust, and
// explains it.
/** @import { Lookup, Paragraph } from "./types.d.ts" */
import { weightOf } from "./ranking.js";
import { isUnspaced, lengthOf, spelled, tokens } from "./text.js";

const GAP = " … ";
const SHORTEST_PART = 4;

/**
 * A text's length once it is escaped in a JSON string.
 * @param {string} text
 */
export function jsonUnits(text) {
  return JSON.stringify(text).length - 2;
}

/** @param {number[]} numbers */
function sumOf(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0);
}

/**
 * @param {Lookup} term
 * @param {string} line
 * @param {string} bare The line without hyphens.
 */
function closeness(term, line, bare) {
  let best = 0;
  for (const match of term.matches) {
    for (const form of match.family[2]) {
      const text = form[0];
      if (!bare.includes(text)) continue;
      const isWhole = isUnspaced(text) || tokens(line).includes(text);
      const asWhole = 2 + Number(text === match.form);
      best = Math.max(best, isWhole ? asWhole : Number(lengthOf(text) >= SHORTEST_PART));
    }
  }
  return best;
}

/**
 * @param {number} number
 * @param {string[]} lines
 * @param {number[][]} scores By line, and there by term.
 * @returns {Paragraph}
 */
function paragraphOf(number, lines, scores) {
  const byLine = scores.map(sumOf);
  const byTerm = scores[0].map((_, term) => Math.max(...scores.map((line) => line[term])));
  const best = byLine.indexOf(Math.max(...byLine));
  return {
    number: number,
    lines: lines,
    bestLine: best,
    inBestLine: scores[best],
    inAnyLine: byTerm,
    score: 2 * sumOf(byTerm) + byLine[best],
  };
}

/**
 * A record's paragraphs, first the one that shows the query best.
 * @param {string} passages
 * @param {Lookup[]} terms
 */
export function rankParagraphs(passages, terms) {
  const weights = terms.map(weightOf);
  const scoreLine = (/** @type {string} */ line) => {
    const bare = line.replaceAll("-", "");
    return terms.map((term, number) => weights[number] * closeness(term, line, bare));
  };
  const spelledLines = spelled(passages).split("\n");
  let start = 0;
  const paragraphs = passages.split("\n\n").map((text, number) => {
    const lines = text.split("\n");
    const scores = spelledLines.slice(start, start + lines.length).map(scoreLine);
    start += lines.length + 1;
    return paragraphOf(number, lines, scores);
  });
  // The last is the record's name, which comes first only if nothing else matches.
  const last = paragraphs.length - 1;
  const worth = (/** @type {Paragraph} */ own) =>
    own.score && (own.number === last ? 1 : own.score + 1);
  return paragraphs.sort((a, b) => worth(b) - worth(a));
}

/**
 * @param {Paragraph} paragraph
 * @param {number} start
 * @param {number} end
 */
function linesText(paragraph, start, end) {
  return paragraph.lines.slice(start, end).join("").replace(/ +$/, "");
}

/**
 * The best line, with as many as fit after it, and then before it as far as `first`.
 * @param {Paragraph} paragraph
 * @param {number} first
 * @param {number} limit
 */
export function passageOf(paragraph, first, limit) {
  let start = paragraph.bestLine;
  let end = start + 1;
  const fits = (/** @type {number} */ from, /** @type {number} */ to) =>
    jsonUnits(linesText(paragraph, from, to)) <= limit;
  while (end < paragraph.lines.length && fits(start, end + 1)) end++;
  while (start > first && fits(start - 1, end)) start--;
  return linesText(paragraph, start, end);
}

/**
 * Adds the best line of each other paragraph that shows a further term, as far as they fit.
 * @param {Paragraph[]} paragraphs
 * @param {string} passage That of the first.
 * @param {unknown[]} shown Texts that the hit shows anyway.
 * @param {number} limit
 */
export function completedPassage(paragraphs, passage, shown, limit) {
  let excerpt = passage;
  let lacking = paragraphs[0].inAnyLine.flatMap((score, term) => (score ? [] : [term]));
  for (const other of paragraphs.slice(1)) {
    const text = linesText(other, other.bestLine, other.bestLine + 1);
    const stillLacking = lacking.filter((term) => !other.inBestLine[term]);
    const longer = excerpt + GAP + text;
    if (stillLacking.length === lacking.length || shown.includes(text)) continue;
    if (jsonUnits(longer) > limit) continue;
    excerpt = longer;
    lacking = stillLacking;
  }
  return excerpt;
}

/**
 * Adds the next best paragraph if it scores two thirds as much, as far as it fits.
 * @param {Paragraph[]} paragraphs
 * @param {string} passage That of the first.
 * @param {unknown[]} shown Texts that the hit shows anyway.
 * @param {number} limit
 */
export function passageWithRival(paragraphs, passage, shown, limit) {
  const rival = paragraphs[1];
  if (!rival || 3 * rival.score <= 2 * paragraphs[0].score) return passage;
  const room = Math.max(0, limit - jsonUnits(passage + GAP));
  const other = passageOf(rival, 0, room);
  const isShown = (/** @type {unknown} */ text) => typeof text === "string" && text.includes(other);
  if (jsonUnits(other) > room || isShown(passage) || shown.some(isShown)) return passage;
  return passage + GAP + other;
}
