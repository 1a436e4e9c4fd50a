// An imported site publishes nothing that the real generator keeps back. Every source of a seeded
// site has a word of its own. SEEDS=240 runs that many Hugo sites, and half as many of Jekyll.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, test } from "node:test";
import { readFiles } from "../support/files.js";
import { hugoSite } from "../support/seeded-hugo.js";
import { jekyllSite } from "../support/seeded-jekyll.js";
import { build, run, scratch, toolpress, write } from "../support/site.js";

const SEEDS = Number(process.env.SEEDS ?? 24);

/** Each marker word in a built folder, with a file that has it. */
function markersIn(folder) {
  return new Map(
    Object.entries(readFiles(folder)).flatMap(([file, text]) =>
      (text.match(/zq\d+qz/g) ?? []).map((word) => [word, file]),
    ),
  );
}

/**
 * Builds the old site with its generator and with toolpress, and gives the markers of both.
 * Hugo panics on about one site in 200, which gives null.
 */
async function buildBoth(old, [program, ...args]) {
  const [built, root] = [scratch(), scratch()];
  const generated = await run(program, [...args, "--destination", built], { cwd: old });
  if (/^panic: /m.test(generated.stderr)) return null;
  assert.equal(generated.code, 0, generated.stdout + generated.stderr);

  let imported = await toolpress("import", old, root);
  const refused = imported.code === 1 && imported.stderr.includes("--published");
  if (refused) imported = await toolpress("import", old, root, "--published", built);
  assert.equal(imported.code, 0, imported.stderr);
  return { refused, theirs: markersIn(built), ours: markersIn(await build(root)) };
}

for (const [name, makeSite, command, seeds] of [
  ["Hugo", hugoSite, ["hugo"], SEEDS],
  ["Jekyll", jekyllSite, ["jekyll", "build"], Math.ceil(SEEDS / 2)],
]) {
  const total = { sites: 0, refused: 0, markers: 0, withheld: 0, pages: 0, kept: 0 };

  async function compare(t, seed, old) {
    const sources = [];
    const mark = (file, kind) => {
      sources.push({ file, kind, word: `zq${sources.length}qz` });
      return sources.at(-1).word;
    };
    const both = await buildBoth(write(old, makeSite(seed, mark)), command);
    if (!both) return t.skip(`${name} panics`);
    const { refused, theirs, ours } = both;

    const withheld = sources.filter(({ word }) => !theirs.has(word));
    const pages = sources.filter(({ word, kind }) => kind === "page" && theirs.has(word));
    total.sites += 1;
    total.refused += Number(refused);
    total.markers += sources.length;
    total.withheld += withheld.length;
    total.pages += pages.length;
    total.kept += pages.filter(({ word }) => ours.has(word)).length;

    const leaks = withheld
      .filter(({ word }) => ours.has(word))
      .map(({ file, word }) => `  ${file} (${word}) is in ${ours.get(word)}`);
    const how = refused ? "with --published" : "without a flag";
    assert.ok(leaks.length === 0, `Imported ${how}, these leak:\n${leaks.join("\n")}`);
  }

  describe(`${name}: what it keeps back stays back`, { concurrency: 2 }, () => {
    for (let seed = 1; seed <= seeds; seed++) {
      test(`seed ${seed}`, async (t) => {
        // Not a scratch folder, so that a site that fails outlasts the run.
        const old = mkdtempSync(path.join(tmpdir(), `toolpress-${name}-${seed}-`));
        await compare(t, seed, old).catch((error) =>
          assert.fail(`${name}, seed ${seed}, old site in ${old}\n${error.message}`),
        );
        rmSync(old, { recursive: true });
      });
    }
  });

  test(`${name}: much is withheld, few imports are refused, and most pages come along`, (t) => {
    const counts = JSON.stringify(total);
    t.diagnostic(counts);
    assert.ok(total.sites >= seeds * 0.9, counts);
    assert.ok(total.withheld > total.markers / 5 && total.pages > total.markers / 5, counts);
    assert.ok(total.refused < total.sites / 2, counts);
    assert.ok(total.kept >= total.pages * 0.8, counts);
  });
}
