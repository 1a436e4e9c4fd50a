// Malformed, oversized and unknown requests get the protocol's error, and the next request works.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { after, afterEach, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ENDPOINTS } from "../support/endpoints.js";
import {
  LEGACY,
  MODERN,
  POST_HEADERS,
  answerOf,
  callOverGet,
  post,
  postModern,
} from "../support/mcp.js";
import { readJson } from "../support/site.js";

const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
const legacy = { "mcp-protocol-version": LEGACY };
const contact = { name: "get_contact", arguments: {} };
const oversized = JSON.stringify({ ...ping, params: { padding: "x".repeat(64 * 1024) } });
const withVersion = (version) => ({
  _meta: {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  },
});

/** What is wrong, the request, the HTTP status, and the JSON-RPC code where the protocol asks for one. */
const REFUSALS = [
  ["a body that is not JSON", (url) => post(url, "{not json", legacy), 400, -32700],
  ["an empty body", (url) => post(url, "", legacy), 400, -32700],
  ["JSON that is not a message", (url) => post(url, "null", legacy), 400, -32600],
  [
    "another JSON-RPC version",
    (url) => post(url, { ...ping, jsonrpc: "1.0" }, legacy),
    400,
    -32600,
  ],
  ["a batch in a revision without them", (url) => post(url, [ping], legacy), 400, -32600],
  ["an oversized body", (url) => post(url, oversized, legacy), 413],
  [
    "an oversized body of undeclared length",
    (url) => post(url, new Blob([oversized]).stream(), legacy),
    413,
  ],
  [
    "another content type",
    (url) => post(url, ping, { ...legacy, "content-type": "text/plain" }),
    415,
  ],
  [
    "a page of another origin",
    (url) => post(url, ping, { ...legacy, origin: "https://other.example" }),
    403,
  ],
  ["a page with an opaque origin", (url) => post(url, ping, { ...legacy, origin: "null" }), 403],
  [
    "an unknown method, from an older client",
    (url) => post(url, { ...ping, method: "constructor" }, legacy),
    200,
    -32601,
  ],
  ["an unknown method", (url) => postModern(url, "constructor"), 404, -32601],
  [
    "an unknown version",
    (url) =>
      postModern(url, "tools/list", withVersion("2099-01-01"), {
        "mcp-protocol-version": "2099-01-01",
      }),
    400,
    -32022,
  ],
  [
    "no _meta",
    (url) =>
      post(
        url,
        { ...ping, method: "tools/list" },
        { "mcp-protocol-version": MODERN, "mcp-method": "tools/list" },
      ),
    400,
    -32602,
  ],
  [
    "no method header",
    (url) => postModern(url, "tools/list", {}, { "mcp-method": undefined }),
    400,
    -32020,
  ],
  [
    "a name header that differs",
    (url) => postModern(url, "tools/call", contact, { "mcp-name": "list_products" }),
    400,
    -32020,
  ],
];

/** Requests that can be refused before their body has arrived: the route, what differs, and the status. */
const EARLY_REFUSALS = [
  ["another origin", "mcp", { headers: { origin: "null" } }, 403],
  ["another content type", "mcp", { headers: { "content-type": "text/plain" } }, 415],
  ["another method", "mcp", { method: "PUT" }, 405],
  ["an oversized body", "mcp", { body: oversized.repeat(4) }, 413],
  ["a POST to agent/call/", "agent/call/get_contact", {}, 405],
];

/** Sends the body's last byte late, as a network may. */
async function sendSlowly(agent, url, { method = "POST", headers, body = JSON.stringify(ping) }) {
  const usual = { ...POST_HEADERS, ...legacy };
  const request = http.request(url, {
    agent,
    method,
    headers: { ...usual, "content-length": body.length, ...headers },
  });
  request.write(body.slice(0, -1));
  const [[response]] = await Promise.all([
    once(request, "response"),
    sleep(100).then(() => request.end(body.slice(-1))),
  ]);
  await text(response);
  return { status: response.statusCode, socket: request.socket };
}

