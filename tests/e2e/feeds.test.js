// The Atom feed and the sitemap, as independent parsers read them.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { build, exampleSite, scratch } from "../support/site.js";
import { readFeed, readSitemap } from "../support/xml.js";

const BASE = "https://example.org/repo/";
const CONFIG = `title: Fish & <chips>\nbase_url: ${BASE}\ntimezone: Asia/Tokyo\n`;
const named = (element, name) => element.children.filter((child) => child.name === name);

/** What RFC 4287 requires, and a forgiving feed reader doesn't check. */
function assertAtom(feed) {
  assert.deepEqual([feed.name, feed.uri], ["feed", "http://www.w3.org/2005/Atom"]);
  assert.ok(named(named(feed, "author")[0], "name")[0].text);
  const parts = [feed, ...named(feed, "entry")];
  for (const part of parts) {
    for (const name of ["id", "title", "updated"]) assert.equal(named(part, name).length, 1, name);
    assert.match(
      named(part, "updated")[0].text,
      /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/,
    );
  }
  const ids = parts.map((part) => named(part, "id")[0].text);
  assert.deepEqual(
    [...new Set(ids.map((id) => new URL(id).href))],
    ids,
    "ids are absolute and distinct",
  );
}

const awkward = await build(
  scratch({
    "toolpress.yaml": `${CONFIG}paginate: 1`,
    "content/blog/東京 & co/index.md": `---
title: "A \\v tab & <b>]]>"
date: 2026-03-01 9:05
updated: 2026-03-04
tags: [C++, 'a "b"']
aliases: /old/
---
Before\vafter \0 \uffff ]]> ![Near](near.png) ![Root](/root.png) [Other](../other.md#part) [Here](#here)

<img src="raw.png" srcset="raw.png 1x, big.png 2x" alt="">

## Here
`,
    "content/blog/other.md": "---\ntitle: Other\ndate: 2026-02-01\n---\n## Part\n",
    "content/about.md": "Undated.",
    "content/draft.md": "---\ndate: 2026-04-01\ndraft: true\n---\n",
    "content/hidden.md": "---\ndate: 2026-04-01\nrobots: noindex\n---\n",
  }),
);
const POST = `${BASE}blog/${encodeURI("東京 ")}&%20co/`;
const decoded = (url) => decodeURIComponent(url);

test("control characters, markup in titles and no author still give a valid feed", async () => {
  const { xml, meta, items } = await readFeed(awkward);
  assertAtom(xml);
  assert.deepEqual([meta["#type"], meta.link, meta.xmlurl], ["atom", BASE, `${BASE}atom.xml`]);
  assert.equal(named(xml, "title")[0].text, "Fish & <chips>");
  assert.match(named(named(xml, "entry")[0], "title")[0].text, /^A +tab & <b>\]\]>$/);
  assert.deepEqual(
    items.map(({ link }) => decoded(link)),
    [POST, `${BASE}blog/other/`].map(decoded),
  );
  assert.deepEqual(
    [items[0].pubdate, items[0].date],
    [new Date("2026-03-01T09:05+09:00"), new Date("2026-03-04T00:00+09:00")],
  );
  assert.deepEqual(items[0].categories, ["C++", 'a "b"']);
  assert.match(items[0].description, /Before\safter/);
});

test("every address in the feed's HTML is absolute", async () => {
  // Read from the XML, since the feed parser would make them absolute by itself.
  const [entry] = named((await readFeed(awkward)).xml, "entry");
  const addresses = (name) =>
    Array.from(named(entry, name)[0].text.matchAll(/(?:src|href|srcset)="([^"]*)"/g), ([, list]) =>
      list.split(", "),
    )
      .flat()
      .map((address) => decoded(address.replace(/ \dx$/, "").replaceAll("&amp;", "&")));
  const expected = [
    `${POST}near.png`,
    `${BASE}root.png`,
    `${BASE}blog/other/#part`,
    `${POST}#here`,
    `${POST}raw.png`,
    `${POST}big.png`,
  ];
  assert.deepEqual(new Set(addresses("content")), new Set(expected.map(decoded)));
  assert.deepEqual(
    addresses("summary").filter((address) => !address.startsWith(BASE)),
    [],
  );
});

test("the sitemap has the published pages, and no draft, noindex page, redirect or later page of a list", () => {
  const entries = readSitemap(awkward);
  const paths = entries
    .map(({ loc }) => decoded(loc).replace(BASE, "/"))
    .filter((page) => !page.startsWith("/tags/"));
  assert.deepEqual(paths.sort(), [
    "/",
    "/about/",
    "/agents/",
    "/blog/",
    "/blog/other/",
    "/blog/東京 & co/",
  ]);
  assert.equal(
    entries.find(({ loc }) => decoded(loc) === decoded(POST)).lastmod,
    "2026-03-04T00:00:00+09:00",
  );
  for (const { loc } of entries) {
    assert.equal(new URL(loc).href, loc, "it is escaped");
    assert.ok(existsSync(path.join(awkward, decoded(loc.slice(BASE.length)), "index.html")), loc);
  }
  assert.ok(
    readFileSync(path.join(awkward, "robots.txt"), "utf8").includes(
      `Sitemap: ${BASE}sitemap.xml\n`,
    ),
  );
});

test("a site with no posts has a valid, empty feed", async () => {
  const { xml, items } = await readFeed(
    await build(scratch({ "toolpress.yaml": CONFIG, "content/about.md": "Undated." })),
  );
  assertAtom(xml);
  assert.deepEqual(items, []);
});

test("each post in example-site's feed is in its sitemap", async () => {
  const out = await build(exampleSite());
  const { xml, items } = await readFeed(out);
  assertAtom(xml);
  const listed = readSitemap(out).map(({ loc }) => loc);
  assert.ok(items.length > 0);
  for (const { link } of items) assert.ok(listed.includes(link), link);
});
