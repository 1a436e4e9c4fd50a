// `toolpress verify` in real Chromium: on good sites, broken ones, and sites that toolpress didn't build.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { chromiumPath } from "../support/browser.js";
import { html, injected } from "../support/inject.js";
import { serve } from "../support/serve.js";
import {
  binary,
  build,
  exampleSite,
  readJson,
  run,
  scratch,
  toolpress,
  write,
} from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { certificate } from "../support/tls.js";
import { browserWith, script } from "../support/verify.js";

async function verify(target, { browser = chromiumPath(), flags = [] } = {}) {
  const { code, stdout, stderr } = await toolpress(
    "verify",
    target,
    "--json",
    "--browser",
    browser,
    ...flags,
  );
  const report = JSON.parse(stdout);
  assert.ok(report.pages, stderr);
  assert.equal(code, report.ok ? 0 : 1);
  const problems = report.pages.flatMap((page) => page.problems);
  const statuses = report.pages.map((page) =>
    Object.fromEntries(page.tools.map(({ name, status }) => [name, status])),
  );
  return { ...report, problems, statuses, causes: problems.map((problem) => problem.code) };
}

async function host(t, options) {
  const server = await staticServer(options);
  t.after(server.close);
  return server;
}

const edit = (folder, name, from, to) => {
  const text = readFileSync(path.join(folder, name), "utf8");
  assert.notEqual(text.replace(from, to), text, `${name} has ${from}`);
  write(folder, { [name]: text.replace(from, to) });
};

test("example-site passes as a folder, and the report says what a stock visitor gets", async () => {
  const out = await build(exampleSite());
  const { code, stdout } = await toolpress("verify", out, "--browser", chromiumPath());
  assert.equal(code, 0, stdout);
  for (const { name } of readJson(out, "agent/tools.json").tools)
    assert.match(stdout, new RegExp(`^ +ok +${name} \\(\\d+ calls?\\)`, "m"));
  assert.match(stdout, /A stock visitor gets no tools\.\n.*no-token[^]*^Verified\./m);
});

test("example-site passes at a URL with a base path, but not under --strict", async (t) => {
  const server = await host(t, { base: "/repo/" });
  server.folder = await build(exampleSite(), "--base-url", server.url);
  const report = await verify(server.url);
  assert.deepEqual([report.ok, report.toolpress, report.problems], [true, true, []]);
  const strict = await verify(server.url, { flags: ["--strict"] });
  assert.deepEqual([strict.ok, strict.problems, strict.stock.tools], [false, [], []]);
});

test("an address that redirects to the base path is checked against the manifest there", async (t) => {
  const server = await serve(
    scratch({ "toolpress.yaml": "base_url: https://example.org/repo/", "content/a.md": "Text." }),
  );
  t.after(() => server.close());
  const report = await verify(new URL("/", server.url).href);
  assert.deepEqual(
    [report.ok, report.toolpress, report.statuses],
    [true, true, [{ get_page: "ok", search_pages: "ok" }]],
  );
});

test("a folder is never judged by the live site that its home page redirects to", async (t) => {
  const live = await host(t, {});
  const redirecting = async (stub) => {
    const site = await injected(
      { "public/index.html": stub, "public/en/index.html": html("Home") },
      "--base-url",
      live.url,
    );
    return site.out;
  };
  const refresh = `<!doctype html><title>Moved</title><meta http-equiv="refresh" content="0; url=${live.url}en/">`;
  live.folder = scratch({});
  assert.deepEqual((await verify(await redirecting(refresh))).causes, []);

  live.folder = await redirecting(refresh);
  const byScript = await redirecting(`<script>location.replace("${live.url}en/")</script>`);
  assert.deepEqual((await verify(byScript)).causes, ["left-folder"]);
});

const shop = (config = "") =>
  build(
    scratch({
      "toolpress.yaml": `base_url: https://example.org/shop/\nbuiltin_tools: []\n${config}`,
      "content/東京.md":
        "---\nagent_tools: [{ name: get_hours, description: Return when this branch is open., value: nine to five }]\n---\nText.",
      "data/products.yaml":
        "- { id: pen, name: Pen, price: 3 }\n- { id: ink, name: Ink, price: 4 }",
      "data/agent_tools.yaml": `
- { name: get_contact, description: Return the way to reach the shop., value: { phone: one two three } }
- { name: get_product, description: Return one product by its id., from: data/products, key: id, examples: [{ id: ink }] }`,
    }),
  );

