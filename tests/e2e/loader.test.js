// The inline loader, as minified and published.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { callTool, launch, listTools } from "../support/browser.js";
import { eventually } from "../support/dev-site.js";
import { build, readJson, repo } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { SITE_TOOLS, toolSite } from "../support/tool-site.js";

const CONTACT = { email: "owner@example.org", phone: "+15550100" };

let host, withWebMcp, withoutWebMcp;
before(async () => {
  // Built for another origin than it is served from, as a preview is.
  host = await staticServer({
    folder: await build(toolSite(), "--base-url", "https://example.org/repo/"),
    base: "/repo/",
  });
  withWebMcp = await launch();
  withoutWebMcp = await launch({ webmcp: false });
});
afterEach(() => Object.assign(host, { headers: {}, requests: [] }));
after(() => Promise.all([host.close(), withWebMcp.close(), withoutWebMcp.close()]));

/** Opens a page in a fresh profile, with `init` run before its scripts, and records all that it logs. */
async function open(browser, url, init) {
  const page = await browser.newPage();
  const logged = [];
  page.on("console", (message) => logged.push(message.text()));
  page.on("pageerror", (error) => logged.push(String(error)));
  if (init) await page.addInitScript(init);
  await page.goto(host.url + url);
  return { page, logged };
}

const names = async (page) => (await listTools(page)).map(({ name }) => name).sort();
const agentRequests = () => host.requests.filter((url) => url.startsWith("/repo/agent/"));
const loaderOf = (file) =>
  readFileSync(path.join(host.folder, file), "utf8").match(
    /<script>(.*?)<\/script>\s*<!--\/toolpress-->/s,
  )[1];

test("the loader is under 1,000 bytes, the same on every page, and has the manifest's hash", () => {
  const loader = loaderOf("index.html");
  assert.ok(Buffer.byteLength(loader) < 1000, `${Buffer.byteLength(loader)} bytes`);
  for (const file of ["hours/index.html", "recipes/soup/index.html"])
    assert.equal(loaderOf(file), loader);
  assert.equal(
    readJson(host.folder, "agent/tools.json").csp_hash,
    `sha256-${createHash("sha256").update(loader).digest("base64")}`,
  );
});

test("tools work under a strict CSP with the manifest's hash, and not without it", async () => {
  const policy = "default-src 'self'; script-src 'self'";
  host.headers = {
    "content-security-policy": `${policy} '${readJson(host.folder, "agent/tools.json").csp_hash}'`,
  };
  const { page, logged } = await open(withWebMcp, "");
  assert.deepEqual(await callTool(page, "get_contact"), CONTACT);
  assert.equal(
    (await callTool(page, "search_pages", { query: "lentils" })).items[0].id,
    "recipes/soup",
  );
  assert.deepEqual(logged, []);

  host.headers = { "content-security-policy": policy };
  assert.deepEqual(await names((await open(withWebMcp, "")).page), []);
});

test("nothing under agent/ is requested before a call", async () => {
  const { page } = await open(withWebMcp, "hours/");
  await page.waitForLoadState("networkidle");
  assert.ok((await names(page)).includes("get_hours"));
  assert.deepEqual(agentRequests(), []);
  assert.deepEqual(await callTool(page, "get_hours"), { opens: "09:00" });
  assert.match(agentRequests()[0], /runtime\.js/);
});

