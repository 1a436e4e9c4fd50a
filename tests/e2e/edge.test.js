// What only the generated edge function does: discovery, routing, older revisions and what it fetches.
import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { ENDPOINTS, edgeSite } from "../support/endpoints.js";
import { answerOf, callOverGet, post, postModern } from "../support/mcp.js";
import { build, readJson, scratch, write } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { workerd, workerdBehind } from "../support/workerd.js";

const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });

for (const name of ["workerd", "Deno"]) {
  describe(name, () => {
    let server;
    before(async () => (server = await ENDPOINTS[name]()));
    after(() => server.close());
    const fetchHere = (url, options) => fetch(new URL(new URL(url).pathname, server.url), options);

    test("both catalogs lead to a server card that agrees with the live server", async () => {
      const [catalog, ard] = await Promise.all(
        ["ai-catalog", "ard"].map(async (file) =>
          (await fetch(`${server.url}.well-known/${file}.json`)).json(),
        ),
      );
      assert.deepEqual(ard, catalog);
      const [entry] = catalog.entries;
      assert.equal(entry.url, "https://example.org/mcp/server-card");

      const response = await fetchHere(entry.url);
      assert.equal(response.headers.get("content-type"), entry.type);
      assert.equal(response.headers.get("access-control-allow-origin"), "*");
      const card = await response.json();
      assert.match(card.name, /^[\w.-]+\/[\w.-]+$/);
      assert.ok(card.description.length <= 100);

      const { result } = (await postModern(server.url, "server/discover")).body;
      assert.deepEqual(result._meta["io.modelcontextprotocol/serverInfo"], {
        name: card.name,
        title: card.title,
        version: card.version,
      });
      assert.deepEqual(card.remotes, [
        {
          type: "streamable-http",
          url: "https://example.org/mcp",
          supportedProtocolVersions: result.supportedVersions,
        },
      ]);
    });

    test("the manifest's call_url answers any page's GET, and no POST", async () => {
      const url = `${readJson(server.folder, "agent/tools.json").call_url}get_contact`;
      const response = await fetchHere(url, { headers: { origin: "https://other.example" } });
      assert.equal(response.headers.get("access-control-allow-origin"), "*");
      assert.deepEqual(
        await response.json(),
        readJson(server.folder, "agent/tools/get_contact.json"),
      );
      assert.equal((await fetchHere(url, { method: "OPTIONS" })).status, 204);
      assert.equal((await fetchHere(url, { method: "POST" })).status, 405);
    });

    test("the site's own pages may call it, at the configured origin and at a preview's", async () => {
      for (const origin of ["https://example.org", new URL(server.url).origin]) {
        assert.equal((await post(server.url, request(1, "ping"), { origin })).status, 200, origin);
      }
    });

    test("initialize agrees to each earlier revision, and offers the newest for an unknown one", async () => {
      const agreed = async (protocolVersion) =>
        (await post(server.url, request(1, "initialize", { protocolVersion }))).body.result
          .protocolVersion;
      for (const version of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
        assert.equal(await agreed(version), version);
      assert.equal(await agreed("2023-01-01"), "2025-11-25");
    });

    test("Mcp-Name may be in base64", async () => {
      const call = (encoded) =>
        postModern(
          server.url,
          "tools/call",
          { name: "get_contact" },
          { "mcp-name": `=?base64?${encoded}?=` },
        );
      assert.equal((await call(btoa("get_contact"))).status, 200);
      assert.equal((await call("!")).body.error.code, -32020);
    });
  });
}

test("on Cloudflare, a page at /mcp/ leaves the endpoint working, and agent files have one CORS header", async (t) => {
  const { folder } = await edgeSite("cloudflare", "https://example.org/");
  const server = await workerd(write(folder, { "mcp/index.html": "About MCP" }));
  t.after(server.close);
  assert.equal((await post(server.url, request(1, "ping"))).status, 200);
  assert.equal(await (await fetch(`${server.url}mcp/`)).text(), "About MCP");
  for (const file of [
    "agent/tools.json",
    "agent/tools/get_contact.json",
    "llms.txt",
    ".well-known/ai-catalog.json",
  ]) {
    assert.equal(
      (await fetch(server.url + file)).headers.get("access-control-allow-origin"),
      "*",
      file,
    );
  }
  const etag = (await fetch(`${server.url}mcp/server-card`)).headers.get("etag");
  assert.equal(
    (await fetch(`${server.url}mcp/server-card`, { headers: { "if-none-match": etag } })).status,
    304,
  );
});

describe("the worker's subrequests", () => {
  let host, server;
  before(async () => {
    host = await staticServer({
      folder: (await edgeSite("cloudflare", "https://example.org/repo/")).folder,
      base: "/repo/",
    });
    server = await workerdBehind(host);
  });
  beforeEach(() => Object.assign(host, { requests: [], intercept: undefined }));
  after(() => Promise.all([server.close(), host.close()]));
  const call = async (name, input) =>
    (await postModern(server.url, "tools/call", { name, arguments: input })).body;

  test("stay in the agent folder, whatever a name or an argument holds", async () => {
    for (const text of [
      "..",
      "../../index.html",
      "%2e%2e/%2e%2e/x",
      "..\\..\\x",
      "//other.example/x",
      "https://other.example/x",
    ]) {
      assert.equal((await call(text, {})).error.code, -32602, text);
      for (const tool of ["get_page", "get_product"])
        assert.equal(
          answerOf((await call(tool, { id: text })).result).error.code,
          "not_found",
          text,
        );
    }
    assert.ok(host.requests.length > 0);
    assert.deepEqual(
      host.requests.filter((url) => !/^\/repo\/agent\/tools(\.json$|\/)/.test(url)),
      [],
    );
  });

  test("follow no redirect, and a later call recovers", async () => {
    host.intercept = (_, response) =>
      response.writeHead(302, { location: "/repo/elsewhere" }).end();
    assert.equal((await callOverGet(server.url, "list_products", {})).error.code, "unavailable");
    assert.equal((await postModern(server.url, "tools/list")).body.error.code, -32603);
    assert.ok(!host.requests.includes("/repo/elsewhere"));
    host.intercept = undefined;
    assert.ok((await callOverGet(server.url, "list_products", {})).total > 0);
  });

  test("of simultaneous calls don't disturb each other", async () => {
    const answers = await Promise.all(
      Array.from({ length: 12 }, () => callOverGet(server.url, "search_pages", { query: "the" })),
    );
    assert.ok(answers[0].total > 0);
    for (const answer of answers) assert.deepEqual(answer, answers[0]);
  });
});

test("a full page of scattered records takes at most 50 subrequests", async (t) => {
  const part = (_, id) => ({ id, rank: (id * 7919) % 10_007, note: "A spare part. ".repeat(9) });
  const root = scratch({
    "toolpress.yaml": "base_url: https://example.org/\nhost: cloudflare\nmcp: true\n",
    "data/parts.json": JSON.stringify(Array.from({ length: 9000 }, part)),
    "data/agent_tools.yaml": `- name: find_parts
  description: Find spare parts by keyword and rank.
  from: data/parts
  search: note
  sorts: rank
  filters: { rank: { op: gte } }`,
  });
  const host = await staticServer({ folder: await build(root) });
  const server = await workerdBehind(host);
  t.after(() => Promise.all([server.close(), host.close()]));
  const input = { query: "spare", rank: 5, sort: "rank", fields: ["id", "rank"], limit: 500 };
  const { body } = await postModern(server.url, "tools/call", {
    name: "find_parts",
    arguments: input,
  });
  assert.ok(answerOf(body.result).items.length > 30);
  assert.ok(host.requests.length <= 50, host.requests.join("\n"));
});

test("the words and the phrase that the worker rehearses at its start are found", async () => {
  const { rehearse } = await import("../../src/js/edge/rehearsal.js");
  const [words, phrase] = (await rehearse()).slice(-2);
  const outline = ({ items, total }) => [total, items.length, items[0].section.title];
  assert.deepEqual(outline(words), [2800, 10, "B"]);
  assert.deepEqual(outline(phrase), [1400, 10, "B"]);
});