for (const [name, start] of Object.entries(ENDPOINTS)) {
  describe(name, () => {
    let server;
    before(async () => (server = await start()));
    after(() => server.close());
    afterEach(async () => {
      const { body } = await postModern(server.url, "tools/call", contact);
      assert.deepEqual(
        answerOf(body.result),
        readJson(server.folder, "agent/tools/get_contact.json"),
      );
    });

    for (const [wrong, send, status, code] of REFUSALS) {
      test(`refuses ${wrong}`, async () => {
        const reply = await send(server.url);
        assert.equal(reply.status, status, JSON.stringify(reply.body));
        if (code) assert.equal(reply.body.error?.code, code, JSON.stringify(reply.body));
      });
    }

    for (const [wrong, route, request, status] of EARLY_REFUSALS) {
      test(`the connection outlives the refusal of ${wrong}`, async (t) => {
        const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
        t.after(() => agent.destroy());
        const refusal = await sendSlowly(agent, server.url + route, request);
        const next = await sendSlowly(agent, `${server.url}mcp`, {});
        assert.deepEqual([refusal.status, next.status], [status, 200]);
        assert.ok(next.socket === refusal.socket, "the server dropped the connection");
      });
    }

    test("a huge body is refused before it ends", { timeout: 60_000 }, async (t) => {
      const headers = { ...POST_HEADERS, ...legacy, "content-length": 2 ** 30 };
      const request = http.request(`${server.url}mcp`, { agent: false, method: "POST", headers });
      t.after(() => request.destroy());
      request.write(" ".repeat(2 ** 20 + 1));
      // The reset of a connection with unread bytes can overtake the reply, or follow it.
      const outcome = await new Promise((resolve) => {
        request
          .on("response", ({ statusCode }) => resolve(statusCode))
          .on("error", ({ code }) => resolve(code));
      });
      assert.match(String(outcome), /^(413|ECONNRESET|EPIPE)$/);
    });

    test("a 2025-03-26 client may send a short batch", async () => {
      const batch = [
        { jsonrpc: "2.0", id: "a", method: "ping" },
        { jsonrpc: "2.0", method: "notifications/initialized" },
        { jsonrpc: "2.0", id: "b", method: "nothing" },
        7,
      ];
      const { body } = await post(server.url, batch);
      assert.deepEqual(
        body.map(({ id, result, error }) => [id ?? null, result ?? error.code]),
        [
          ["a", {}],
          ["b", -32601],
          [null, -32600],
        ],
      );
      for (const length of [0, 9])
        assert.equal((await post(server.url, Array(length).fill(batch[0]))).status, 400);
    });

    test("an unknown tool is an error of the protocol, whatever its name", async () => {
      for (const tool of ["no_such_tool", "..", "../tools", "__proto__", "get_contact/page/1"]) {
        assert.equal(
          (await postModern(server.url, "tools/call", { name: tool })).body.error?.code,
          -32602,
          tool,
        );
      }
    });

    test("GET and DELETE get 405, and a notification 202", async () => {
      for (const method of ["GET", "DELETE"])
        assert.equal((await fetch(`${server.url}mcp`, { method })).status, 405);
      const notification = { jsonrpc: "2.0", method: "notifications/initialized" };
      assert.deepEqual(await post(server.url, notification, legacy), { status: 202, body: "" });
    });

    test("agent/call/ answers mistakes with a status and an error answer", async () => {
      assert.equal(
        (await callOverGet(server.url, "search_products", { max_price: "cheap" })).error.code,
        "invalid_arguments",
      );
      for (const tool of ["no_such_tool", "..%2Ftools", "%E0%A4"]) {
        assert.equal((await callOverGet(server.url, tool, {})).error.code, "not_found", tool);
      }
    });
  });
}
