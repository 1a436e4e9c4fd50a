// `inject` hides what `build` would hide, each copy of it, and says where a setting hides nothing.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { readFiles } from "../support/files.js";
import { CONFIG, hostSite, html, injected } from "../support/inject.js";
import { toolpress, write } from "../support/site.js";

const PAGES = {
  "public/open/index.html": html("Open"),
  "public/private/index.html": html("Private"),
};
const source = (front, title = "Private") =>
  `---\ntitle: ${title}\n${front}\n---\nAll about ${title}.\n`;
const excluding = (entry) => ({
  ...PAGES,
  "toolpress.yaml": `${CONFIG}inject: { exclude: ["${entry}"] }`,
});

test("a slip in front matter gets what build says", async () => {
  const slip = await hostSite({
    ...PAGES,
    "content/private.md": source("agents: flase"),
  }).tryInject();
  assert.equal(slip.code, 1);
  assert.match(slip.stderr, /`agents` can't be `flase`[^]*content\/private.md:3/);
  const guessed = await injected(
    { ...PAGES, "content/private.md": source("agent: false") },
    "--strict",
  );
  assert.deepEqual(await guessed.ids(), ["open"]);
});

test("a hidden source that can't be placed or read stops the run", async () => {
  for (const text of [
    "---\nprivate: true\n---\nOther words.",
    "---\ndraft: true\ntitle: a: b\n---\n",
  ]) {
    const files = {
      ...PAGES,
      "content/elsewhere.md": text,
      "toolpress.yaml": "base_url: https://example.org/\nallow: [unreadable-page]",
    };
    const { code, stderr } = await hostSite(files).tryInject();
    assert.equal(code, 1);
    assert.match(stderr, /content\/elsewhere.md/);
  }
});

test("a photo's copy loses its position, and a photo that may be the only one stops the run", async () => {
  const files = { ...PAGES, "public/a.jpg": '<rdf:RDF exif:GPSLatitude="35,1N"></rdf:RDF>' };
  assert.match((await hostSite(files).tryInject()).stderr, /position[^]*public: \[public\/a.jpg\]/);
  const site = await injected({ ...files, "hugo.toml": "" });
  assert.doesNotMatch(readFileSync(path.join(site.root, "public/a.jpg"), "utf8"), /35/);
});

test("an excluded path matches in any case, and without its slash", async () => {
  for (const entry of ["/Private", "private", "private/", "/private/index.html", "/priv*"]) {
    const site = await injected(excluding(entry), "--strict");
    assert.deepEqual(await site.ids(), ["open"], entry);
  }
});

test("a word that names an element excludes no path", async () => {
  const site = await injected({
    ...excluding("aside"),
    "public/aside/index.html": html("Aside", "<p>Kept.</p><aside>Dropped.</aside>"),
  });
  assert.equal((await site.call("get_page", { id: "aside" })).text, "Kept.");
});

test("an entry that matches nothing stops the run, and `allow` publishes no path near it", async () => {
  for (const entry of ["/privat", "privte", "/blog/private", "https://example.org/private/"]) {
    const { code, stderr } = await hostSite(excluding(entry)).tryInject();
    assert.equal(code, 1, entry);
    assert.match(stderr, /toolpress.yaml:2[^]*did you mean `\/private`/);
  }
  for (const entry of ["/members", ".related"]) {
    assert.match(
      (await hostSite(excluding(entry)).tryInject()).stderr,
      /error: [^]*allow: \[unmatched-exclude\]/,
    );
  }
  const files = excluding("/privat");
  files["toolpress.yaml"] += "\nallow: [unmatched-exclude]";
  assert.deepEqual(await (await injected(files)).ids(), ["open"]);
});

test("each copy of a hidden page is hidden, with or without sources", async () => {
  const site = await injected({
    ...excluding("/private"),
    "public/private/index.html": html(
      "Private",
      undefined,
      '<link rel="amphtml" href="/fast.html">',
    ),
    "public/fast.html": html("Fast"),
    "public/amp/private/index.html": html("Private"),
    "public/paper.html": html("Paper", undefined, '<link rel="canonical" href="/private/">'),
    "public/series/plans/index.html": html("Plans", '<ul><li><a href="/private/">Private</a></ul>'),
  });
  assert.deepEqual(await site.ids(), ["open"]);
});

test("a page that an earlier build left of a draft is hidden, even if no word is left", async () => {
  const draft = (text) => ({ ...PAGES, "content/private.md": `---\ndraft: true\n---\n${text}` });
  const edited = await injected(draft("More about private matters."), "--strict");
  assert.deepEqual(await edited.ids(), ["open"]);
  const rewritten = await injected(draft("Nothing like the first version."), "--strict");
  assert.deepEqual(await rewritten.ids(), ["open"]);
});

test("the generator's own defaults hide pages too", async () => {
  const pages = {
    "public/open/index.html": html("Open"),
    "public/notes/private/index.html": html("Private"),
  };
  const cases = {
    hugo: {
      "hugo.toml": '[[cascade]]\nparams.agents = false\ntarget.path = "/notes/**"\n',
      "content/open.md": source("", "Open"),
      "content/notes/private.md": source(""),
    },
    jekyll: {
      "_config.yml":
        "defaults: [{ scope: { path: notes, type: pages }, values: { agents: false } }]",
      "open.md": source("", "Open"),
      "notes/private.md": source(""),
    },
    eleventy: {
      "package.json": "{}",
      "open.md": source("", "Open"),
      "notes/notes.json": '{ "agents": false }',
      "notes/private.md": source(""),
    },
  };
  for (const [name, files] of Object.entries(cases)) {
    assert.deepEqual(await (await injected({ ...pages, ...files })).ids(), ["open"], name);
  }
});

test("what readers can't see is dropped", async () => {
  const main = `<h1>Open<span hidden>ZEBRA</span></h1><p>Seen.</p><div style="display:none">ZEBRA</div>
    <p class="d-none"><a rel="tag" href="/t/">ZEBRA</a></p><template><h1>ZEBRA</h1></template><!-- ZEBRA -->`;
  const site = await injected({ "public/open/index.html": html("Open", main) });
  const ours = Object.entries(readFiles(site.out)).filter(([name]) => !name.endsWith(".html"));
  assert.doesNotMatch(ours.join(), /zebra/i);
  assert.equal((await site.call("get_page", { id: "open" })).text, "Seen.");
});

test("check shows what inject would hide, and writes nothing", async () => {
  const site = hostSite({
    ...excluding("/open"),
    "hugo.toml": "",
    "content/private.md": source("agents: false"),
  });
  const before = readFiles(site.root);
  const { code, stdout } = await toolpress("check", site.root);
  assert.equal(code, 0);
  assert.match(stdout, /content\/private.md: `agents: false`/);
  assert.match(
    stdout,
    /public\/open\/index.html: `\/open` in `inject.exclude`, from toolpress.yaml:2/,
  );
  assert.equal((await toolpress("check", site.root, "--inject", site.out)).stdout, stdout);
  assert.deepEqual(readFiles(site.root), before);
});

test("elements that nest without end tags make a page unreadable, and flat ones don't", async () => {
  const site = await injected({
    "public/a.html": html("A", "<dd><li>x".repeat(4000)),
    "public/b.html": html("B", "<span><div>x</span>".repeat(4000)),
    "public/c.html": html(
      "C",
      `<ul>${"<li><p>x".repeat(4000)}</ul><table>${"<tr><td>x<td>y".repeat(500)}</table>`,
    ),
  });
  assert.equal(site.warnings.match(/unreadable-page/g).length, 2);
  assert.deepEqual(await site.ids(), ["c.html"]);
});

test("a hidden page that outlasts its source stays hidden, until it is written anew", async () => {
  const site = await injected({ ...PAGES, "content/private.md": source("agents: false") });
  rmSync(path.join(site.root, "content/private.md"));
  for (let runs = 0; runs < 2; runs++) {
    await site.inject();
    assert.deepEqual(await site.ids(), ["open"]);
  }
  write(site.root, PAGES);
  await site.inject();
  assert.deepEqual(await site.ids(), ["open", "private"]);
});

test("Eleventy's and MDX's ways to write a source hide its pages too", async () => {
  const people = {
    "public/staff/ann/index.html": html("Ann"),
    "public/staff/bob/index.html": html("Bob"),
  };
  const paginated = (more) =>
    `---\nagents: false\n${more}\npagination: { data: people, size: 1 }\npermalink: "/staff/{{ p }}/"\n---\n{{ p }}`;
  for (const files of [
    { ...PAGES, "content/private.md": '---json\n{ "agents": false }\n---\nAll about Private.' },
    {
      ...PAGES,
      "content/private.md": "---js\n{ title: 'Private', agents: false }\n---\nAll about Private.",
    },
    { ...PAGES, "content/private.md": source("eleventyComputed: { agents: false }") },
    {
      ...PAGES,
      "content/a.mdx": "---\ntitle: Private\ndraft: true\n---\nexport const x = 1\n\nAll {x}.",
    },
    { ...people, "content/person.njk": paginated("") },
    { ...people, "content/person.njk": paginated("draft: true") },
  ]) {
    const site = await injected({ "public/open/index.html": html("Open"), ...files });
    assert.deepEqual(await site.ids(), ["open"], Object.values(files).at(-1));
  }
  const computed = source('eleventyComputed: { title: "{{ a }}", permalink: "/{{ b }}/" }');
  assert.deepEqual(await (await injected({ ...PAGES, "content/private.md": computed })).ids(), [
    "open",
    "private",
  ]);
});
