// Runs `toolpress inject` on what a generator has built.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { binary } from "./binary.js";

/** @import { Options } from "./options.js" */

/**
 * What a generator says of its project.
 * @typedef {object} Project
 * @property {string} site The folder with toolpress.yaml.
 * @property {string} output
 * @property {string[]} content The folders of its pages, if toolpress wouldn't find them.
 * @property {string[]} data
 * @property {string} base The path of its home page, like `/repo/`.
 * @property {string} [url] Any address of the published site.
 */

/** @param {Project} project */
export function folderFlags({ site, content, data }) {
  /** @param {string} folder */
  const inSite = (folder) => path.relative(site, folder).replaceAll(path.sep, "/") || ".";
  return [
    ...content.map((folder) => `--content-folder=${inSite(folder)}`),
    ...data.map((folder) => `--data-folder=${inSite(folder)}`),
  ];
}

/**
 * A generator may know only the path. `/` is also what it says when it knows nothing.
 * @param {Project} project
 */
function address({ url, base }) {
  if (base === "/" || !base.startsWith("/")) return url;
  return url ? new URL(base, url).href : base;
}

/**
 * Rejects if toolpress fails, which has then said why.
 * @param {Project} project
 * @param {Options} options
 */
export async function inject(project, { baseUrl = address(project), strict }) {
  // This build is one that `toolpress serve` runs, which adds the tools in memory.
  if (process.env.TOOLPRESS_SERVE) return;
  const output = path.relative(project.site, project.output) || ".";
  const flags = folderFlags(project);
  if (baseUrl) flags.push(`--base-url=${baseUrl}`);
  if (strict) flags.push("--strict");
  const child = spawn(binary(), ["inject", ...flags, "--", output], {
    cwd: project.site,
    stdio: ["ignore", "inherit", "inherit"],
  });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error("toolpress could not add the tools. Its errors are above.");
}
