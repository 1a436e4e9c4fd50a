// The same small blog, built by real Hugo, Jekyll and Eleventy, then injected and used in Chromium.
import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { callTool, launch, listTools } from "../support/browser.js";
import { readFiles } from "../support/files.js";
import { BLOCK, inject, withoutBlock } from "../support/inject.js";
import { repo, run, scratch } from "../support/site.js";
import { staticServer } from "../support/static-server.js";

const browser = await launch();
after(() => browser.close());

const SOUP = `title: Leek soup
date: 2024-03-01
tags: [winter]
minutes: 40
cost: PRIVATE
agent_tools:
  - { name: get_shopping_list, description: Return what to buy for this soup., value: { buy: [leeks, cream] } }`;

const POSTS = {
  "2024-03-01-soup": [
    SOUP,
    "Sweat the **leeks** in butter, then see [the rest](../).\n\n## Serving\n\n```js\nconst bowls = 2;\nserve(bowls);\n```",
  ],
  "2024-04-02-bread": [
    "title: Rye bread\ndate: 2024-04-02\ntags: [baking]\nminutes: 180",
    "Knead the dough and leave it overnight.",
  ],
  "2024-05-03-diary": [
    "title: Diary\ndate: 2024-05-03\nagents: false",
    "PRIVATE thoughts about leeks.",
  ],
};
const UNPUBLISHED = [
  "title: PRIVATE plan\nagent_tools: [{ name: get_plan, description: Return the PRIVATE plan for next year., value: PRIVATE }]",
  "PRIVATE text.",
];

const markdown = ([front, text], more = "") => `---\n${front}\n${more}\n---\n${text}\n`;
const postsIn = (folder, more = () => "") =>
  Object.fromEntries(
    Object.entries(POSTS).map(([name, post]) => [
      `${folder}/${name}.md`,
      markdown(post, more(name)),
    ]),
  );

const layout = (title, content) => `<!DOCTYPE html>
<html lang="en-GB"><head><meta charset="utf-8"><title>${title} | Kitchen</title></head>
<body><nav><a href="/">NAVIGATION</a></nav><main><h1>${title}</h1>${content}</main><footer>FOOTER</footer></body></html>`;

const dataIn = (folder, section) => ({
  [`${folder}/pans.json`]: JSON.stringify([{ id: "wok", size: 36, supplier: "PRIVATE" }]),
  [`${folder}/agent_tools.yaml`]: `
- { name: get_pan, description: Return one pan by its id., from: data/pans, key: id, fields: [id, size] }
- { name: get_timing, description: Say how long the open recipe takes., from: page, scope: pages/${section}, fields: [minutes] }
- name: find_recipes
  description: Find recipes by the time that they take.
  from: pages/${section}
  fields: [title, minutes]
  filters: { max_minutes: { field: minutes, op: lte, description: At most this long. } }
`,
});

const ABOUT = markdown(["title: About", "A small kitchen in the hills."], "layout: page");

const GENERATORS = {
  Hugo: {
    command: (url) => ["hugo", "--minify", "--baseURL", url],
    out: "public",
    soup: "2024/03/leek-soup/",
    about: "about/",
    files: {
      "hugo.toml": `title = "Kitchen"\npagination.pagerSize = 1\npermalinks.recipes = "/:year/:month/:title/"
markup.highlight.lineNos = true\n`,
      "layouts/single.html": layout("{{ .Title }}", "{{ .Content }}"),
      "layouts/list.html": layout(
        "{{ .Title }}",
        '<ul>{{ range .Paginator.Pages }}<li><a href="{{ .RelPermalink }}">A page</a></li>{{ end }}</ul>',
      ),
      "layouts/404.html": layout("Not found", "Nothing here."),
      "content/about.md": ABOUT,
      "content/recipes/draft.md": markdown(UNPUBLISHED, "draft: true"),
      "content/recipes/future.md": markdown(UNPUBLISHED, "date: 2999-01-01"),
      "content/recipes/expired.md": markdown(UNPUBLISHED, "expiryDate: 2001-01-01"),
      ...postsIn("content/recipes", (name) => `aliases: [/old/${name}/]`),
      ...dataIn("data", "recipes"),
    },
  },
  Jekyll: {
    command: () => ["jekyll", "build"],
    out: "_site",
    soup: "2024/03/01/soup.html",
    about: "about.html",
    files: {
      "_config.yml":
        "exclude: [notes.md]\ndefaults: [{ scope: { type: posts }, values: { layout: page } }]\n",
      "_layouts/page.html": layout("{{ page.title }}", "{{ content }}"),
      "index.html":
        '---\nlayout: page\ntitle: Kitchen\n---\n<ul>{% for post in site.posts %}<li><a href="{{ post.url }}">A page</a></li>{% endfor %}</ul>',
      "404.html": "---\nlayout: page\ntitle: Not found\n---\nNothing here.",
      "about.md": ABOUT,
      "notes.md": markdown(["title: PRIVATE notes", "PRIVATE text."]),
      "_drafts/draft.md": markdown(UNPUBLISHED),
      "_posts/2999-01-01-future.md": markdown(UNPUBLISHED),
      "_posts/2024-01-01-held.md": markdown(UNPUBLISHED, "published: false"),
      ...postsIn("_posts"),
      ...dataIn("_data", "_posts"),
    },
  },
  Eleventy: {
    command: () => [process.execPath, path.join(repo, "tests/node_modules/@11ty/eleventy/cmd.cjs")],
    out: "_site",
    soup: "2024/soup/",
    about: "about/",
    files: {
      "package.json": "{}",
      "_includes/page.liquid": layout("{{ title }}", "{{ content }}"),
      "index.liquid": `---\nlayout: page\ntitle: Kitchen\npagination: { data: collections.all, size: 1 }\n---
<ul>{% for item in pagination.items %}<li><a href="{{ item.url }}">A page</a></li>{% endfor %}</ul>`,
      "about.md": ABOUT,
      "recipes/recipes.json": JSON.stringify({
        layout: "page",
        permalink: "/{{ page.date | date: '%Y' }}/{{ page.fileSlug }}/",
      }),
      "recipes/draft.md": markdown(UNPUBLISHED, "permalink: false"),
      ...postsIn("recipes"),
      ...dataIn("_data", "recipes"),
    },
  },
};

