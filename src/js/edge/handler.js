// The routes of the edge function, the same on every host.
import { answer } from "../runtime/index.js";
import { readEdgeBody } from "./body.js";
import { serveMcp } from "./mcp.js";
import { negotiate } from "./negotiation.js";

/** @type {Record<string, number>} */
const EDGE_ERROR_STATUS = { invalid_arguments: 400, not_found: 404, unavailable: 503 };

/** What a GET gives is as public as the static files, so any page may read it. */
const EDGE_GET_HEADERS = {
  allow: "GET, HEAD, OPTIONS",
  "access-control-allow-origin": "*",
  "access-control-allow-methods": "GET",
  "access-control-allow-headers": "Content-Type, If-None-Match",
  "access-control-expose-headers": "ETag",
  "x-content-type-options": "nosniff",
};

/**
 * The function's only way to fetch. It can't leave the site's agent folder, by a path or by a
 * redirect.
 * @param {URL} url The request's, so that a preview answers from its own files.
 * @param {(request: Request) => Promise<Response>} fetchStatic
 * @returns {GetAgentFile}
 */
function edgeFileGetter(url, fetchStatic) {
  const folder = `${url.origin}${SITE.basePath}agent/`;
  return async (path) => {
    const { href } = new URL(path, folder);
    if (!href.startsWith(folder) || href.startsWith(`${folder}call/`))
      throw new Error(`${path} is no agent file`);
    return fetchStatic(new Request(href, { redirect: "manual" }));
  };
}

/**
 * @param {Request} request
 * @param {GetAgentFile} get
 */
async function serveServerCard(request, get) {
  const file = await get("server-card.json").catch(() => undefined);
  if (!file?.ok) return new Response(null, { status: 503, headers: EDGE_GET_HEADERS });

  const etag = file.headers.get("etag");
  const headers = {
    ...EDGE_GET_HEADERS,
    ...(etag && { etag }),
    "content-type": "application/mcp-server-card+json",
    "cache-control": "public, max-age=3600",
  };
  const unchanged = etag !== null && request.headers.get("if-none-match") === etag;
  if (unchanged) return new Response(null, { status: 304, headers });
  return new Response(file.body, { status: 200, headers });
}

/**
 * @param {string} name Tool names need no escaping in a URL, so this is never decoded.
 * @param {URLSearchParams} query
 * @param {GetAgentFile} get
 */
async function serveGetCall(name, query, get) {
  // A name that is repeated gives a list.
  const input = [...new Set(query.keys())].map((key) => {
    const values = query.getAll(key);
    return [key, values.length > 1 ? values : values[0]];
  });
  const result = await answer(get, name, Object.fromEntries(input));
  const status = result.error ? EDGE_ERROR_STATUS[result.error.code] : 200;
  return Response.json(result, {
    status,
    headers: { ...EDGE_GET_HEADERS, "cache-control": "no-cache" },
  });
}

/**
 * @param {Request} request
 * @param {() => Promise<Response>} respond
 */
async function serveOnlyGet(request, respond) {
  const { method } = request;
  if (method === "GET" || method === "HEAD") return respond();
  await readEdgeBody(request);
  return new Response(null, {
    status: method === "OPTIONS" ? 204 : 405,
    headers: EDGE_GET_HEADERS,
  });
}

/**
 * Answers a request to one of the function's routes, and gives undefined for any other.
 * @param {Request} request
 * @param {(request: Request) => Promise<Response>} fetchStatic How this host reads its static
 * files.
 * @param {() => Promise<Response>} fetchPage What it would answer without the function.
 * @returns {Promise<Response | undefined>}
 */
export async function handleEdgeRequest(request, fetchStatic, fetchPage) {
  const url = new URL(request.url);
  if (!url.pathname.startsWith(SITE.basePath)) return undefined;
  const route = SITE.hasMcp ? url.pathname.slice(SITE.basePath.length) : "";
  const get = edgeFileGetter(url, fetchStatic);
  if (route === "mcp") return serveMcp(request, get);
  if (route === "mcp/server-card")
    return serveOnlyGet(request, () => serveServerCard(request, get));
  const tool = route.match(/^agent\/call\/(.*)/)?.[1];
  if (tool !== undefined)
    return serveOnlyGet(request, () => serveGetCall(tool, url.searchParams, get));
  return SITE.negotiates ? negotiate(request, fetchStatic, fetchPage) : undefined;
}
