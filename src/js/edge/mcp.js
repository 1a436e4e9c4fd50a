// MCP over Streamable HTTP, without sessions or streams, for clients of both eras.
import { answer } from "../runtime/index.js";
import { readEdgeBody } from "./body.js";
import { corsHeaders, isOriginAllowed } from "./origins.js";

/**
 * Revisions where each request carries its version, and revisions that open with `initialize`.
 * Newest first.
 */
const MCP_MODERN = ["2026-07-28"];
const MCP_LEGACY = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const MCP_VERSIONS = [...MCP_MODERN, ...MCP_LEGACY];
/** The only revision with batches, and the one that a request without a version header speaks. */
const MCP_BATCH_VERSION = "2025-03-26";
const MCP_MAX_BATCH = 8;
const MCP_MAX_BYTES = 64 * 1024;
const MCP_META = "io.modelcontextprotocol/";
const MCP_CACHING = { ttlMs: 300_000, cacheScope: "public" };
const MCP_CODES = {
  parse: -32700,
  request: -32600,
  method: -32601,
  params: -32602,
  internal: -32603,
  header: -32020,
  version: -32022,
};

/** @typedef {Record<string, any>} McpObject */
/** @typedef {(get: GetAgentFile, params: McpObject) => Promise<McpObject>} McpMethod */
/** @typedef {{status: number, body?: object}} McpReply */

/** A JSON-RPC error, and the HTTP status that goes with it. */
class McpFault extends Error {
  /**
   * @param {number} status
   * @param {number} code
   * @param {string} message
   * @param {object} [data]
   */
  constructor(status, code, message, data) {
    super(message);
    this.status = status;
    this.error = { code, message, data };
  }
}

/**
 * @param {unknown} value
 * @returns {value is McpObject}
 */
function isMcpObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {GetAgentFile} get
 * @param {string} path
 * @returns {Promise<McpObject>}
 */
async function readMcpFile(get, path) {
  try {
    const response = await get(path);
    if (response.ok) return await response.json();
  } catch {
    // A failed fetch and a fallback page in place of JSON mean the same to the client as a 404.
  }
  throw new McpFault(
    200,
    MCP_CODES.internal,
    `The site's agent/${path} could not be read. Try again later.`,
  );
}

/**
 * Read from the server card, so that the two can't disagree.
 * @param {GetAgentFile} get
 */
async function describeMcpServer(get) {
  const { name, title, description } = await readMcpFile(get, "server-card.json");
  return {
    serverInfo: { name, title, version: SITE.version },
    capabilities: { tools: {} },
    instructions: description,
  };
}

/** @type {McpMethod} */
async function listMcpTools(get) {
  /** @type {McpObject[]} */
  const tools = (await readMcpFile(get, "tools.json")).tools;
  return {
    tools: tools.map(({ name, title, description, inputSchema, outputSchema }) => {
      const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
      return { name, title, description, inputSchema, outputSchema, annotations };
    }),
  };
}

/** @type {McpMethod} */
async function callMcpTool(get, params) {
  const name = params.name;
  const input = params.arguments ?? {};
  if (typeof name !== "string" || !isMcpObject(input)) {
    throw new McpFault(
      200,
      MCP_CODES.params,
      "tools/call takes a `name` string and an `arguments` object.",
    );
  }
  const result = await answer(get, name, input);
  const content = [{ type: "text", text: JSON.stringify(result) }];
  if (!result.error) return { content, structuredContent: result, isError: false };

  // An unknown tool is the protocol's error, not the tool's. Only a miss pays for the manifest.
  if (result.error.code === "not_found") {
    /** @type {McpObject[]} */
    const tools = (await readMcpFile(get, "tools.json")).tools;
    if (!tools.some((tool) => tool.name === name))
      throw new McpFault(200, MCP_CODES.params, result.error.message);
  }
  // Older clients check `structuredContent` against the output schema even on an error, so it is
  // left out.
  return { content, isError: true };
}

