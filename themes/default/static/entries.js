// Makes the list entries for a query tool's items and counts.

/** @typedef {Record<string, unknown>} Item */

/** An agent gets a whole paragraph for the first hits, which is more than a reader skims. */
const TEXT_CHARS = 280;

/** Fields that are a result's heading, link or text, or that mean nothing to a reader. */
const NOT_DETAILS = [
  "id",
  "title",
  "name",
  "url",
  "page_url",
  "href",
  "excerpt",
  "summary",
  "description",
  "lang",
];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Marks the query's words in a text.
 * @param {string} text
 * @param {string} query
 */
function marked(text, query) {
  // A Latin word matches only at the start of a word, and a very short one would light up
  // everywhere.
  const patterns = (query.match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => !/^[a-z]{1,2}$/i.test(word))
    .sort((a, b) => b.length - a.length)
    .map((word) => (/^[a-z]/i.test(word) ? `(?<![a-z])${word}[a-z]*` : word));
  if (!patterns.length) return [text];
  const parts = text.split(new RegExp(`(${patterns.join("|")})`, "iu"));
  return parts.map((part, index) => (index % 2 ? element("mark", part) : part));
}

/**
 * The sentence of a long text that has most of the query, and those after it that fit.
 * @param {string} text
 * @param {string} query
 */
function shortened(text, query) {
  if (text.length <= TEXT_CHARS) return text;
  const segments = new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text);
  const sentences = Array.from(segments, (one) => one.segment);
  const scores = sentences.map((sentence) => {
    const marks = marked(sentence, query).filter((part) => typeof part !== "string");
    return new Set(marks.map((mark) => mark.textContent.toLowerCase())).size;
  });
  let [kept, ...rest] = sentences.slice(scores.indexOf(Math.max(...scores)));
  while (rest.length && kept.length + rest[0].length <= TEXT_CHARS) kept += rest.shift();
  return kept;
}

/**
 * Where a result leads. Answers hold the published address, which a preview on another host must
 * not follow.
 * @param {unknown} url
 * @param {DOMStringMap} site
 */
function destination(url, { baseUrl = "", basePath = "" }) {
  if (typeof url !== "string" || !/^(https?:\/)?\//.test(url)) return undefined;
  return baseUrl && url.startsWith(baseUrl) ? basePath + url.slice(baseUrl.length) : url;
}

/**
 * The texts and numbers in a value, such as the names in a list of joined records.
 * @param {unknown} value
 * @returns {unknown[]}
 */
function plainValues(value) {
  if (!value || typeof value !== "object") return [value];
  const inner = Object.entries(value).filter(([name]) => name !== "page_url");
  return inner.flatMap(([, one]) => plainValues(one));
}

/**
 * The fields of a record that are neither its heading nor its text.
 * @param {Item} item
 */
function details(item) {
  const line = element("p");
  line.className = "meta";
  for (const [name, value] of Object.entries(item)) {
    const values = plainValues(value);
    const isHitSection = name === "section" && Object.hasOwn(Object(value), "url");
    if (NOT_DETAILS.includes(name) || isHitSection || !values.length) continue;
    const label = name === "date" || name === "tags" ? "" : `${name.replaceAll("_", " ")}: `;
    line.append(element("span", label + values.join(", ")), " ");
  }
  return line;
}

/**
 * A link to the section of a page that a hit is in, if it names one.
 * @param {Item} item
 * @param {string} query
 * @param {DOMStringMap} site
 */
function sectionLine(item, query, site) {
  const { title, url } = /** @type {Item} */ (item.section ?? {});
  const href = destination(url, site);
  if (!href) return [];
  const link = Object.assign(element("a", ...marked(String(title), query)), { href });
  return [Object.assign(element("p", link), { className: "section" })];
}

/**
 * An excerpt may start with its section's heading, which the link above it shows.
 * @param {Item} item
 */
function textOf(item) {
  const text = String(item.excerpt ?? item.summary ?? item.description ?? "");
  const { title } = /** @type {Item} */ (item.section ?? {});
  return title && text.startsWith(`${title} `) ? text.slice(`${title} `.length) : text;
}

/**
 * @param {Item} item
 * @param {string} query
 * @param {DOMStringMap} site
 */
export function entry(item, query, site) {
  const heading = String(item.title ?? item.name ?? item.id ?? Object.values(item)[0]);
  const title = element("a", ...marked(heading, query));
  const href = destination(item.page_url ?? item.url, site);
  if (href) title.href = href;
  const text = textOf(item);
  const made = element(
    "li",
    element("h2", title),
    details(item),
    ...sectionLine(item, query, site),
    element("p", ...marked(shortened(text, query), query)),
  );
  if (typeof item.lang === "string") made.lang = item.lang;
  return made;
}

/** @param {{ value: unknown, count: number, stats?: Item }} counted */
export function countEntry({ value, count, stats = {} }) {
  const format = new Intl.NumberFormat(document.documentElement.lang || undefined);
  const figures = Object.entries(stats).filter(([name]) => name !== "count");
  const shown = figures.map(([name, one]) => [
    name,
    typeof one === "number" ? format.format(one) : one,
  ]);
  const heading = element("h2", `${value} `, element("small", String(count)));
  return element("li", heading, ...(shown.length ? [details(Object.fromEntries(shown))] : []));
}