test("a page-scoped tool is run on a page that has it", async () => {
  const { ok, pages, statuses } = await verify(await shop());
  assert.ok(ok);
  assert.deepEqual(
    pages.map(({ url }) => decodeURI(new URL(url).pathname)),
    ["/shop/", "/shop/東京/"],
  );
  assert.deepEqual(
    [statuses[0], statuses[1].get_hours],
    [{ get_contact: "ok", get_product: "ok" }, "ok"],
  );
  assert.equal(
    pages[0].tools.find(({ name }) => name === "get_product").calls,
    2,
    "its example, and its first key",
  );
});

test("a tampered answer file and a lost one are found", async () => {
  const out = await shop();
  edit(out, "agent/tools/get_contact.json", "three", "four");
  rmSync(path.join(out, "agent/tools/get_product/key/ink.json"));
  const { ok, statuses, causes } = await verify(out);
  assert.deepEqual([ok, statuses[0]], [false, { get_contact: "differs", get_product: "failed" }]);
  assert.deepEqual(causes, ["answer-differs", "tool-failed"]);
});

test("an answer that a page's script alters is found, with both versions", async () => {
  const out = await shop();
  const meddler =
    "const real = fetch; fetch = async (...all) => new Response((await (await real(...all)).text()).replace('three', 'four'))";
  edit(out, "index.html", "</head>", `<script>${meddler}</script></head>`);
  const { ok, problems } = await verify(out);
  assert.deepEqual([ok, problems[0].code], [false, "answer-differs"]);
  assert.match(problems[0].message, /get_contact.*one two four.*one two three/);
});

test("a stale page is found: one tool is missing and one differs", async () => {
  const out = await shop();
  edit(out, "index.html", '"name":"get_contact"', '"name":"get_address"');
  edit(out, "index.html", "Return one product", "Return a product");
  const { ok, statuses, causes } = await verify(out);
  assert.deepEqual(
    [ok, statuses[0].get_contact, statuses[0].get_product],
    [false, "missing", "differs"],
  );
  assert.deepEqual(causes, ["contract-differs", "missing-tool"]);
});

test("a host's CSP is named with the hash to add, also when it blocks only the answers", async (t) => {
  const folder = await shop();
  const hash = readJson(folder, "agent/tools.json").csp_hash;
  for (const [policy, status] of [
    ["default-src 'self'", "missing"],
    ["connect-src 'none'", "failed"],
  ]) {
    const server = await host(t, {
      folder,
      base: "/shop/",
      headers: { "content-security-policy": policy },
    });
    const { ok, statuses, problems } = await verify(server.url);
    assert.deepEqual([ok, statuses[0].get_contact], [false, status]);
    assert.ok(problems.find(({ code }) => code === "csp").hint.includes(hash));
  }
});

const register = (name, rest = "") =>
  `document.modelContext?.registerTool({ name: "${name}", description: "A tool.", annotations: { readOnlyHint: true },
    async execute() { await fetch("/ran/${name}"); return "done"; }, ${rest} }).catch(() => {});`;

const foreignSite = (t, script, headers) => {
  const files = {
    "index.html": '<!doctype html><title>T</title><script src="app.js"></script>',
    "app.js": script,
  };
  return host(t, { folder: scratch(files), headers });
};

test("on another site, only read-only tools that need no arguments are run", async (t) => {
  const needsId =
    'inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] }';
  const script = register("look") + register("buy", "annotations: {}") + register("find", needsId);
  const server = await foreignSite(t, `alert("Welcome"); setTimeout(() => { ${script} }, 100)`);
  const report = await verify(server.url);
  assert.deepEqual(
    [report.ok, report.toolpress, report.statuses],
    [true, false, [{ look: "ok", buy: "not run", find: "not run" }]],
  );
  assert.deepEqual(
    server.requests.filter((url) => url.startsWith("/ran/")),
    ["/ran/look"],
  );
});

test("on another site, a tool that throws fails", async (t) => {
  const { ok, causes } = await verify(
    (await foreignSite(t, register("look", "execute() { throw new Error('no'); }"))).url,
  );
  assert.deepEqual([ok, causes], [false, ["tool-failed"]]);
});

const BROKEN = {
  "old-entry-point": ["if (navigator.modelContext) navigator.modelContext.registerTool({});"],
  "provide-context": ["document.modelContext.provideContext?.({ tools: [] });"],
  "permissions-policy": [register("look"), { "permissions-policy": "camera=(), tools=()" }],
  "origin-agent-cluster": [register("look"), { "origin-agent-cluster": "?0" }],
  csp: [register("look"), { "content-security-policy": "script-src 'none'" }],
  "rejected-registration": [register("two words")],
  "script-error": [`setUp(); ${register("look")}`],
  "no-script": [""],
};

