// `serve --inject`, on a folder that something else writes and with a command of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, openSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { callTool, launch } from "../support/browser.js";
import { eventually } from "../support/dev-site.js";
import { readFiles } from "../support/files.js";
import { html, inject } from "../support/inject.js";
import { MODERN, callOverGet, callOverMcp, connect } from "../support/mcp.js";
import { serve } from "../support/serve.js";
import { binary, run, scratch, toolpress, write } from "../support/site.js";

const browser = await launch();
after(() => browser.close());

const DATA = {
  "data/pans.csv": "id,price\nwok,30\n",
  "data/agent_tools.yaml":
    "- { name: get_pan, description: Return one pan by its id., from: data/pans, key: id }",
};
const PAGES = { "out/index.html": html("Home"), "out/soup/index.html": html("Soup") };
const HUGO = {
  ...DATA,
  "hugo.toml":
    'baseURL = "https://example.org/shop/"\npublishDir = "out"\ndataDir = "none"\nbuild.buildStats.enable = true',
  "toolpress.yaml": "base_url: https://example.org/shop/",
  "layouts/all.html": html(
    "{{ .Title }}",
    '<h1>{{ .Title }}</h1>{{ .Content }}<a href="{{ site.Home.Permalink }}">Home</a>',
    '<link rel="stylesheet" href="{{ absURL "own.css" }}">',
  ),
  "static/own.css": "h1 { order: 1 }",
  "content/soup.md": "---\ntitle: Soup\n---\nSweat the leeks.",
  "content/diary.md": "---\ntitle: Diary\nagents: false\n---\nThoughts on leeks.",
};

async function start(t, files, ...command) {
  const root = scratch(files);
  const server = await serve(
    root,
    "--port",
    "0",
    "--inject",
    path.join(root, "out"),
    "--",
    ...command,
  );
  t.after(server.close);
  const text = async (file) => (await fetch(server.url + file)).text();
  const shows = (file, wanted) =>
    eventually(async () => assert.match(await text(file), wanted, server.stderr()));
  return { ...server, root, text, shows, write: (files) => write(root, files) };
}

async function open(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url);
  return page;
}

test("with Hugo as its command, it has all that `serve` has", async (t) => {
  const site = await start(t, HUGO, "hugo", "--cleanDestinationDir");
  const page = await open(t, `${site.url}soup/`);
  const order = () => page.evaluate(() => getComputedStyle(document.querySelector("h1")).order);
  const found = async (query) =>
    (await callTool(page, "search_pages", { query })).items.map(({ url }) => url);

  await t.test("tools for a browser, GET, MCP and the inspector", async (t) => {
    assert.deepEqual(await found("leeks"), [`${site.url}soup/`]);
    assert.equal((await callOverGet(site.url, "get_pan", { id: "wok" })).price, 30);
    const client = await connect(MODERN, { site: site.url });
    assert.equal((await callOverMcp(client, "get_pan", { id: "wok" })).price, 30);
    await client.close();
    const inspector = await open(t, new URL("/__toolpress/", site.url).href);
    await inspector.getByText("Same answer").waitFor();
    assert.match(await site.text("diary/"), /Hidden from agents: agents: false/);
  });

  await t.test("links that stay in the preview, and styles without a reload", async () => {
    assert.equal(await page.getByRole("link").evaluate((link) => link.href), site.url);
    assert.equal(await order(), "1");
    await page.evaluate(() => (globalThis.isSameDocument = true));
    site.write({ "static/own.css": "h1 { order: 2 }" });
    await eventually(async () => assert.equal(await order(), "2"));
    assert.ok(await page.evaluate(() => "isSameDocument" in globalThis));
  });

  await t.test("a reload for a page, and a new answer for data", async () => {
    site.write({
      "content/soup.md": "---\ntitle: Soup\n---\nAdd cream.",
      "data/pans.csv": "id,price\nwok,45\n",
    });
    await page.getByText("Add cream.").waitFor();
    assert.equal((await callTool(page, "get_pan", { id: "wok" })).price, 45);
  });

  await t.test("a failed command in the overlay, over the last good site", async () => {
    site.write({ "layouts/all.html": "{{ <b>.Title" });
    const overlay = page.locator("toolpress-overlay pre");
    await overlay.getByText(/`hugo --cleanDestinationDir` failed[^]*all\.html/).waitFor();
    assert.deepEqual(await found("cream"), [`${site.url}soup/`]);
    site.write({ "layouts/all.html": HUGO["layouts/all.html"] });
    await overlay.waitFor({ state: "detached" });
  });

  await t.test("a tab that follows its page", async () => {
    site.write({ "content/soup.md": "---\ntitle: Soup\nslug: broth\n---\nAdd cream." });
    await page.waitForURL(`${site.url}broth/`);
  });

  await t.test("a folder that is as Hugo wrote it", async () => {
    const out = path.join(site.root, "out");
    await site.close();
    const served = readFiles(out);
    rmSync(out, { recursive: true });
    assert.equal((await run("hugo", [], { cwd: site.root })).code, 0);
    assert.deepEqual(served, readFiles(out));
  });
});

