// An agent with nothing but GET, on a host that computes nothing.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Validator } from "@seriousme/openapi-schema-validator";
import { generatedSite } from "../support/generated-site.js";
import { assertFits } from "../support/schema.js";
import { build, exampleSite, readJson, toolpress, write } from "../support/site.js";
import { staticServer } from "../support/static-server.js";

const size = { productCount: 120, pageCount: 30 };
const site = generatedSite(3, size);
let host, manifest;

async function get(url) {
  const response = await fetch(url);
  assert.equal(response.status, 200, url);
  return response.json();
}

before(async () => {
  host = await staticServer({ base: "/repo/" });
  write(site.root, { "toolpress.yaml": `base_url: ${host.url}\nmax_answer_chars: 1500\n` });
  host.folder = await build(site.root);
  manifest = await get(`${host.url}agent/tools.json`);
});
after(() => host.close());

/** Every answer that links lead to from a tool's entry in the manifest. */
async function crawl(name, start = (tool) => tool.url) {
  const urls = new Set([start(manifest.tools.find((tool) => tool.name === name))]);
  const answers = [];
  for (const url of urls) {
    const answer = await get(url);
    answers.push(answer);
    const entries = answer.items ?? answer.counts ?? [];
    for (const href of [answer.next_href, ...entries.map((entry) => entry.href)])
      if (href) urls.add(href);
  }
  return answers;
}

const listed = async (name) => (await crawl(name)).flatMap((answer) => answer.items ?? []);
const opened = async (name) => (await crawl(name)).filter((answer) => !answer.items);
const ids = (records) => records.map(({ id }) => id).sort();

test("links from the manifest reach every record of each list and query tool, once", async () => {
  for (const name of ["list_products", "search_products", "filter_products"])
    assert.deepEqual(ids(await listed(name)), ids(site.products), name);
  assert.deepEqual(ids(await listed("search_pages")), ids(site.pages));
});

test("links from a field's counts reach the records of each value, as calls page them", async () => {
  for (const field of ["category", "stock"]) {
    const answers = await crawl("filter_products", (tool) => tool.counts[field]);
    const counts = answers.flatMap((answer) => answer.counts ?? []);
    assert.equal(counts.length, new Set(site.products.map((product) => product[field])).size);
    for (const { value, count } of counts) {
      const pages = answers.filter((answer) => answer.arguments[field] === value);
      const expected = ids(site.products.filter((product) => product[field] === value));
      assert.deepEqual(ids(pages.flatMap(({ items }) => items)), expected);
      assert.equal(count, expected.length);
    }
    const last = answers.findLast(({ items }) => items);
    const input = JSON.stringify({ ...last.arguments, page: last.page });
    const { stdout } = await toolpress("call", host.folder, "filter_products", input);
    assert.deepEqual(JSON.parse(stdout), last);
  }
});

test("links reach every record of a lookup in full", async () => {
  const withoutNulls = (record) =>
    Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null));
  const found = (await opened("get_product")).sort((a, b) => a.number - b.number);
  assert.deepEqual(found, site.products.map(withoutNulls));
});

test("links reach each page's answer of a per-page tool", async () => {
  const recipes = site.pages
    .filter(({ section }) => section === "recipes")
    .map(({ title, minutes }) => ({ title, minutes }));
  assert.deepEqual(
    (await opened("get_recipe")).sort((a, b) => a.minutes - b.minutes),
    recipes,
  );
});

test("links reach the end of every page, through all parts of a long one", async () => {
  const parts = await opened("get_page");
  assert.ok(parts.some(({ parts }) => parts > 1));
  for (const [number, page] of site.pages.entries()) {
    assert.ok(
      parts.some(({ id, text }) => id === page.id && text.includes(`lastword${number}.`)),
      page.id,
    );
  }
});

test("a site without an endpoint claims none", async () => {
  assert.deepEqual([manifest.mcp_url, manifest.call_url], [undefined, undefined]);
  assert.doesNotMatch(JSON.stringify(await get(manifest.openapi)), /agent\/call/);
  assert.equal((await fetch(`${host.url}agent/server-card.json`)).status, 404);
});

test("a public validator accepts openapi.json, with and without an endpoint", async () => {
  const folders = [
    host.folder,
    await build(generatedSite(3, size).root),
    await build(exampleSite()),
  ];
  for (const folder of folders) {
    const validator = new Validator();
    assert.deepEqual(await validator.validate(readJson(folder, "agent/openapi.json")), {
      valid: true,
    });
    assert.equal(validator.version, "3.1");
  }
});

test("each fixed path in openapi.json answers as described", async () => {
  const validator = new Validator();
  await validator.validate(await get(manifest.openapi));
  const { servers, paths } = validator.resolveRefs();
  const fixed = Object.entries(paths).filter(([route]) => !route.includes("{"));
  assert.ok(fixed.length >= manifest.tools.length);
  for (const [route, { get: operation }] of fixed) {
    assertFits(
      operation.responses[200].content["application/json"].schema,
      await get(servers[0].url + route),
      route,
    );
  }
});
