// What `inject` changes in the host's output, and what it leaves.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, rmSync, statSync, watch } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { callTool, launch } from "../support/browser.js";
import { listFiles, readFiles } from "../support/files.js";
import { BLOCK, CONFIG, hostSite, html, injected, withoutBlock } from "../support/inject.js";
import { binary, readJson, write } from "../support/site.js";
import { staticServer } from "../support/static-server.js";

const browser = await launch();
after(() => browser.close());

async function open(t, site) {
  const host = await staticServer({ folder: site.out });
  t.after(host.close);
  const page = await browser.newPage();
  return async (file) => (await page.goto(host.url + file), page);
}

const ODD_PAGES = {
  minified:
    "<!doctype html><html lang=en><head><meta charset=utf-8><title>T</title></head><body><p>Text",
  "no-head": "<!DOCTYPE html><title>T</title><p>Text",
  "no-head-with-html":
    '<!DOCTYPE html><html lang="en"><body><header>H</header><p>Text</p></body></html>',
  "no-doctype": "<html><body><p>Text</p></body></html>",
  "upper-case":
    '<!DOCTYPE HTML>\r\n<HTML>\r\n<HEAD PROFILE="a>b">\r\n<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=utf-8">\r\n</HEAD><BODY>Text',
  bom: "\ufeff<!doctype html><title>T</title><p>Text",
  "false-heads":
    '<!-- <head> --><!doctype html><html><head><script>"<head><meta charset=x>"</script><title><head></title></head><p>Text',
  "late-charset":
    '<!doctype html><html><head><title>T</title><link rel="icon" href="data:,"><meta charset="utf-8"></head><p>Text',
  "xml-prolog":
    '<?xml version="1.0"?>\n<!DOCTYPE html><html xmlns="http://www.w3.org/1999/xhtml"><head><title>T</title></head><body>Text</body></html>',
  "markers-in-body": html("T", "<p>Text</p><!--toolpress-->kept<!--/toolpress-->"),
  base: html("T", undefined, '<base href="/elsewhere/">'),
  "latin-1": Buffer.from(
    '<!doctype html><meta charset="iso-8859-1"><title>Caf\xe9</title><p>Caf\xe9',
    "latin1",
  ),
  "deeply-nested": html("T", "<div>".repeat(5000)),
  "東京 駅": html("T"),
};

test("odd HTML gets a working block in its head, and keeps every other byte", async (t) => {
  const site = hostSite(
    Object.fromEntries(
      Object.entries(ODD_PAGES).map(([name, text]) => [`public/${name}.html`, text]),
    ),
  );
  const before = readFiles(site.out);
  const warnings = await site.inject();
  assert.deepEqual(warnings.match(/(?<=^warning\[unreadable-page\]: public\/)\S+/gm).sort(), [
    "deeply-nested.html",
    "latin-1.html",
  ]);
  const [now, visit] = [readFiles(site.out), await open(t, site)];

  for (const [file, text] of Object.entries(before)) {
    await t.test(file, async () => {
      assert.equal(withoutBlock(now[file]), text);
      assert.ok(
        now[file].search(/<meta (charset="?utf|charset="iso|http-equiv)/i) < 1024,
        "the charset stays near the start",
      );
      const page = await visit(file);
      const parsed = await page.evaluate(() => [
        document.getElementById("toolpress-tools").parentNode.nodeName,
        document.compatMode,
      ]);
      assert.deepEqual(parsed, ["HEAD", file === "no-doctype.html" ? "BackCompat" : "CSS1Compat"]);
      assert.equal((await callTool(page, "get_page", { id: "minified.html" })).text.trim(), "Text");
    });
  }
  await site.inject();
  assert.deepEqual(readFiles(site.out), now);
});

test("a <base> on another origin doesn't lead the tools there", async (t) => {
  const elsewhere = await staticServer();
  t.after(elsewhere.close);
  const site = await injected({
    "public/a.html": html("A", undefined, `<base href="${elsewhere.url}">`),
  });
  const page = await (await open(t, site))("a.html");
  assert.equal((await callTool(page, "get_page", { id: "a.html" })).title, "A");
  assert.deepEqual(elsewhere.requests, []);
});

test("redirect stubs, fragments and services' proof files stay as they are", async () => {
  const files = {
    "old.html": '<!doctype html><meta http-equiv="refresh" content="0; url=/">',
    "part.html": "<li>One more result</li>",
    "google1234.html": "google-site-verification: google1234.html",
    "empty.html": "",
  };
  const site = hostSite({ "public/index.html": html("Home") });
  write(site.out, files);
  await site.inject();
  for (const [name, text] of Object.entries(files))
    assert.equal(readFileSync(path.join(site.out, name), "utf8"), text);
});

const tool = (name) =>
  `- { name: ${name}, description: Return the opening hours of the shop., value: nine to five }`;
const SHOP = {
  "data/agent_tools.yaml": tool("get_hours"),
  "public/index.html": html("Home"),
  "public/a/index.html": html("Apples"),
};

test("a second run writes no file", async () => {
  const site = await injected(SHOP);
  const stamps = () =>
    listFiles(site.out).map((name) => [
      name,
      statSync(path.join(site.out, name), { bigint: true }).ctimeNs,
    ]);
  const before = stamps();
  assert.doesNotMatch(await site.inject(), /warning/);
  assert.deepEqual(stamps(), before);
});

