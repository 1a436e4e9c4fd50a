// Agents get the same text of each real post from its Markdown as from the HTML made of it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import MarkdownIt from "markdown-it";
import { corpusSite } from "../support/corpus.js";
import { listFiles } from "../support/files.js";
import { build, scratch, toolpress } from "../support/site.js";

const ADDRESS = "base_url: https://example.org/\n";
const SITE = {
  "toolpress.yaml": `${ADDRESS}permalinks: { "/": "/:year/:month/:day/:slug/" }
markdown: { math: mathml, autolink: true, emoji: true, wikilinks: true, image_sizes: true }`,
  "templates/page.html":
    "<head><title>{{ page.title }}</title></head><main><h1>{{ page.title }}</h1>{{ page.content }}</main>",
};

/** What may differ in any post, as patterns to take out of both twins. */
const JUSTIFIED = {
  "HTML has a footnote's number, and Markdown its label": /(?<=\[\^)[^\]\s]+(?=\])/g,
  "HTML has a heading's id in an attribute": / ?\{#[^}\n]+\}$/gm,
};

const PLACEHOLDER = "browsers drop a word like the `<T>` of `Promise<T>`, and the twin keeps it";

/** The posts that differ, each with the reason. The test fails if one no longer does. */
const DIFFERING = {
  "2011/0303/res2330": PLACEHOLDER,
  "2015/02/21/frontrend": PLACEHOLDER,
  "2017/11/15/html_module_study": PLACEHOLDER,
  "2017/12/30/oss-in-2017": PLACEHOLDER,
  "2024/02/26/mytweets-next-rsc": PLACEHOLDER,
  "2009/0505/res791": "stray end tags make code of a list, whose links the twin still resolves",
};

const reader = new MarkdownIt();
// Addresses are compared as they are written.
reader.normalizeLinkText = (text) => text;
reader.validateLink = () => true;

function textOf({ type, children, block, content, info }) {
  if (type === "td_close" || type === "th_close") return "\0";
  if (children) return children.map(textOf).join("");
  // A fence names its file after its language, where HTML has a caption.
  if (type === "fence") return `\n${info.match(/:(.*)/)?.[1] ?? ""}\n${content}`;
  return block || /break|link_/.test(type) ? `\n${content}\n` : content;
}

/** A twin's words, numbers and ends of table cells, as an independent parser reads them. */
function wordsOf(file) {
  let markdown = readFileSync(file, "utf8");
  for (const pattern of Object.values(JUSTIFIED)) markdown = markdown.replace(pattern, "");
  const text = reader.parse(markdown, {}).map(textOf).join("");
  // Japanese has no spaces, so each of its characters counts as a word.
  return text.replace(/[\u3040-\u9fff]/g, " $& ").match(/\0|[\p{L}\p{N}]+/gu) ?? [];
}

/** The words around the first that differs, if one does. */
function difference(ours, theirs) {
  const at = [...ours, "the end"].findIndex((word, index) => word !== (theirs[index] ?? "the end"));
  const around = (words) => words.slice(Math.max(at - 6, 0), at + 8).join(" ");
  return at < 0 ? undefined : `\n  build: ${around(ours)}\n  inject: ${around(theirs)}`;
}

for (const [name, count] of Object.entries({ nullprogram: 366, efcl: 837, zenn: 65 })) {
  test(`the ${count} posts of ${name} make the round trip`, async () => {
    const built = await build(await corpusSite(name, SITE));
    // Listings have the theme's templates.
    const isPost = (twin) =>
      readFileSync(path.join(built, twin.replace(/md$/, "html")), "utf8").startsWith("<head>");
    const twins = listFiles(built).filter((file) => file.endsWith(".md") && isPost(file));
    assert.equal(twins.length, count);

    const pages = twins.map((twin) => twin.replace(/md$/, "html"));
    const htmlAlone = pages.map((page) => [`public/${page}`, readFileSync(path.join(built, page))]);
    const root = scratch({ "toolpress.yaml": ADDRESS, ...Object.fromEntries(htmlAlone) });
    const injected = path.join(root, "public");
    const { code, stderr } = await toolpress("inject", injected, "--site", root);
    assert.equal(code, 0, stderr);

    const surprises = twins.flatMap((twin) => {
      const found = difference(wordsOf(path.join(built, twin)), wordsOf(path.join(injected, twin)));
      const isKnown = path.dirname(twin) in DIFFERING;
      return Boolean(found) === isKnown ? [] : [twin + (found ?? " no longer differs")];
    });
    assert.equal(surprises.length, 0, surprises.join("\n"));
  });
}