for (const trigger of ["toolpress:refresh", "running the loader again"]) {
  test(`after a client-side navigation, ${trigger} leaves no duplicate or stale tool`, async () => {
    const { page, logged } = await open(withWebMcp, "hours/");
    const navigate = (url, how) =>
      page.evaluate(
        async ([url, how, loader]) => {
          const next = new DOMParser().parseFromString(
            await (await fetch(url)).text(),
            "text/html",
          );
          document
            .getElementById("toolpress-tools")
            .replaceWith(next.getElementById("toolpress-tools"));
          if (how === "toolpress:refresh") window.dispatchEvent(new Event(how));
          else
            document.head.append(
              Object.assign(document.createElement("script"), { textContent: loader }),
            );
        },
        [host.url + url, how, loaderOf("index.html")],
      );

    await navigate("recipes/soup/", trigger);
    assert.deepEqual(await names(page), [...SITE_TOOLS, "get_recipe"].sort());
    assert.equal((await callTool(page, "get_recipe")).title, "Soup");
    await navigate("recipes/toast/", trigger);
    assert.equal((await callTool(page, "get_recipe")).title, "Toast");
    await navigate("", "toolpress:refresh");
    assert.deepEqual(await names(page), SITE_TOOLS);
    assert.deepEqual(logged, []);
  });
}

test("a page's tools follow a router that changes only the address", async () => {
  const { page, logged } = await open(withWebMcp, "hours/");
  const go = (...urls) =>
    page.evaluate(
      (urls) => urls.forEach((url) => history.pushState(null, "", url)),
      urls.map((url) => host.url + url),
    );
  const has = (...own) =>
    eventually(async () => assert.deepEqual(await names(page), [...SITE_TOOLS, ...own].sort()));

  await go("hours/#later", "hours/?day=1");
  assert.deepEqual(
    host.requests.filter((url) => url.includes("hours")),
    ["/repo/hours/"],
  );
  await go("recipes/soup/", "recipes/toast/");
  await has("get_recipe");
  assert.equal((await callTool(page, "get_recipe")).title, "Toast");
  assert.deepEqual(logged, []);
  await go("no/such/page");
  await has();
  await page.evaluate(() => history.go(-3));
  await has("get_hours");
});

test("with WebMCP off, the page logs nothing and fetches no tool", async () => {
  const { page, logged } = await open(withoutWebMcp, "hours/");
  await page.evaluate(() => window.dispatchEvent(new Event("toolpress:refresh")));
  await page.waitForLoadState("networkidle");
  assert.equal(await page.evaluate(() => "modelContext" in document), false);
  assert.deepEqual(logged, []);
  assert.deepEqual(agentRequests(), []);
});

test("tools work under the official polyfill", async () => {
  const polyfill = path.join(repo, "tests/node_modules/@w3c/webmcp-polyfill/dist/polyfill.js");
  const { page, logged } = await open(withoutWebMcp, "", { path: polyfill });
  assert.deepEqual(await names(page), SITE_TOOLS);
  assert.deepEqual(await callTool(page, "get_contact"), CONTACT);
  assert.equal((await callTool(page, "get_term")).error.code, "invalid_arguments");
  assert.deepEqual(logged, []);
});

test("a tool that the browser rejects is logged by name, and the others work", async () => {
  const { page, logged } = await open(withWebMcp, "", () => {
    document.modelContext.registerTool({
      name: "get_term",
      description: "Registered first.",
      execute: () => ({}),
    });
  });
  assert.deepEqual(await names(page), SITE_TOOLS);
  assert.deepEqual(await callTool(page, "get_contact"), CONTACT);
  assert.equal(logged.length, 1);
  assert.match(logged[0], /get_term/);
});

test("an older API that returns nothing, throws for one tool and passes one argument still works", async () => {
  const { page, logged } = await open(withoutWebMcp, "", () => {
    window.registered = {};
    document.modelContext = {
      registerTool(tool) {
        if (tool.name === "get_term") throw new Error("refused");
        window.registered[tool.name] = tool;
      },
    };
  });
  const registered = await page.evaluate(() => Object.keys(window.registered).sort());
  assert.deepEqual(
    registered,
    SITE_TOOLS.filter((name) => name !== "get_term"),
  );
  assert.deepEqual(await page.evaluate(() => window.registered.get_contact.execute({})), CONTACT);
  assert.deepEqual(await page.evaluate(() => window.registered.get_contact.execute()), CONTACT);
  assert.equal(logged.length, 1);
  assert.match(logged[0], /get_term/);
});
