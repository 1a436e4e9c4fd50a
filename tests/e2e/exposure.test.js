// Nothing that an author holds back is in any file that agents get, over generated sites.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { listFiles, readFiles } from "../support/files.js";
import { HUGO_FILES, hugo } from "../support/hugo.js";
import { BLOCK, inject } from "../support/inject.js";
import { HELD_PRICE, MARKER, secretSite } from "../support/secret-site.js";
import { build, scratch, toolpress } from "../support/site.js";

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

/** The files that hold whole records or list pages are among those searched, and calls add nothing. */
async function assertCovers(folder, files) {
  for (const name of ["agent/tools/find_goods/all.json", "posts/index.md", "tags/shared/index.md"])
    assert.match(files[name], /okz[a-j]+x/, name);
  const call = async (input) =>
    (await toolpress("call", folder, "find_goods", JSON.stringify(input))).stdout;
  const whole = await call({ fields: ["place", "made_by.name", "hours"], open: "Mon 10:00" });
  assert.match(whole, /okz[a-j]+x/);
  assert.doesNotMatch(whole, MARKER);
  for (const field of ["cost", "place.street", "hours.keyholder"])
    assert.equal(JSON.parse(await call({ fields: [field] })).error.code, "invalid_arguments");
  assert.ok(JSON.parse(await call({ stats: "price" })).stats.sum < HELD_PRICE);
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`build publishes no marker of site ${seed}`, async () => {
    const { files, shown } = secretSite(seed * 7919, true);
    const root = scratch(files);
    // A preview leaves the photos of drafts in the cache.
    await build(root, "--drafts", "--out", scratch());
    const cache = () => readFiles(path.join(root, ".toolpress/cache/photos"));
    const previewed = Object.keys(cache()).length;
    const folder = await build(root);
    const resized = listFiles(folder).filter((name) => name.endsWith(".webp"));
    assert.deepEqual(resized, ["img/shelf.jpg.60w.webp"]);
    assert.ok(previewed > 2 && Object.keys(cache()).length === 2, "one photo, and .gitignore");
    const built = readFiles(folder, "latin1", true);
    await assertCovers(folder, built);
    assert.ok(".toolpress/built" in built);
    assert.doesNotMatch(Object.values(cache()).join() + built[resized[0]], /Example Phone/);
    assert.match(built["shown/index.html"], /cards-records.*okz[a-j]+x/s);
    assert.doesNotMatch(built["shown/index.html"], MARKER);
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
    const injected = readFiles(out, "latin1", true);
    await assertCovers(out, injected);
    assertExposes(forAgents(injected).filter(isOurs), shown);
  });
}
