// The dev server in real Chromium: live reload, the error overlay and the tool inspector.
import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { violations } from "../support/axe.js";
import { callTool, launch } from "../support/browser.js";
import { devSite } from "../support/dev-site.js";
import { serve } from "../support/serve.js";
import { exampleSite, write } from "../support/site.js";

const BROKEN_TEMPLATE = { "templates/page.html": "<b>markup</b> {{ page.title " };

function edit(root, file, from, to) {
  const text = readFileSync(path.join(root, file), "utf8");
  assert.ok(text.includes(from), `${file} has no ${from}`);
  write(root, { [file]: text.replace(from, to) });
}

/** Serves a copy of example-site under a sub-path, and opens a tab. */
async function start(t, browser, address, files = {}) {
  const root = exampleSite(files);
  edit(root, "toolpress.yaml", "https://example.org/", "https://example.org/repo/");
  const server = await serve(root);
  t.after(() => server.close());
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(new URL(address, server.url).href);
  return { root, server, page };
}

describe("live reload", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  test("editing a data file changes the tool's answer in the open tab", async (t) => {
    const { root, page } = await start(t, browser, "about/");
    assert.equal((await callTool(page, "get_product", { id: "clipkeep" })).price, 12);
    assert.equal(
      (await callTool(page, "search_products", { query: "history" })).items[0].price,
      12,
    );
    const reloaded = page.waitForEvent("load");
    edit(root, "data/products.yaml", "price: 12", "price: 13");
    await reloaded;
    assert.equal((await callTool(page, "get_product", { id: "clipkeep" })).price, 13);
    assert.equal(
      (await callTool(page, "search_products", { query: "history" })).items[0].price,
      13,
    );
  });

  test("a broken template shows the overlay over the last good page, and mending it clears it", async (t) => {
    const { root, page } = await start(t, browser, "about/");
    const overlay = page.getByRole("dialog", { name: "Build failed" });
    write(root, BROKEN_TEMPLATE);
    await overlay.waitFor();
    assert.match(await overlay.innerText(), /page\.html/);
    assert.match(await overlay.innerText(), /<b>markup<\/b>/);

    await page.reload();
    await overlay.waitFor();
    assert.equal(await page.locator("main h1").innerText(), "About");

    rmSync(path.join(root, "templates/page.html"));
    await overlay.waitFor({ state: "detached" });
    assert.equal(await page.locator("main h1").innerText(), "About");
  });

  test("a CSS change applies without a reload", async (t) => {
    const { root, page } = await start(t, browser, "about/", {
      "templates/head.html": '<link rel="stylesheet" href="{{ site.base_path }}own.css">',
      "static/own.css": "h1 { color: rgb(1, 1, 1); }",
    });
    await page.evaluate(() => (globalThis.sameDocument = true));
    for (const color of ["rgb(2, 2, 2)", "rgb(3, 3, 3)"]) {
      write(root, { "static/own.css": `h1 { color: ${color}; }` });
      await page.waitForFunction(
        (color) => getComputedStyle(document.querySelector("h1")).color === color,
        color,
      );
    }
    await page.waitForFunction(
      () => document.querySelectorAll("link[rel=stylesheet]").length === 2,
    );
    assert.equal(await page.evaluate(() => globalThis.sameDocument), true);
  });

  test("a tab catches up with edits made while the server was down", async (t) => {
    const { root, server, page } = await start(t, browser, "about/");
    await server.close();
    edit(root, "content/about.md", "title: About", "title: Back again");
    const restarted = await serve(root, "--port", new URL(server.url).port);
    t.after(() => restarted.close());
    await page.getByRole("heading", { name: "Back again" }).waitFor();
    assert.match(await page.title(), /^Back again/);
  });

  test("live reload takes one request, and leaves the page's own global names free", async (t) => {
    const { page } = await start(t, browser, "about/", {
      "templates/head.html": '<script src="{{ site.base_path }}own.js"></script>',
      "static/own.js": "const create = 1, served = 2, overlay = 3;",
    });
    const asked = [];
    page.on("request", (request) => asked.push(new URL(request.url()).pathname));
    await Promise.all([page.waitForEvent("websocket"), page.reload()]);
    assert.deepEqual(
      asked.filter((address) => address.startsWith("/__toolpress/")),
      ["/__toolpress/reload.js"],
    );
  });
});

