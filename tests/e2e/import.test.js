// An imported site has every URL that the real generator gives the old one.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { violations } from "../support/axe.js";
import { launch } from "../support/browser.js";
import { listFiles } from "../support/files.js";
import {
  HUGO_BY_FOLDER,
  HUGO_BY_SUFFIX,
  JEKYLL,
  JEKYLL_WITH_ARCHIVES,
} from "../support/old-sites.js";
import { build, run, scratch, toolpress } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { readFeed } from "../support/xml.js";

async function imported(files) {
  const [old, root] = [scratch(files), scratch()];
  const { code, stderr } = await toolpress("import", old, root);
  assert.equal(code, 0, stderr);
  return { old, root };
}

async function generate(old, program, ...args) {
  const out = scratch();
  const { code, stdout, stderr } = await run(program, [...args, "--destination", out], {
    cwd: old,
  });
  assert.equal(code, 0, stdout + stderr);
  return out;
}

for (const [name, files, command, fewest] of [
  ["Hugo, with languages by suffix", HUGO_BY_SUFFIX, ["hugo"], 60],
  ["Hugo, with languages by folder", HUGO_BY_FOLDER, ["hugo"], 20],
  ["Jekyll, with jekyll-polyglot", JEKYLL, ["jekyll", "build"], 19],
  ["Jekyll, with archives", JEKYLL_WITH_ARCHIVES, ["jekyll", "build"], 20],
]) {
  test(`${name}: every page, term, feed and file keeps its URL`, async () => {
    const { old, root } = await imported(files);
    const [theirs, ours] = [await generate(old, ...command), await build(root)];
    // One sitemap has all languages, and no link leads to an error page.
    const wanted = listFiles(theirs).filter(
      (file) => !/(sitemap\.xml|redirects\.json|\/404\.html)$/.test(file),
    );
    assert.ok(wanted.length >= fewest, wanted.join("\n"));
    assert.deepEqual(
      wanted.filter((file) => !existsSync(path.join(ours, file))),
      [],
    );

    const mentions = (out) =>
      listFiles(out).filter((file) => /zebra/.test(file + readFileSync(path.join(out, file))));
    assert.deepEqual([mentions(theirs), mentions(ours)], [[], []]);

    const feeds = listFiles(ours).filter((file) => /(?<!sitemap)\.xml$/.test(file));
    let posts = 0;
    for (const feed of feeds) {
      const { meta, items } = await readFeed(ours, feed);
      assert.ok(
        meta.title && meta.link && items.every((item) => item.title && item.link && item.pubdate),
        feed,
      );
      posts += items.length;
    }
    assert.ok(posts >= 2);
  });
}

test("check --urls reads a published site's sitemaps", async (t) => {
  const { old, root } = await imported(HUGO_BY_SUFFIX);
  const host = await staticServer({ base: "/site/" });
  t.after(host.close);
  host.folder = await generate(old, "hugo");
  const { urls } = JSON.parse(
    (await toolpress("check", root, "--json", "--urls", host.url)).stdout,
  );
  assert.deepEqual(urls.lost, []);
  assert.ok(urls.count > 20);
});

test("a right-to-left page is accessible, and its search stays in its language", async (t) => {
  const { root } = await imported(HUGO_BY_SUFFIX);
  const [host, browser] = [await staticServer({ base: "/site/" }), await launch()];
  t.after(() => Promise.all([host.close(), browser.close()]));
  host.folder = await build(root, "--base-url", host.url);
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  await page.goto(host.url);
  await page.getByRole("link", { name: "العربية" }).click();
  await page.getByRole("link", { name: "مرحبا بالعالم" }).click();
  await page.getByText("تنبيه").waitFor();
  for (const next of ["ar/agents/", "ar/search/"]) {
    assert.deepEqual(await violations(page), []);
    const layout = () => [
      getComputedStyle(document.body).direction,
      document.documentElement.scrollWidth,
    ];
    assert.deepEqual(await page.evaluate(layout), ["rtl", 390]);
    await page.goto(host.url + next);
  }
  for (const [query, status] of [
    ["عربي", "نتيجة واحدة"],
    ["Dated", "لا توجد نتائج"],
  ]) {
    await page.getByRole("searchbox").fill(query);
    await page.getByRole("status").filter({ hasText: status }).waitFor();
  }
});