/** @type {Record<string, McpMethod>} */
const MCP_LEGACY_METHODS = {
  async initialize(get, { protocolVersion }) {
    const agreed = MCP_LEGACY.includes(protocolVersion) ? protocolVersion : MCP_LEGACY[0];
    return { protocolVersion: agreed, ...(await describeMcpServer(get)) };
  },
  ping: async () => ({}),
  "tools/list": listMcpTools,
  "tools/call": callMcpTool,
};

/** @type {Record<string, McpMethod>} */
const MCP_MODERN_METHODS = {
  async "server/discover"(get) {
    const { serverInfo, ...rest } = await describeMcpServer(get);
    return {
      supportedVersions: MCP_VERSIONS,
      ...rest,
      ...MCP_CACHING,
      _meta: { [`${MCP_META}serverInfo`]: serverInfo },
    };
  },
  "tools/list": async (get, params) => ({ ...(await listMcpTools(get, params)), ...MCP_CACHING }),
  "tools/call": callMcpTool,
};

/**
 * HTTP allows spaces around a header's value, and workerd leaves the trailing ones in.
 * @param {Headers} headers
 * @param {string} name
 */
function mcpHeader(headers, name) {
  return headers.get(name)?.trim() ?? null;
}

/**
 * Undoes the `=?base64?...?=` wrapping that a client may put on `Mcp-Name`.
 * @param {string | null} value
 */
function decodeMcpName(value) {
  const encoded = value?.match(/^=\?base64\?(.*)\?=$/)?.[1];
  if (encoded === undefined) return value;
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0)));
  } catch {
    return null;
  }
}

/**
 * @param {string} header
 * @param {string | null} sent
 * @param {unknown} inBody
 */
function expectMcpHeader(header, sent, inBody) {
  if (sent === inBody) return;
  throw new McpFault(
    400,
    MCP_CODES.header,
    `The ${header} header is missing or differs from the request's body.`,
  );
}

/**
 * Tells whether a request is of the modern era, and refuses one that breaks that era's rules.
 * @param {Headers} headers
 * @param {string} method
 * @param {McpObject} params
 */
function checkMcpEra(headers, method, params) {
  const inHeader = mcpHeader(headers, "mcp-protocol-version");
  const inBody = params._meta?.[`${MCP_META}protocolVersion`];
  if (inBody !== undefined) expectMcpHeader("MCP-Protocol-Version", inHeader, inBody);
  else if (method === "initialize") return false; // It negotiates the version itself.

  const requested = inHeader ?? MCP_BATCH_VERSION;
  if (MCP_LEGACY.includes(requested)) return false;
  if (!MCP_MODERN.includes(requested)) {
    throw new McpFault(400, MCP_CODES.version, "Unsupported protocol version.", {
      supported: MCP_VERSIONS,
      requested,
    });
  }
  if (inBody === undefined || !isMcpObject(params._meta[`${MCP_META}clientCapabilities`])) {
    throw new McpFault(
      400,
      MCP_CODES.params,
      `_meta needs ${MCP_META}protocolVersion and ${MCP_META}clientCapabilities.`,
    );
  }
  expectMcpHeader("Mcp-Method", mcpHeader(headers, "mcp-method"), method);
  if (method === "tools/call")
    expectMcpHeader("Mcp-Name", decodeMcpName(mcpHeader(headers, "mcp-name")), params.name);
  return true;
}

/**
 * @param {unknown} fault
 * @param {string | number} [id] Absent where the request's own can't be told.
 * @returns {McpReply}
 */
function replyWithMcpFault(fault, id) {
  if (!(fault instanceof McpFault)) {
    console.error(fault);
    return replyWithMcpFault(new McpFault(500, MCP_CODES.internal, "Internal error."), id);
  }
  return { status: fault.status, body: { jsonrpc: "2.0", id, error: fault.error } };
}

/**
 * @param {GetAgentFile} get
 * @param {Headers} headers
 * @param {unknown} message
 * @returns {Promise<McpReply>}
 */