for (const [name, { command, out, soup, about, files }] of Object.entries(GENERATORS)) {
  test(`a site built by ${name}`, async (t) => {
    const root = scratch(files);
    const host = await staticServer({ folder: path.join(root, out), base: "/kitchen/" });
    t.after(host.close);
    const generate = async () => {
      const [program, ...args] = command(host.url);
      const { code, stderr } = await run(program, args, { cwd: root });
      assert.equal(code, 0, stderr);
    };
    await generate();
    const before = readFiles(host.folder);
    await inject(root, out, "--base-url", host.url, "--strict");
    const injected = readFiles(host.folder);
    const page = await browser.newPage();
    const toolNames = async () => (await listTools(page)).map((tool) => tool.name).sort();

    await t.test("keeps every byte outside the head block", () => {
      for (const [file, text] of Object.entries(before))
        assert.equal(withoutBlock(injected[file]), text, file);
    });

    await t.test("has the site's tools on every page, and a post's own on that post", async () => {
      await page.goto(host.url + about);
      assert.deepEqual(await toolNames(), ["find_recipes", "get_page", "get_pan", "search_pages"]);
      await page.goto(host.url + soup);
      assert.deepEqual(await toolNames(), [
        "find_recipes",
        "get_page",
        "get_pan",
        "get_shopping_list",
        "get_timing",
        "search_pages",
      ]);
    });

    await t.test("answers from its data and its front matter", async () => {
      assert.deepEqual(await callTool(page, "get_pan", { id: "wok" }), { id: "wok", size: 36 });
      assert.deepEqual(await callTool(page, "get_shopping_list"), { buy: ["leeks", "cream"] });
      assert.deepEqual(await callTool(page, "get_timing"), { minutes: 40 });
      assert.equal((await callTool(page, "find_recipes")).total, 2);
      assert.deepEqual((await callTool(page, "find_recipes", { max_minutes: 60 })).items, [
        { title: "Leek soup", minutes: 40 },
      ]);
    });

    await t.test("lists the authored pages alone, newest first", async () => {
      const { items } = await callTool(page, "search_pages");
      assert.deepEqual(
        items.map(({ title }) => title),
        ["Rye bread", "Leek soup", "About"],
      );
    });

    await t.test("finds a post and reads it as Markdown", async () => {
      const { items } = await callTool(page, "search_pages", { query: "How do I cook leeks?" });
      const expected = {
        title: "Leek soup",
        url: host.url + soup,
        date: "2024-03-01",
        tags: ["winter"],
        lang: "en-GB",
      };
      assert.deepEqual(
        items.map(({ title, url, date, tags, lang }) => ({ title, url, date, tags, lang })),
        [expected],
      );
      const { text } = await callTool(page, "get_page", { id: items[0].id });
      assert.ok(
        text.includes(
          `Sweat the **leeks** in butter, then see [the rest](${new URL("../", host.url + soup)}).`,
        ),
        text,
      );
      assert.match(text, /^## Serving\n\n```js\nconst bowls = 2;\nserve\(bowls\);\n+```/m);
      assert.doesNotMatch(text, /NAVIGATION|FOOTER/);
    });

    await t.test("publishes nothing that the host or the author held back", () => {
      for (const [file, text] of Object.entries(injected)) {
        const ours = file in before ? (text.match(BLOCK)?.[0] ?? "") : text;
        assert.doesNotMatch(ours, /private/i, file);
      }
    });

    await t.test(
      "comes out the same when it is generated and injected again in place",
      async () => {
        await generate();
        await inject(root, out, "--base-url", host.url, "--strict");
        assert.deepEqual(readFiles(host.folder), injected);
      },
    );
  });
}
