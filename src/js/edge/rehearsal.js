// Searches of a made-up index, while the worker starts. Cloudflare meters start-up apart from
// requests, so the first real search finds its code compiled and its patterns ready.
import { answer } from "../runtime/index.js";

/** The engine optimises a function only once it has run for a while. */
const REHEARSALS = 8;
const REHEARSED_RECORDS = 3000;
/** So many pairs of records have the words, and the rest have none. */
const REHEARSED_PAIRS = 1400;
const REHEARSED_WORDS = ["one", "three", "two"];

/**
 * The files take the branches that real ones do: a word has several forms, numbers have several
 * digits, a text has more than ASCII, and not all hits fit an answer.
 * @returns {Record<string, unknown>} By the start of each file's name.
 */
function rehearsedFiles() {
  // Each record follows the last, and has the word in one sentence or in two.
  const postings = "#$$" + "$$$$'a%".repeat(REHEARSED_PAIRS - 1) + "$$$";
  const familyOf = (/** @type {string} */ word) => [
    word,
    100,
    [word, word + "s"].map((form) => [form, 100, postings]),
  ];
  // For each word, its places in two records. Only in the first do the words stand in a row.
  const places = ["$-#'a%#", "%#$-#", "&a%#-#"].map((two) => two.repeat(REHEARSED_PAIRS));
  const paragraph = "One and two, in a café. \nThen three well-known twos. \nNo more…\n\n";
  const sizes = {
    page_size: 10,
    budget: 8000,
    largest: 500,
    excerpt: 200,
    longer: 1300,
    section: 100,
  };
  const index = { ...sizes, stamp: "0", shards: 2, chunk: 1, words: 1, filters: [] };
  return {
    spec: {
      format: 2,
      input: { properties: { query: { type: "string", maxLength: 500 } } },
      list: { pages: 1, total: REHEARSED_RECORDS, index: index },
    },
    vocabulary: { starts: ["p"], moved: [], common: ["a"], prefixes: [], endings: [] },
    terms: [REHEARSED_WORDS.map(familyOf), [["first", "one"]]],
    positions: places.map((own) => [own, own]),
    hit: ["a%".repeat(REHEARSED_RECORDS)],
    records: [[{ title: "A", url: "/" }, paragraph.repeat(8) + "A\n", [[0, 1, "B", "b"]]]],
  };
}

/** Searches for words and for a phrase by turns, and gives each answer. */
export async function rehearse() {
  const files = rehearsedFiles();
  const get = (/** @type {string} */ path) => {
    const name = path.slice(path.lastIndexOf("/") + 1).split(/[-.]/)[0];
    // A real `Response` can't be made at start-up.
    const file = { ok: true, text: () => Promise.resolve(JSON.stringify(files[name])) };
    return Promise.resolve(/** @type {Response} */ (file));
  };
  const words = REHEARSED_WORDS.join(" ");
  const answers = [];
  for (let round = 0; round < REHEARSALS; round++) {
    const query = round % 2 ? `"${words}"` : words;
    answers.push(await answer(get, "rehearsal", { query: query }));
  }
  return answers;
}
