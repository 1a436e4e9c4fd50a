// The rows of benches/wide.js that time a command, beside its peer where it has one.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, rmSync } from "node:fs";
import path from "node:path";
import { listFiles } from "../../tests/support/files.js";
import { freePort } from "../../tests/support/packages.js";
import { serve } from "../../tests/support/serve.js";
import { binary, readJson, scratch } from "../../tests/support/site.js";
import { ABOUT } from "./input.js";
import { median, mustRun, timed } from "./timing.js";

/**
 * @import { Input } from "./input.js"
 * @import { Row } from "./timing.js"
 * @typedef {() => Promise<number>} Trial Prepares and makes one run, and gives its milliseconds.
 * @typedef {{ name: string, ours: Trial, peer?: { name: string, trial: Trial } }} Command
 */

/** @param {string} folder */
const remove = (folder) => rmSync(folder, { recursive: true, force: true });

/** A run shouldn't pay for writing back what came before it. */
const sync = () => mustRun(".", "sync");

/**
 * @param {string} folder
 * @param {string} program
 * @param {string[]} args
 */
async function timeRun(folder, program, ...args) {
  await sync();
  const { ms } = await timed(() => mustRun(folder, program, ...args));
  return ms;
}

/**
 * Both toolpress and Hugo take `build`, and write `public`.
 * @param {string} site
 * @param {string} program
 */
function cleanBuild(site, program) {
  remove(path.join(site, "public"));
  return timeRun(site, program, "build");
}

/**
 * @param {string} site
 * @param {string} program
 */
async function secondBuild(site, program) {
  if (!existsSync(path.join(site, "public"))) await mustRun(site, program, "build");
  return timeRun(site, program, "build");
}

/**
 * Like `toolpress serve`, it holds the site in memory.
 * @param {string} site
 */
async function hugoServer(site) {
  const port = await freePort();
  const args = ["server", "--renderToMemory", "--bind", "127.0.0.1", "--port", String(port)];
  const child = spawn("hugo", args, { cwd: site, stdio: ["ignore", "pipe", "ignore"] });
  const closed = once(child, "close");
  await new Promise((resolve, reject) => {
    let stdout = "";
    child.stdout.on("data", (text) => {
      stdout += text;
      if (stdout.includes("Web Server is available")) resolve(undefined);
    });
    closed.then(() => reject(new Error(`hugo server ended:\n${stdout}`)), reject);
  });
  return {
    url: `http://127.0.0.1:${port}/`,
    async close() {
      child.kill();
      await closed;
    },
  };
}

/**
 * @param {string} site
 * @param {(site: string) => Promise<{ url: string, close: () => Promise<void> }>} start
 */
async function firstPage(site, start) {
  await sync();
  const started = performance.now();
  const server = await start(site);
  try {
    const html = await (await fetch(server.url + ABOUT.path)).text();
    assert.ok(html.includes(ABOUT.text), html);
    return performance.now() - started;
  } finally {
    await server.close();
  }
}

/**
 * Puts a fresh copy of Hugo's output into the Hugo site's `public`.
 * @param {Input} input
 */
async function resetHugoOutput({ folder, hugo }) {
  const built = path.join(folder, "hugo-output");
  if (!existsSync(built)) await mustRun(hugo, "hugo", "build", "--destination", built);
  remove(path.join(hugo, "public"));
  cpSync(built, path.join(hugo, "public"), { recursive: true });
}

/** @param {Input} input */
async function inject(input) {
  await resetHugoOutput(input);
  const args = ["inject", "public", "--base-url", "https://example.org/"];
  const ms = await timeRun(input.hugo, binary, ...args);
  const { total } = readJson(input.hugo, "public/agent/tools/search_pages.json");
  assert.ok(total >= input.posts, `inject published ${total} of ${input.posts} posts`);
  return ms;
}

/**
 * @param {Input} input
 * @param {string} program
 */
async function pagefind(input, program) {
  await resetHugoOutput(input);
  return timeRun(input.hugo, program, "--site", "public");
}

/** @param {Input} input */
async function importHugo(input) {
  const imported = path.join(input.folder, "imported");
  remove(imported);
  remove(path.join(input.hugo, "public"));
  const ms = await timeRun(input.folder, binary, "import", input.hugo, imported);
  const pages = listFiles(path.join(imported, "content")).length;
  assert.ok(pages >= input.posts, `import wrote ${pages} of ${input.posts} posts`);
  return ms;
}

/** @param {Input} input */
function add(input) {
  const site = scratch({ "toolpress.yaml": "base_url: https://example.org/\n" });
  return timeRun(site, binary, "add", path.join(input.shop, "data/products.csv"));
}

/**
 * @param {Input} input
 * @returns {Command[]}
 */
function commands(input) {
  const { blog, shop, hugo } = input;
  const { PAGEFIND } = process.env;
  return [
    {
      name: "build, posts",
      ours: () => cleanBuild(blog, binary),
      peer: { name: "Hugo", trial: () => cleanBuild(hugo, "hugo") },
    },
    {
      name: "second build, posts",
      ours: () => secondBuild(blog, binary),
      peer: { name: "Hugo", trial: () => secondBuild(hugo, "hugo") },
    },
    {
      name: "serve, posts",
      ours: () => firstPage(blog, serve),
      peer: { name: "Hugo", trial: () => firstPage(hugo, hugoServer) },
    },
    {
      name: "inject, posts",
      ours: () => inject(input),
      peer: PAGEFIND ? { name: "Pagefind", trial: () => pagefind(input, PAGEFIND) } : undefined,
    },
    { name: "import, posts", ours: () => importHugo(input) },
    { name: "add, sheet", ours: () => add(input) },
    { name: "build, posts and sheet", ours: () => cleanBuild(shop, binary) },
    { name: "second build, posts and sheet", ours: () => secondBuild(shop, binary) },
    { name: "check, posts and sheet", ours: () => timeRun(shop, binary, "check") },
    { name: "serve, posts and sheet", ours: () => firstPage(shop, serve) },
    { name: "--version", ours: () => timeRun(shop, binary, "--version") },
  ];
}

/**
 * @param {Input} input
 * @param {(row: string) => boolean} isWanted
 * @returns {Promise<Row[]>}
 */
export async function timeCommands(input, isWanted) {
  const rows = [];
  for (const { name, ours, peer } of commands(input)) {
    if (!isWanted(name)) continue;
    const ourTimes = [];
    const peerTimes = [];
    for (let run = 0; run < input.size.runs; run++) {
      ourTimes.push(await ours());
      if (peer) peerTimes.push(await peer.trial());
    }
    rows.push({
      name,
      size: input.size.name,
      ms: median(ourTimes),
      peer: peer && { name: peer.name, ms: median(peerTimes) },
    });
  }
  return rows;
}
