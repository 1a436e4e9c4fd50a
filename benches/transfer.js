// What a first three-word search downloads in a fresh Chromium tab, runtime included: node benches/transfer.js
// Counts each response body gzipped at level 6, without headers. Fails above the budget.
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { callTool, launch } from "../tests/support/browser.js";
import { staticServer } from "../tests/support/static-server.js";
import { POSTS, largeBlog, mustFind, spread } from "./large-blog.js";

const BUDGET_KB = 150;
const QUERIES = 100;

const blog = await largeBlog();
const host = await staticServer({ folder: blog.folder });
const browser = await launch();

async function firstSearch(query) {
  // Each page has its own profile, and so an empty cache.
  const page = await browser.newPage();
  await page.goto(host.url);
  host.requests = [];
  mustFind(await callTool(page, "search_pages", { query }), query);
  await page.close();
  const files = host.requests
    .filter((url) => url.startsWith("/agent/"))
    .map((url) => path.join(blog.folder, url.split("?")[0]));
  return {
    query,
    requests: files.length,
    kB: files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0) / 1000,
  };
}

const searches = [];
for (let n = 0; n < QUERIES; n++) searches.push(await firstSearch(blog.query(3)));
await browser.close();
host.close();

const worst = searches.reduce((a, b) => (b.kB > a.kB ? b : a));
console.log(
  `${QUERIES} first searches of ${POSTS} posts; the budget is ${BUDGET_KB} kB, and the worst is "${worst.query}"`,
);
console.table({
  "kB gzipped": spread(searches.map(({ kB }) => kB)),
  requests: spread(searches.map(({ requests }) => requests)),
});
if (worst.kB > BUDGET_KB) process.exitCode = 1;
