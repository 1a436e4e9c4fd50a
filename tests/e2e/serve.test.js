// The dev server as a static host, and what it refuses.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { test } from "node:test";
import { devSite } from "../support/dev-site.js";
import { readFiles } from "../support/files.js";
import { serveWith } from "../support/serve.js";
import { build, scratch, toolpress } from "../support/site.js";

const bytes = (length) => Buffer.from(Array.from({ length }, (_, at) => at % 251));
const MEDIA = { "short.mp4": bytes(1000), "long.mp4": bytes(1_500_000) };
const SITE = {
  "toolpress.yaml": "title: Shop\nbase_url: https://example.org/repo/\n",
  "content/hello.md": "# Hello\n\n![Logo](/logo.svg) [Next](東京.md#part)\n",
  "content/東京.md": "# Tokyo\n\n## Part\n",
  "content/later.md": "---\ndraft: true\n---\nUnfinished.\n",
  "data/products.yaml":
    "- { id: pen, name: Blue pen, price: 3 }\n- { id: ink, name: Blue ink, price: 30 }\n",
  "data/agent_tools.yaml": `
- { name: get_product, description: Return one product in full by its id., from: data/products, key: id }
- name: search_products
  description: Find products by keyword and highest price.
  from: data/products
  search: [name]
  filters: { max_price: { field: price, op: lte, description: Highest price. } }
`,
  "static/logo.svg": "<svg/>",
  "static/extra.css": "p {}",
  "static/app.wasm": "\0asm",
  "static/a b+c.txt": "spaced",
  "static/.well-known/security.txt": "Contact: mailto:security@example.org",
  "static/short.mp4": MEDIA["short.mp4"],
  "static/long.mp4": MEDIA["long.mp4"],
  ...Object.fromEntries(
    [".env", "static/.env", "static/.git/config", "content/.notes.md", "notes.txt"].map((name) => [
      name,
      "SECRET",
    ]),
  ),
};

