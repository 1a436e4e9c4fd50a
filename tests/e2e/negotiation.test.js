// `Accept: text/markdown` at a page's address, wherever we run code or give the server's config.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { netlify } from "../support/netlify.js";
import { nginx } from "../support/nginx.js";
import { serve } from "../support/serve.js";
import { build, scratch } from "../support/site.js";
import { workerd } from "../support/workerd.js";

const site = (lines = "") =>
  scratch({
    "toolpress.yaml": `title: Notes\nbase_url: https://example.org/docs/\n${lines}`,
    "content/blog/tides.md": "---\ntitle: Tides\ndate: 2026-01-01\n---\nThey turn.",
    "content/灯台.md": "---\ntitle: Lighthouse\n---\nIt shines.",
    "content/old.md": "---\ntitle: Old\nurl: /old.html\n---\nIt stays.",
    "content/quiet.md": "---\ntitle: Quiet\nagents: false\n---\nFor people.",
  });

const HOSTS = {
  async serve() {
    const root = site();
    const server = await serve(root);
    return { ...server, folder: await build(root, "--base-url", server.url) };
  },
  async nginx() {
    const server = await nginx();
    await build(site(), "--base-url", server.url, "--out", server.folder);
    return server;
  },
  async Netlify() {
    const root = site("host: netlify\nmcp: true");
    const folder = await build(root);
    return { ...(await netlify(root, "/docs/")), folder };
  },
  async Cloudflare() {
    const folder = await build(
      site("host: cloudflare\nnegotiate: true"),
      "--base-url",
      "https://example.org/",
    );
    const routes = { user_worker: ["/*"], asset_worker: ["/agent/tools/*"] };
    return { ...(await workerd(folder, "/", {}, routes)), folder };
  },
};

for (const [name, start] of Object.entries(HOSTS)) {
  describe(name, () => {
    let server;
    before(async () => (server = await start()));
    after(() => server.close());

    async function get(address, accept, status = 200) {
      const response = await fetch(server.url + address, {
        headers: { accept },
        redirect: "manual",
      });
      assert.equal(response.status, status, address);
      const { headers } = response;
      const type = headers.get("content-type")?.split(";")[0];
      return { type, vary: headers.get("vary"), text: await response.text() };
    }

    test("a client that asks for Markdown gets the twin, and a browser the page", async () => {
      for (const [address, twin] of [
        ["", "index.md"],
        ["blog/", "blog/index.md"],
        ["blog/tides/?from=feed", "blog/tides/index.md"],
        ["灯台/", "灯台/index.md"],
        ["old.html", "old.html.md"],
      ]) {
        const text = readFileSync(path.join(server.folder, twin), "utf8");
        for (const accept of ["text/markdown", "text/markdown, text/html;q=0.9, */*;q=0.8"]) {
          const got = await get(address, accept);
          assert.deepEqual([got.type, got.text], ["text/markdown", text], address);
          assert.match(got.vary, /\bAccept\b(?!-)/i);
        }
        for (const accept of ["text/html, */*;q=0.8", "*/*", "text/html, text/markdown;q=0.5"]) {
          const got = await get(address, accept);
          assert.equal(got.type, "text/html", `${address} for ${accept}`);
          assert.match(got.vary, /\bAccept\b(?!-)/i);
        }
      }
    });

    test("what has no twin is answered as ever", async () => {
      assert.equal((await get("quiet/", "text/markdown")).type, "text/html");
      assert.equal((await get("agent/tools.json", "text/markdown")).type, "application/json");
      await get("nowhere/", "text/markdown", 404);
    });
  });
}
