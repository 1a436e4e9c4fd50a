// An open tab keeps up with the dev server, in Chromium and in Firefox.
import assert from "node:assert/strict";
import { cpSync, renameSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { STOCK_BROWSERS } from "../support/browser.js";
import { devSite, eventually } from "../support/dev-site.js";
import { serve } from "../support/serve.js";
import { scratch } from "../support/site.js";

const config = (basePath = "/", more = "") => `base_url: https://example.org${basePath}\n${more}`;
const SITE = { "toolpress.yaml": config(), "content/about.md": "First." };
const withPolicy = (policy, text) =>
  `<!doctype html><html><head><meta http-equiv="content-security-policy" content="${policy}"><meta charset="utf-8"></head><body>${text}`;

for (const [name, launch] of Object.entries(STOCK_BROWSERS)) {
  describe(`live reload in ${name}`, () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser?.close());

    async function start(t, address, files, host = "127.0.0.1") {
      const site = await devSite(t, { ...SITE, ...files });
      const page = await browser.newPage({ viewport: { width: 500, height: 600 } });
      t.after(() => page.close());
      await page.goto(site.origin.replace("127.0.0.1", host) + address);
      const has = (read, wanted) =>
        eventually(async () => assert.match(await page.evaluate(read), wanted));
      const shows = (wanted) => has(() => document.documentElement.outerHTML, wanted);
      return { site, page, has, shows };
    }

    test("a tab outlives markup that swallows the rest of the page", async (t) => {
      const { site, shows } = await start(t, "/about/");
      for (const [number, markup] of [
        "<!-- todo",
        "<title>",
        "<textarea>",
        "<plaintext>",
      ].entries()) {
        site.write({ "content/about.md": `Broken${number}\n\n${markup}` });
        await shows(new RegExp(`Broken${number}`));
      }
      site.write({ "content/about.md": "Mended." });
      await shows(/Mended/);
    });

    test("a static page reloads, however little of a document it is", async (t) => {
      const { site, shows } = await start(t, "/a.html", { "static/a.html": "" });
      const utf16 = Buffer.from("\ufeff<p>Wide", "utf16le");
      for (const [saved, text] of [
        ["<!-- Open", /Open/],
        [utf16, /Wide/],
        ["Plain", /Plain/],
      ]) {
        site.write({ "static/a.html": saved });
        await shows(text);
      }
    });

    test('the plain "Not found" gives way to a new page', async (t) => {
      const { site, shows } = await start(t, "/new/", {
        "toolpress.yaml": config("/", "theme: bare"),
        "themes/bare/templates/page.html": "{{ page.content }}",
      });
      await shows(/Not found/);
      site.write({ "content/new.md": "Arrived." });
      await shows(/Arrived/);
    });

    test("a page reloads under a policy, which still forbids all that it did", async (t) => {
      const policies = [
        "default-src 'none'",
        "script-src 'nonce-a' 'strict-dynamic'; CONNECT-SRC https://example.org; upgrade-insecure-requests",
      ];
      const { site, page, shows } = await start(t, "/a.html", { "static/a.html": "" });
      for (const [number, policy] of policies.entries()) {
        site.write({ "static/a.html": withPolicy(policy, `Policy${number}`) });
        await shows(new RegExp(`Policy${number}`));
        const fetched = () =>
          fetch("/llms.txt").then(
            () => "fetched",
            () => "blocked",
          );
        assert.equal(await page.evaluate(fetched), "blocked");
      }
      site.write({ "static/a.html": "Free" });
      await shows(/Free/);
    });

    test("a tab follows the base path, and the terminal names the new address", async (t) => {
      const { site, has, shows } = await start(t, "/about/?a=1#top");
      for (const basePath of ["/repo/", "/about/", "/"]) {
        site.write({ "toolpress.yaml": config(basePath) });
        await has(() => location.href, new RegExp(`^${site.origin}${basePath}about/\\?a=1#top$`));
        await shows(/First/);
        await eventually(() =>
          assert.ok(site.stdout().endsWith(`Serving ${site.origin}${basePath}\n`)),
        );
      }
    });

    for (const isReloaded of [false, true]) {
      test(`a tab follows its page through a broken restart${isReloaded ? " and a reload" : ""}`, async (t) => {
        const { site, page, has, shows } = await start(t, "/repo/about/", {
          "toolpress.yaml": config("/repo/"),
        });
        await site.close();
        site.write({ "toolpress.yaml": config("/site/", "title: [") });
        const restarted = await serve(site.root, "--port", new URL(site.origin).port);
        t.after(restarted.close);
        await shows(/toolpress-overlay/);
        if (isReloaded) await page.reload();
        site.write({ "toolpress.yaml": config("/site/") });
        await has(() => location.pathname, /^\/site\/about\/$/);
        await shows(/First/);
      });
    }

    test("tabs follow a language's prefix, and a page's new address", async (t) => {
      const about = (front) => `---\ntags: [me]\n${front}\n---\nFirst.`;
      const { site, has } = await start(t, "/about/", { "content/about.md": about("") });
      const term = await browser.newPage();
      t.after(() => term.close());
      await term.goto(`${site.origin}/tags/me/`);
      for (const [files, aboutPath, termPath] of [
        [
          { "toolpress.yaml": config("/", "languages: { en: { prefix: true } }") },
          "/en/about/",
          "/en/tags/me/",
        ],
        [{ "toolpress.yaml": config("/repo/") }, "/repo/about/", "/repo/tags/me/"],
        [{ "content/about.md": about("slug: 私") }, "/repo/%E7%A7%81/", "/repo/tags/me/"],
      ]) {
        site.write(files);
        await has(() => location.pathname, new RegExp(`^${aboutPath}$`));
        await eventually(async () =>
          assert.equal(await term.evaluate(() => location.pathname), termPath),
        );
      }
    });

    test("a tab outlives the site's folder being replaced with a copy", async (t) => {
      const { site, shows } = await start(t, "/about/");
      for (const text of ["Second", "Third"]) {
        const old = `${scratch()}/old`;
        renameSync(site.root, old);
        cpSync(old, site.root, { recursive: true });
        for (const edit of [`${text}.`, `${text} again.`]) {
          site.write({ "content/about.md": edit });
          await shows(new RegExp(edit));
        }
      }
    });

    for (const [how, head] of [
      ["site.base_url", '<link rel="stylesheet" href="{{ site.base_url }}own.css">'],
      ["@import", '<style>@import "/own.css";</style>'],
    ]) {
      test(`a stylesheet that ${how} names changes in a tab on localhost`, async (t) => {
        const files = { "templates/head.html": head, "static/own.css": "h1 { order: 1 }" };
        const { site, page, has } = await start(t, "/about/", files, "localhost");
        await page.evaluate(() => (globalThis.isSameDocument = true));
        site.write({ "static/own.css": "h1 { order: 2 }" });
        await has(() => getComputedStyle(document.querySelector("h1")).order, /2/);
        assert.ok(await page.evaluate(() => "isSameDocument" in globalThis));
        await page.reload();
        await has(() => getComputedStyle(document.querySelector("h1")).order, /2/);
      });
    }

    test("after a broken start nothing claims a good build, and long lines wrap", async (t) => {
      const { site, page, has, shows } = await start(t, "/about/", {
        "toolpress.yaml": config("/repo/"),
        "data/a.yaml": "a: [",
      });
      site.write({ "data/a.yaml": `${"long".repeat(60)}: [` });
      const overlay = () => document.querySelector("toolpress-overlay").shadowRoot.textContent;
      await has(overlay, /longlong/);
      await shows(/longlong/);
      await eventually(() => assert.match(site.stderr(), /no site to show yet/));
      assert.doesNotMatch((await page.evaluate(overlay)) + site.stderr(), /last good/);
      const overflow = await page.evaluate(() => {
        const text = document.querySelector("toolpress-overlay").shadowRoot.querySelector("pre");
        return text.scrollWidth - text.clientWidth;
      });
      assert.equal(overflow, 0);

      site.write({ "data/a.yaml": "a: []" });
      await shows(/First/);
    });
  });
}

test("a burst of saves asks for no second reload while one is pending", async (t) => {
  const browser = await STOCK_BROWSERS.Chromium();
  t.after(() => browser.close());
  const site = await devSite(t, SITE);
  const page = await browser.newPage();
  let messages = 0;
  page.on("websocket", (socket) => socket.on("framereceived", () => messages++));
  await page.goto(`${site.url}about/`);
  await eventually(() => assert.equal(messages, 1));
  // Each reload is counted, and stays pending.
  await page.evaluate(() => {
    globalThis.reloads = 0;
    globalThis.navigation.addEventListener("navigate", (event) => {
      globalThis.reloads++;
      event.preventDefault();
    });
  });
  for (const number of [1, 2, 3]) {
    const earlier = messages;
    site.write({ "content/about.md": `Save ${number}.` });
    await eventually(() => assert.ok(messages > earlier));
  }
  assert.equal(await page.evaluate(() => globalThis.reloads), 1);
});
