// The built packages in real Astro, Eleventy, VitePress, Vite and MkDocs projects, with no cargo on PATH.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { callTool, launch, listTools } from "../support/browser.js";
import { eventually } from "../support/dev-site.js";
import { readFiles } from "../support/files.js";
import { BLOCK } from "../support/inject.js";
import { MODERN, callOverMcp, connect } from "../support/mcp.js";
import {
  devServer,
  freePort,
  npmInstaller,
  pack,
  pythonWith,
  runIn,
  tryIn,
} from "../support/packages.js";
import { HOME, VITE_SITE, pluginSites, prices } from "../support/plugin-sites.js";
import { readJson, scratch, write } from "../support/site.js";
import { staticServer } from "../support/static-server.js";

const packages = await pack();
const packed = (ending) => packages.find((file) => file.endsWith(ending));
const [installInto, python, browser] = await Promise.all([
  npmInstaller(packed(".tgz")),
  pythonWith(packed(".whl")),
  launch(),
]);
after(() => browser.close());

const COMMON = ["get_page", "get_pan", "search_pages"];
/** A generator's first build may take a while on a busy machine. */
const PATIENCE_MS = 120_000;

async function project(files) {
  const root = scratch(files);
  if (!("mkdocs.yml" in files)) await installInto(root);
  return root;
}

async function newTab(t) {
  const tab = await browser.newPage();
  t.after(() => tab.close());
  return tab;
}

/** A dev server may reload the page at any moment. */
const call = (...args) => eventually(() => callTool(...args));

const hasTools = (tab, ...own) =>
  eventually(async () => {
    const names = (await listTools(tab)).map(({ name }) => name);
    assert.deepEqual(names.sort(), [...COMMON, ...own].sort());
  }, PATIENCE_MS);

const costs = (tab, price) =>
  eventually(async () =>
    assert.equal((await callTool(tab, "get_pan", { id: "wok" })).price, price),
  );

const finds = (tab, query, titles) =>
  eventually(async () => {
    const { items } = await callTool(tab, "search_pages", { query });
    assert.deepEqual(
      items.map(({ title }) => title),
      titles,
    );
  }, PATIENCE_MS);

async function assertDiaryIsHidden(tab) {
  await finds(tab, "leeks", ["Soup"]);
  await finds(tab, "zanzibar", []);
  for (const id of ["diary", "diary.html"])
    assert.equal((await call(tab, "get_page", { id })).error.code, "not_found");
}

/** Goes by links from the home page to the soup and the bread, and back. */
async function assertToolsFollow(tab, hasRouter) {
  const follow = (name) => tab.locator("main p").getByRole("link", { name, exact: true }).click();
  if (hasRouter) await tab.evaluate(() => (globalThis.isSameDocument = true));
  await follow("soup");
  await hasTools(tab, "get_soup");
  await follow("bread");
  await hasTools(tab, "get_bread");
  assert.deepEqual(await call(tab, "get_bread"), { dish: "bread" });
  await tab.goBack();
  await hasTools(tab, "get_soup");
  if (hasRouter) assert.ok(await tab.evaluate(() => "isSameDocument" in globalThis));
}

async function openDevServer(t, root, command) {
  const port = await freePort();
  const server = devServer(t, root, command(String(port)));
  const home = `http://localhost:${port}/shop/`;
  const tab = await newTab(t);
  await eventually(() => tab.goto(home), PATIENCE_MS);
  await hasTools(tab).catch((error) => assert.fail(`${error}\n${server.output()}`));
  return { server, home, tab };
}

test("both packages bring the command, and run nothing when installed", async () => {
  const root = await project({});
  assert.equal(readJson(root, "node_modules/toolpress/package.json").scripts, undefined);
  for (const command of [
    ["npx", "--no-install", "toolpress"],
    [path.join(python, "../toolpress")],
  ]) {
    assert.match(await runIn(root, ...command, "--version"), /^toolpress \d/);
    assert.equal((await tryIn(root, ...command, "no-such-command")).code, 2);
  }
});

