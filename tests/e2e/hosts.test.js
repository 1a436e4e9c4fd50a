// What each host is given, from `init`, `build` and `inject`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { MODERN, callOverMcp, connect } from "../support/mcp.js";
import { netlify } from "../support/netlify.js";
import { build, readJson, scratch, toolpress, write } from "../support/site.js";
import { workerd } from "../support/workerd.js";

const config = (lines) => ({
  "toolpress.yaml": `title: Hosted\nbase_url: https://example.org/\n${lines}\n`,
});
const site = (lines, files) =>
  scratch({ ...config(lines), "content/note.md": "# Note\n\nAbout lighthouses.\n", ...files });

const RUNTIMES = { cloudflare: (root) => workerd(path.join(root, "public")), netlify };

async function search(t, host, root, input) {
  const server = await RUNTIMES[host](root);
  const client = await connect(MODERN, { site: server.url }).finally(() => t.after(server.close));
  return callOverMcp(client, "search_pages", input).finally(() => client.close());
}

for (const [host, deployFile] of [
  ["cloudflare", "wrangler.jsonc"],
  ["netlify", "netlify.toml"],
]) {
  test(`a site from init --host ${host} has a working endpoint`, async (t) => {
    const root = path.join(scratch(), "site");
    assert.equal((await toolpress("init", root, "--host", host)).code, 0);
    assert.ok(existsSync(path.join(root, deployFile)));
    await build(root);
    assert.ok((await search(t, host, root, {})).total > 0);
  });

  test(`inject gives another generator's output a working endpoint on ${host}`, async (t) => {
    const html =
      "<!doctype html><html lang=en><head><title>Note</title></head><body><main><p>About lighthouses.</p></main></body></html>";
    const root = scratch({ ...config(`host: ${host}\nmcp: true`), "public/note/index.html": html });
    const { code, stderr } = await toolpress("inject", path.join(root, "public"), "--site", root);
    assert.equal(code, 0, stderr);
    assert.equal((await search(t, host, root, { query: "lighthouse" })).items[0].id, "note");
  });

  test(`turning mcp off on ${host} removes the function and every claim of one`, async () => {
    const root = site(`host: ${host}\nmcp: true`);
    const own =
      host === "netlify"
        ? ["netlify/edge-functions/toolpress.js"]
        : ["public/_worker.js", "public/_routes.json"];
    const files = [
      ...own,
      "public/agent/server-card.json",
      "public/.well-known/ard.json",
      "public/.well-known/ai-catalog.json",
    ];
    const present = () => files.filter((file) => existsSync(path.join(root, file)));
    await build(root);
    assert.deepEqual(present(), files);
    const folder = await build(write(root, config(`host: ${host}`)));
    assert.deepEqual(present(), []);
    for (const file of ["agent/tools.json", "llms.txt", "agents/index.html"]) {
      assert.doesNotMatch(
        readFileSync(path.join(folder, file), "utf8"),
        /example\.org\/(mcp|agent\/call)/,
        file,
      );
    }
  });
}

test("mcp with a URL advertises that server, and writes no function", async () => {
  const url = "https://api.example.org/mcp";
  const folder = await build(site(`host: cloudflare\nmcp: ${url}`));
  const { mcp_url, call_url } = readJson(folder, "agent/tools.json");
  assert.deepEqual([mcp_url, call_url], [url, undefined]);
  assert.equal(
    readJson(folder, ".well-known/ai-catalog.json").entries[0].url,
    "https://example.org/agent/server-card.json",
  );
  assert.equal(readJson(folder, "agent/server-card.json").remotes[0].url, url);
  assert.ok(!existsSync(path.join(folder, "_worker.js")));
});

test("GitHub Pages gets .nojekyll, and can't have an edge function", async () => {
  assert.ok(existsSync(path.join(await build(site("host: github-pages")), ".nojekyll")));
  const { code, stderr } = await toolpress("build", site("host: github-pages\nmcp: true"));
  assert.equal(code, 1);
  assert.match(stderr, /cloudflare/);
});

test("the author's _headers stay, and no header is set twice", async (t) => {
  const own = "/*\n  Access-Control-Allow-Origin: *\n  X-Frame-Options: DENY\n";
  const server = await workerd(
    await build(site("host: cloudflare\nmcp: true", { "static/_headers": own })),
  );
  t.after(server.close);
  const types = {
    "agent/tools.json": "application/json",
    "note/index.md": "text/markdown",
    ".well-known/ai-catalog.json": "application/ai-catalog+json",
  };
  for (const [file, type] of Object.entries(types)) {
    const { headers } = await fetch(server.url + file);
    const got = [
      headers.get("access-control-allow-origin"),
      headers.get("x-frame-options"),
      headers.get("content-type").split(";")[0],
    ];
    assert.deepEqual(got, ["*", "DENY", type], file);
  }
});

test("on Cloudflare, an address that ends in .html answers without a redirect", async (t) => {
  const old = { "content/old.md": "---\ntitle: Old\nurl: /2019/old.html\n---\nIt stays." };
  const server = await workerd(await build(site("host: cloudflare\nmcp: true", old)));
  t.after(server.close);
  for (const address of ["2019/old.html", "note/"])
    assert.equal((await fetch(server.url + address, { redirect: "manual" })).status, 200, address);
});

test("check warns of a site past Cloudflare's limits", async () => {
  const { code, stderr } = await toolpress(
    "check",
    site("host: cloudflare", {
      "static/film.bin": Buffer.alloc(25 * 2 ** 20 + 1),
      "data/parts.json": JSON.stringify(Array.from({ length: 20_000 }, (_, id) => ({ id }))),
      "data/agent_tools.yaml":
        "- { name: get_part, description: Return one spare part by its number., from: data/parts, key: id }\n",
    }),
  );
  assert.equal(code, 0, stderr);
  assert.match(stderr, /warning\[host-limit\]: film\.bin/);
  assert.match(stderr, /warning\[host-limit\]: the site has 20\d{3} files/);
});
