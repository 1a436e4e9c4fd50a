// A plain static host on the loopback interface.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import path from "node:path";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/**
 * Serves `host.folder` under `base`. Set `folder` once the site is built for `host.url`.
 * `host.intercept(request, response)` may answer instead, by returning true. `tls` is a `certificate()`.
 */
export async function staticServer({ folder, base = "/", headers = {}, tls } = {}) {
  const host = { folder, headers, requests: [], intercept: undefined };
  const create = tls ? createSecureServer : createServer;
  const server = create({ ...tls }, async (request, response) => {
    host.requests.push(request.url);
    if (host.intercept?.(request, response)) return;
    try {
      const wanted = decodeURIComponent(new URL(request.url, host.url).pathname);
      if (!wanted.startsWith(base)) throw new Error("outside the site");
      const file = path.join(
        host.folder,
        wanted.slice(base.length),
        wanted.endsWith("/") ? "index.html" : "",
      );
      const body = await readFile(file);
      response
        .writeHead(200, {
          "content-type": TYPES[path.extname(file)] ?? "text/plain",
          ...host.headers,
        })
        .end(body);
    } catch {
      response.writeHead(404).end("not found");
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  host.url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}${base}`;
  host.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return host;
}
