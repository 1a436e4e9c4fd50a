// A site under the dev server, with ways to ask it for things and to wait for its rebuilds.
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "./serve.js";
import { scratch, write } from "./site.js";

/** Runs `check` until it stops throwing. The limit only turns a hang into the check's own failure. */
export async function eventually(check, milliseconds = 30_000) {
  const deadline = Date.now() + milliseconds;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(20);
    }
  }
}

/** Serves a new site with these files until the test ends. */
export async function devSite(t, files, ...args) {
  const root = scratch(files);
  const server = await serve(root, ...args);
  t.after(server.close);
  const { origin, hostname, port } = new URL(server.url);

  /** Unlike fetch, this sends the path and headers as given, and follows no redirect. */
  const get = (path, { method, headers } = {}) =>
    new Promise((resolve, reject) => {
      const sent = request(
        { hostname, port, path, method, headers, agent: false },
        async (response) => {
          const bytes = Buffer.concat(await response.toArray());
          resolve({
            status: response.statusCode,
            headers: response.headers,
            bytes,
            text: bytes.toString(),
          });
        },
      );
      sent.on("error", reject).end();
    });

  const shows = (path, text) =>
    eventually(async () => {
      const reply = await get(path);
      if (reply.status !== 200 || !reply.text.includes(text)) {
        throw new Error(
          `${path} has status ${reply.status} and doesn't show ${text}\n${server.stderr()}`,
        );
      }
    });

  const rebuilds = () => server.stderr().match(/^(Rebuilt|Build failed).*/gm) ?? [];
  return { ...server, root, origin, get, shows, rebuilds, write: (files) => write(root, files) };
}
