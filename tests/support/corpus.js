// A site whose pages are a real blog's posts, from the corpora beside the checkout.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { repo, run, scratch } from "./site.js";

/** Gives the site's folder. */
export async function corpusSite(name, files) {
  const root = scratch(files);
  const content = path.join(root, "content");
  mkdirSync(content);
  const archive = path.join(repo, `../shared/corpora/${name}.tar.xz`);
  const unpacked = await run("tar", ["xf", archive, "-C", content]);
  assert.equal(unpacked.code, 0, unpacked.stderr);
  return root;
}
