// example-site behind each kind of MCP endpoint.
import { readFileSync } from "node:fs";
import path from "node:path";
import { netlify } from "./netlify.js";
import { serve } from "./serve.js";
import { build, exampleSite, write } from "./site.js";
import { workerd } from "./workerd.js";

/** A built copy of example-site with the edge function of `host`. */
export async function edgeSite(host, baseUrl) {
  const root = exampleSite();
  const config = readFileSync(path.join(root, "toolpress.yaml"), "utf8").replace(
    /^(host|mcp):.*/gm,
    "",
  );
  write(root, { "toolpress.yaml": `${config}\nhost: ${host}\nmcp: true\n` });
  return { root, folder: await build(root, "--base-url", baseUrl) };
}

/** Each starts an endpoint and gives `{ url, folder, close }`, where `folder` has the answers it must give. */
export const ENDPOINTS = {
  async serve() {
    const root = exampleSite();
    const server = await serve(root);
    return { ...server, folder: await build(root, "--base-url", server.url) };
  },
  async workerd(base = "/") {
    const { folder } = await edgeSite("cloudflare", `https://example.org${base}`);
    return { ...(await workerd(folder, base)), folder };
  },
  async Deno(base = "/") {
    const { root, folder } = await edgeSite("netlify", `https://example.org${base}`);
    return { ...(await netlify(root, base)), folder };
  },
};
