// How text becomes search terms and file names. In Rust, the same rules are in
// src/base/text.rs, src/search/tokens.rs and src/runtime/names.rs.

/** Scripts written without spaces, which match by substring. */
const UNSPACED =
  "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc" +
  "\\u3400-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff\\u{20000}-\\u{3ffff}";
const EMOJI = "\\u2600-\\u27bf\\u{1f300}-\\u{1faff}";
const STARTS_UNSPACED = new RegExp("^[" + UNSPACED + "]", "u");
const ASCII_TOKEN = /[a-z](?:\+\+|#)|[a-z0-9]+/g;
const UNSPACED_RUN = "[" + UNSPACED + "]+";
const ONE_EMOJI = "[" + EMOJI + "]";
/** Like c++ and f#. */
const LANGUAGE_NAME = "[a-z](?:\\+\\+|#)";
const SPACED_WORD = "(?:(?![" + UNSPACED + EMOJI + "])[\\p{Alphabetic}\\p{N}\\p{M}])+";
const ANY_TOKEN = new RegExp([UNSPACED_RUN, ONE_EMOJI, LANGUAGE_NAME, SPACED_WORD].join("|"), "gu");
/** @type {Record<string, string>} */
const PLAIN_LETTERS = { ß: "ss", ς: "σ", ø: "o", æ: "ae", œ: "oe", ł: "l", đ: "d", ı: "i" };

/**
 * Folds case, accents and width.
 * @param {string} text
 */
export function fold(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]|[\ufe00-\ufe0f]|\u00ad/g, "");
  return bare
    .normalize("NFC")
    .toLowerCase()
    .replace(/[ßςøæœłđı]/g, (letter) => PLAIN_LETTERS[letter]);
}

/** @param {string} text */
export function trimmed(text) {
  // Rust counts U+0085 as white space, and JavaScript doesn't.
  const spaced = text.replace(/\u0085/g, " ");
  return text.slice(text.length - spaced.trimStart().length, spaced.trimEnd().length);
}

/**
 * For comparing whole values, where accents still count.
 * @param {string} text
 */
export function caseless(text) {
  return trimmed(text)
    .replace(/\u0085/g, " ")
    .normalize("NFC")
    .toLowerCase();
}

/**
 * The words, emoji and runs of unspaced script in folded text.
 * @param {string} folded
 * @returns {string[]}
 */
export function tokens(folded) {
  // The Unicode classes are slow to compile, and text with only ASCII and punctuation doesn't need
  // them.
  const needsUnicode = /[^\n -~\u2010-\u2027]/.test(folded);
  return folded.match(needsUnicode ? ANY_TOKEN : ASCII_TOKEN) || [];
}

/** @param {string} token */
export function isUnspaced(token) {
  return STARTS_UNSPACED.test(token);
}

/**
 * Each two neighbouring characters.
 * @param {string} text
 */
export function pairs(text) {
  const characters = Array.from(text);
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/**
 * Drops the first of the endings that leaves enough of the word, a vowel included.
 * @param {string} word
 * @param {string[]} endings
 * @param {number} shortest
 */
function withoutEnding(word, endings, shortest) {
  const fits = (/** @type {string} */ end) =>
    word.endsWith(end) &&
    word.length - end.length >= shortest &&
    /[aeiouy]/.test(word.slice(0, -end.length));
  const ending = endings.find(fits);
  return ending ? word.slice(0, -ending.length) : word;
}

/**
 * What the forms of an English word have in common.
 * @param {string} token
 */
export function stem(token) {
  if (!/^[a-z]{3,}$/.test(token)) return token;
  let word = token.replace(/(..)ie[sd]$/, "$1y");
  if (!/(ss|us|is)$/.test(word)) word = withoutEnding(word, ["s"], 3);
  word = withoutEnding(word, ["ly"], 4);
  if (!word.endsWith("eed")) word = withoutEnding(word, ["ing", "ed"], 2);
  word = withoutEnding(word, ["e"], 2);
  word = withoutEnding(word, ["ation", "ator", "at", "ion", "ment", "ness", "er"], 4);
  return word.replace(/(..)y$/, "$1i").replace(/(..)([^aeiou])\2$/, "$1$2");
}

/**
 * 32-bit FNV-1a over UTF-8.
 * @param {string} text
 * @param {number} seed
 */
export function hashText(text, seed) {
  let hash = 2166136261 + seed;
  for (const byte of new TextEncoder().encode(text)) hash = Math.imul(hash ^ byte, 16777619);
  return hash >>> 0;
}

/**
 * @param {number} number
 * @param {number} digits
 */
function hex(number, digits) {
  return number.toString(16).padStart(digits, "0");
}

/** @param {number} byte */
function escapeByte(byte) {
  const character = String.fromCharCode(byte);
  return /[a-z0-9-]/.test(character) ? character : "_" + hex(byte, 2);
}

/**
 * A name for any key that is safe on every host and file system.
 * @param {string} key
 */
export function fileName(key) {
  const name = Array.from(new TextEncoder().encode(key.normalize("NFC")), escapeByte).join("");
  if (name.length > 120)
    return name.slice(0, 80) + "__" + hex(hashText(name, 0), 8) + hex(hashText(name, 1), 8);
  const isDeviceOrEmpty = /^(con|prn|aux|nul|com\d|lpt\d|)$/.test(name);
  return isDeviceOrEmpty ? name + "_" : name;
}
