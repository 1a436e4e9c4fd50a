// Subrequests and CPU time of the Cloudflare worker's searches, in local workerd: node benches/worker.js (Linux)
//
// CPU time is the kernel's count for workerd's main thread, before and after one request. That thread runs the
// JavaScript, and also Miniflare's routing and the HTTP of the request and each subrequest, so the figure errs high;
// the ping row shows the floor. Static files come from another process. This is not Cloudflare's meter, nor its hardware.
// With OTHER=path/to/toolpress, that build's worker takes turns with this one at the same first searches.
import { readFileSync } from "node:fs";
import { answerOf, post, postModern } from "../tests/support/mcp.js";
import { run, scratch } from "../tests/support/site.js";
import { staticServer } from "../tests/support/static-server.js";
import { workerdBehind } from "../tests/support/workerd.js";
import { POSTS, largeBlog, mustFind, spread } from "./large-blog.js";

const FREE_PLAN = { subrequests: 50, cpuMs: 10 };
const RUNS = 50;
const COLD_RUNS = 21;

const blog = await largeBlog("host: cloudflare\nmcp: true\n");
const host = await staticServer({ folder: blog.folder });
const proc = (file) => readFileSync(`/proc/${file}`, "utf8").trim();

function workerdCpuMs() {
  const pid = proc(`self/task/${process.pid}/children`)
    .split(" ")
    .find((child) => proc(`${child}/comm`) === "workerd");
  return Number(proc(`${pid}/schedstat`).split(" ")[0]) / 1e6;
}

const ping = (url) => post(url, { jsonrpc: "2.0", id: 1, method: "ping" });
const search = (makeInput) => async (url) => {
  const input = makeInput();
  mustFind(
    answerOf(
      (await postModern(url, "tools/call", { name: "search_pages", arguments: input })).body.result,
    ),
    input,
  );
};
const threeWords = search(() => ({ query: blog.query(3) }));

async function measure(worker, send, files = host) {
  files.requests = [];
  const before = workerdCpuMs();
  await send(worker.url);
  return { cpuMs: workerdCpuMs() - before, subrequests: files.requests.length };
}

const samples = {};
const record = (row, sample) => (samples[row] ??= []).push(sample);

/** The hosts, by what their rows' names end with. */
const coldHosts = { "": host };
if (process.env.OTHER) {
  const folder = scratch();
  const { code, stderr } = await run(process.env.OTHER, ["build", blog.root, "--out", folder]);
  if (code !== 0) throw new Error(stderr);
  coldHosts[", by OTHER"] = await staticServer({ folder });
}

async function measureFirst(query, files) {
  const worker = await workerdBehind(files);
  // Starts Miniflare's own workers, and leaves the search code cold.
  await ping(worker.url);
  const send = search(() => ({ query }));
  const sample = await measure(worker, send, files);
  await worker.close();
  return sample;
}

for (let n = 0; n < COLD_RUNS; n++) {
  const words = blog.query(3);
  for (const [ending, files] of Object.entries(coldHosts)) {
    record(`3 words, first in an isolate${ending}`, await measureFirst(words, files));
    record(`a phrase, first in an isolate${ending}`, await measureFirst(`"${words}"`, files));
  }
}

const worker = await workerdBehind(host);
for (let n = 0; n < 10; n++) await threeWords(worker.url);
const rows = {
  "3 words": threeWords,
  "3 words and a tag": search(() => ({ query: blog.query(3), tag: "topic-7" })),
  "3 words with a typo": search(() => ({ query: blog.mistyped(blog.query(3), 1) })),
  "3 words in quotes": search(() => ({ query: `"${blog.query(3)}"` })),
  "12 words": search(() => ({ query: blog.query(12) })),
  "60 words": search(() => ({ query: blog.query(60) })),
  "60 words with typos, and every filter": search(() => ({
    query: blog.mistyped(blog.query(60), 20),
    ...{ tag: "topic-7", after: "2000-01-01", before: "2100-01-01", sort: "date" },
  })),
  "a tag alone": search(() => ({ tag: "topic-7" })),
  ping,
};
for (const [row, send] of Object.entries(rows)) {
  for (let n = 0; n < RUNS; n++) record(row, await measure(worker, send));
}
await worker.close();
Object.values(coldHosts).forEach((files) => files.close());

console.log(
  `${POSTS} posts. Cloudflare's free plan allows ${FREE_PLAN.subrequests} subrequests and ${FREE_PLAN.cpuMs} ms of CPU a request.`,
);
const summary = Object.entries(samples).map(([row, taken]) => {
  const [subrequests, cpu] = ["subrequests", "cpuMs"].map((key) =>
    spread(taken.map((sample) => sample[key])),
  );
  return [
    row,
    {
      subrequests: subrequests.median,
      "most subrequests": subrequests.worst,
      "CPU ms": cpu.median,
      "most CPU ms": cpu.worst,
    },
  ];
});
console.table(Object.fromEntries(summary));
if (
  Object.values(samples)
    .flat()
    .some(({ subrequests }) => subrequests > FREE_PLAN.subrequests)
)
  process.exitCode = 1;
