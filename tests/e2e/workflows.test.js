// The GitHub workflows that toolpress ships and uses.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { repo, run, scratch, toolpress } from "../support/site.js";

async function assertLinted(file) {
  const { code, stdout, stderr } = await run("actionlint", [file]);
  assert.equal(code, 0, stdout + stderr);
}

test("actionlint accepts the workflow that init writes for GitHub Pages", async () => {
  const root = path.join(scratch(), "site");
  assert.equal((await toolpress("init", root, "--host", "github-pages")).code, 0);
  await assertLinted(path.join(root, ".github/workflows/pages.yml"));
});

test("actionlint accepts the release workflow", () =>
  assertLinted(path.join(repo, ".github/workflows/release.yml")));
