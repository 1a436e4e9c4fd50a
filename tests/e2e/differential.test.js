// The same generated calls go to every transport. Rust answers stdio and `serve`; JavaScript answers Chromium and workerd.
// All read one stopped clock. SEED chooses another site and other calls.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { callTool, launch } from "../support/browser.js";
import { NOW, STOPPED_CLOCK, STOPPING_SCRIPT } from "../support/clock.js";
import { generatedCalls } from "../support/generated-calls.js";
import { MAX_ANSWER_CHARS, generatedSite } from "../support/generated-site.js";
import { LEGACY, MODERN, callOverGet, callOverMcp, connect } from "../support/mcp.js";
import { assertFits } from "../support/schema.js";
import { serveIn } from "../support/serve.js";
import { build, readJson, write } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { WORKER, workerd } from "../support/workerd.js";

const SEED = Number(process.env.SEED ?? 1);
const CALLS = 2000;

const site = generatedSite(SEED);
const running = [];
const keep = (resource) => running[running.push(resource) - 1];
let folder, dev, worker, host, stdio, calls;

/** Asks a few at a time, which is quicker and shows calls that disturb each other. */
async function askAll(chosen, ask) {
  const answers = [];
  while (answers.length < chosen.length) {
    const next = chosen.slice(answers.length, answers.length + 8);
    answers.push(...(await Promise.all(next.map(({ name, input }) => ask(name, input)))));
  }
  return answers;
}

before(async () => {
  // Answers hold absolute URLs, so the folder is built for the address that `serve` chose.
  dev = keep(await serveIn(STOPPED_CLOCK, site.root, "--port", "0"));
  folder = await build(site.root, "--base-url", dev.url);
  write(folder, { [WORKER]: STOPPING_SCRIPT + readFileSync(path.join(folder, WORKER), "utf8") });
  worker = keep(await workerd(folder));
  host = keep(await staticServer({ folder }));
  stdio = keep(await connect(MODERN, { stdio: folder, env: STOPPED_CLOCK }));
  const generated = generatedCalls(SEED, CALLS, site, dev.url);
  const answers = await askAll(generated, (name, input) => callOverMcp(stdio, name, input));
  calls = generated.map((call, n) => ({ ...call, answer: answers[n] }));
});
after(() => Promise.all(running.map((resource) => resource.close())));

async function assertSameAnswers(chosen, ask) {
  const answers = await askAll(chosen, ask);
  const differences = chosen.flatMap((call, n) =>
    isDeepStrictEqual(answers[n], call.answer) ? [] : JSON.stringify({ ...call, got: answers[n] }),
  );
  assert.ok(
    differences.length === 0,
    `${differences.length} of ${chosen.length} differ:\n${differences.slice(0, 5).join("\n")}`,
  );
}

test("the calls reach many shards, and every kind of outcome", () => {
  const indexFiles = readdirSync(path.join(folder, "agent/tools/search_products/index"), {
    recursive: true,
  });
  assert.ok(indexFiles.length > 20, `${indexFiles.length} index files`);
  const share = (wanted) => calls.filter(({ answer }) => wanted(answer)).length / calls.length;
  assert.ok(share(({ items }) => items?.[0]?.excerpt) > 0.12);
  assert.ok(share(({ error }) => error?.code === "invalid_arguments") > 0.1);
  assert.ok(share(({ error }) => error?.code === "not_found") > 0.01);
  assert.ok(
    share(
      ({ items, arguments: applied }) => items?.length && applied.restocked_from?.includes(":"),
    ) > 0.005,
  );
  assert.ok(share(({ items, arguments: applied }) => items?.length && applied.opens_by) > 0.003);
  const isFullWithEmoji = (text) =>
    text.length > 0.8 * MAX_ANSWER_CHARS && /\p{Extended_Pictographic}/u.test(text);
  assert.ok(share((answer) => isFullWithEmoji(JSON.stringify(answer))) > 0.02);
  assert.ok(share(({ parts }) => parts > 1) > 0);
  assert.equal(
    share(({ error }) => error?.code === "unavailable"),
    0,
  );
});

test("each argument is applied in calls that find something", () => {
  const found = calls.filter(({ answer }) => answer.total > 0 && answer.arguments);
  for (const name of ["search_products", "filter_products", "search_pages"]) {
    const { inputSchema } = readJson(folder, "agent/tools.json").tools.find(
      (tool) => tool.name === name,
    );
    const applied = found
      .filter((call) => call.name === name)
      .flatMap(({ answer }) => Object.keys(answer.arguments));
    assert.deepEqual(new Set([...applied, "page"]), new Set(Object.keys(inputSchema.properties)));
  }
  const misses = calls.flatMap(({ answer }) => answer.unmatched ?? []);
  assert.ok(misses.some(({ argument, near }) => argument === "query" && near.length));
  assert.ok(misses.some(({ argument, near }) => argument !== "query" && near.length));
  assert.ok(misses.some(({ note }) => note));
  assert.ok(found.some(({ answer }) => answer.counts && answer.next_page));
  assert.ok(found.some(({ answer }) => answer.counts?.[0]?.stats?.mean));
  assert.ok(found.some(({ answer }) => answer.stats && answer.skipped));
  assert.ok(found.some(({ answer }) => answer.items?.length > 20));
  assert.ok(found.some(({ answer }) => answer.arguments.open && answer.arguments.least_staff));
});

