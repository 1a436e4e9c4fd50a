// Both built-in themes in Chromium, on a static host with a sub-path and a strict Content-Security-Policy.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { violations } from "../support/axe.js";
import { launch } from "../support/browser.js";
import { binary, build, readJson, run, scratch } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { publishInTheme, sendStrictPolicy } from "../support/themed-site.js";

const HIGHLIGHTS = [
  "comment",
  "string",
  "number",
  "constant",
  "keyword",
  "type",
  "function",
  "tag",
  "attribute",
  "inserted",
  "deleted",
  "heading",
];
const ALERTS = ["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"];

const EXTRA_FILES = {
  "static/wide.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="200"/>',
  "content/blog/awkward.md": `---
title: A${"very".repeat(20)}long title with <b>markup</b> & "quotes"
date: 2020-01-01
tags: [software, C++]
---
https://example.org/${"long".repeat(60)} and \`${"code".repeat(60)}\`

![A wide picture](/wide.svg)


${ALERTS.map((kind) => `> [!${kind}]\n> Text with a [link](/about/).`).join("\n\n")}

<pre tabindex="0"><code>${HIGHLIGHTS.map((name) => `<span class="hl-${name}">${name}</span>`).join(" ")}</code></pre>

|${" Column |".repeat(20)}
|${"---|".repeat(20)}
|${" cell |".repeat(20)}

<iframe width="1200" title="An embed"></iframe>

<table tabindex="0"><tr>${"<td>A raw cell</td>".repeat(20)}</tr></table>

<figure><img src="/wide.svg" alt="Wide"><figcaption>A raw figure</figcaption></figure>

</div>
`,
  "content/fields.md": `---
title: Every field
agent_forms:
  - name: fill_every_field
    title: All the types
    description: Fill in one field of every type, for the visitor to send.
    action: /about/
    fields:
${["text", "email", "url", "tel", "number", "date", "search", "textarea", "checkbox"].map((type) => `      - { name: a_${type}, type: ${type}, description: A hint. }`).join("\n")}
---
Text.
`,
  ...Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [
      `content/blog/walrus-${n}.md`,
      `---\ntitle: Walrus ${n}\ndate: 2019-01-${10 + n}\n---\nA walrus <b>sighting</b>.`,
    ]),
  ),
};

const PAGES = {
  home: "",
  "second page": "page/2/",
  section: "blog/",
  post: "blog/a-clipboard-that-forgets/",
  "post with components": "blog/reading-a-tide-curve/",
  "Japanese post": "blog/tide-clock-in-japanese/",
  "awkward post": "blog/awkward/",
  "page drawn from data": "products/",
  "table of records": "events/",
  "POST form": "contact/",
  "bound form": "finder/",
  "form with every field": "fields/",
  tags: "tags/",
  tag: "tags/software/",
  search: "search/",
  agents: "agents/",
  404: "404.html",
};

let browser;
const hosts = {};

before(async () => {
  browser = await launch({ webmcp: false });
  for (const theme of ["default", "minimal"]) {
    const host = (hosts[theme] = await staticServer({ base: "/repo/" }));
    await publishInTheme(host, theme, EXTRA_FILES);
    sendStrictPolicy(host);
  }
});

after(async () => {
  Object.values(hosts).forEach((host) => host.close());
  await browser?.close();
});

/** Opens a page, and records its requests and everything it logs. */
async function open(t, url, options = {}) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  const [requests, logged] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => logged.push(message.text()));
  page.on("pageerror", (error) => logged.push(error.message));
  assert.equal((await page.goto(url)).status(), 200);
  return { page, requests, logged };
}

/** Builds a small site with the default theme, and gives its host. */
async function publish(t, files, ...args) {
  const host = await staticServer();
  t.after(host.close);
  host.folder = await build(scratch(files), ...args);
  return host;
}

for (const theme of ["default", "minimal"]) {
  describe(`the ${theme} theme`, () => {
    for (const [kind, address] of Object.entries(PAGES)) {
      test(`${kind}: accessible, fits a phone, logs nothing and asks only its own site`, async (t) => {
        const { url } = hosts[theme];
        const { page, requests, logged } = await open(t, url + address, {
          viewport: { width: 320, height: 700 },
        });
        assert.deepEqual(logged, []);
        assert.deepEqual(
          requests.filter(
            (request) => !request.startsWith(url) || request.startsWith(`${url}agent/`),
          ),
          [],
        );
        assert.equal(await page.locator("h1").count(), 1);
        const icon = await page.locator("link[rel=icon]").evaluate((link) => link.href);
        assert.equal((await fetch(icon)).status, 200);
        assert.equal(
          await page.evaluate(() => document.documentElement.scrollWidth > innerWidth),
          false,
          "it scrolls sideways",
        );
        assert.deepEqual(await violations(page), []);
      });
    }

    test("a reader can find the feed", async (t) => {
      const { page } = await open(t, hosts[theme].url);
      assert.equal(
        await page.getByRole("link", { name: "Feed" }).getAttribute("href"),
        "/repo/atom.xml",
      );
    });

    test("a post is accessible on a wide screen, and loads no script but the switch's", async (t) => {
      const { page, requests } = await open(t, hosts[theme].url + PAGES.post, {
        viewport: { width: 1400, height: 900 },
      });
      assert.deepEqual(
        requests.filter((request) => request.endsWith(".js")),
        theme === "default" ? [`${hosts.default.url}scheme.js`] : [],
      );
      assert.deepEqual(await violations(page), []);
    });

    test("search finds a post without WebMCP, and its link opens it", async (t) => {
      const { page, logged } = await open(t, `${hosts[theme].url}search/`);
      await page.getByRole("searchbox").fill("twelfths");
      await page.getByRole("searchbox").press("Enter");
      const hit = page.getByRole("link", { name: "Reading a tide curve" });
      await hit.waitFor();
      assert.deepEqual(logged, []);
      assert.deepEqual(await violations(page), []);
      await hit.click();
      await page.waitForURL(hosts[theme].url + PAGES["post with components"]);
    });

    test("without JavaScript a post is readable, and search says what it needs", async (t) => {
      const { page } = await open(t, hosts[theme].url + PAGES.post, { javaScriptEnabled: false });
      assert.match(await page.locator("main").innerText(), /An entry lives for seven days/);
      await page.goto(`${hosts[theme].url}search/`);
      assert.match(await page.locator("main").innerText(), /needs JavaScript/);
    });
  });
}