for (const [cause, [script, headers]] of Object.entries(BROKEN)) {
  test(`an empty list is explained: ${cause}`, async (t) => {
    const { ok, statuses, causes } = await verify((await foreignSite(t, script, headers)).url);
    assert.deepEqual([ok, statuses, causes], [false, [{}], [cause]]);
  });
}

test("an empty list is explained: insecure-context", async (t) => {
  const server = await foreignSite(t, register("look"));
  const browser = browserWith(
    "--no-proxy-server '--host-resolver-rules=MAP insecure.test 127.0.0.1'",
  );
  const { ok, causes } = await verify(server.url.replace("127.0.0.1", "insecure.test"), {
    browser,
  });
  assert.deepEqual([ok, causes], [false, ["insecure-context"]]);
});

test("an expired token is named, though the switch hides it", async () => {
  const payload = Buffer.from(
    JSON.stringify({
      origin: "https://example.org:443",
      feature: "WebMCP",
      expiry: Date.UTC(2020, 5, 15) / 1000,
    }),
  );
  const token = Buffer.concat([
    Buffer.from([3]),
    Buffer.alloc(64),
    Buffer.from([0, 0, 0, payload.length]),
    payload,
  ]);
  const { ok, stock } = await verify(
    await shop(`origin_trial_tokens: ["${token.toString("base64")}"]`),
  );
  assert.deepEqual(
    [ok, stock.tools, stock.problems.map(({ code }) => code)],
    [true, [], ["bad-token"]],
  );
  assert.match(stock.problems[0].message, /2020-06-15/);
});

test("--strict passes where a browser without our switch has the tools", async (t) => {
  // Only a browser's maker can sign a token, so a browser that always has the API stands in for one.
  const browser = browserWith("--enable-features=WebMCP");
  const { ok, stock } = await verify((await foreignSite(t, register("look"))).url, {
    browser,
    flags: ["--strict"],
  });
  assert.deepEqual([ok, stock], [true, { tools: ["look"], problems: [] }]);
});

test("a manifest that can't be fetched fails a toolpress site, and is a note on any other", async (t) => {
  const server = await host(t);
  server.folder = await build(exampleSite(), "--base-url", server.url);
  const failWith = (status) => {
    server.intercept = (request, response) =>
      request.url.endsWith("/tools.json") && response.writeHead(status).end();
  };
  for (const [status, cause] of [
    [503, /HTTP status 503/],
    [403, /there is none/],
  ]) {
    failWith(status);
    const { ok, causes, problems } = await verify(server.url);
    assert.deepEqual([ok, causes], [false, ["no-manifest"]]);
    assert.match(problems[0].message, cause);
  }
  server.folder = scratch({
    "index.html": '<form toolname="ask" tooldescription="Ask."><input name="q"></form>',
  });
  assert.deepEqual((await verify(server.url)).notes, []);
  failWith(503);
  const { ok, notes } = await verify(server.url);
  assert.deepEqual([ok, notes.map((note) => note.code)], [true, ["no-manifest"]]);
});

test("the system's certificates are trusted, and a refused one is named", async (t) => {
  const [tls, other] = [await certificate(), await certificate()];
  const server = await host(t, { tls });
  server.folder = await build(exampleSite(), "--base-url", server.url);
  const browser = browserWith("--ignore-certificate-errors");
  const trusting = ({ authority }, ...args) =>
    run(binary, args, { env: { ...process.env, SSL_CERT_FILE: authority } });

  assert.equal((await trusting(tls, "call", server.url, "get_contact")).code, 0);
  const { code, stdout } = await trusting(other, "verify", server.url, "--browser", browser);
  assert.equal(code, 1);
  assert.match(stdout, /error\[no-manifest\].*certificate/);
});

test("a browser with window.toolManager in place of the API is named", async () => {
  // Chromium without the switch, and with a global of that name.
  const browser = script(`
    for flag; do shift; [ "$flag" = --enable-features=WebMCP ] || set -- "$@" "$flag"; done
    exec '${chromiumPath()}' --js-flags=--expose-gc-as=toolManager "$@"`);
  const { causes } = await verify(await build(exampleSite()), { browser });
  assert.ok(causes.includes("tool-manager") && !causes.includes("no-webmcp"), causes.join());
});
