// Runs `toolpress inject` as a user would, from the site's folder.
import path from "node:path";
import { binary, run, scratch, toolpress } from "./site.js";

export const BLOCK = /<!--toolpress-->[^]*?<!--\/toolpress-->/;
export const withoutBlock = (html) => html.replace(BLOCK, "");

export const tryInject = (root, out, ...args) =>
  run(binary, ["inject", out, ...args], { cwd: root });

/** An injection that must succeed. Gives its warnings. */
export async function inject(root, out, ...args) {
  const { code, stderr } = await tryInject(root, out, ...args);
  if (code !== 0) throw new Error(`inject failed:\n${stderr}`);
  return stderr;
}

/** A page as most generators write it. */
export const html = (title, main = `<p>All about ${title}.</p>`, head = "") =>
  `<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>${title}</title>${head}</head><body><main>${main}</main></body></html>\n`;

export const CONFIG = "base_url: https://example.org/\n";

/** A site whose generator has written `public/`, with a config unless `files` has one or sets it to null. */
export function hostSite(files) {
  const root = scratch(
    Object.fromEntries(
      Object.entries({ "toolpress.yaml": CONFIG, ...files }).filter(([, text]) => text !== null),
    ),
  );
  const out = path.join(root, "public");
  const call = async (name, input = {}) =>
    JSON.parse((await toolpress("call", out, name, JSON.stringify(input))).stdout);
  return {
    root,
    out,
    call,
    inject: (...args) => inject(root, "public", ...args),
    tryInject: (...args) => tryInject(root, "public", ...args),
    ids: async (tool = "search_pages") => (await call(tool)).items.map(({ id }) => id).sort(),
  };
}

/** The same, already injected. */
export async function injected(files, ...args) {
  const site = hostSite(files);
  return { ...site, warnings: await site.inject(...args) };
}
