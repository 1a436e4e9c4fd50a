// A seeded Hugo site that keeps pages and files from the public in many ways at once.
import { seeded } from "./random.js";

const BUILDS = [
  { render: "never" },
  { render: "link" },
  { list: "never" },
  { publishResources: false },
].map((build) => ({ build }));
const DATES = [{ date: "2099-01-01" }, { publishDate: "2099-01-01" }, { expiryDate: "2001-01-01" }];
const STATES = [{ draft: true }, { draft: true }, { headless: true }, ...DATES, ...BUILDS];
const PASSED_ON = [{ draft: true }, { draft: true }, { draft: false }, ...DATES, ...BUILDS];
const TARGETS = [
  ...["/blog/**", "/blog/*", "{/docs,/docs/**}", "/*/deep/**", "**/a"].map((path) => ({ path })),
  { kind: "section" },
  { kind: "page", path: "/docs/**" },
  { environment: "production", path: "/blog/**" },
  { environment: "development" },
  { sites: { matrix: { languages: ["fr"] } } },
];
/** Each is for one seed in twelve, so that a short run has them all. */
const RARE = {
  3: { segments: { some: { includes: [{ path: "/blog/**" }] } }, renderSegments: ["some"] },
  9: { roles: { guest: { weight: 1 }, member: { weight: 2 } }, defaultContentRole: "guest" },
};

const pairs = (table) => Object.entries(table).map(([key, value]) => `${key} = ${inline(value)}`);
const toml = (table) => `${pairs(table).join("\n")}\n`;
function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return typeof value === "object" ? `{ ${pairs(value).join(", ")} }` : JSON.stringify(value);
}

/** @typedef {ReturnType<typeof seeded>} Random */

/** @param {Random} random */
const rule = ({ pick, chance }) => ({
  ...pick(PASSED_ON),
  ...(chance(60) && { target: pick(TARGETS) }),
});

/** @param {Random} random */
const cascade = (random) =>
  random.chance(30) ? rule(random) : random.several(1, 2, () => rule(random));

/**
 * @param {Random} random
 * @param {string} root The folder that holds the content.
 */
function mounts({ pick, chance }, root) {
  const mount = (source, target, more) => ({ source, target, ...more });
  const content = pick([
    [],
    [mount(`${root}/docs`, "content")],
    [mount("extra", "content/x")],
    [mount(root, "content"), mount("extra", "content/x")],
    [mount(root, "content", { files: [pick(["! blog/deep/**", "! **.txt", "docs/**"])] })],
    [mount(root, "content", { excludeFiles: pick(["docs/**", "**/b.md"]) })],
  ]);
  const statics = pick([
    [mount("static/files", "static")],
    [mount("downloads", "static/x")],
    [mount("static", "static"), mount("downloads", "static/x")],
    [mount("static", "static", { files: ["! files/**"] })],
    [mount("static", "static", { excludeFiles: "**.csv" })],
  ]);
  return content.length > 0 && chance(50) ? content : [...content, ...statics];
}

/**
 * @param {number} seed
 * @param {(file: string, kind: "page" | "file") => string} mark Gives a source its marker word.
 * @returns {Record<string, string>} The text of each file.
 */
export function hugoSite(seed, mark) {
  const random = seeded(Math.imul(seed, 0x9e3779b1));
  const { pick, chance } = random;
  const translated = pick([null, null, "suffix", "suffix", "folder"]);
  const root = chance(20) ? "writing" : "content";
  const rare = RARE[seed % 12];
  const config = {
    baseURL: "https://example.org/",
    title: "Example",
    // Hugo takes HTML as content only from a site that says so.
    security: { allowContent: ["^text/(markdown|html|org)$"] },
    ...(root !== "content" && { contentDir: root }),
    ...(chance(25) && { cascade: cascade(random) }),
    ...(!rare &&
      chance(25) && { ignoreFiles: [pick(["b\\.md$", "/deep/", "\\.csv$", "/leaf/index"])] }),
    ...(chance(25) && {
      disableKinds: pick([["section"], ["home"], ["page"], ["taxonomy", "term"], ["rss"]]),
    }),
    ...(!rare &&
      translated !== "folder" &&
      chance(40) && { module: { mounts: mounts(random, root) } }),
    ...rare,
  };
  const files = {
    "layouts/all.html": "<!doctype html><h1>{{ .Title }}</h1>{{ .Content }}",
    "layouts/list.rss.xml": "<rss></rss>",
  };

  if (translated) {
    const language = (code, weight) => ({
      weight,
      ...(translated === "folder" && { contentDir: `${root}/${code}` }),
      // Hugo panics if this cascade is a list, or has to be merged with one.
      ...(!Array.isArray(config.cascade) && chance(30) && { cascade: rule(random) }),
    });
    const languages = { en: language("en", 1), fr: language("fr", 2) };
    if (chance(10)) languages.fr.disabled = true;
    if (chance(10)) config.disableLanguages = ["fr"];
    if (chance(30)) config.defaultContentLanguageInSubdir = true;
    if (chance(50)) config.languages = languages;
    else if (chance(40)) files["config/_default/languages.toml"] = toml(languages);
    else
      for (const code in languages)
        files[`config/_default/languages.${code}.toml`] = toml(languages[code]);
  }
  files[chance(70) ? "hugo.toml" : "config/_default/hugo.toml"] = toml(config);

  const file = (name) => (files[name] = `${mark(name, "file")}\n`);
  function page(stem, format = "md") {
    const names =
      translated === "suffix" ? pick([[""], [""], ["", ".fr"], [".en", ".fr"], [".fr"]]) : [""];
    for (const name of names.map((suffix) => `${stem}${suffix}.${format}`)) {
      const word = mark(name, "page");
      const front = {
        title: word,
        ...(chance(25) ? pick(STATES) : chance(15) && { draft: false }),
        ...(stem.endsWith("_index") && chance(25) && { cascade: cascade(random) }),
        ...(config.roles && chance(30) && { sites: { matrix: { roles: ["member"] } } }),
      };
      const yaml = Object.entries(front).map(
        ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
      );
      files[name] =
        `${chance(70) ? `---\n${yaml.join("")}---` : `+++\n${toml(front)}+++`}\n${word}\n`;
    }
  }
  function section(folder) {
    if (chance(70)) page(`${folder}/_index`, chance(85) ? "md" : pick(["html", "org"]));
    for (const name of ["a", "b"]) page(`${folder}/${name}`);
    for (const name of ["loose.txt", "raw/table.csv"]) if (chance(50)) file(`${folder}/${name}`);
    if (chance(40)) return;
    page(`${folder}/leaf/index`, chance(70) ? "md" : pick(["html", "org", "markdown"]));
    file(`${folder}/leaf/${pick(["scan.txt", "scans/one.txt"])}`);
    if (translated === "suffix" && chance(30)) file(`${folder}/leaf/carte.fr.txt`);
    if (chance(40)) page(`${folder}/leaf/part`);
  }

  for (const top of translated === "folder" ? [`${root}/en`, `${root}/fr`] : [root]) {
    for (const folder of ["", "/blog", "/blog/deep", "/docs", "/docs/deep"]) section(top + folder);
    if (chance(40)) page(`${top}/tags/tea/_index`);
  }
  section("extra");
  if (root !== "content") page("content/unused");
  ["static/top.txt", "static/files/a.txt", "static/files/b.csv", "downloads/c.txt"].forEach(file);
  return files;
}
