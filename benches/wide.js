// Times each command, and each kind of call by each route, on a small and a large input:
//
//   node benches/wide.js [ROWS…] [--size small|large] [--keep FOLDER]
//
// ROWS are `commands`, `calls`, or any part of a row's name, like `inject` or `Chromium`. `--keep`
// writes the last input into a new folder that stays, for profiling. TOOLPRESS names the binary,
// and PAGEFIND the peer of `inject`. Hugo and Chromium must be on the PATH.
//
// Inputs. The small one is 20 posts of efcl and a sheet of 50 rows. The large one is efcl, zenn and
// nullprogram, whole and twice over, and a sheet of 50,000 rows. It contains the small one, so both
// get the same calls. The posts' text is unedited, and toolpress and Hugo get the same files.
// The posts have new URLs and no pictures, so the large build reports some 2,400 broken links.
// Each site's language is English, so Pagefind doesn't split the Japanese into words.
//
// Commands. Each figure is the median wall time of 5 runs on the small input, or 3 on the large.
// toolpress and its peer take turns, after a `sync`. Hugo has bare templates, and toolpress its
// default theme and outputs; both highlight code. No peer reads the sheet, so the rows with a peer
// have only the posts. `serve` is timed from its start until a page has arrived. The row
// `--version` shows what starting any process costs from Node.js.
//
// Calls. Each figure is the median wall time of 9 calls, after one that isn't counted. Their
// arguments differ, except for the list, and each answer must be a success with results.
// - `toolpress call` starts a process each time.
// - MCP is one `toolpress mcp`, asked by the official client over stdio.
// - The worker is one isolate in local workerd. Its files come from a server in this process.
// - Chromium times `executeTool` inside the page. A first call has a new profile, and so loads the
//   runtime too. Later calls share one page.
//
// "ours/peer" is toolpress's time as a share of the peer's, so less is better.
import { mkdirSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { binary, scratch } from "../tests/support/site.js";
import { timeCalls } from "./wide/calls.js";
import { timeCommands } from "./wide/commands.js";
import { SIZES, writeInput } from "./wide/input.js";

/** @import { Row } from "./wide/timing.js" */

const { values: options, positionals: chosen } = parseArgs({
  options: { size: { type: "string" }, keep: { type: "string" } },
  allowPositionals: true,
});
const sizes = SIZES.filter((size) => size.name === (options.size ?? size.name));
if (sizes.length === 0) throw new Error("--size is small or large");
if (options.keep) mkdirSync(options.keep);

/**
 * @param {string} group
 * @returns {(row: string) => boolean}
 */
function wantedIn(group) {
  const wantsAll = chosen.length === 0 || chosen.includes(group);
  return (row) => wantsAll || chosen.some((part) => row.includes(part));
}

/** @param {number} value */
const rounded = (value) => (value < 100 ? Number(value.toPrecision(2)) : Math.round(value));

/**
 * The cells of one line of the table.
 * @param {Record<string, Row>} bySize
 */
function cells(bySize) {
  /** @type {Record<string, string | number>} */
  const line = {};
  for (const [size, row] of Object.entries(bySize)) line[`${size} ms`] = rounded(row.ms);
  if (bySize.small && bySize.large) {
    line["large/small"] = rounded(bySize.large.ms / bySize.small.ms);
  }
  for (const [size, { ms, peer }] of Object.entries(bySize)) {
    if (!peer) continue;
    line.peer = peer.name;
    line[`${size}: peer ms`] = rounded(peer.ms);
    line[`${size}: ours/peer`] = rounded(ms / peer.ms);
  }
  return line;
}

/** @param {Row[]} rows */
function printTable(rows) {
  if (rows.length === 0) return;
  /** @type {Record<string, Record<string, Row>>} */
  const byName = {};
  for (const row of rows) byName[row.name] = { ...byName[row.name], [row.size]: row };
  const lines = Object.entries(byName).map(([name, bySize]) => [name, cells(bySize)]);
  console.table(Object.fromEntries(lines));
}

/** @type {Row[]} */
const commands = [];
/** @type {Row[]} */
const calls = [];
console.log(binary);
for (const size of sizes) {
  const folder = options.keep && size === sizes.at(-1) ? path.resolve(options.keep) : scratch();
  const input = writeInput(size, folder);
  console.log(`${size.name}: ${input.posts} posts and ${size.products} rows`);
  commands.push(...(await timeCommands(input, wantedIn("commands"))));
  calls.push(...(await timeCalls(input, wantedIn("calls"))));
}
if (commands.length + calls.length === 0) throw new Error(`no row matches ${chosen.join(" or ")}`);
printTable(commands);
printTable(calls);
console.log(`${Math.round(process.uptime())} s in all`);