for (const webmcp of [true, false]) {
  describe(`the inspector ${webmcp ? "with" : "without"} WebMCP`, () => {
    let browser;
    before(async () => (browser = await launch({ webmcp })));
    after(() => browser?.close());

    async function choose(page, name) {
      await page.locator(`nav a[href="#${name}"]`).click();
      await page.getByRole("heading", { name, exact: true }).waitFor();
    }

    /** Runs the open tool with these arguments, and gives two answers that it calls the same. */
    async function runOnBothSides(page, input) {
      for (const field of await page.locator("#fields [name]").all()) {
        const value = input[await field.getAttribute("name")] ?? "";
        if (await field.evaluate((field) => field.tagName === "SELECT"))
          await field.selectOption(value || []);
        else await field.fill(value);
      }
      await page.getByRole("button", { name: "Run" }).click();
      await page.locator("#verdict:not(:text('Running'))").waitFor();
      const [inBrowser, onServer] = await page.locator(".pair pre").allTextContents();
      const isError = "error" in JSON.parse(onServer);
      const verdict = await page
        .locator("#verdict")
        .evaluate(({ className, textContent }) => [className, textContent]);
      const expected = isError ? ["bad", "The same error on both sides"] : ["good", "Same answer"];
      assert.deepEqual(verdict, expected, `${inBrowser}\n${onServer}`);
      return [JSON.parse(inBrowser), JSON.parse(onServer)];
    }

    /** Gives the answer that both sides agree on. */
    async function run(page, input = {}) {
      const [inBrowser, onServer] = await runOnBothSides(page, input);
      assert.deepEqual(inBrowser, onServer);
      return inBrowser;
    }

    test("runs no other call in place of one whose tool, page or value was renamed", async (t) => {
      const recipe = (minutes) => `---\nminutes: ${minutes}\n---\nStir.`;
      const tools = (name) => `
- { name: ${name}, description: List the teas of one kind., from: data/teas, filters: { kind: { description: Only this kind. } } }
- { name: get_recipe, description: Return how long this recipe takes to cook., from: page, fields: [minutes], scope: pages/recipes }`;
      const teas = (kind) =>
        `name,kind\nSencha,${kind}\nMatcha,${kind}\nAssam,black\nCeylon,black\n`;
      const { page, root } = await start(t, browser, "/__toolpress/#list_teas", {
        "data/agent_tools/teas.yaml": tools("list_teas"),
        "data/teas.csv": teas("green"),
        "content/recipes/a.md": recipe(1),
        "content/recipes/b.md": recipe(2),
      });
      const verdict = page.locator("#verdict");
      await page.getByRole("heading", { name: "list_teas" }).waitFor();
      assert.equal((await run(page, { kind: "green" })).total, 2);
      write(root, { "data/teas.csv": teas("leafy") });
      await verdict.getByText(/Not run.*kind.*green/).waitFor();
      await choose(page, "get_recipe");
      await choose(page, "list_teas");
      await verdict.getByText(/Not run.*kind.*green/).waitFor();
      assert.equal((await run(page, { kind: "leafy" })).total, 2);

      write(root, { "data/agent_tools/teas.yaml": tools("find_teas") });
      await page.getByText("The site has no tool list_teas now").waitFor();
      assert.ok(await page.locator("#tool").isHidden());

      await choose(page, "get_recipe");
      await verdict.getByText("Same answer").waitFor();
      const open = await page.locator("[name=page_id]").inputValue();
      renameSync(`${root}/content/${open}.md`, `${root}/content/recipes/z.md`);
      await verdict.getByText(/Not run|same error/).waitFor();
      assert.equal(await verdict.getAttribute("class"), "bad");
    });

    test("two clocks that differ don't make the answers differ", async (t) => {
      const { page } = await start(t, browser, "/__toolpress/");
      await page.clock.setFixedTime(Date.now() - 2000);
      await choose(page, "find_events");
      const [inBrowser, onServer] = await runOnBothSides(page, { after: "now" });
      assert.ok(inBrowser.arguments.after < onServer.arguments.after);
      assert.deepEqual(inBrowser.items, onServer.items);
      await runOnBothSides(page, { at: "now" });
    });

    test("runs each kind of tool, in the browser and on the server", async (t) => {
      const recipe = (minutes) => `---\nminutes: ${minutes}\n---\nStir.`;
      const { page } = await start(t, browser, "/__toolpress/", {
        "content/recipes/soup.md": recipe(30),
        "content/recipes/味噌.md": recipe(5),
        "content/recipes/_index.md": `---
agent_tools:
  - { name: get_recipe, description: Return how long this recipe takes to cook., from: page, fields: [minutes], scope: pages/recipes }
---`,
      });
      await choose(page, "list_products");
      assert.equal(await page.getByText("This browser has WebMCP").isVisible(), webmcp);
      assert.equal(await page.getByText("--enable-features=WebMCP").isVisible(), !webmcp);
      assert.match(await page.locator("#source").innerText(), /^data\/agent_tools\.yaml:\d+$/);
      assert.match(await page.locator("#cost").innerText(), /about [1-9]\d* tokens/);
      assert.equal((await run(page)).items.length, 12);
      assert.equal((await run(page, { page: "2" })).items.length, 0);

      await choose(page, "get_contact");
      assert.equal((await run(page)).email, "robin@example.org");

      await choose(page, "get_product");
      assert.equal((await run(page, { id: "tide-clock" })).price, 89);
      assert.equal((await run(page)).error.code, "invalid_arguments");

      await choose(page, "find_events");
      const counted = await run(page, { kind: ["talk", "workshop"], count_by: "town" });
      assert.deepEqual(counted.counts[0], { value: "Port Example", count: 3 });
      const on = await run(page, { at: "2027-05-16 12:00", fields: ["title"] });
      assert.deepEqual(on.items, [{ title: "Solder a bilge alarm" }]);

      await choose(page, "get_availability");
      assert.equal((await run(page, { page_id: "about" })).availability.days_per_week, 2);

      await choose(page, "get_recipe");
      assert.equal((await run(page, { page_id: "recipes/soup" })).minutes, 30);
      assert.equal((await run(page, { page_id: "recipes/味噌" })).minutes, 5);

      await choose(page, "get_page");
      assert.equal((await run(page, { id: "about" })).title, "About");

      await choose(page, "search_products");
      assert.equal((await run(page, { max_price: "cheap" })).error.code, "invalid_arguments");
      assert.equal((await run(page, { stats: "price" })).stats.max, 89);
      const found = await run(page, { query: "clipboard's", category: "apps", max_price: "10" });
      assert.equal(found.items[0].id, "plainpaste");
      const [, url] = (await page.locator("#curl").innerText()).match(/^curl '([^']+)'$/);
      assert.deepEqual(await (await fetch(url)).json(), found);
      assert.equal(
        JSON.parse(await page.locator("#input-schema").textContent()).properties.max_price.type,
        "number",
      );
      assert.deepEqual(await violations(page), []);
    });

    test("follows rebuilds, keeping what was typed, and shows warnings and failures", async (t) => {
      const { root, server, page } = await start(t, browser, "/__toolpress/#get_product");
      await page.getByRole("heading", { name: "get_product" }).waitFor();
      await run(page, { id: "tide-clock" });
      edit(root, "data/products.yaml", "price: 89", "price: 95");
      await page
        .locator("#browser-answer", { hasText: '"price": 95' })
        .waitFor()
        .catch(async () => assert.fail(await page.locator("body").innerText()));

      edit(
        root,
        "data/agent_tools.yaml",
        "Return one product in full, by the id that list_products gives.",
        "<b>Get</b>",
      );
      await page.locator("#warnings li").first().waitFor();
      assert.match(await page.locator("#warnings").innerText(), /data\/agent_tools\.yaml:\d+/);
      assert.equal(await page.locator("#description").innerText(), "<b>Get</b>");

      write(root, BROKEN_TEMPLATE);
      await page.locator("#diagnostics", { hasText: "page.html" }).waitFor();
      assert.equal((await run(page, { id: "tide-clock" })).price, 95);

      await server.close();
      await page.getByText("The dev server isn't answering").waitFor();
    });

    test("takes a page_id that is blank, a path, a URL or no page's", async (t) => {
      const recipe = (minutes) => `---
agent_tools: [{ name: get_recipe, description: Return how long this takes to cook., value: { minutes: ${minutes} } }]
---`;
      // With this many pages, page_id is a text box.
      const recipes = Array.from({ length: 60 }, (_, n) => [`content/r${n}.md`, recipe(n)]);
      const address = "/__toolpress/#get_recipe";
      const { server, page } = await start(t, browser, address, Object.fromEntries(recipes));
      await page.getByRole("heading", { name: "get_recipe" }).waitFor();
      assert.equal(typeof (await run(page)).minutes, "number");
      for (const page_id of ["/repo/r7/", `${server.url}r7/index.html`, "R7"]) {
        assert.equal((await run(page, { page_id })).minutes, 7, page_id);
        assert.match(
          await page.locator("#browser-route").innerText(),
          webmcp ? /^through/ : /^runtime/,
        );
      }
      assert.equal((await run(page, { page_id: "nowhere" })).error.code, "not_found");
    });

    test("answers though the API of its first frame never does", async (t) => {
      const site = await devSite(t, {
        "toolpress.yaml": "base_url: https://example.org/",
        "content/a.md": "Alpha.",
      });
      const page = await browser.newPage();
      t.after(() => page.close());
      await page.addInitScript(() => {
        if (window === top || location.protocol !== "http:" || !document.modelContext) return;
        if (top.hasSilentFrame) return;
        top.hasSilentFrame = true;
        document.modelContext.getTools = () => new Promise(() => {});
      });
      await page.goto(`${site.origin}/__toolpress/#search_pages`);
      await page.getByText("Same answer").waitFor();
      assert.equal(await page.evaluate(() => Boolean(window.hasSilentFrame)), webmcp);
    });

    test("asks another page when the home page is a static file", async (t) => {
      const site = await devSite(t, {
        "toolpress.yaml": "base_url: https://example.org/",
        "static/index.html": "<h1>Mine</h1>",
        "content/a.md": "Alpha.",
      });
      const page = await browser.newPage();
      await page.goto(`${site.origin}/__toolpress/#get_page`);
      await page.getByRole("heading", { name: "get_page" }).waitFor();
      assert.match((await run(page, { id: "a" })).text, /Alpha/);
      assert.match(
        await page.locator("#browser-route").innerText(),
        webmcp ? /^through/ : /^runtime/,
      );
    });

    test("withdraws its verdict as arguments change, and keeps the focus in a rebuild", async (t) => {
      const tool = (description) =>
        `- { name: find_cars, description: Find a racing car by its maker., from: data/cars, search: [name], filters: { constructor: { field: name, op: contains, description: ${description} } } }`;
      const { root, page } = await start(t, browser, "/__toolpress/#find_cars", {
        "data/cars.yaml": "- { name: Arrow }",
        "data/agent_tools.yaml": tool("Its maker."),
        "content/finder.md": "No form.",
      });
      await page.getByText("Same answer").waitFor();
      assert.equal(await page.locator("[name=constructor]").inputValue(), "");

      await page.locator("[name=query]").pressSequentially("arow");
      await page.keyboard.press("ArrowLeft");
      assert.match(await page.locator("#verdict").innerText(), /^Not run yet/);
      write(root, { "data/agent_tools.yaml": tool("Who built it.") });
      await page.locator("#fields").getByText("Who built it.").waitFor();
      await page.keyboard.type("-");
      assert.equal(await page.locator("[name=query]").inputValue(), "aro-w");

      await page.locator('nav a[href="#find_cars"]').focus();
      write(root, { "data/agent_tools.yaml": tool("Who made it.") });
      await page.locator("#fields").getByText("Who made it.").waitFor();
      assert.match(await page.locator(":focus").innerText(), /^find_cars/);
    });

    test("doesn't count the tools of a site that has never built", async (t) => {
      const { page } = await start(t, browser, "/__toolpress/", BROKEN_TEMPLATE);
      await page.locator("#diagnostics", { hasText: "page.html" }).waitFor();
      assert.doesNotMatch(await page.locator("body").innerText(), /no tools|0 tools|last good/);
    });

    test("says when the two answers differ", async (t) => {
      const { page } = await start(t, browser, "/__toolpress/");
      await page.route("**/agent/call/list_products*", (route) =>
        route.fulfill({ json: { items: [] } }),
      );
      await choose(page, "list_products");
      await page.getByText("The answers differ").waitFor();
      assert.equal(JSON.parse(await page.locator("#browser-answer").textContent()).total, 12);
    });
  });
}
