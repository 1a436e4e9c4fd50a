// Asks a query tool through the runtime that agents use, and shows its answer in a `tool_results`
// component.

/** @typedef {Record<string, unknown>} Item */
/**
 * @typedef {object} Answer
 * @property {Item[]} [items]
 * @property {{ value: unknown, count: number }[]} [counts]
 * @property {{ near: string[] }[]} [unmatched]
 * @property {number} [total]
 * @property {number} [next_page]
 * @property {{ code: string, message: string }} [error]
 */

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
 * Where a result leads. Answers hold the published address, which a preview on another host must
 * not follow.
 * @param {unknown} url
 * @param {DOMStringMap} site
 */
function destination(url, { baseUrl = "", basePath = "" }) {
  if (typeof url !== "string" || !/^(https?:\/)?\//.test(url)) return undefined;
  return url.startsWith(baseUrl) ? basePath + url.slice(baseUrl.length) : url;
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
    if (NOT_DETAILS.includes(name) || !values.length) continue;
    const label = name === "date" || name === "tags" ? "" : `${name.replaceAll("_", " ")}: `;
    line.append(element("span", label + values.join(", ")), " ");
  }
  return line;
}

/**
 * @param {Item} item
 * @param {string} query
 * @param {DOMStringMap} site
 */
function entry(item, query, site) {
  const heading = String(item.title ?? item.name ?? item.id ?? Object.values(item)[0]);
  const title = element("a", ...marked(heading, query));
  const href = destination(item.page_url ?? item.url, site);
  if (href) title.href = href;
  const text = String(item.excerpt ?? item.summary ?? item.description ?? "");
  const made = element(
    "li",
    element("h2", title),
    details(item),
    element("p", ...marked(text, query)),
  );
  if (typeof item.lang === "string") made.lang = item.lang;
  return made;
}

/** @param {{ value: unknown, count: number }} counted */
function countEntry({ value, count }) {
  return element("li", element("h2", `${value} `, element("small", String(count))));
}

/**
 * The line above the results.
 * @param {Answer} answer
 * @param {DOMStringMap} wording
 * @param {string} [note]
 */
function statusText(answer, { none = "", one = "", many = "", near = "" }, note) {
  if (answer.error) return answer.error.message;
  const total = answer.total ?? 0;
  const count = ([none, one][total] ?? many).replace("#", String(total));
  const found = note ? `${count} (${note})` : count;
  const meant = (answer.unmatched ?? []).flatMap((miss) => miss.near.slice(0, 1));
  return meant.length && near ? `${found} · ${near.replace("#", () => meant.join(", "))}` : found;
}

/**
 * @param {DOMStringMap} site
 * @param {Item} input
 * @returns {Promise<Answer>}
 */
async function call({ basePath, tool }, input) {
  try {
    const runtime = await import(`${basePath}agent/runtime.js`);
    return await runtime.call(`${basePath}agent/`, tool, input);
  } catch {
    return {
      error: {
        code: "unavailable",
        message: "The search could not be loaded. Reload the page and try again.",
      },
    };
  }
}

/** @param {HTMLElement} section The element that the `tool_results` component writes. */
export function results(section) {
  const status = /** @type {HTMLElement} */ (section.querySelector("[role=status]"));
  const list = /** @type {HTMLElement} */ (section.querySelector("ul"));
  const more = /** @type {HTMLElement} */ (section.querySelector("button"));
  // Answers may arrive out of order; only the latest question's is shown.
  let latest = 0;

  /**
   * @param {Item} input
   * @param {string} [note] Shown after the count.
   * @param {boolean} [append] Whether this is a further page of the results on show.
   */
  async function show(input, note, append = false) {
    const turn = ++latest;
    const answer = await call(section.dataset, input);
    if (turn !== latest) return answer;

    status.textContent = statusText(answer, section.dataset, note);
    if (answer.error && append) return answer;

    const query = String(input.query ?? "");
    const items = (answer.items ?? []).map((item) => entry(item, query, section.dataset));
    const entries = answer.counts?.map(countEntry) ?? items;
    if (append) {
      list.append(...entries);
      entries[0]?.querySelector("a")?.focus();
    } else {
      list.replaceChildren(...entries);
    }
    more.hidden = !answer.next_page;
    more.onclick = () => show({ ...input, page: answer.next_page }, note, true);
    return answer;
  }

  function clear() {
    latest++;
    status.textContent = "";
    list.replaceChildren();
    more.hidden = true;
  }

  return { show, clear };
}