describe("the default search page", () => {
  const titles = (page) => page.locator(".results h2").allInnerTexts();
  const status = (page, text) => page.getByRole("status").filter({ hasText: text }).waitFor();

  test("reads ?q=, pages through the results, and keeps the address in step with typing", async (t) => {
    const { page } = await open(t, `${hosts.default.url}search/?q=walrus`);
    await status(page, "12 results");
    assert.equal((await titles(page)).length, 10);
    await page.getByRole("button", { name: "More results" }).click();
    await page.locator(".results li").nth(11).waitFor();
    assert.equal(new Set(await titles(page)).size, 12);
    assert.equal(await page.getByRole("button", { name: "More results" }).count(), 0);

    await page.getByRole("searchbox").fill("満潮");
    await status(page, "1 result");
    assert.deepEqual(await titles(page), ["潮時計が日本語に対応しました"]);
    assert.equal(await page.locator(".results mark").first().innerText(), "満潮");
    assert.equal(new URL(page.url()).searchParams.get("q"), "満潮");

    await page.getByRole("searchbox").fill("zzzqqq");
    await status(page, "Nothing found");
    assert.deepEqual(await titles(page), []);
  });

  test("shows markup in a title as text", async (t) => {
    const { page } = await open(t, `${hosts.default.url}search/?q=markup`);
    await status(page, "1 result");
    assert.match((await titles(page))[0], /<b>markup<\/b> & "quotes"/);
  });

  test("says so when the runtime can't be loaded", async (t) => {
    const { page } = await open(t, `${hosts.default.url}search/`);
    await page.route("**/runtime.js", (route) => route.abort());
    await page.getByRole("searchbox").fill("walrus");
    await status(page, "could not be loaded");
    assert.deepEqual(await titles(page), []);
  });

  test("keeps its links on a preview host", async (t) => {
    const host = await publish(t, {
      "toolpress.yaml": "base_url: https://example.org/",
      "content/otter.md": "# Otter\n\nAn otter.",
    });
    const { page } = await open(t, `${host.url}search/?q=otter`);
    assert.equal(
      await page.locator(".results a").evaluate((link) => link.href),
      `${host.url}otter/`,
    );
  });
});

test("each toolpress command on the agents page copies, and runs as copied", async (t) => {
  const { url, folder } = hosts.default;
  const { page } = await open(t, `${url}agents/`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  async function copy(row) {
    await row.getByRole("button").click();
    await row.getByText("Copied").waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  }

  assert.equal(
    (await copy(page.locator(".command").first())).replaceAll("'", ""),
    `toolpress mcp ${url}`,
  );
  const rows = await page.locator(".command", { hasText: "toolpress call" }).all();
  assert.equal(rows.length, readJson(folder, "agent/tools.json").tools.length);
  for (const row of rows) {
    const command = await copy(row);
    const { code, stdout, stderr } = await run("sh", [
      "-c",
      `toolpress() { "$0" "$@"; }; ${command}`,
      binary,
    ]);
    assert.equal(code, 0, `${command}\n${stdout}${stderr}`);
  }
});

test("extra sets the default theme's labels, date format and footer, and head.html adds to its head", async (t) => {
  const host = await publish(t, {
    "toolpress.yaml": `base_url: https://example.org/\nlanguage: ja\nextra: { date_format: "%Y年%-m月%-d日", footer: 架空のサイト, labels: { search: 検索 } }`,
    "templates/head.html": '<meta name="theme-color" content="teal">',
    "content/post.md": "---\ntitle: 記事\ndate: 2026-03-01\n---\n本文。",
  });
  const { page } = await open(t, `${host.url}post/`);
  assert.equal(await page.locator("time").innerText(), "2026年3月1日");
  assert.equal(await page.locator(".masthead nav a").last().innerText(), "検索");
  assert.match(await page.locator("footer").innerText(), /架空のサイト/);
  assert.equal(await page.locator("head meta[name=theme-color]").getAttribute("content"), "teal");
});
