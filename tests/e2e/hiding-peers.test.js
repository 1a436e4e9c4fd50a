// toolpress holds back the pages that real Hugo and Jekyll hold back, from the same sources.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { readFiles } from "../support/files.js";
import { HUGO_FILES, hugo } from "../support/hugo.js";
import { CONFIG } from "../support/inject.js";
import { run, scratch, toolpress } from "../support/site.js";

/** Each page's text is its own path, between marks. */
const sources = (folder, fronts) =>
  Object.fromEntries(
    Object.entries(fronts).map(([name, front]) => [
      folder + name,
      `---\ntitle: Page\n${front}\n---\nSOURCE ${name.replaceAll("_", "")} END\n`,
    ]),
  );

function builtSources(folder) {
  const pages = Object.entries(readFiles(folder)).filter(([name]) => name.endsWith(".html"));
  const found = pages.flatMap(([, html]) => html.match(/(?<=SOURCE )\S+(?= END)/g) ?? []);
  return [...new Set(found)].sort();
}

async function ownBuild(fronts) {
  const root = scratch({
    "toolpress.yaml": `${CONFIG}schedule: true`,
    ...sources("content/", fronts),
  });
  assert.equal((await toolpress("build", root)).code, 0);
  return builtSources(path.join(root, "public"));
}

test("as Hugo does", async () => {
  const fronts = {
    "plain.md": "",
    "draft.md": "draft: true",
    "capital.md": "Draft: true",
    "quoted.md": 'draft: "true"',
    "future.md": "date: 2999-01-01",
    "embargo.md": "date: 2020-01-01\npublishDate: 2999-01-01",
    "announced.md": "date: 2999-01-01\npublishDate: 2020-01-01",
    "pubdate.md": "pubdate: 2999-01-01",
    "expired.md": "expiryDate: 2001-01-01",
    "withdrawn.md": "unpublishdate: 2001-01-01",
    "running.md": "expiryDate: 2999-01-01",
    "never.md": "build: { render: never }",
    "link.md": "build: { render: link }",
    "unlisted.md": "build: { list: never }",
    "headless/index.md": "headless: true",
    "headless/part.md": "",
    "bundle/index.md": "draft: true",
    "bundle/notes.md": "",
    "all/_index.md": "cascade: { draft: true }",
    "all/a.md": "",
    "all/deep/b.md": "",
    "kept/_index.md": "draft: false\ncascade: { draft: true }",
    "kept/a.md": "",
    "kept/own.md": "draft: false",
    "kept/inner/_index.md": "cascade: { draft: false }",
    "kept/inner/a.md": "",
    "aimed/_index.md": "cascade: [{ target: { path: '/aimed/old-*' }, build: { render: never } }]",
    "aimed/old-a.md": "",
    "aimed/new-a.md": "",
    "kinds/_index.md": "cascade: [{ target: { kind: page }, draft: true }]",
    "kinds/a.md": "",
  };
  const root = scratch({ ...HUGO_FILES, ...sources("content/", fronts) });
  await hugo(root);
  const theirs = builtSources(path.join(root, "public"));
  assert.ok(theirs.includes("plain.md") && !theirs.includes("draft.md"));
  assert.deepEqual(await ownBuild(fronts), theirs);
});

test("as Jekyll does", async () => {
  const fronts = {
    "plain.md": "",
    "unpublished.md": "published: false",
    "no.md": "published: no",
    "_posts/2020-01-01-old.md": "",
    "_posts/2020-01-02-off.md": "published: false",
    "_posts/2999-01-01-future.md": "",
    "_posts/2020-01-03-moved.md": "date: 2999-01-01",
    "_drafts/idea.md": "",
    "plain.md~": "",
  };
  const root = scratch(sources("", fronts));
  assert.equal((await run("jekyll", ["build"], { cwd: root })).code, 0);
  const theirs = builtSources(path.join(root, "_site"));
  assert.deepEqual(theirs, ["plain.md", "posts/2020-01-01-old.md"]);
  assert.deepEqual(await ownBuild(fronts), theirs);
});
