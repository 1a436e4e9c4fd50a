// Runs `toolpress serve` behind a generator's dev server, and forwards the agents' paths to it.
import { spawn } from "node:child_process";
import { request as forward } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { binary } from "./binary.js";
import { folderFlags } from "./inject.js";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { ViteDevServer } from "vite" */
/** @import { Project } from "./inject.js" */
/** @typedef {IncomingMessage & { originalUrl?: string }} Request */

/** Below the base path. The MkDocs plugin has the same list. */
const OUR_PATHS =
  /^(__toolpress\b|agent\/(call\/|runtime\.js$|.*\.json$)|llms\.txt$|mcp\/server-card$)/;

/** What toolpress answers for a file of the site's own. */
const NOT_OURS = 421;

/**
 * What gives a page its tools.
 * @param {string} base
 */
export const scriptPath = (base) => `${base}__toolpress/attach.js`;

/**
 * A dev server without built pages gets them from builds in the background, into a folder of ours.
 * @param {Project} project
 * @param {"astro" | "vite" | "vitepress"} generator
 * @param {object} config What the generator was started with.
 */
export function backgroundBuild(project, generator, config) {
  const folder = path.join(project.site, "node_modules/.cache/toolpress", generator);
  const script = fileURLToPath(new URL("background.js", import.meta.url));
  const command = [process.execPath, script, generator, folder, JSON.stringify(config)];
  return { ...project, output: path.join(folder, "site"), command };
}

/**
 * @param {Request} request
 * @param {string} base
 */
function isOurs({ originalUrl, url, method, headers }, base) {
  const [wanted] = (originalUrl ?? url ?? "").split("?");
  if (!wanted.startsWith(base)) return false;
  const below = wanted.slice(base.length);
  // The site may have a page called mcp, and Vite imports Markdown files as scripts.
  if (below === "mcp") return method !== "GET";
  if (below.endsWith(".md")) return headers["sec-fetch-dest"] !== "script" && !url?.includes("?");
  return OUR_PATHS.test(below);
}

/**
 * @param {Project & { command?: string[] }} project
 * @param {string} origin The dev server's.
 */
export function start(project, origin) {
  const { site, output, base, command = [] } = project;
  const flags = [`--inject=${output}`, `--behind=${origin}${base}`, ...folderFlags(project)];
  // It ends when its input closes, so it can't outlive this process.
  const child = spawn(binary(), ["serve", ...flags, "--", ...command], {
    cwd: site,
    stdio: ["pipe", "pipe", "inherit"],
  });
  /** @type {Promise<string | undefined>} */
  const ownOrigin = new Promise((resolve) => {
    child.on("exit", () => resolve(undefined));
    createInterface(child.stdout).on("line", (line) => {
      console.log(`[toolpress] ${line}`);
      const found = line.match(/^Inspect the tools at (\S+)\/__toolpress\//);
      if (found) resolve(found[1]);
    });
  });

  /**
   * @param {Request} request
   * @param {ServerResponse} response
   * @param {() => void} next
   */
  async function middleware(request, response, next) {
    if (!isOurs(request, base)) return next();
    const target = await ownOrigin;
    if (!target) return next();
    // With its own Host and Origin, which toolpress checks.
    const { method, headers, originalUrl, url } = request;
    const forwarded = forward(target, { method, headers, path: originalUrl ?? url }, (reply) => {
      if (reply.statusCode === NOT_OURS) return reply.resume().on("end", next);
      // Eleventy's server holds back a `writeHead` for HTML until the end.
      response.statusCode = reply.statusCode ?? 502;
      for (const [name, value] of Object.entries(reply.headers))
        response.setHeader(name, value ?? "");
      reply.pipe(response);
    });
    request.pipe(forwarded.on("error", () => response.destroy()));
  }

  return { middleware, stop: () => void child.kill() };
}

/**
 * @param {Pick<ViteDevServer, "httpServer" | "middlewares" | "config">} server
 * @param {Project & { command?: string[] }} project
 */
export function attachToVite({ httpServer, middlewares, config }, project) {
  // Vitest and the generators' own tooling also make a server, which never listens.
  httpServer?.once("listening", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (httpServer.address());
    const origin = `${config.server.https ? "https" : "http"}://localhost:${port}`;
    const { middleware, stop } = start(project, origin);
    // Before Astro's, which may refuse a path for its lack of a slash.
    middlewares.stack.unshift({ route: "", handle: middleware });
    httpServer.once("close", stop);
  });
}
