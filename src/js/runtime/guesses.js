// Finds the words of a site that may be meant by one that it lacks. src/search/guesses.rs is the
// same rule in Rust, and explains it.
/** @import { Guess, Unsure, Vocabulary } from "./types.d.ts" */
import { isUnspaced, lengthOf, spelled } from "./text.js";

const MOST_GUESSES = 40;
const SHORTEST_STEM = 3;
const SHORTEST_SLIP = 4;
const SHORTEST_ROOT = 4;
const LONGEST_ENDING = 4;
const FIRM_STEM = 5;

/** @param {string} word */
export function mayBeGuessed(word) {
  const isWord = /^[a-z]/.test(word) || /^\p{Alphabetic}/u.test(word);
  return lengthOf(word) > 1 && isWord && !isUnspaced(word);
}

/**
 * The word, and what each prefix leaves of it.
 * @param {string} word
 * @param {Vocabulary} vocabulary
 */
export function basesOf(word, vocabulary) {
  const prefixes = vocabulary.prefixes.filter((prefix) => word.startsWith(prefix));
  const rests = prefixes.map((prefix) => word.slice(prefix.length));
  return [word].concat(rests.filter((rest) => lengthOf(rest) >= SHORTEST_STEM));
}

/**
 * The stems of which the word would be a form, going by the site's other words.
 * @param {string} word
 * @param {Vocabulary} vocabulary
 */
export function possibleStems(word, vocabulary) {
  const stems = basesOf(word, vocabulary).flatMap((base) => {
    const endings = vocabulary.endings.filter((pair) => base.endsWith(pair[0]));
    const without = endings.map((pair) => base.slice(0, base.length - pair[0].length) + pair[1]);
    return [base].concat(without);
  });
  return new Set(stems.filter((stem) => lengthOf(stem) >= SHORTEST_STEM));
}

/**
 * How many letters two words start alike with.
 * @param {string[]} a
 * @param {string[]} b
 */
function sharedLetters(a, b) {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}

/**
 * Whether one letter too many, too few or wrong, or two that are swapped, make the difference.
 * @param {string[]} typed The letters of the word.
 * @param {string} form
 */
function isSlip(typed, form) {
  const meant = Array.from(form);
  if (Math.abs(meant.length - typed.length) > 1) return false;
  const at = sharedLetters(typed, meant);
  const endAlike = (/** @type {number} */ inTyped, /** @type {number} */ inMeant) =>
    typed.slice(at + inTyped).join("") === meant.slice(at + inMeant).join("");
  const isSwap = typed[at] === meant[at + 1] && typed[at + 1] === meant[at] && endAlike(2, 2);
  return !endAlike(0, 0) && (endAlike(1, 0) || endAlike(0, 1) || endAlike(1, 1) || isSwap);
}

/**
 * Whether the word starts with the stem, and differs from the form only in a short ending.
 * @param {string[]} typed The letters of the word.
 * @param {string} stem
 * @param {string} form
 */
function hasRoot(typed, stem, form) {
  const length = lengthOf(stem);
  const rootLength = length > FIRM_STEM ? length - 1 : length;
  const shortest = typed.every((letter) => letter <= "~") ? SHORTEST_ROOT : SHORTEST_STEM;
  const inStem = sharedLetters(typed, Array.from(stem));
  const shared = Math.max(inStem, sharedLetters(typed, Array.from(form)));
  return rootLength >= shortest && inStem >= rootLength && typed.length - shared <= LONGEST_ENDING;
}

/**
 * Whether a form is the word with no more than the ending of a plural, a case or a tense.
 * @param {string} form
 * @param {string} word
 */
function isInflected(form, word) {
  const ending = form.slice(word.length);
  return !form.startsWith(word) || lengthOf(ending) <= 2 || ending.endsWith("ing");
}

/**
 * The likeliest first.
 * @param {Unsure} unsure
 * @param {string[]} lines Those of the files of words for the word's bases.
 * @param {Vocabulary} vocabulary
 * @returns {Guess[]}
 */
export function guessesAt(unsure, lines, vocabulary) {
  const word = unsure.word;
  const spelledLines = spelled(lines.join("\n")).split("\n");
  const families = spelledLines.map((line) => line.split(" "));
  /** Each family with its first form that passes. */
  const find = (/** @type {(stem: string, form: string) => boolean} */ passes) =>
    families.flatMap((family, line) => {
      const number = family.findIndex((form, own) => own > 0 && passes(family[0], form));
      if (number < 0) return [];
      const written = lines[line].split(" ");
      return [{ stem: written[0], form: family[number], written: written[number] }];
    });

  const completed = find((_, form) => form.startsWith(word));
  if (unsure.isKnown) return completed.slice(0, MOST_GUESSES);
  const stems = possibleStems(word, vocabulary);
  const inflected = find((stem, form) => stems.has(stem) && isInflected(form, word));
  inflected.sort((a, b) => lengthOf(b.stem) - lengthOf(a.stem));
  const typed = Array.from(word);
  const maySlip = typed.length >= SHORTEST_SLIP && !/\p{N}/u.test(word);
  const slipped = maySlip ? find((_, form) => isSlip(typed, form)) : [];
  let all = inflected.concat(completed, slipped);
  if (!all.length) {
    const shorter = Array.from(stems, (stem) => possibleStems(stem, vocabulary));
    all = find((stem) => lengthOf(stem) >= SHORTEST_ROOT && shorter.some((own) => own.has(stem)));
  }
  if (!all.length && maySlip) {
    const typedStems = Array.from(stems, (stem) => Array.from(stem));
    const firm = typedStems.filter((letters) => letters.length >= FIRM_STEM);
    all = find((stem) => firm.some((letters) => isSlip(letters, stem)));
  }
  if (!all.length) all = find((stem, form) => hasRoot(typed, stem, form));
  const allStems = all.map((guess) => guess.stem);
  const firsts = all.filter((guess, number) => allStems.indexOf(guess.stem) === number);
  return firsts.slice(0, MOST_GUESSES);
}
