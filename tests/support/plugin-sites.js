// One small site for each generator that has a plugin, published under /shop/.

export const HOME = "https://example.org/shop/";
export const prices = (wok) => `id,price\nwok,${wok}\npot,12\n`;

const TOOLS =
  "- { name: get_pan, description: Return one pan by its id., from: data/pans, key: id }";
const ownTool = (name) =>
  `agent_tools: [{ name: get_${name}, description: Return what goes into the ${name}., value: { dish: ${name} } }]`;

const dataIn = (folder) => ({
  [`${folder}/pans.csv`]: prices(30),
  [`${folder}/agent_tools.yaml`]: TOOLS,
});

/** `link` gives the address of a page by its name. */
function pagesIn(folder, link, more = "") {
  const page = (title, front, text) =>
    `---\ntitle: ${title}\n${more}\n${front}\n---\n\n# ${title}\n\n${text}\n`;
  return {
    [`${folder}/index.md`]: page(
      "Shop",
      "",
      `Welcome to the kitchen shop. Try the [soup](${link("soup")}).`,
    ),
    [`${folder}/soup.md`]: page(
      "Soup",
      ownTool("soup"),
      `Sweat the leeks slowly. Then bake the [bread](${link("bread")}).`,
    ),
    [`${folder}/bread.md`]: page(
      "Bread",
      ownTool("bread"),
      "Knead the dough and leave it overnight.",
    ),
    [`${folder}/diary.md`]: page("Diary", "agents: false", "Zanzibar thoughts about leeks."),
  };
}

const node = (script) => [process.execPath, `node_modules/.bin/${script}`];
const layout = (head, body) =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8">${head}</head><body><main>${body}</main></body></html>`;

/** Each has folders that only its config tells. `python` has MkDocs and the wheel. */
export const pluginSites = (python) => ({
  Astro: {
    build: [...node("astro"), "build"],
    dev: (port) => [...node("astro"), "dev", "--port", port],
    out: "built",
    pages: "web/pages",
    data: "web/data",
    page: (name) => `${name}/`,
    hasRouter: true,
    files: {
      "astro.config.mjs": `import { writeFileSync } from "node:fs";
import toolpress from "toolpress/astro";
const upload = { name: "upload", hooks: { "astro:build:done": () => writeFileSync("uploaded", "") } };
const folder = (name) => "./" + name;
export default { site: "https://example.org", base: "/shop", trailingSlash: "always", srcDir: folder("web"), outDir: folder("built"), integrations: [upload, toolpress()] };`,
      "web/Page.astro": `---\nimport { ClientRouter } from "astro:transitions";\n---\n${layout(
        "<title>{Astro.props.frontmatter.title}</title><ClientRouter />",
        "<slot />",
      )}`,
      ...pagesIn("web/pages", (name) => `/shop/${name}/`, "layout: ../Page.astro"),
      ...dataIn("web/data"),
    },
  },
  Eleventy: {
    build: node("eleventy"),
    dev: (port) => [...node("eleventy"), "--serve", `--port=${port}`],
    out: "built",
    pages: "web",
    data: "web/facts",
    page: (name) => `${name}/`,
    files: {
      "eleventy.config.cjs": `module.exports = (config) => {
  config.addPlugin(require("toolpress/eleventy"));
  return { pathPrefix: "/shop/", dir: { input: "web", data: "facts", output: "bui" + "lt" } };
};`,
      "toolpress.yaml": "base_url: https://example.org/",
      "web/_includes/page.liquid": layout("<title>{{ title }}</title>", "{{ content }}"),
      "web/_includes/secret.liquid": "---\nlayout: page\nagents: false\n---\n{{ content }}",
      "web/by-layout.md": "---\nlayout: secret\ntitle: One\n---\nZanzibar and leeks.",
      "web/notes/notes.11tydata.cjs": "module.exports = { layout: 'page', agents: !1 };",
      "web/notes/by-program.md": "---\ntitle: Two\n---\nZanzibar and leeks.",
      ...pagesIn("web", (name) => `/shop/${name}/`, "layout: page"),
      ...dataIn("web/facts"),
    },
  },
  VitePress: {
    build: [...node("vitepress"), "build", "docs"],
    dev: (port) => [...node("vitepress"), "dev", "docs", "--port", port],
    out: "docs/.vitepress/dist",
    pages: "docs/web",
    data: "data",
    page: (name) => `${name}.html`,
    hasRouter: true,
    files: {
      "docs/.vitepress/config.mts": `import { writeFileSync } from "node:fs";
import toolpress from "toolpress/vite";
export default { base: "/shop/", srcDir: ["web"][0], sitemap: { hostname: "${HOME}" },
  buildEnd: () => writeFileSync("uploaded", ""), vite: { plugins: [toolpress()] } };`,
      ...pagesIn("docs/web", (name) => `./${name}`),
      ...dataIn("data"),
    },
  },
  MkDocs: {
    build: [python, "-m", "mkdocs", "build"],
    dev: (port) => [python, "-m", "mkdocs", "serve", "--dev-addr", `localhost:${port}`],
    out: "site",
    pages: "web",
    data: "data",
    page: (name) => `${name}/`,
    hasRouter: true,
    files: {
      "base.yml": "docs_dir: web",
      "mkdocs.yml": `INHERIT: base.yml\nsite_name: Shop\nsite_url: ${HOME}\nplugins: [toolpress]
theme: { name: material, font: false, features: [navigation.instant] }`,
      ...pagesIn("web", (name) => `${name}.md`),
      ...dataIn("data"),
    },
  },
});

export const VITE_SITE = {
  "vite.config.js": `import toolpress from "toolpress/vite";
export default { base: "/shop/", plugins: [toolpress({ baseUrl: "${HOME}" })] };`,
  "index.html": layout("<title>Shop</title>", "<p>Welcome to the kitchen shop.</p>"),
  ...dataIn("data"),
};
