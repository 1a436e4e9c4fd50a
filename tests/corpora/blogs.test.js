// Two real Jekyll blogs build unedited, with each post at the URL that its source implies.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { listFiles } from "../support/files.js";
import { corpusSite } from "../support/corpus.js";
import { build, toolpress } from "../support/site.js";
import { readFeed, readSitemap } from "../support/xml.js";

const BASE = "https://example.org";
const BLOGS = [
  { name: "nullprogram", count: 366, pattern: "/blog/:year/:month/:day/", timezone: "UTC" },
  { name: "efcl", count: 837, pattern: "/:year/:month/:day/:slug/", timezone: "Asia/Tokyo" },
];

/** Jekyll's rule: a post's own permalink, or else the pattern with the front matter's date or the file name's. */
function readPost(file, pattern) {
  const front = readFileSync(file, "utf8").split(/^---\s*$/m)[1];
  const field = (key) => front.match(new RegExp(`^${key} *: *(.*\\S)`, "m"))?.[1];
  const { name } = path.parse(file);
  const [year, month, day] = (field("date") ?? name).slice(0, 10).split("-");
  const tokens = { year, month, day, slug: name.slice(11) };
  return {
    file,
    title: field("title"),
    url: field("permalink") ?? pattern.replace(/:(\w+)/g, (_, token) => tokens[token]),
  };
}

/** Quotes and escapes differ between YAML and HTML, and the letters don't. */
const letters = (text) => text.replace(/&(amp;)?#?\w+;/g, "").replace(/[^\p{L}\p{N}]/gu, "");

for (const { name, count, pattern, timezone } of BLOGS) {
  test(`${name} builds unedited`, async (t) => {
    const root = await corpusSite(name, {
      "toolpress.yaml": `base_url: ${BASE}/\ntimezone: ${timezone}\npermalinks: { "/": "${pattern}" }\n`,
    });
    const content = path.join(root, "content");
    const posts = listFiles(content).map((file) => readPost(path.join(content, file), pattern));
    const out = await build(root);

    await t.test("nothing is withheld on a guess", async () => {
      const { withheld } = JSON.parse((await toolpress("check", root, "--json")).stdout);
      assert.deepEqual(withheld, []);
    });

    await t.test(`all ${count} posts are at their original URLs`, () => {
      assert.equal(new Set(posts.map(({ url }) => url)).size, count);
      for (const { file, title, url } of posts) {
        const heading = readFileSync(path.join(out, url, "index.html"), "utf8").match(
          /<h1[^>]*>([^]*?)<\/h1>/,
        )[1];
        assert.equal(letters(heading), letters(title), file);
      }
    });

    await t.test(
      "its sitemap has every post, and its feed twenty of them, newest first",
      async () => {
        const pathOf = (url) => decodeURIComponent(url.slice(BASE.length));
        const listed = new Set(readSitemap(out).map(({ loc }) => pathOf(loc)));
        assert.deepEqual(
          posts.filter(({ url }) => !listed.has(url)),
          [],
        );
        const { items } = await readFeed(out);
        assert.equal(
          items.filter(({ link }) => posts.some(({ url }) => url === pathOf(link))).length,
          20,
        );
        assert.deepEqual(
          items.toSorted((a, b) => b.pubdate - a.pubdate),
          items,
        );
      },
    );
  });
}
