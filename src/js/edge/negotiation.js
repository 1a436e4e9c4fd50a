// Gives a page's twin to a client that asks for Markdown. src/serve/static_host.rs has the same
// rule in Rust.

/** @param {string} accept */
function prefersMarkdown(accept) {
  const ranges = accept.toLowerCase().replaceAll(" ", "").split(",");
  const quality = (/** @type {string} */ wanted) => {
    const range = ranges.find((one) => one.split(";")[0] === wanted);
    return range ? Number(range.match(/;q=([^;]*)/)?.[1] ?? 1) || 0 : 0;
  };
  return quality("text/markdown") > 0 && quality("text/markdown") >= quality("text/html");
}

/**
 * Undefined if it has none, since a host may answer for a missing file with a page.
 * @param {Request} request
 * @param {string} path
 * @param {(request: Request) => Promise<Response>} fetchStatic
 */
async function fetchTwin(request, path, fetchStatic) {
  const address = new URL(request.url);
  address.pathname = path.replace(/\/(index\.html)?$/, "/index") + ".md";
  address.search = "";
  const twin = await fetchStatic(
    new Request(address, { method: request.method, redirect: "manual" }),
  );
  if (twin.ok && !twin.headers.get("content-type")?.includes("text/html")) return twin;
  await twin.body?.cancel();
  return undefined;
}

/**
 * Answers a request for a page, and gives undefined for any other.
 * @param {Request} request
 * @param {(request: Request) => Promise<Response>} fetchStatic
 * @param {() => Promise<Response>} fetchPage What the host would answer without the function.
 */
export async function negotiate(request, fetchStatic, fetchPage) {
  const path = new URL(request.url).pathname;
  if (!["GET", "HEAD"].includes(request.method) || !/(\/|\.html)$/.test(path)) return undefined;
  const wantsTwin = prefersMarkdown(request.headers.get("accept") ?? "");
  const twin = wantsTwin
    ? await fetchTwin(request, path, fetchStatic).catch(() => undefined)
    : undefined;
  const chosen = twin ?? (await fetchPage());
  const response = new Response(chosen.body, chosen);
  response.headers.append("vary", "Accept");
  if (twin) response.headers.set("content-type", "text/markdown; charset=utf-8");
  return response;
}
