// An open tab while the host misbehaves, or while the site is deployed anew.
import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { callTool, launch } from "../support/browser.js";
import { generatedSite } from "../support/generated-site.js";
import { build, toolpress } from "../support/site.js";
import { staticServer } from "../support/static-server.js";

const SEARCH = ["search_products", { query: "running 東京 café", category: "garden" }];

let browser, host, first, second;
before(async () => {
  browser = await launch();
  // GitHub Pages lets browsers keep every file for ten minutes.
  host = await staticServer({ headers: { "cache-control": "max-age=600" } });
  [first, second] = await Promise.all(
    [1, 2].map((seed) => build(generatedSite(seed, { productCount: 400, pageCount: 10 }).root)),
  );
});
beforeEach(() => Object.assign(host, { folder: first, intercept: undefined }));
after(() => Promise.all([browser.close(), host.close()]));

async function freshTab() {
  const page = await browser.newPage();
  await page.goto(host.url);
  host.requests = [];
  return page;
}

const expected = async (folder, name, input) =>
  JSON.parse((await toolpress("call", folder, name, JSON.stringify(input))).stdout);

/** The files that a first call fetches, one of each kind. */
async function filesOf(call) {
  const page = await freshTab();
  await callTool(page, ...call);
  await page.close();
  const files = host.requests
    .filter((url) => url.startsWith("/agent/"))
    .map((url) => url.split("?")[0]);
  assert.ok(files.length >= 2);
  return [...new Map(files.map((file) => [file.replace(/\d+/g, ""), file])).values()];
}

for (const call of [["get_shop", {}], ["get_numbered", { number: 3 }], SEARCH]) {
  test(`${call[0]}: a home page served in place of any file gives an error answer, and the next call succeeds`, async () => {
    const right = await expected(first, ...call);
    for (const file of await filesOf(call)) {
      const page = await freshTab();
      const headers = { ...host.headers, "content-type": "text/html" };
      host.intercept = (request, response) =>
        request.url.startsWith(file) && response.writeHead(200, headers).end("<!doctype html>");
      assert.equal((await callTool(page, ...call)).error?.code, "unavailable", file);
      host.intercept = undefined;
      assert.deepEqual(await callTool(page, ...call), right, file);
      await page.close();
    }
  });
}

test("with the network down, before or after the runtime has loaded, a call gives an error answer and the next succeeds", async () => {
  const page = await freshTab();
  for (const call of [["get_shop", {}], SEARCH]) {
    await page.context().setOffline(true);
    assert.equal((await callTool(page, ...call)).error?.code, "unavailable");
    await page.context().setOffline(false);
    assert.deepEqual(await callTool(page, ...call), await expected(first, ...call));
  }
});

test("a tab left open across a deploy answers from one build or the other", async () => {
  const page = await freshTab();
  assert.deepEqual(await callTool(page, ...SEARCH), await expected(first, ...SEARCH));
  host.folder = second;
  for (const query of [SEARCH[1].query, "running cities", "москва", "ラーメン boxes", "한국어"]) {
    const call = ["search_products", { query }];
    const builds = await Promise.all([first, second].map((folder) => expected(folder, ...call)));
    assert.notDeepEqual(...builds);
    const answer = await callTool(page, ...call);
    assert.ok(
      builds.some((right) => isDeepStrictEqual(answer, right)),
      `${query}: ${JSON.stringify(answer)}`,
    );
  }
});

test("a deploy in the middle of a search gives a right answer or an error, never a mix", async () => {
  const builds = await Promise.all([first, second].map((folder) => expected(folder, ...SEARCH)));
  for (const file of await filesOf(SEARCH)) {
    host.folder = first;
    const page = await freshTab();
    host.intercept = (request) => {
      if (request.url.startsWith(file)) host.folder = second;
    };
    const answer = await callTool(page, ...SEARCH);
    const isRight = builds.some((right) => isDeepStrictEqual(answer, right));
    assert.ok(
      isRight || answer.error?.code === "unavailable",
      `${file}: ${JSON.stringify(answer)}`,
    );
    assert.deepEqual(await callTool(page, ...SEARCH), builds[1], file);
    host.intercept = undefined;
    await page.close();
  }
});