test("the calls reach guesses, phrases and sections", () => {
  const count = (wanted) => calls.filter(({ answer }) => wanted(answer)).length;
  const misses = calls.flatMap(({ answer }) => answer.unmatched ?? []);
  const guessed = misses.filter(({ used }) => used);
  assert.ok(guessed.filter(({ value, used }) => used.startsWith(value)).length > 5);
  assert.ok(guessed.filter(({ value, used }) => !used.startsWith(value)).length > 5);
  assert.ok(guessed.some(({ value }) => value.startsWith('"')));
  assert.ok(misses.some(({ argument }) => argument === "id"));
  const hasPhrase = (answer) => /^".+" /.test(answer.arguments?.query) && !answer.unmatched;
  assert.ok(count((answer) => answer.total > 0 && hasPhrase(answer)) > 3);
  assert.ok(count(({ items }) => items?.some((item) => item.section?.url)) > 10);
  assert.ok(count(({ text, url }) => text && url.includes("#")) > 5);
  assert.ok(count(({ sections }) => sections) > 0);
});

test("now and today are the stopped clock's, in the site's zone", async () => {
  const input = { restocked_from: "now", restocked_to: "today", until: "now", opens_by: "now" };
  assert.deepEqual((await callOverMcp(stdio, "search_products", input)).arguments, {
    restocked_from: "2026-10-25T02:30:00+02:00",
    restocked_to: "2026-10-25",
    until: "2026-10-25",
    opens_by: "02:30",
  });
  const byClock = ({ input, answer }) => answer.total > 0 && input.restocked_from === "now";
  assert.ok(calls.some(byClock));
});

test("every success fits its outputSchema, and every answer max_answer_chars", () => {
  const { tools } = readJson(folder, "agent/tools.json");
  for (const { name, input, answer } of calls) {
    const label = `${name} ${JSON.stringify(input)}`;
    if (!answer.error)
      assertFits(tools.find((tool) => tool.name === name).outputSchema, answer, label);
    // An answer echoes its arguments, so no paging can make up for very long ones.
    if (JSON.stringify(input).length < 300) {
      // The limit is in UTF-16 units, in which an emoji counts twice.
      assert.ok(JSON.stringify(answer).length <= MAX_ANSWER_CHARS, label);
    }
  }
});

test("paging through each kind of filter gives exactly the matching records", async () => {
  const cases = [
    [{ category: "文具", boxed: true }, (p) => p.category === "文具" && p.boxed],
    [{ tag: "C#", stock: 7 }, (p) => p.tags.includes("C#") && p.stock === 7],
    [
      { min_price: 10, max_price: 15.5 },
      (p) => p.price !== null && p.price >= 10 && p.price <= 15.5,
    ],
    [
      { since: "2022-02-01", until: "2022-03-31" },
      (p) => p.released >= "2022-02-01" && p.released <= "2022-03-31",
    ],
    [
      { name_has: "RUN", name_lacks: "Running" },
      (p) => p.name.includes("run") && !p.name.includes("running"),
    ],
    [
      { checked_from: "2026-10-25T09:00+09:00", checked_to: "2026-10-25T06:00" },
      (p) =>
        new Date(p.checked) >= new Date("2026-10-25T00:00Z") &&
        new Date(p.checked) <= new Date("2026-10-25T05:00Z"),
    ],
    [{ city: site.products[0].maker.city }, (p) => p.maker.city === site.products[0].maker.city],
  ];
  for (const [input, matches] of cases) {
    const ids = [];
    for (let page = 1; page;) {
      const answer = await callOverMcp(stdio, "search_products", { ...input, page });
      ids.push(...answer.items.map(({ id }) => id));
      page = answer.next_page;
    }
    assert.ok(ids.length > 0, JSON.stringify(input));
    assert.deepEqual(
      ids.sort(),
      site.products
        .filter(matches)
        .map(({ id }) => id)
        .sort(),
      JSON.stringify(input),
    );
  }
});

test("Chromium gives the same answers", async () => {
  const page = await keep(await launch()).newPage();
  await page.clock.setFixedTime(NOW);
  await page.goto(host.url);
  const siteWide = calls.filter(({ name }) => name !== "get_recipe");
  assert.ok(siteWide.length >= 1000);
  await assertSameAnswers(siteWide, (name, input) => callTool(page, name, input));

  // In a browser, the open page stands for `page_id`.
  const recipes = site.pages.filter(({ section }) => section === "recipes").slice(0, 5);
  for (const { id } of recipes) {
    await page.goto(`${host.url}${id}/`);
    assert.deepEqual(
      await callTool(page, "get_recipe"),
      await callOverMcp(stdio, "get_recipe", { page_id: id }),
    );
  }
});

for (const [name, url] of Object.entries({ serve: () => dev.url, workerd: () => worker.url })) {
  test(`${name} gives the same answers over MCP, half to each era's client`, async () => {
    for (const [half, revision] of [LEGACY, MODERN].entries()) {
      const client = keep(await connect(revision, { site: url() }));
      await assertSameAnswers(
        calls.filter((_, n) => n % 2 === half),
        (tool, input) => callOverMcp(client, tool, input),
      );
    }
  });

  test(`${name} gives the same answers over GET, where the arguments are text`, async () => {
    // A list is a repeated name, which takes at least two values.
    const isText = (value) =>
      typeof value === "string" ||
      (value?.length > 1 && value.every((one) => typeof one === "string"));
    const asText = calls.filter(({ input }) => Object.values(input).every(isText));
    assert.ok(asText.length > 100);
    await assertSameAnswers(asText, (tool, input) => callOverGet(url(), tool, input));
  });
}
