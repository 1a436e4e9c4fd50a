// Reads lists of numbers from compact text. src/search/packing.rs writes them.

export const SENTENCES = 30;

/**
 * Reads numbers written as characters: 93 to 124 are the low digits in base 32, and 35 to 90 end a
 * number.
 * @param {string} text
 * @param {number[]} [earlier] A list to add them to.
 */
export function unpack(text, earlier) {
  const numbers = earlier ?? [];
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
 * The records or items that packed gaps name.
 * @param {string} gaps
 * @param {number[]} [earlier] A list to add them to.
 */
export function recordsOf(gaps, earlier) {
  const first = earlier?.length ?? 0;
  const records = unpack(gaps, earlier);
  for (let index = first + 1; index < records.length; index++) records[index] += records[index - 1];
  return records;
}

/**
 * One bit for each sentence that a posting names.
 * @param {number} packed Each digit is a sentence. Zero stands for all of them.
 */
export function sentenceBits(packed) {
  if (!packed) return -1;
  const base = SENTENCES + 1;
  let bits = 0;
  for (let rest = packed; rest; rest = Math.floor(rest / base)) bits |= 1 << (rest % base);
  return bits;
}
