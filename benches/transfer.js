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

const queries = Array.from({ length: QUERIES }, () => blog.query(3));
const rows = {
  "as written": queries,
  "with a typo": queries.map((query) => blog.mistyped(query, 1)),
};
const table = {};
for (const [row, typed] of Object.entries(rows)) {
  const searches = [];
  for (const query of typed) searches.push(await firstSearch(query));
  const worst = searches.reduce((a, b) => (b.kB > a.kB ? b : a));
  const [kB, requests] = ["kB", "requests"].map((key) => spread(searches.map((one) => one[key])));
  table[row] = {
    "kB gzipped": kB.median,
    "most kB": kB.worst,
    requests: requests.median,
    "most requests": requests.worst,
    "worst query": worst.query,
  };
  if (worst.kB > BUDGET_KB) process.exitCode = 1;
}
await browser.close();
host.close();

console.log(`${QUERIES} first searches of ${POSTS} posts a row; the budget is ${BUDGET_KB} kB`);
console.table(table);
