// Writes an input of benches/wide.js: the same real posts as sites for toolpress and for Hugo.
import { readFileSync } from "node:fs";
import path from "node:path";
import { listFiles } from "../../tests/support/files.js";
import { repo, scratch, write } from "../../tests/support/site.js";
import { TOOLS, products, toCsv } from "./sheet.js";
import { mustRun } from "./timing.js";

/**
 * @typedef {{ name: string, text: string }} Post
 *
 * @typedef {object} Size
 * @property {string} name
 * @property {Record<string, Post[]>} sections
 * @property {number} products
 * @property {number} runs Of each command.
 *
 * @typedef {object} Input
 * @property {Size} size
 * @property {number} posts
 * @property {string} folder
 * @property {string} blog A toolpress site with the posts alone.
 * @property {string} shop The same with the sheet, its tools and the Cloudflare worker.
 * @property {string} hugo A Hugo site with the posts.
 */

const CORPORA = path.resolve(process.env.CORPORA ?? path.join(repo, "../shared/corpora"));

/** The page that servers are asked for and browsers open. Real posts embed other hosts' files. */
export const ABOUT = { path: "about/", text: "Posts of real blogs, and a made-up shop." };

const DATE = /^\d{4}-\d\d-\d\d/;
const CONFIG = "title: Bench\nbase_url: https://example.org/\n";

/** @param {string} main */
const layout = (main) => `<!doctype html><html lang="en">
<head><meta charset="utf-8"><title>{{ .Title }}</title></head>
<body><main><h1>{{ .Title }}</h1>${main}</main></body></html>`;

const HUGO_FILES = {
  "hugo.json": JSON.stringify({
    baseURL: "https://example.org/",
    title: "Bench",
    taxonomies: { tag: "tags" },
    services: { rss: { limit: 20 } },
    outputs: { home: ["html", "rss"], section: ["html"], term: ["html"], taxonomy: ["html"] },
    markup: { highlight: { noClasses: false }, goldmark: { renderer: { unsafe: true } } },
  }),
  "layouts/single.html": layout("{{ .Content }}"),
  "layouts/list.html": layout(
    '{{ range .Paginator.Pages }}<a href="{{ .Permalink }}">{{ .Title }}</a>{{ end }}',
  ),
};

/**
 * Makes Jekyll's and Zenn's front matter mean the same to both generators. The date is that of the
 * file's name. A `permalink` goes, since the copies of a post can't share it.
 * @param {string} name
 * @param {string} frontMatter
 */
function commonFrontMatter(name, frontMatter) {
  const kept = frontMatter
    .replace(/^(date|layout|permalink|published) *:.*\r?\n/gm, "")
    .replace(/^topics:/m, "tags:");
  const date = name.match(DATE);
  return date ? `date: ${date[0]}\n${kept}` : kept;
}

/**
 * A blog's published posts, in the order of their files.
 * @param {string} blog
 * @returns {Promise<Post[]>}
 */
async function readBlog(blog) {
  const folder = scratch();
  await mustRun(folder, "tar", "xf", path.join(CORPORA, `${blog}.tar.xz`));
  const posts = [];
  for (const file of listFiles(folder)) {
    const source = readFileSync(path.join(folder, file), "utf8");
    const [, frontMatter, rest] = source.match(/^---\s*\n([^]*?)^(---[^]*)/m) ?? [];
    if (!source.startsWith("---") || /^published: false/m.test(frontMatter)) continue;
    const { name } = path.parse(file);
    posts.push({
      // toolpress would take a date out of the URL, and Hugo wouldn't. The number keeps names apart.
      name: `${name.replace(DATE, "post")}-${posts.length}`,
      text: `---\n${commonFrontMatter(name, frontMatter)}${rest}`,
    });
  }
  return posts;
}

const efcl = await readBlog("efcl");
const zenn = await readBlog("zenn");
const nullprogram = await readBlog("nullprogram");

/** The posts that every input has in its section `efcl`, from all the years of that blog. */
export const COMMON_POSTS = efcl.filter((_, index) => index % 40 === 0).slice(0, 20);

/** @type {Size[]} */
export const SIZES = [
  { name: "small", sections: { efcl: COMMON_POSTS }, products: 50, runs: 5 },
  {
    name: "large",
    sections: {
      efcl,
      zenn,
      nullprogram,
      "efcl-again": efcl,
      "zenn-again": zenn,
      "nullprogram-again": nullprogram,
    },
    products: 50_000,
    runs: 3,
  },
];

/**
 * @param {Size} size
 * @param {string} folder
 * @returns {Input}
 */
export function writeInput(size, folder) {
  /** @type {Record<string, string>} */
  const content = { "content/about.md": `---\ntitle: About\n---\n${ABOUT.text}\n` };
  for (const [section, posts] of Object.entries(size.sections)) {
    for (const { name, text } of posts) content[`content/${section}/${name}.md`] = text;
  }
  return {
    size,
    posts: Object.keys(content).length - 1,
    folder,
    blog: write(path.join(folder, "blog"), { ...content, "toolpress.yaml": CONFIG }),
    shop: write(path.join(folder, "shop"), {
      ...content,
      "toolpress.yaml": `${CONFIG}host: cloudflare\nmcp: true\n`,
      "data/products.csv": toCsv(products(size.products)),
      "data/agent_tools.yaml": TOOLS,
    }),
    hugo: write(path.join(folder, "hugo"), { ...content, ...HUGO_FILES }),
  };
}
