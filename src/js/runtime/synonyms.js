// Finds the synonyms of a query's words. src/search/synonyms.rs is the same rule in Rust.

/** @import { Synonym, Vocabulary } from "./types.d.ts" */

import { possibleStems } from "./guesses.js";
import { isUnspaced, oneKana, withoutLongMark } from "./text.js";

/**
 * Each other name for some of the tokens, and those that it stands for.
 * @param {string[]} query
 * @param {Vocabulary} vocabulary
 */
export function otherNames(query, vocabulary) {
  if (!vocabulary.synonyms) return [];
  const stems = query.map((token) => possibleStems(token, vocabulary));
  const isWord = (/** @type {number} */ at, /** @type {string[]} */ word) =>
    isUnspaced(word[0])
      ? oneKana(query[at] ?? "").includes(oneKana(withoutLongMark(word[0])))
      : query[at] === word[0] || stems[at]?.has(word[1]);
  const startOf = (/** @type {Synonym} */ name) =>
    query.findIndex((_, start) => name.every((word, offset) => isWord(start + offset, word)));
  return vocabulary.synonyms.flatMap((group) => {
    const given = group.find((name) => startOf(name) >= 0);
    if (!given) return [];
    const replaced = query.slice(startOf(given), startOf(given) + given.length);
    // The site may have another form of the very name that was given.
    const others = group.filter((name) => !name.every((word) => query.includes(word[2])));
    return others.map((name) => ({
      text: name.map((word) => word[2]).join(" "),
      replaced: replaced,
    }));
  });
}
