// How text becomes search terms and file names. In Rust, the same rules are in
// src/base/text.rs, src/base/likeness.rs, src/search/tokens.rs and src/runtime/names.rs.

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
/** @type {Record<string, string>} */
const PLAIN_SIGNS = Object.fromEntries(
  ["آا", "أا", "إا", "ٱا", "ىي", "یي", "کك", "ةه", "\u2010-"].map((pair) => Array.from(pair)),
);
/** The zero of each script that has digits of its own. */
const ZEROS = [
  0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0xf20,
  0x1040, 0x17e0,
];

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

/**
 * Without what writers of Arabic and Hebrew mostly leave out or mix up, and with ASCII digits.
 * @param {string} text
 */
function plainLetters(text) {
  const plainSign = (/** @type {string} */ sign) => {
    const code = sign.charCodeAt(0);
    const zero = ZEROS.find((own) => code >= own && code < own + 10);
    return zero ? String(code - zero) : (PLAIN_SIGNS[sign] ?? sign);
  };
  return text
    .replace(/[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640]|[\u064b-\u065f\u0670]/g, "")
    .replace(/[\u0622-\u17e9\u2010]/g, plainSign);
}

/**
 * As `spelled`, but katakana stays.
 * @param {string} text
 */
export function unaccented(text) {
  return plainLetters(fold(text));
}

/**
 * Folds case, accents, width, kana, and the digits and marks of other scripts.
 * @param {string} text
 */
export function spelled(text) {
  return oneKana(unaccented(text));
}

/**
 * `リンカ` for `リンカー`.
 * @param {string} word
 */
export function withoutLongMark(word) {
  return word.endsWith("ー") && lengthOf(word) > 3 ? word.slice(0, -1) : word;
}

/**
 * As `spelled`, but with its kana and its accents.
 * @param {string} text
 */
export function accented(text) {
  const kept = text.replace(/[\ufe00-\ufe0f]|\u00ad/g, "");
  return plainLetters(kept.normalize("NFKC").toLowerCase().normalize("NFC"));
}

/** @param {string} text */
export function lengthOf(text) {
  return Array.from(text).length;
}

/** @param {string} text */
export function trimmed(text) {
  // Rust counts U+0085 as white space, and JavaScript doesn't.
  const spaced = text.replace(/\u0085/g, " ");
  return text.slice(text.length - spaced.trimStart().length, spaced.trimEnd().length);
}

/**
 * With hiragana for katakana.
 * @param {string} text
 */
export function oneKana(text) {
  return text.replace(/[\u30a1-\u30f6]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

/**
 * Also folds the kind and number of spaces.
 * @param {string} text
 */
export function foldedPart(text) {
  return spelled(text).replace(/[\s\u0085]+/g, " ");
}

/**
 * Two values are equal if this is. It also ignores a stop after the last letter.
 * @param {string} text
 */
export function likeness(text) {
  return withoutLongMark(foldedPart(text).trim()).replace(/([a-z])\.$/, "$1");
}

/**
 * For comparing keys and names, where accents still count.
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
 * Each two neighbouring units, joined.
 * @param {string[]} units
 */
export function pairs(units) {
  return units.slice(1).map((unit, index) => units[index] + unit);
}

/**
 * The characters of an unspaced run, each with the vowels and marks that belong to it.
 * src/search/runs.rs is the same rule in Rust.
 * @param {string} run
 * @returns {string[]}
 */
export function clustersOf(run) {
  return run.match(/[เ-ไເ-ໄ]?.[ะาະາ\p{M}]*/gu) ?? [];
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
