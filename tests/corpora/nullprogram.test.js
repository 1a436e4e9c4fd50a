// A real blog, unedited, paged through in a real browser.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { callTool, launch } from "../support/browser.js";
import { corpusSite } from "../support/corpus.js";
import { build } from "../support/site.js";
import { staticServer } from "../support/static-server.js";

test("Chromium pages through all 366 posts of nullprogram, newest first", async (t) => {
  const host = await staticServer();
  t.after(host.close);
  const root = await corpusSite("nullprogram", {
    "toolpress.yaml": `title: null program\nbase_url: ${host.url}\npermalinks: { "/": "/blog/:year/:month/:day/" }\n`,
    "data/agent_tools.yaml":
      "- { name: list_posts, description: List the posts of this blog from the newest., from: pages }\n",
  });
  host.folder = await build(root);

  const browser = await launch();
  t.after(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(host.url);
  const posts = [];
  for (let page = 1; page;) {
    const answer = await callTool(tab, "list_posts", { page });
    assert.equal(answer.total, 366);
    posts.push(...answer.items);
    page = answer.next_page;
  }

  const days = readdirSync(path.join(root, "content"), { recursive: true }).flatMap(
    (file) => path.basename(file).match(/^\d{4}-\d\d-\d\d/) ?? [],
  );
  const urls = days
    .sort()
    .reverse()
    .map((day) => `${host.url}blog/${day.replaceAll("-", "/")}/`);
  assert.deepEqual(
    posts.map(({ url }) => url),
    urls,
  );
  for (const { url, title } of posts) {
    assert.ok(title, url);
    assert.equal((await fetch(url)).status, 200, url);
  }
});