test("the site stays up while its folder is emptied, deleted and refilled", async (t) => {
  const site = await start(t, { ...DATA, ...PAGES, "out/a.css": "a {}" });
  const page = await open(t, `${site.url}soup/`);
  const out = path.join(site.root, "out");
  for (const [round, names] of [["index.html", "soup", "a.css"], [""], [""]].entries()) {
    for (const name of names) rmSync(path.join(out, name), { recursive: true });
    // A rebuild, if there is to be one, comes within this.
    await sleep(600);
    assert.match(await site.text("soup/"), /<title>Soup/);
    assert.equal(await site.text("a.css"), "a {}");
    assert.equal(await page.locator("toolpress-overlay").count(), 0);
    site.write({
      ...PAGES,
      "out/a.css": "a {}",
      "out/soup/index.html": html("Soup", `<p>Round ${round}`),
    });
    await page.getByText(`Round ${round}`).waitFor();
  }
});

test("it waits for a folder that isn't there yet", async (t) => {
  const site = await start(t, DATA);
  await site.shows("", /has no HTML page/);
  site.write(PAGES);
  await site.shows("agent/tools/get_pan/key/wok.json", /30/);
});

test("what an earlier `inject` left of a page is not served once that is hidden", async (t) => {
  const root = scratch({ ...PAGES, "toolpress.yaml": "base_url: https://example.org/" });
  await inject(root, "out");
  const site = await start(t, {
    ...readFiles(root),
    "content/soup.md": "---\ntitle: Soup\nagents: false\n---\n",
  });
  for (const file of ["soup/index.md", "agent/tools/get_page/key/soup.json"]) {
    assert.ok(existsSync(path.join(site.root, "out", file)));
    assert.equal((await fetch(site.url + file)).status, 404);
  }
});

test("after each kind of change, it serves what a fresh `inject` writes", async (t) => {
  const listing =
    '<p>Our dishes.</p><ul><li><a href="/soup/">Soup</a> of leeks</li><li><a href="/stew/">Stew</a></li></ul>';
  const site = await start(t, {
    ...DATA,
    ...PAGES,
    "out/index.html": html("Home", listing),
    "out/stew/index.html": html("Stew"),
  });
  for (const files of [
    { "out/index.html": html("Kueche", listing).replace('"en"', '"de"') },
    { "out/stew/index.html": html("Stew", '<h2 id="one">Roots</h2><p>Simmer.</p>') },
    { "out/stew/index.html": html("Stew", '<h2 id="two">Roots</h2><p>Simmer.</p>') },
    { "content/soup.md": "---\ntitle: Soup\nagents: false\n---\n" },
    { "toolpress.yaml": "inject: { exclude: [h2] }\nallow: [host-file]" },
    { "data/pans.csv": "id,price\nwok,45\n" },
  ]) {
    site.write(files);
    const copy = scratch(readFiles(site.root));
    await inject(copy, "out", "--base-url", site.url);
    const written = Object.entries(readFiles(path.join(copy, "out")));
    // The others also name the server's endpoints.
    const answers = written.filter(([file]) => /^agent\/tools\/|\.md$/.test(file));
    await eventually(async () => {
      for (const [file, text] of answers) assert.equal(await site.text(file), text, file);
    });
  }
});

