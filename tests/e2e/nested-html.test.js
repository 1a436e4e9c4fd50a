// However badly a page's HTML is nested, agents get exactly the words that Chromium shows.
// Each seed makes one page for each test. SEEDS=5000 tries more.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { CONFIG, html, injected } from "../support/inject.js";
import { seeded } from "../support/random.js";
import { build, scratch } from "../support/site.js";

const SEEDS = Number(process.env.SEEDS ?? 200);
const FORMATTING = ["b", "i", "a", "em", "strong", "code", "span"];
const BLOCKS = ["p", "p", "div", "header", "section", "h1", "h2", "h3", "blockquote", "template"];
const NESTS = ["ul li", "ol li", "dl dt", "dl dd", "table tr td", "table tbody tr th"];
const STRAYS = ["table", "caption", "tr", "td", "li", "dd"];
const NAMES = [...FORMATTING, ...BLOCKS, ...STRAYS];
const INTRO = "A page of soup.";

const browser = await launch({ webmcp: false });
after(() => browser.close());

const wordsOf = (text) => new Set(text.match(/w\d+x\d+/g));
const without = (words, others) => [...words].filter((word) => !others.has(word));

/** Makes the pieces of one page. They share their open elements, so one may close another's. */
function soup(seed) {
  const { below, pick, chance, several } = seeded(Math.imul(seed, 0x9e3779b1));
  const open = [];
  let count = 0;
  const word = () => ` w${seed}x${count++} `;
  const start = (name) => {
    open.push(name);
    const hiding = chance(15) ? pick([" hidden", ' style="display:none"']) : "";
    return `<${name}${name === "a" ? ' href="/"' : ""}${hiding}>${chance(70) ? word() : ""}`;
  };
  const end = ([name = pick(NAMES)]) => `</${name}>${chance(70) ? word() : ""}`;
  const token = () => {
    if (chance(20)) return start(pick(FORMATTING));
    if (chance(22)) return start(pick(BLOCKS));
    if (chance(12)) return pick(NESTS).split(" ").map(start).join("");
    if (chance(10)) return start(pick(STRAYS));
    if (chance(55)) return end(open.splice(-1));
    if (chance(55)) return end(open.splice(below(open.length), 1));
    if (chance(55)) return end([pick(NAMES)]);
    const inert = `${word()}<${pick(["", "/"])}${pick(NAMES)}>${word()}`;
    return pick([`<!--${inert}-->`, `<script>/*${inert}*/</script>`]);
  };
  const tags = (least, most) => several(least, most, token).join("");
  const markdown = () =>
    pick([
      () => word().trim(),
      () => `${word().trim()} *${word().trim()}* [${word()}](/)`,
      () => `##${word()}`,
      () => `-${word()}\n-${word()}`,
    ])();
  const mixed = (piece) => several(2, 4, () => `${piece()}\n\n${markdown()}`).join("\n\n");
  // One of these tags at the start of a line begins an HTML block.
  const block = () => start(pick(["div", "p", "section", "blockquote", "ul", "table"]));
  return {
    whole: () => tags(4, 30),
    blocks: () => mixed(() => (chance(70) ? block() : "</div>") + tags(0, 7)),
    inline: () => mixed(() => pick(["", "", "## ", "- "]) + word().trimStart() + tags(1, 7)),
  };
}

const pagesOf = (kind) =>
  Array.from({ length: SEEDS }, (_, index) => ({ seed: index + 1, text: soup(index + 1)[kind]() }));
const filesOf = (pages, file) => Object.fromEntries(pages.map(file));

/** The text that Chromium shows in the main element of each document. */
async function shownTexts(documents) {
  const tab = await browser.newPage();
  return tab.evaluate(
    (documents) =>
      documents.map((source) => {
        document.open();
        document.write(source);
        document.close();
        return document.querySelector("main").innerText;
      }),
    documents,
  );
}

async function assertTwinsMatchChromium(pages, out) {
  const read = (seed, name) => readFileSync(path.join(out, `soup-${seed}`, name), "utf8");
  const texts = await shownTexts(pages.map(({ seed }) => read(seed, "index.html")));
  const [all, visible] = [pages.map(({ text }) => text), texts].map((t) => wordsOf(t.join(" ")));
  assert.ok(visible.size > all.size / 5, `only ${visible.size} of ${all.size} words are shown`);
  assert.ok(visible.size < all.size * 0.8, `${visible.size} of ${all.size} words are shown`);

  const failures = pages.flatMap(({ seed, text }, index) => {
    const [shown, given] = [wordsOf(texts[index]), wordsOf(read(seed, "index.md"))];
    const [leaked, lost] = [without(given, shown), without(shown, given)];
    if (leaked.length + lost.length === 0) return [];
    const built = read(seed, "index.html").match(/<main>[^]*<\/main>/)[0];
    const source = built.includes(text) ? "" : `Markdown:\n${text}\n`;
    return [`Seed ${seed}\n${source}HTML:\n${built}\nLeaked: ${leaked}\nLost: ${lost}`];
  });
  const shortest = failures.toSorted((a, b) => a.length - b.length).slice(0, 3);
  const summary = `${failures.length} of ${pages.length} pages differ. The shortest:`;
  assert.ok(failures.length === 0, [summary, ...shortest].join("\n\n"));
}

test("inject gives the words that Chromium shows", async () => {
  const pages = pagesOf("whole");
  const { out } = await injected(
    filesOf(pages, ({ seed, text }) => [
      `public/soup-${seed}/index.html`,
      html(`Soup ${seed}`, `<p>${INTRO}</p>${text}`),
    ]),
  );
  await assertTwinsMatchChromium(pages, out);
});

for (const [kind, name] of Object.entries({ blocks: "HTML blocks", inline: "inline HTML" })) {
  test(`build gives the words that Chromium shows, from ${name}`, async () => {
    const pages = pagesOf(kind);
    const root = scratch({
      "toolpress.yaml": CONFIG,
      // No soup has the tag main, so nothing closes the wrapper.
      "templates/page.html": html("{{ page.title }}", "{{ page.content }}"),
      ...filesOf(pages, ({ seed, text }) => [
        `content/soup-${seed}.md`,
        `---\ntitle: Soup ${seed}\n---\n${INTRO}\n\n${text}\n`,
      ]),
    });
    await assertTwinsMatchChromium(pages, await build(root));
  });
}
