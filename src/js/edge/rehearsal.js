// One search of a made-up index, while the worker starts. Cloudflare meters start-up apart from
// requests, so the first real search finds its code compiled and its patterns ready.
import { answer } from "../runtime/index.js";

const REHEARSED_RECORDS = 3000;
const REHEARSED_WORDS = ["one", "three", "two"];

/** @returns {Record<string, unknown>} By the start of each file's name. */
function rehearsedFiles() {
  // Each record follows the last, with a small impact and in the first sentence.
  const postings = "#$$" + "$$$".repeat(REHEARSED_RECORDS - 1);
  const text = "One and two.\nThen three.\n\nNo more.";
  const sizes = {
    page_size: 10,
    budget: 8000,
    largest: 100,
    excerpt: 200,
    longer: 200,
    section: 100,
  };
  const index = { ...sizes, stamp: "0", shards: 1, chunk: 1, words: 1, filters: [] };
  return {
    spec: {
      format: 2,
      input: { properties: { query: { type: "string", maxLength: 500 } } },
      list: { pages: 1, total: REHEARSED_RECORDS, index: index },
    },
    vocabulary: { starts: [], common: [], prefixes: [], endings: [] },
    terms: [REHEARSED_WORDS.map((word) => [word, 100, [[word, 100, postings]]]), []],
    records: [[{ title: "A", url: "/" }, text, [[0, 1, "B", "b"]]]],
  };
}

export function rehearse() {
  const files = rehearsedFiles();
  const get = (/** @type {string} */ path) => {
    const name = path.slice(path.lastIndexOf("/") + 1).split(/[-.]/)[0];
    // A real `Response` can't be made at start-up.
    const file = { ok: true, text: () => Promise.resolve(JSON.stringify(files[name])) };
    return Promise.resolve(/** @type {Response} */ (file));
  };
  return answer(get, "rehearsal", { query: REHEARSED_WORDS.join(" ") });
}
