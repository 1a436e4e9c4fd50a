// After any edit, the dev server has what a clean build has. SEED and STEPS try other and longer sequences.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { devSite, eventually } from "../support/dev-site.js";
import { listFiles, readFiles } from "../support/files.js";
import { seeded } from "../support/random.js";
import { scratch, toolpress } from "../support/site.js";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = Number(process.env.STEPS ?? 60);
const { below, pick, chance, several } = seeded(SEED);

const WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "café", "東京"];
const FOLDERS = ["", "blog/", "blog/old/", "notes/"];
const words = () => several(1, 5, () => pick(WORDS)).join(" ");
const maybe = (percent, text) => (chance(percent) ? text : "");
const pageName = () => `${pick(FOLDERS)}${pick(["a", "b", "c", "d", "e/index", "_index"])}.md`;

const page = () => `---
title: ${words()}
${maybe(70, `date: 2025-0${1 + below(9)}-1${below(9)}`)}
${maybe(70, `tags: [${pick(WORDS)}, ${pick(WORDS)}]`)}
${maybe(15, pick(["draft: true", "agents: false", "robots: noindex", "lang: ja", "template: plain.html", "menu: main"]))}
${maybe(15, pick([`slug: s${below(1000)}`, `aliases: /was-${below(3)}/`]))}
${maybe(20, `agent_tools: [{ name: get_facts, description: Return the facts that this page states., value: { fact: ${words()} } }]`)}
templated: ${chance(25)}
---
${words()} [link](/${pageName()}) [near](${pick("abcd")}.md) ![picture](picture.svg)

## ${words()}

{{ data.products | length }} products at {{ site.title }}.
${maybe(30, `\n\`\`\`json\n{"a": ${below(3)}}\n\`\`\``)}
`;

const config = () => `
title: ${words()}
base_url: https://example.org/repo/
paginate: ${pick([2, 10])}
highlight: ${chance(50)}
twins: ${chance(80)}
theme: ${pick(["default", "default", "minimal"])}
timezone: ${pick(["UTC", "Asia/Tokyo"])}
${maybe(40, 'permalinks: { blog: "/:year/:month/:day/:slug/" }')}
${maybe(20, "builtin_tools: [get_page]")}
`;

const products = () =>
  JSON.stringify(several(1, 6, (_, id) => ({ id: `p${id}`, name: words(), price: below(50) })));

const tools = () => `
- { name: get_product, description: Return one product by its id. ${words()}, from: data/products, key: id }
${maybe(70, `- { name: find_products, description: Search the shop for ${words()}., from: data/products, search: [name], page_size: ${1 + below(3)} }`)}
${maybe(50, `- { name: list_cheap, description: List what costs little., from: data/products, where: { price: { lte: ${below(50)} } } }`)}
${maybe(50, "- { name: list_titles, description: Give the title of every page., from: pages, fields: [id, title] }")}
${maybe(70, `- { name: list_texts, description: Give the text of some pages., from: pages, ${pick(["fields: [id, text]", "where: { text: { contains: amber } }"])} }`)}
`;

const template = () => {
  const parts = [
    "{{ page.content | safe }}",
    "{% for product in data.products %}{{ product.name }}{% endfor %}",
    "{% for other in pages %}{{ other.title }} {{ other.summary }}{% endfor %}",
    "{% for tag in tags %}{{ tag.name }} {{ tag.count }}{% endfor %}",
    "{% for name, section in sections %}{{ section.title }} {{ section.pages | length }}{% endfor %}",
    "{% for tool in agents.tools %}{{ tool.description }}{% endfor %}",
    "{% for item in site.menu %}{{ item.title }}{% endfor %}",
    "{% if page.next %}{{ page.next.title }}{% endif %}",
  ];
  return `<!doctype html><title>{{ page.title }}</title>${several(1, 3, () => pick(parts)).join("")}`;
};

/** Each makes one change to a site, and says what it was. */
function editsOf(site) {
  const inSite = (name) => path.join(site.root, name);
  const optional = () =>
    listFiles(site.root).filter((name) => /^(content|static|templates)\//.test(name));
  const save = (name, text) => (site.write({ [name]: text }), `save ${name}`);
  /** Changes only the text, so that the page's other fields stay as they are. */
  const extend = (name) =>
    existsSync(inSite(name))
      ? save(name, `${readFileSync(inSite(name), "utf8")}\n${words()}\n`)
      : `keep ${name}`;
  const remove = (name) => (
    rmSync(inSite(name), { recursive: true, force: true }),
    `remove ${name}`
  );
  const move = (from, to) => {
    if (!existsSync(inSite(from)) || existsSync(inSite(to))) return `keep ${from}`;
    mkdirSync(path.dirname(inSite(to)), { recursive: true });
    renameSync(inSite(from), inSite(to));
    return `move ${from} to ${to}`;
  };
  const somePage = () => pick(optional().filter((name) => name.endsWith(".md"))) ?? "content/a.md";
  return [
    () => save(somePage(), page()),
    () => extend(somePage()),
    () => extend(somePage()),
    () => save(`content/${pageName()}`, page()),
    () => save(`content/${pageName()}`, page()),
    () =>
      save(
        `${pick(["static/", "content/blog/e/", "content/e/"])}picture.svg`,
        `<svg>${words()}</svg>`,
      ),
    () => save(`templates/${pick(["page", "home", "section", "plain", "tag"])}.html`, template()),
    () => save("data/products.json", products()),
    () => save("data/agent_tools.yaml", tools()),
    () => save("toolpress.yaml", config()),
    () => move(somePage(), `content/${pageName()}`),
    () =>
      move(
        ...pick([
          ["content/blog", "content/notes"],
          ["content/notes", "content/blog/old"],
          ["static", "away"],
          ["away", "static"],
        ]),
      ),
    () =>
      move(
        ...pick([
          ["templates/page.html", "templates/plain.html"],
          ["data/agent_tools.yaml", "data/unread.yaml"],
        ]),
      ),
    () => remove(pick(optional()) ?? "static"),
    () => remove(pick([somePage(), "content/notes", "templates", "data/unread.yaml"])),
  ];
}

/** Takes out what only a server has: the reload script, its notices, and the addresses at which it answers calls. */
function comparable(name, text) {
  if (name === "agent/tools.json")
    return { ...JSON.parse(text), call_url: undefined, mcp_url: undefined, usage: undefined };
  if (name === "agent/openapi.json") {
    const document = JSON.parse(text);
    return {
      ...document,
      paths: Object.entries(document.paths).filter(([route]) => !route.includes("/call/")),
    };
  }
  return name.endsWith(".html")
    ? text
        .replace(/<script src="\/__toolpress\/reload\.js"[^>]*><\/script>/, "")
        .replace(/<aside class="toolpress-notice".*?<\/aside>/, "")
    : text;
}

test(`the served site equals a clean build after each of ${STEPS} random edits (seed ${SEED})`, async (t) => {
  const pages = several(10, 10, () => [`content/${pageName()}`, page()]);
  const sources = {
    "toolpress.yaml": config(),
    "data/products.json": products(),
    "data/agent_tools.yaml": tools(),
  };
  const site = await devSite(t, { ...sources, ...Object.fromEntries(pages) });
  const [edits, expected] = [editsOf(site), new Set()];
  const served = (name) => site.get(`/repo/${encodeURI(name)}`);
  const error = async () => JSON.parse((await site.get("/__toolpress/tools.json")).text).error;
  let compared = 0;

  for (let step = 1; step <= STEPS; step++) {
    const done = `step ${step}, ${pick(edits)()}`;
    const out = scratch();
    const clean = await toolpress(
      "build",
      site.root,
      "--out",
      out,
      "--base-url",
      `${site.origin}/repo/`,
    );
    if (clean.code !== 0) {
      await eventually(async () =>
        assert.ok(await error(), `${done}: only the clean build fails:\n${clean.stderr}`),
      );
      continue;
    }
    const built = readFiles(out, "utf8");
    Object.keys(built).forEach((name) => expected.add(name));
    await eventually(async () => {
      assert.equal(await error(), null, done);
      for (const name of expected) {
        const { status, text } = await served(name);
        assert.equal(status, name in built ? 200 : 404, `${done}: ${name}`);
        if (name in built)
          assert.deepEqual(
            { done, name, has: comparable(name, text) },
            { done, name, has: comparable(name, built[name]) },
          );
      }
    });
    // A file that has gone is looked for once, as each edit renames the whole search index.
    expected.forEach((name) => name in built || expected.delete(name));
    compared++;
  }
  assert.ok(compared > STEPS / 2, `only ${compared} edits left a site that builds`);
});