test("a save during a run gets a run of its own, and the command's own files get no endless ones", async (t) => {
  const script = `echo run >> runs.txt; touch "made-$$"; mkdir -p out; cp page.txt out/next
    while [ -e out/hold ]; do touch out/held; sleep 0.05; done; mv out/next out/index.html`;
  const site = await start(t, { "page.txt": html("First") }, "sh", "-c", script);
  const runs = () => readFileSync(path.join(site.root, "runs.txt"), "utf8").split("\n").length;
  async function settled() {
    for (let earlier; earlier !== runs(); await sleep(1000)) earlier = runs();
    return runs();
  }
  const atStart = await settled();
  assert.ok(atStart < 7, `${atStart} runs`);

  site.write({ "out/hold": "", "page.txt": html("Second") });
  await eventually(() => assert.ok(existsSync(path.join(site.root, "out/held"))));
  site.write({ "page.txt": html("The third") });
  rmSync(path.join(site.root, "out/hold"));
  await site.shows("", /The third/);
  assert.equal(await settled(), atStart + 2);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"]) {
  test(`a command that goes on watching is followed, and ends with the server at ${signal}`, async (t) => {
    const script = `mkdir out; cp page.txt out/index.html; (trap '' TERM; exec sleep 600) & echo $$ $! > .pids; wait`;
    const site = await start(t, { "page.txt": html("First") }, "sh", "-c", script);
    site.write({ "out/index.html": html("Second") });
    await site.shows("", /Second/);
    const pids = readFileSync(path.join(site.root, ".pids"), "utf8").trim().replace(" ", ",");
    const alive = async () =>
      (await run("ps", ["-o", "stat=", "-p", pids])).stdout.match(/^[^Z\s]/gm) ?? [];
    assert.equal((await alive()).length, 2);
    process.kill(site.pid, signal);
    await eventually(async () => assert.deepEqual(await alive(), []));
  });
}

test("a hidden page that Hugo leaves behind stays hidden when its source is deleted", async (t) => {
  const site = await start(t, HUGO, "hugo");
  rmSync(path.join(site.root, "content/diary.md"));
  await site.shows("diary/", /left over from a hidden source/);
  assert.doesNotMatch(await site.text("llms.txt"), /diary/i);
});

test("a watching command that fails at first is followed once it runs", async (t) => {
  const site = await start(t, { ...HUGO, "layouts/all.html": "{{ <b>" }, "hugo", "--watch");
  await site.shows("", /failed/);
  site.write({ "layouts/all.html": HUGO["layouts/all.html"] });
  await site.shows("shop/soup/", /Sweat the leeks/);
  site.write({ "content/soup.md": "---\ntitle: Soup\n---\nAdd cream." });
  await site.shows("shop/soup/", /Add cream/);
});

test("each save during a series of runs is built, a new file too", async (t) => {
  const script = `mkdir -p out; cat *.txt > out/next; touch out/held
    while [ -e out/hold ]; do sleep 0.02; done; touch out/hold; mv out/next out/index.html`;
  const site = await start(t, { "a.txt": html("A"), "b.txt": "" }, "sh", "-c", script);
  const [held, hold] = ["held", "hold"].map((name) => path.join(site.root, "out", name));
  rmSync(held);
  site.write({ "a.txt": html("Again") });
  for (const files of [
    { "b.txt": "b" },
    { "b.txt": "bb" },
    { "b.txt": "bbb" },
    { "c.txt": "new" },
    {},
  ]) {
    await eventually(() => rmSync(held));
    site.write(files);
    rmSync(hold);
  }
  await site.shows("", /Again[^]*bbbnew/);
});

test("the server's own log in the site's folder starts no run", async (t) => {
  const root = scratch({ "page.txt": html("Home") });
  const log = openSync(path.join(root, "printed.txt"), "w");
  const command = ["sh", "-c", "echo Building; mkdir -p out; cp page.txt out/index.html"];
  const options = { cwd: root, stdio: ["ignore", log, log] };
  const server = spawn(
    binary,
    ["serve", "--port", "0", "--inject", "out", "--", ...command],
    options,
  );
  t.after(() => server.kill());
  const printed = () => readFileSync(path.join(root, "printed.txt"), "utf8");
  await eventually(() => assert.match(printed(), /Serving/));
  await sleep(1000);
  assert.equal(printed().match(/Building/g).length, 1);
});

test("a command that can't start, or that has no folder, is refused", async () => {
  const root = scratch(PAGES);
  const missing = await toolpress(
    "serve",
    root,
    "--port",
    "0",
    "--inject",
    root,
    "--",
    "hugo && ls",
  );
  assert.equal(missing.code, 1);
  assert.match(missing.stderr, /can't run `'hugo && ls'`[^]*sh -c/);
  assert.equal((await toolpress("serve", root, "--", "hugo")).code, 2);
});
