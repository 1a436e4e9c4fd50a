// Search quality, on seeded samples of both benchmarks. docs/performance.md has the full figures.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { binary, repo, run } from "../support/site.js";

const SETS = path.join(repo, "../shared/corpora/questions");

/** For 200 queries a row, in which one query is worth 0.005. */
const BLOG_FLOORS = {
  "nullprogram title words": 0.995,
  "nullprogram three title words": 0.92,
  "nullprogram four words": 0.94,
  "nullprogram in a question": 0.87,
  "nullprogram any four words": 0.555,
  "efcl title words": 0.995,
  "efcl Japanese substring": 0.96,
  "efcl any Japanese run": 0.99,
};

/** Each gives by how much a set is above its target. Scripts without spaces have no `clean`. */
const MARGINS = {
  rank: (row) => row.rank - row.tantivy,
  answered: (row) => row.answered - 0.9,
  typo: (row) => row.typo - 0.9 * row.clean,
  prefix: (row) => row.prefix - 0.85 * row.clean,
};
/** The average must meet each target. One set's 100 questions may miss it by three of them. */
const SET_SLACK = 3 / 100;

async function benchmark(script, ...args) {
  const command = [path.join(repo, script), "--toolpress", binary, ...args];
  const { code, stdout, stderr } = await run("python3", command);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

describe("search quality", { concurrency: 2 }, () => {
  test("questions that people wrote meet the targets, beside Tantivy", async () => {
    const sets = readdirSync(SETS).map((name) => path.join(SETS, name));
    const scores = await benchmark("benches/questions.py", "--runs", "100", "--json", ...sets);
    const rows = Object.values(JSON.parse(scores));
    for (const [name, marginOf] of Object.entries(MARGINS)) {
      const margins = rows.map(marginOf).filter((margin) => !Number.isNaN(margin));
      assert.ok(margins.reduce((sum, margin) => sum + margin) > 0, `${name}: ${scores}`);
      assert.ok(Math.min(...margins) >= -SET_SLACK, `${name}: ${scores}`);
    }
  });

  test("no row of the blogs' benchmark falls", async () => {
    const table = (await benchmark("benches/search.py", "--queries", "200")).replace(/ +/g, " ");
    for (const [row, floor] of Object.entries(BLOG_FLOORS)) {
      const score = Number(table.match(new RegExp(`^${row} ([\\d.]+)`, "m"))[1]);
      assert.ok(score >= floor, `${row}: ${score}`);
    }
  });
});
