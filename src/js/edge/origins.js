// Which pages may call the MCP endpoint from a browser.

const LOOPBACK_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])\.?$/;

/**
 * A published endpoint has only public data and takes no credentials, so any HTTPS page may call
 * it. One on loopback may show an unpublished site, so only that site's own pages may. A page on
 * plain HTTP could have got here by DNS rebinding.
 * @param {Request} request
 */
export function isOriginAllowed(request) {
  const origin = request.headers.get("origin");
  if (origin === null || origin === SITE.origin) return true;
  const own = new URL(request.url);
  return LOOPBACK_HOST.test(own.hostname) ? origin === own.origin : origin.startsWith("https://");
}

/**
 * The headers that let an allowed page send its request and read the reply.
 * @param {Request} request
 * @returns {Record<string, string>}
 */
export function corsHeaders(request) {
  if (!isOriginAllowed(request)) return {};
  if (request.method !== "OPTIONS") return { "access-control-allow-origin": "*" };
  return {
    "access-control-allow-origin": "*",
    "access-control-allow-methods": "POST",
    // Each revision of MCP adds headers, and a wildcard wouldn't cover them all.
    "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "*",
    "access-control-max-age": "86400",
  };
}
