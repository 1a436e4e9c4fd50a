// Says what a call named that no record has. src/runtime/unmatched.rs is the same rule in Rust,
// and explains the numbers.
import { fold, pairs, trimmed } from "./text.js";

export const NEAR_VALUE = 30;
export const NEAR_WORD = 50;
export const EXPLAINED = 3;
export const NEAR_CHARS = 200;
export const TAKES_ONE = "It takes one value, so make one call for each.";
export const TAKES_LIST = "Give several values as a list.";

/**
 * Up to three candidates that share the most pairs of characters with the wanted text, and at
 * least `percentage`.
 * @param {string} wanted
 * @param {string[]} candidates
 * @param {number} percentage
 */
export function nearTexts(wanted, candidates, percentage) {
  const pairsOf = (/** @type {string} */ text) =>
    new Set(pairs(Array.from(" " + fold(text) + " ")));
  const own = pairsOf(wanted);
  const scored = candidates.map((text) => {
    const other = Array.from(pairsOf(text));
    const shared = other.filter((pair) => own.has(pair)).length;
    return { text: text, score: Math.floor((200 * shared) / (own.size + other.length)) };
  });
  const near = scored.filter((one) => one.score >= percentage).sort((a, b) => b.score - a.score);
  return near.slice(0, 3).map((one) => one.text);
}

/**
 * The values in a text like `a, b` or `["a", "b"]`.
 * @param {string} text
 */
export function listedIn(text) {
  // The lookbehind keeps a long run of quotes from being tried at each of its characters.
  const wrapping = /^[[\]"']+|(?<![[\]"'])[[\]"']+$/g;
  const pieces = text.split(/[,;|、，]/);
  return pieces.map((piece) => trimmed(trimmed(piece).replace(wrapping, ""))).filter(Boolean);
}

/** @param {unknown} value */
export function looksLikeSeveral(value) {
  if (typeof value !== "string") return Array.isArray(value);
  return listedIn(value).length > 1 || / (and|or) /i.test(value);
}