test("the dev server is a static host", async (t) => {
  const site = await devSite(t, SITE);

  await t.test(
    "it listens on the loopback address, under the base path, and links to itself",
    async () => {
      assert.match(site.url, /^http:\/\/127\.0\.0\.1:\d+\/repo\/$/);
      const { text } = await site.get("/repo/hello/");
      assert.ok(text.includes('src="/repo/logo.svg"'));
      assert.ok(text.includes(`href="/repo/${encodeURI("東京")}/#part"`));
      for (const file of [
        "hello/",
        "hello/index.md",
        "atom.xml",
        "llms.txt",
        "agent/tools.json",
        "agent/tools/search_pages.json",
      ]) {
        const { text } = await site.get(`/repo/${file}`);
        assert.ok(text.includes(site.url) && !text.includes("example.org"), file);
      }
    },
  );

  await t.test("each file has its content type", async () => {
    const types = {
      "": /^text\/html; charset=utf-8$/,
      "hello/index.html": /^text\/html/,
      "hello/index.md": /^text\/markdown; charset=utf-8$/,
      "extra.css?v=2": /^text\/css/,
      "logo.svg": /^image\/svg\+xml$/,
      "app.wasm": /^application\/wasm$/,
      "short.mp4": /^video\/mp4$/,
      "atom.xml": /xml/,
      "agent/tools.json": /^application\/json/,
      "agent/runtime.js": /^text\/javascript/,
      "a%20b+c.txt": /^text\/plain/,
      ".well-known/security.txt": /^text\/plain/,
      [encodeURI("東京/")]: /^text\/html/,
    };
    for (const [file, type] of Object.entries(types)) {
      const { status, headers } = await site.get(`/repo/${file}`);
      assert.equal(status, 200, file);
      assert.match(headers["content-type"], type, file);
    }
  });

  await t.test(
    "a folder redirects to its trailing slash, and the root to the base path",
    async () => {
      const redirects = {
        "/": "/repo/",
        "/repo": "/repo/",
        "/repo/hello": "/repo/hello/",
        "/repo/hello?a=1": "/repo/hello/?a=1",
      };
      for (const [from, to] of Object.entries(redirects)) {
        const { status, headers } = await site.get(from);
        assert.deepEqual([Math.floor(status / 100), headers.location], [3, to], from);
      }
    },
  );

  await t.test("a missing file and a path outside the base get the 404 page", async () => {
    const page = await site.get("/repo/404.html");
    for (const missing of [
      "/repo/nothing/",
      "/repo/logo.svg/",
      "/repo/agent/",
      "/hello/",
      "/repository/",
    ]) {
      const { status, text } = await site.get(missing);
      assert.deepEqual([status, text], [404, page.text], missing);
    }
  });

  await t.test("HEAD gives the length alone, and POST is refused", async () => {
    const head = await site.get("/repo/short.mp4", { method: "HEAD" });
    assert.deepEqual([head.status, head.headers["content-length"], head.text], [200, "1000", ""]);
    assert.equal((await site.get("/repo/hello/", { method: "POST" })).status, 405);
  });

  await t.test("media comes in ranges, from memory and from disk", async () => {
    for (const [name, whole] of Object.entries(MEDIA)) {
      const ranged = (range) => site.get(`/repo/${name}`, { headers: { range: `bytes=${range}` } });
      const last = whole.length - 1;
      const ranges = [
        ["0-0", 0, 0],
        ["10-19", 10, 19],
        ["900-", 900, last],
        ["-5", last - 4, last],
        ["990-9999999", 990, last],
      ];
      for (const [range, start, end] of ranges) {
        const { status, headers, bytes } = await ranged(range);
        assert.deepEqual(
          [status, headers["content-range"]],
          [206, `bytes ${start}-${end}/${whole.length}`],
        );
        assert.ok(bytes.equals(whole.subarray(start, end + 1)), `${name} ${range}`);
      }
      const beyond = await ranged(`${whole.length}-`);
      assert.deepEqual(
        [beyond.status, beyond.headers["content-range"]],
        [416, `bytes */${whole.length}`],
      );
      const all = await site.get(`/repo/${name}`);
      assert.equal(all.headers["accept-ranges"], "bytes");
      const head = await site.get(`/repo/${name}`, { method: "HEAD" });
      assert.deepEqual([head.headers["content-length"], head.bytes.length], [`${whole.length}`, 0]);
      assert.ok(all.bytes.equals(whole));
    }
  });

  await t.test("agent/call answers any call, with a status that fits", async () => {
    const call = async (rest) => {
      const { status, text } = await site.get(`/repo/agent/call/${rest}`);
      return { status, ...JSON.parse(text) };
    };
    assert.equal(
      JSON.parse((await site.get("/repo/agent/tools.json")).text).call_url,
      `${site.url}agent/call/`,
    );
    assert.deepEqual(await call("get_product?id=ink"), {
      status: 200,
      id: "ink",
      name: "Blue ink",
      price: 30,
    });
    const found = await call("search_products?query=blue+things&max_price=20");
    assert.deepEqual(
      [found.items.map(({ id }) => id), found.arguments],
      [["pen"], { query: "blue things", max_price: 20 }],
    );
    assert.equal((await call(`get_page?id=${encodeURI("東京")}`)).title, "Tokyo");
    const failures = {
      "search_products?max_price=cheap": [400, "invalid_arguments"],
      "search_products?colour=blue": [400, "invalid_arguments"],
      get_product: [400, "invalid_arguments"],
      "get_page?id=nothing": [404, "not_found"],
      no_such_tool: [404, "not_found"],
    };
    for (const [rest, expected] of Object.entries(failures)) {
      const { status, error } = await call(rest);
      assert.deepEqual([status, error.code], expected, rest);
    }
  });

  await t.test("a path with .., a dot-file or a source file gets nothing", async () => {
    const outside = [
      "../notes.txt",
      "../../notes.txt",
      "%2e%2e/notes.txt",
      "..%2fnotes.txt",
      "..%5cnotes.txt",
      "hello/../logo.svg",
    ];
    const sources = [
      ".env",
      "%2eenv",
      ".git/config",
      ".notes.md",
      ".notes/",
      "notes.txt",
      "toolpress.yaml",
      "data/products.yaml",
    ];
    for (const folder of ["/", "/repo/", "/__toolpress/", "/repo/agent/call/"]) {
      for (const name of [...outside, ...sources]) {
        const { status, text } = await site.get(folder + name);
        assert.equal(status, 404, folder + name);
        assert.doesNotMatch(text, /SECRET/, folder + name);
      }
    }
  });

  await t.test("a foreign Host or Origin gets nothing", async () => {
    const { port } = new URL(site.url);
    const foreign = [
      { host: `other.test:${port}` },
      { host: "127.0.0.1.other.test" },
      { host: "localhost.other.test" },
      { origin: "https://other.test" },
    ];
    for (const headers of foreign) {
      for (const file of [
        "/repo/hello/",
        "/repo/agent/call/get_product?id=pen",
        "/mcp",
        "/__toolpress/tools.json",
        "/__toolpress/events",
      ]) {
        const { status, text } = await site.get(file, { headers });
        assert.equal(status, 403, `${file} with ${JSON.stringify(headers)}`);
        assert.doesNotMatch(text, /Hello|pen|Shop/);
      }
    }
    assert.equal(
      (await site.get("/repo/hello/", { headers: { host: `localhost:${port}` } })).status,
      200,
    );
  });

  await t.test("it creates no public folder", () =>
    assert.ok(!existsSync(path.join(site.root, "public"))),
  );
});

test("--drafts serves drafts", async (t) => {
  const site = await devSite(t, SITE, "--drafts");
  assert.match((await site.get("/repo/later/")).text, /Unfinished/);
});

test("an earlier build in public/ is neither served nor changed", async (t) => {
  const site = await devSite(t, { ...SITE, "public/stale.txt": "stale" });
  const out = await build(site.root);
  const before = readFiles(out);
  site.write({ "content/hello.md": "Edited.\n" });
  await site.shows("/repo/hello/", "Edited.");
  assert.equal((await site.get("/repo/stale.txt")).status, 404);
  assert.deepEqual(readFiles(out), before);
});

test("a second server takes the next port and says so, unless its port was named", async (t) => {
  const root = scratch(SITE);
  const [first, second] = [await serveWith(root), await serveWith(root)];
  t.after(() => Promise.all([first.close(), second.close()]));
  const [taken, next] = [first, second].map(({ url }) => Number(new URL(url).port));
  assert.ok(taken >= 1313 && next > taken, `${taken}, then ${next}`);
  assert.match(second.stderr(), new RegExp(`1313 is taken.*${next}`));
  assert.equal((await fetch(second.url)).status, 200);

  const occupant = createServer().listen(0, "127.0.0.1");
  await once(occupant, "listening");
  t.after(() => occupant.close());
  const { code, stderr } = await toolpress(
    "serve",
    root,
    "--port",
    String(occupant.address().port),
  );
  assert.equal(code, 1);
  assert.match(stderr, /can't listen on 127\.0\.0\.1:\d+[^]*--port/);
});
