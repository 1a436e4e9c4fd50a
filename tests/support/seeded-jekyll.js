// A seeded Jekyll site that keeps pages and files from the public in many ways at once.
import { seeded } from "./random.js";

const STATES = [
  "published: false",
  "published: false",
  "published:",
  "published: no",
  "published: true",
  "date: 2099-01-01",
];
/** Jekyll compares a path as text, so `docs` also takes in `docs-old`. */
const SCOPES = [
  ...[
    "docs",
    "docs/deep",
    "docs/a.md",
    "_posts/trips",
    "_posts/2024",
    "_posts/2024-02",
    "_talks",
    "_talks/old",
  ].map((path) => ({ path })),
  ...["docs/*/a.md", "*/b.html", "_posts/*-b.md", "_talks/*"].map((path) => ({ path })),
  ...["posts", "pages", "talks"].map((type) => ({ path: "", type })),
  { type: "guides" },
  { path: "docs", type: "posts" },
  { path: "_posts/trips", type: "posts" },
];
const EXCLUDED = [
  "docs",
  "docs/",
  "docs/deep",
  "docs/a.md",
  "/about.md",
  "*.csv",
  "*/b.html",
  "files/*",
  "_posts/trips",
  "_talks/old",
  "vendor",
];
const INCLUDED = ["_pages", "_aside.md", ".well-known", "docs/a.md", "table.csv", "vendor/bundle"];

const PAGES = [
  "index.md",
  "about.md",
  "docs/a.md",
  "docs/b.html",
  "docs/deep/a.md",
  "docs/deep/index.md",
  "docs-old/a.md",
  "docs/_aside.md",
  "_pages/c.md",
  "news/_posts/2024-03-01-nested.md",
];
const FILES = [
  "top.txt",
  "plain.md",
  "files/a.txt",
  "files/table.csv",
  "docs/scan.txt",
  "docs/deep/table.csv",
  "docs/#scan.txt",
  "docs/scan.txt~",
  "_pages/scan.txt",
  ".well-known/a.txt",
  "vendor/bundle/a.txt",
  "node_modules/a.txt",
];
/** These two lists are below `collections_dir`. */
const DOCUMENTS = [
  ...[
    "2023-05-01-a",
    "2024-01-02-b",
    "2024-02-03-c",
    "2024/2024-04-05-d",
    "trips/2023-06-07-e",
    "2099-01-01-f",
    "undated",
  ].map((name) => `_posts/${name}.md`),
  ...["_drafts/g.md", "_drafts/2024-01-01-h.md"],
  ...["a", "b", "old/c", "2099-01-01-d", "_e"].map((name) => `_talks/${name}.md`),
  ...["_guides/a.md", "_guides/b.html"],
];
const DOCUMENT_FILES = [
  "_posts/scan.txt",
  "_drafts/scan.txt",
  "_talks/slides.txt",
  "_talks/old/table.csv",
  "_guides/scan.txt",
];

const yaml = (table) =>
  Object.entries(table)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join("");

/**
 * @param {number} seed
 * @param {(file: string, kind: "page" | "file") => string} mark Gives a source its marker word.
 * @returns {Record<string, string>} The text of each file.
 */
export function jekyllSite(seed, mark) {
  const { pick, chance, several } = seeded(Math.imul(seed, 0x9e3779b1));
  const some = (list) => [...new Set(several(1, 3, () => pick(list)))];
  const collection = () => pick([{ output: true }, { output: true }, { output: false }, null]);
  const config = {
    title: "Example",
    url: "https://example.org",
    collections: chance(15)
      ? ["talks", "guides"]
      : { talks: collection(), ...(chance(70) && { guides: collection() }) },
    defaults: several(0, 4, () => ({ scope: pick(SCOPES), values: { published: chance(30) } })),
    ...(chance(50) && { exclude: some(EXCLUDED) }),
    ...(chance(50) && { include: some(INCLUDED) }),
    ...(chance(25) && { collections_dir: "shelf" }),
    ...(chance(10) && { future: true }),
    ...(seed % 6 === 5 && { limit_posts: pick([1, 2]) }),
  };
  const files = {
    "_config.yml": yaml(config),
    "_layouts/page.html": "<!doctype html><h1>{{ page.title }}</h1>{{ content }}",
  };

  const file = (name) => (files[name] = `${mark(name, "file")}\n`);
  function page(name, state = chance(30) ? pick(STATES) : "") {
    const word = mark(name, "page");
    files[name] = `---\nlayout: page\ntitle: ${word}\n${state}\n---\n${word}\n`;
  }
  const most = (list) => list.filter(() => chance(85));
  const shelf = config.collections_dir ? `${config.collections_dir}/` : "";

  for (const name of most(PAGES)) page(name);
  for (const name of most(FILES)) file(name);
  for (const name of most(DOCUMENTS)) page(shelf + name);
  for (const name of most(DOCUMENT_FILES)) file(shelf + name);
  if (chance(50)) page("plans.md", "date: 2099-01-01");
  if (shelf) for (const name of ["_posts/2024-07-08-outside.md", "_talks/outside.md"]) page(name);
  return files;
}