for (const [name, site] of Object.entries(pluginSites(python))) {
  test(`${name}'s own build gives tools, and fails when they are wrong`, async (t) => {
    const root = await project(site.files);
    await runIn(root, ...site.build);
    const folder = path.join(root, site.out);
    assert.equal(readJson(folder, "agent/tools.json").site.url, HOME);
    for (const [file, text] of Object.entries(readFiles(folder))) {
      const isOurs = /^agent\/|^llms|\.md$/.test(file);
      assert.doesNotMatch(isOurs ? text : (text.match(BLOCK)?.[0] ?? ""), /zanzibar|diary/i, file);
      assert.doesNotMatch(text, /__toolpress/, file);
    }

    // Material's router goes by the sitemap's addresses, so the tab must be at the published ones.
    const host = await staticServer({ folder, base: "/shop/" });
    t.after(host.close);
    const tab = await newTab(t);
    await tab.route(`${HOME}**`, async (route) => {
      const url = route.request().url().replace(HOME, host.url);
      await route.fulfill({ response: await route.fetch({ url }) });
    });
    await tab.goto(HOME, { waitUntil: "networkidle" });
    await hasTools(tab);
    await costs(tab, 30);
    await assertDiaryIsHidden(tab);
    await assertToolsFollow(tab, site.hasRouter);

    write(root, { [`${site.data}/agent_tools.yaml`]: "- name: get_pan\n  fields: [id\n" });
    const { code, stdout, stderr } = await tryIn(root, ...site.build);
    assert.notEqual(code, 0);
    assert.match(stdout + stderr, /agent_tools\.yaml:2[^]*could not add the tools/);
  });

  test(`${name}'s dev server has the tools, and follows edits`, async (t) => {
    const root = await project(site.files);
    const { server, home, tab } = await openDevServer(t, root, site.dev);
    await costs(tab, 30);
    await assertDiaryIsHidden(tab);
    const { items } = await call(tab, "search_pages", { query: "leeks" });
    assert.equal(items[0].url, home + site.page("soup"));
    await assertToolsFollow(tab, false);

    write(root, { [`${site.data}/pans.csv`]: prices(45) });
    await costs(tab, 45);
    const client = await connect(MODERN, { site: home });
    assert.equal((await callOverMcp(client, "get_pan", { id: "wok" })).price, 45);
    await client.close();
    assert.match(await (await fetch(`${home}llms.txt`)).text(), /get_pan/);

    const bread = `${site.pages}/bread.md`;
    write(root, { [bread]: `${site.files[bread]}\nAdd caraway.\n` });
    await finds(tab, "caraway", ["Bread"]);
    write(root, {
      [bread]: readFileSync(path.join(root, bread), "utf8").replace(
        /^agent_tools.*/m,
        "agents: false",
      ),
    });
    await finds(tab, "caraway", []);

    const overlay = tab.locator("toolpress-overlay pre");
    write(root, { [`${site.data}/agent_tools.yaml`]: "- name: get_pan\n  fields: [id\n" });
    await overlay.getByText("never closes").waitFor();
    write(root, { [`${site.data}/agent_tools.yaml`]: site.files[`${site.data}/agent_tools.yaml`] });
    await overlay.waitFor({ state: "detached", timeout: PATIENCE_MS });

    const inspector = await newTab(t);
    await inspector.goto(`${home}__toolpress/#get_soup`);
    await inspector.getByText("Same answer").waitFor();
    assert.equal(await inspector.locator("#browser-route").innerText(), "through WebMCP");
    assert.ok(!existsSync(path.join(root, "uploaded")));

    server.kill();
    await eventually(() => assert.rejects(fetch(inspector.url())));
  });
}

test("a plain Vite project has the tools in its build and its dev server", async (t) => {
  const root = await project(VITE_SITE);
  const vite = [process.execPath, "node_modules/.bin/vite"];
  const { tab } = await openDevServer(t, root, (port) => [...vite, "--port", port]);
  await finds(tab, "kitchen", ["Shop"]);
  write(root, { "data/pans.csv": prices(45) });
  await costs(tab, 45);
  assert.ok(!existsSync(path.join(root, "dist")));

  await runIn(root, ...vite, "build");
  assert.equal(readJson(root, "dist/agent/tools/get_pan/key/wok.json").price, 45);
  assert.equal(readJson(root, "dist/agent/tools.json").site.url, HOME);
  assert.match(await runIn(root, "npx", "--no-install", "toolpress", "check"), /1 page of .*dist/);
});

test("Astro's dev server keeps its own files and its working pages", async (t) => {
  const { files, dev } = pluginSites(python).Astro;
  const root = await project(files);
  const { server, home, tab } = await openDevServer(t, root, dev);
  write(root, { "web/pages/bad.astro": "---\nthrow new Error('Unfinished');\n---" });
  await eventually(
    () => assert.match(server.output(), /in the background[^]*Unfinished/),
    PATIENCE_MS,
  );
  write(root, { "public/notes.md": "Mine.", "public/agent/list.json": "[]" });
  for (const [file, text] of [
    ["notes.md", "Mine."],
    ["agent/list.json", "[]"],
  ])
    await eventually(async () => assert.equal(await (await fetch(home + file)).text(), text));
  await eventually(() => tab.goto(`${home}soup/`));
  await hasTools(tab, "get_soup");
  assert.equal(await tab.locator("toolpress-overlay").count(), 0);
});

test('with `dev: "last-build"`, data tools work before any build, and nothing is built', async (t) => {
  const config = VITE_SITE["vite.config.js"].replace(
    "toolpress({",
    'toolpress({ dev: "last-build",',
  );
  const root = await project({ ...VITE_SITE, "vite.config.js": config });
  const vite = [process.execPath, "node_modules/.bin/vite"];
  const { tab } = await openDevServer(t, root, (port) => [...vite, "--port", port]);
  write(root, { "data/pans.csv": prices(45) });
  await costs(tab, 45);
  await finds(tab, "kitchen", []);
  await runIn(root, ...vite, "build");
  await finds(tab, "kitchen", ["Shop"]);
});