test("a run after a change gives what a first run would", async () => {
  const change = {
    "data/agent_tools.yaml": tool("get_times"),
    "public/b/index.html": html("Beans"),
  };
  const site = await injected(SHOP);
  write(site.root, change);
  rmSync(path.join(site.out, "a/index.html"));
  await site.inject();
  const fresh = await injected({ ...SHOP, ...change, "public/a/index.html": null });
  assert.deepEqual(readFiles(site.out), readFiles(fresh.out));
  assert.doesNotMatch(JSON.stringify(readFiles(site.out)), /get_hours|Apples/);
});

test("a run that is killed while it writes can be run again", async () => {
  const files = {
    ...SHOP,
    ...Object.fromEntries(
      Array.from({ length: 300 }, (_, n) => [`public/p${n}.html`, html(`Page ${n}`)]),
    ),
  };
  const whole = await injected(files);
  const everything = (site) => readdirSync(site.out, { recursive: true }).sort();
  for (const firstSign of [/^\.toolpress/, /^agent$/, /\.md$/, /\.html$/]) {
    const site = hostSite(files);
    const before = readFiles(site.out);
    const watcher = watch(site.out, (_, name) => firstSign.test(name) && child.kill("SIGKILL"));
    const child = spawn(binary, ["inject", "public"], { cwd: site.root, stdio: "ignore" });
    await once(child, "close");
    watcher.close();
    const left = readFiles(site.out);
    for (const [name, text] of Object.entries(before))
      assert.equal(withoutBlock(left[name]), text, `${name} is whole`);

    await site.inject("--strict");
    assert.deepEqual(readFiles(site.out), readFiles(whole.out));
    assert.deepEqual(everything(site), everything(whole));
  }
});

test("the host's llms.txt and twin are kept, with a warning, at every run", async () => {
  const own = { "llms.txt": "# Mine\n", "a/index.md": "Mine too\n" };
  const site = hostSite(SHOP);
  write(site.out, own);
  for (const warnings of [await site.inject(), await site.inject()]) {
    assert.deepEqual(warnings.match(/(?<=^warning\[host-file\]: public\/)\S+/gm).sort(), [
      "a/index.md",
      "llms.txt",
    ]);
  }
  assert.equal((await site.tryInject("--strict")).code, 1);
  write(site.root, { "toolpress.yaml": `${CONFIG}twins: false\nallow: [host-file]` });
  await site.inject("--strict");
  for (const [name, text] of Object.entries(own)) assert.equal(readFiles(site.out)[name], text);
});

test("a file that the host writes over an earlier run's becomes the host's", async () => {
  const site = await injected(SHOP);
  write(site.out, { "llms.txt": "# Mine\n", "a/index.md": "Mine too\n" });
  write(site.root, { "toolpress.yaml": `${CONFIG}twins: false` });
  assert.match(await site.inject(), /warning\[host-file\].*llms\.txt/);
  const now = readFiles(site.out);
  assert.deepEqual(
    [now["llms.txt"], now["a/index.md"], now["index.md"]],
    ["# Mine\n", "Mine too\n", undefined],
  );
});

test("a host's file where the tools must go is an error, and nothing is written", async () => {
  const site = hostSite({ ...SHOP, "public/agent/tools.json": '{"mine": true}' });
  const before = readFiles(site.out);
  const { code, stderr } = await site.tryInject();
  assert.equal(code, 1);
  assert.match(stderr, /agent\/tools\.json is the site's own file/);
  assert.deepEqual(readFiles(site.out), before);
});

test("the host's _headers keeps its rules, and gains ours once", async () => {
  const own = "/*\n  X-Frame-Options: DENY\n";
  const site = await injected({
    ...SHOP,
    "toolpress.yaml": `${CONFIG}host: cloudflare`,
    "public/_headers": own,
  });
  const merged = readFiles(site.out)._headers;
  assert.ok(merged.includes(own) && /Access-Control-Allow-Origin/i.test(merged), merged);
  await site.inject();
  assert.equal(readFiles(site.out)._headers, merged);
});

test("a CSP <meta> that blocks the loader gets a warning, and its hash mends the page", async (t) => {
  // Before the charset, the policy comes before the loader and so applies to it.
  const page = (policy) =>
    `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><meta charset="utf-8"><title>A</title><p>Text`;
  const site = await injected({ "public/a.html": page("default-src 'self'") });
  const hash = readJson(site.out, "agent/tools.json").csp_hash;
  assert.match(site.warnings, /^warning\[.*csp.*\][^]*a\.html:1/m);
  assert.ok(site.warnings.includes(`'${hash}'`), site.warnings);
  const visit = await open(t, site);
  await assert.rejects(callTool(await visit("a.html"), "search_pages"), /no tool/);

  write(site.out, {
    "a.html": page(`default-src 'self' '${hash}'`),
    "b.html": page("img-src 'none'"),
  });
  await site.inject("--strict");
  assert.match(readFiles(site.out)["b.html"], BLOCK);
  assert.equal((await callTool(await visit("a.html"), "search_pages")).total, 2);
});
