// What real Chromium lists and runs, on each kind of static host.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { callTool, launch, listTools } from "../support/browser.js";
import { nginx } from "../support/nginx.js";
import { build, exampleSite, readJson, scratch } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { AWKWARD_KEYS, AWKWARD_TEXT, SITE_TOOLS, toolSite } from "../support/tool-site.js";

const HOSTS = {
  "a plain server, at the root": () => staticServer({ folder: scratch() }),
  "a plain server, under a sub-path": () => staticServer({ folder: scratch(), base: "/repo/v1/" }),
  "nginx, under a sub-path": nginx,
};

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Publishes a site for the suite that calls this, and opens a tab. */
function published(startHost, makeSite) {
  const site = {};
  before(async () => {
    site.host = await startHost();
    await build(makeSite(), "--base-url", site.host.url, "--out", site.host.folder);
    site.page = await browser.newPage();
  });
  after(() => site.host.close());
  site.open = (url = "") => site.page.goto(new URL(url, site.host.url).href);
  site.call = (name, input) => callTool(site.page, name, input);
  site.names = async () => (await listTools(site.page)).map(({ name }) => name).sort();
  site.file = (name) => readJson(path.join(site.host.folder, "agent"), name);
  return site;
}

for (const [hostName, startHost] of Object.entries(HOSTS)) {
  describe(`example-site on ${hostName}`, () => {
    const site = published(startHost, exampleSite);

    test("the home page has the manifest's site-wide tools, all read-only", async () => {
      await site.open();
      const declared = site.file("tools.json").tools.filter((tool) => !tool.page_url);
      const contracts = (tools) =>
        Object.fromEntries(tools.map((tool) => [tool.name, [tool.description, tool.inputSchema]]));
      const listed = await listTools(site.page);
      assert.deepEqual(contracts(listed), contracts(declared));
      for (const name of ["get_contact", "list_products", "get_product", "search_products"])
        assert.ok(name in contracts(listed), name);
      for (const tool of listed) assert.equal(tool.annotations.readOnlyHint, true, tool.name);
    });

    test("each tool that needs no argument answers with its JSON file", async () => {
      const tools = site
        .file("tools.json")
        .tools.filter((tool) => !tool.inputSchema.required?.length);
      assert.ok(
        tools.some((tool) => tool.page_url),
        "one of them is page-scoped",
      );
      for (const tool of tools) {
        await site.open(tool.page_url);
        assert.deepEqual(
          await site.call(tool.name),
          await (await fetch(tool.url)).json(),
          tool.name,
        );
      }
    });
  });

  describe(`awkward input on ${hostName}`, () => {
    const site = published(startHost, toolSite);

    test("each page lists exactly the tools in scope", async () => {
      for (const [url, own] of [
        ["", []],
        ["hours/", ["get_hours"]],
        ["recipes/soup/", ["get_recipe"]],
        ["travel/airport/", []],
      ]) {
        await site.open(url);
        assert.deepEqual(await site.names(), [...SITE_TOOLS, ...own].sort(), url);
      }
    });

    test("a per-page tool answers for the open page", async () => {
      await site.open("recipes/soup/");
      assert.deepEqual(await site.call("get_recipe"), { title: "Soup", minutes: 40 });
      await site.open("recipes/toast/");
      assert.deepEqual(await site.call("get_recipe"), { title: "Toast", minutes: 3 });
    });

    test("script tags, comment openers and line separators stay text", async () => {
      await site.open();
      const tool = (await listTools(site.page)).find(({ name }) => name === "get_awkward");
      assert.equal(tool.description, `A description that ${AWKWARD_TEXT}`);
      assert.deepEqual(await site.call("get_awkward"), { text: AWKWARD_TEXT });
      assert.equal(await site.page.evaluate(() => window.escaped), undefined);
    });

    test("keys that are awkward as file names each find their own record", async () => {
      await site.open();
      for (const [number, term] of AWKWARD_KEYS.entries())
        assert.deepEqual(await site.call("get_term", { term }), { term, number });
      assert.equal((await site.call("get_term", { term: "constructor" })).error.code, "not_found");
    });

    test("get_page opens every id and URL that search_pages returns", async () => {
      await site.open();
      const { items } = await site.call("search_pages", { query: "travel" });
      assert.equal(items.length, 5);
      for (const { id, url, title } of items) {
        assert.equal((await fetch(url)).status, 200, url);
        for (const name of [id, url, new URL(url).pathname]) {
          const opened = await site.call("get_page", { id: name });
          assert.deepEqual([opened.id, opened.url, opened.title], [id, url, title], name);
        }
      }
    });

    test("a Japanese word doesn't match a page that shares only one character with it", async () => {
      await site.open();
      const found = async (query) =>
        (await site.call("search_pages", { query })).items.map(({ id }) => id).sort();
      assert.deepEqual(await found("新幹線"), ["travel/新幹線"]);
      assert.deepEqual(await found("新"), ["travel/airport", "travel/新幹線"]);
    });

    test("arguments that the browser lets through get an error that names the fix", async () => {
      await site.open();
      for (const input of [{}, { word: "index" }, { term: { a: 1 } }, ["index"]]) {
        const { error } = await site.call("get_term", input);
        assert.equal(error.code, "invalid_arguments");
        assert.match(error.message, /term|object/);
      }
    });
  });
}
