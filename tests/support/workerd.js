// The generated Cloudflare worker in real workerd.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { Miniflare } from "miniflare";
import { scratch, toolpress } from "./site.js";

const starter = scratch();
await toolpress("init", starter, "--host", "cloudflare");
const wrangler = JSON.parse(
  readFileSync(path.join(starter, "wrangler.jsonc"), "utf8").replace(/^\s*\/\/.*/gm, ""),
);

/** The worker's file in a built folder. */
export const WORKER = path.basename(wrangler.main);

async function start(folder, base, options) {
  const miniflare = new Miniflare({
    cf: false, // Otherwise it fetches from Cloudflare.
    host: "127.0.0.1",
    modules: true,
    script: readFileSync(path.join(folder, WORKER), "utf8"),
    compatibilityDate: wrangler.compatibility_date,
    outboundService: () =>
      new Response("the worker must read files through its binding", { status: 502 }),
    ...options,
  });
  const origin = await miniflare.ready;
  return { miniflare, url: new URL(base, origin).href, close: () => miniflare.dispose() };
}

/** Hosts a built folder as the shipped wrangler.jsonc asks. Under a sub-path, Cloudflare wants the files nested. */
export function workerd(folder, base = "/", options = {}, routes = undefined) {
  const directory = base === "/" ? folder : scratch();
  if (base !== "/") cpSync(folder, path.join(directory, base), { recursive: true });
  const { binding, not_found_handling, run_worker_first } = wrangler.assets;
  const user_worker = run_worker_first.map((route) => base + route.slice(1));
  const routerConfig = { has_user_worker: true, static_routing: routes ?? { user_worker } };
  return start(folder, base, {
    assets: { directory, binding, routerConfig, assetConfig: { not_found_handling } },
    ...options,
  });
}

/** Runs the worker with a `staticServer` as its files, which shows every subrequest. */
export function workerdBehind(host) {
  const { host: address, pathname } = new URL(host.url);
  return start(host.folder, pathname, {
    serviceBindings: { [wrangler.assets.binding]: { external: { address, http: {} } } },
  });
}
