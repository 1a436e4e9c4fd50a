// The official MCP clients of both eras, and plain requests for what they would never send.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as LegacyHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { binary } from "./site.js";

export const MODERN = "2026-07-28";
export const LEGACY = "2025-11-25";
export const POST_HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

const identity = { name: "toolpress-tests", version: "1.0.0" };
const SDKS = {
  [LEGACY]: { make: () => new LegacyClient(identity), Stdio: LegacyStdio, Http: LegacyHttp },
  // Pinned, so that it can't pass by falling back to the older protocol.
  [MODERN]: {
    make: () => new Client(identity, { versionNegotiation: { mode: { pin: MODERN } } }),
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
  },
};

/** Connects to `{ site }`, the home URL of a site with an endpoint, or to `toolpress mcp` for `{ stdio }`. */
export async function connect(revision, { site, stdio, env }) {
  const { make, Stdio, Http } = SDKS[revision];
  const client = make();
  await client.connect(
    site
      ? new Http(new URL("mcp", site))
      : new Stdio({ command: binary, args: ["mcp", stdio], env }),
  );
  return client;
}

/** The answer in a tool's result. Clients show the text or the structured form, so each must be complete. */
export function answerOf(result) {
  const answer = JSON.parse(result.content[0].text);
  assert.equal(result.isError ?? false, "error" in answer);
  assert.deepEqual(result.structuredContent, result.isError ? undefined : answer);
  return answer;
}

export const callOverMcp = async (client, name, input) =>
  answerOf(await client.callTool({ name, arguments: input }));

/** Calls a tool through agent/call/, and checks that the status fits the answer. */
export async function callOverGet(site, name, input) {
  const pairs = Object.entries(input).flatMap(([key, value]) =>
    [value].flat().map((one) => [key, one]),
  );
  const response = await fetch(`${site}agent/call/${name}?${new URLSearchParams(pairs)}`);
  const answer = await response.json();
  const status =
    { invalid_arguments: 400, not_found: 404, unavailable: 503 }[answer.error?.code] ?? 200;
  assert.equal(response.status, status);
  return answer;
}

/** Posts a message, or text or a stream as it is. A header set to undefined is left out. */
export async function post(site, message, headers = {}) {
  const all = { ...POST_HEADERS, ...headers };
  const response = await fetch(new URL("mcp", site), {
    method: "POST",
    headers: Object.entries(all).filter(([, value]) => value !== undefined),
    body:
      typeof message === "string" || message instanceof ReadableStream
        ? message
        : JSON.stringify(message),
    duplex: "half",
  });
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.startsWith("application/json");
  return { status: response.status, body: isJson ? JSON.parse(text) : text };
}

/** Posts a well-formed request of the modern era, apart from what `headers` overrides. */
export function postModern(site, method, params = {}, headers = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const mirrored = {
    "mcp-protocol-version": MODERN,
    "mcp-method": method,
    "mcp-name": params.name,
  };
  return post(
    site,
    { jsonrpc: "2.0", id: 1, method, params: { _meta, ...params } },
    { ...mirrored, ...headers },
  );
}
