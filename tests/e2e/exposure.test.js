// Nothing that an author holds back is in any file that agents get, over generated sites.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { readFiles } from "../support/files.js";
import { HUGO_FILES, hugo } from "../support/hugo.js";
import { BLOCK, inject } from "../support/inject.js";
import { MARKER, secretSite } from "../support/secret-site.js";
import { build, scratch } from "../support/site.js";

const SEEDS = Number(process.env.SEEDS ?? 20);

/** Each path with its text. Of a page, agents get the head block, and its path is for people. */
function forAgents(files) {
  return Object.entries(files).map(([name, text]) => {
    if (name.endsWith(".xml")) return [name, ""];
    return [name, name.endsWith(".html") ? (text.match(BLOCK)?.[0] ?? "") : `${name} ${text}`];
  });
}

function assertExposes(entries, shown) {
  const leaks = entries.flatMap(([name, text]) =>
    (text.match(MARKER) ?? []).map((marker) => `${marker} in ${name}`),
  );
  assert.deepEqual([...new Set(leaks)], []);
  const all = entries.map(([, text]) => text).join(" ");
  assert.deepEqual(
    shown.filter((word) => !all.includes(word)),
    [],
  );
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`build publishes no marker of site ${seed}`, async () => {
    const { files, shown } = secretSite(seed * 7919, true);
    const built = readFiles(await build(scratch(files)), "latin1", true);
    assert.ok(".toolpress/built" in built);
    assertExposes(forAgents(built), shown);
    const heldBack = Object.entries(built).filter((file) => /zqz[a-j]+x/i.test(file.join(" ")));
    assert.deepEqual(heldBack, []);
  });

  test(`inject after Hugo publishes no marker of site ${seed}`, async () => {
    const { files, shown } = secretSite(seed * 7919, false);
    const root = scratch({ ...HUGO_FILES, ...files });
    const out = path.join(root, "public");
    // A preview leaves its drafts in the folder.
    if (seed % 2) await hugo(root, "--buildDrafts", "--buildFuture", "--buildExpired");
    await hugo(root);
    const own = readFiles(out);
    assert.match(Object.values(own).join(), MARKER);
    await inject(root, "public");
    const isOurs = ([name]) => name.endsWith(".html") || !(name in own);
    assertExposes(forAgents(readFiles(out, "latin1", true)).filter(isOurs), shown);
  });
}
