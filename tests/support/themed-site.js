// example-site in a built-in theme, on a static host.
import { appendFileSync } from "node:fs";
import path from "node:path";
import { build, exampleSite, readJson } from "./site.js";

/** Builds it for a `staticServer`, with these files added or replaced. */
export async function publishInTheme(host, theme, files) {
  const root = exampleSite(files);
  appendFileSync(path.join(root, "toolpress.yaml"), `theme: ${theme}\n`);
  host.folder = await build(root, "--base-url", host.url);
}

/** Makes the host send a Content-Security-Policy that allows only the site and its loader. */
export function sendStrictPolicy(host) {
  const hash = readJson(host.folder, "agent/tools.json").csp_hash;
  host.headers = { "content-security-policy": `default-src 'self'; script-src 'self' '${hash}'` };
}