async function replyToMcpMessage(get, headers, message) {
  /** @type {McpObject} */
  const fields = isMcpObject(message) ? message : {};
  const { jsonrpc, id: given, method, params = {} } = fields;
  const id = typeof given === "string" || Number.isSafeInteger(given) ? given : undefined;
  const hasBadId = id !== given;
  try {
    if (jsonrpc !== "2.0" || typeof method !== "string" || hasBadId || !isMcpObject(params)) {
      throw new McpFault(
        400,
        MCP_CODES.request,
        "Expected a JSON-RPC 2.0 request or notification.",
      );
    }
    if (id === undefined) return { status: 202 };

    const modern = checkMcpEra(headers, method, params);
    const methods = modern ? MCP_MODERN_METHODS : MCP_LEGACY_METHODS;
    if (!Object.hasOwn(methods, method)) {
      // To an older client, 404 would mean that its session has ended.
      throw new McpFault(
        modern ? 404 : 200,
        MCP_CODES.method,
        `Unknown method. Use ${Object.keys(methods).join(", ")}.`,
      );
    }
    const result = await methods[method](get, params);
    return {
      status: 200,
      body: { jsonrpc, id, result: modern ? { resultType: "complete", ...result } : result },
    };
  } catch (fault) {
    return replyWithMcpFault(fault, id);
  }
}

/**
 * @param {GetAgentFile} get
 * @param {Headers} headers
 * @param {unknown[]} messages
 * @returns {Promise<McpReply>}
 */
async function replyToMcpBatch(get, headers, messages) {
  const version = mcpHeader(headers, "mcp-protocol-version") ?? MCP_BATCH_VERSION;
  if (version !== MCP_BATCH_VERSION || messages.length === 0 || messages.length > MCP_MAX_BATCH) {
    const rule =
      `A batch holds 1 to ${MCP_MAX_BATCH} messages, ` +
      `and exists only in revision ${MCP_BATCH_VERSION}.`;
    throw new McpFault(400, MCP_CODES.request, rule);
  }
  const replies = await Promise.all(
    messages.map((message) => replyToMcpMessage(get, headers, message)),
  );
  const body = replies.flatMap((reply) => reply.body ?? []);
  return body.length > 0 ? { status: 200, body } : { status: 202 };
}

/**
 * @param {Blob} sent
 * @returns {Promise<unknown>}
 */
async function parseMcpBody(sent) {
  if (sent.size > MCP_MAX_BYTES)
    throw new McpFault(
      413,
      MCP_CODES.request,
      `A request may have ${MCP_MAX_BYTES} bytes at most.`,
    );
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await sent.arrayBuffer()));
  } catch {
    throw new McpFault(400, MCP_CODES.parse, "The request's body is not JSON.");
  }
}

/**
 * @param {Request} request
 * @param {GetAgentFile} get
 * @returns {Promise<McpReply>}
 */
async function replyToMcpRequest(request, get) {
  const { method, headers } = request;
  const sent = await readEdgeBody(request);
  if (!isOriginAllowed(request))
    throw new McpFault(403, MCP_CODES.request, "A page of this origin may not call this endpoint.");
  if (method === "OPTIONS" && headers.has("origin")) return { status: 204 };
  if (method !== "POST")
    throw new McpFault(
      405,
      MCP_CODES.request,
      "This is an MCP endpoint: give its URL to an MCP client.",
    );
  if (!/^application\/json\s*(;|$)/i.test(headers.get("content-type") ?? "")) {
    throw new McpFault(415, MCP_CODES.request, "Send Content-Type: application/json.");
  }
  const body = await parseMcpBody(sent);
  return Array.isArray(body)
    ? replyToMcpBatch(get, headers, body)
    : replyToMcpMessage(get, headers, body);
}

/**
 * Answers any request to the MCP endpoint. Never throws.
 * @param {Request} request
 * @param {GetAgentFile} get
 */
export async function serveMcp(request, get) {
  const { status, body } = await replyToMcpRequest(request, get).catch(replyWithMcpFault);
  const headers = { allow: "POST", "cache-control": "no-store", ...corsHeaders(request) };
  const init = { status, headers };
  return body ? Response.json(body, init) : new Response(null, init);
}
