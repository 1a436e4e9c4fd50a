// The rows of benches/wide.js that time a call: each kind of call, by each route.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { launch } from "../../tests/support/browser.js";
import { MODERN, answerOf, connect, postModern } from "../../tests/support/mcp.js";
import { binary, build, write } from "../../tests/support/site.js";
import { staticServer } from "../../tests/support/static-server.js";
import { workerdBehind } from "../../tests/support/workerd.js";
import { ABOUT, COMMON_POSTS } from "./input.js";
import { products } from "./sheet.js";
import { median, mustRun, timed } from "./timing.js";

/**
 * @import { Page } from "playwright-core"
 * @import { Input } from "./input.js"
 * @import { Row } from "./timing.js"
 * @typedef {Record<string, any>} Answer
 * @typedef {{ name: string, arguments: object }} Call
 * @typedef {{ folder: string, url: string }} Host
 *
 * @typedef {object} Kind
 * @property {string} tool
 * @property {object[]} inputs The first only warms up.
 * @property {(answer: Answer) => number} results
 *
 * @typedef {object} Route
 * @property {(call: Call) => Promise<{ ms: number, answer: Answer }>} send
 * @property {() => Promise<unknown>} [close]
 */

const CALLS = 10;

/**
 * The three longest words of a post's title.
 * @param {string} post
 */
function titleWords(post) {
  const title = post.match(/^title *:(.*)/m)?.[1] ?? "";
  return [...new Intl.Segmenter("ja", { granularity: "word" }).segment(title)]
    .filter((part) => part.isWordLike)
    .map((part) => part.segment)
    .toSorted((a, b) => b.length - a.length)
    .slice(0, 3)
    .join(" ");
}

/**
 * Each call is made from a product or a post that both inputs have, so it finds at least that.
 * @returns {Record<string, Kind>}
 */
function kindsOfCall() {
  const sample = products(CALLS);
  const posts = COMMON_POSTS.filter((_, index) => index % 2 === 0).slice(0, CALLS);
  /** @param {Answer} answer */
  const items = (answer) => answer.items?.length;
  return {
    list: { tool: "list_products", inputs: sample.map(() => ({})), results: items },
    filter: {
      tool: "find_products",
      inputs: sample.map((product) => ({
        category: product.Category,
        max_price: Number(product.Price.replace(/[€,]/g, "")),
      })),
      results: items,
    },
    count: {
      tool: "find_products",
      inputs: sample.map((product) => ({ count_by: "Category", added_after: product.Added })),
      results: (answer) => answer.counts?.length,
    },
    stats: {
      tool: "find_products",
      inputs: sample.map((product) => ({ stats: "Price", category: product.Category })),
      results: (answer) => answer.stats?.count,
    },
    "search of the sheet": {
      tool: "find_products",
      inputs: sample.map((product) => ({ query: product.Name })),
      results: items,
    },
    "search of the posts": {
      tool: "search_pages",
      inputs: posts.map((post) => ({ query: titleWords(post.text) })),
      results: items,
    },
    get_page: {
      tool: "get_page",
      inputs: posts.map((post) => ({ id: `efcl/${post.name}` })),
      results: (answer) => answer.text?.length,
    },
  };
}

/**
 * @param {Host} host
 * @returns {Promise<Route>}
 */
async function commandLine({ folder }) {
  return {
    async send(call) {
      const args = ["call", folder, call.name, JSON.stringify(call.arguments)];
      const { ms, result } = await timed(() => mustRun(folder, binary, ...args));
      return { ms, answer: JSON.parse(result) };
    },
  };
}

/**
 * @param {Host} host
 * @returns {Promise<Route>}
 */
async function mcp({ folder }) {
  const client = await connect(MODERN, { stdio: folder });
  return {
    async send(call) {
      const { ms, result } = await timed(() => client.callTool(call));
      return { ms, answer: answerOf(result) };
    },
    close: () => client.close(),
  };
}

/**
 * @param {Host} host
 * @returns {Promise<Route>}
 */
async function worker(host) {
  const { url, close } = await workerdBehind(host);
  return {
    async send(call) {
      const { ms, result } = await timed(() => postModern(url, "tools/call", call));
      return { ms, answer: answerOf(result.body.result) };
    },
    close,
  };
}

/**
 * The clock is the page's, so that Playwright's round trip doesn't count.
 * @param {Page} page
 * @param {Call} call
 */
function callInPage(page, call) {
  return page.evaluate(async (call) => {
    const tools = await document.modelContext.getTools();
    const tool = tools.find(({ name }) => name === call.name);
    const started = performance.now();
    const text = await document.modelContext.executeTool(tool, call.arguments);
    return { ms: performance.now() - started, answer: JSON.parse(text) };
  }, call);
}

/**
 * @param {Host} host
 * @returns {Promise<Route>}
 */
async function freshPages({ url }) {
  const browser = await launch();
  return {
    async send(call) {
      // Each page has its own profile, and so an empty cache.
      const page = await browser.newPage();
      await page.goto(url + ABOUT.path);
      const sent = await callInPage(page, call);
      await page.close();
      return sent;
    },
    close: () => browser.close(),
  };
}

/**
 * @param {Host} host
 * @returns {Promise<Route>}
 */
async function onePage({ url }) {
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(url + ABOUT.path);
  return { send: (call) => callInPage(page, call), close: () => browser.close() };
}

const ROUTES = {
  "toolpress call": commandLine,
  MCP: mcp,
  worker,
  "Chromium, first": freshPages,
  "Chromium, later": onePage,
};

/**
 * @param {Route} route
 * @param {Kind} kind
 */
async function timeKind(route, { tool, inputs, results }) {
  const times = [];
  for (const input of inputs) {
    const { ms, answer } = await route.send({ name: tool, arguments: input });
    const hasResults = !answer.error && results(answer) > 0;
    assert.ok(hasResults, `${tool} ${JSON.stringify(input)} gave ${JSON.stringify(answer)}`);
    times.push(ms);
  }
  return median(times.slice(1));
}

/**
 * @param {Input} input
 * @param {(row: string) => boolean} isWanted
 * @returns {Promise<Row[]>}
 */
export async function timeCalls(input, isWanted) {
  const kinds = kindsOfCall();
  write(input.folder, { "calls.json": JSON.stringify(kinds, null, 2) });
  const folder = path.join(input.shop, "public");
  const rows = [];
  for (const [routeName, open] of Object.entries(ROUTES)) {
    const wanted = Object.keys(kinds).filter((kind) => isWanted(`${routeName}: ${kind}`));
    if (wanted.length === 0) continue;
    if (!existsSync(folder)) await build(input.shop);
    const host = await staticServer({ folder });
    const route = await open(host);
    try {
      for (const kind of wanted) {
        const ms = await timeKind(route, kinds[kind]);
        rows.push({ name: `${routeName}: ${kind}`, size: input.size.name, ms });
      }
    } finally {
      await route.close?.();
      host.close();
    }
  }
  return rows;
}
