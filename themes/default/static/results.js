// Asks a query tool through the runtime that agents use, and shows its answer in a `tool_results`
// component.

/** @typedef {Record<string, unknown>} Item */
/**
 * @typedef {object} Answer
 * @property {Item[]} [items]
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
 * The fields of a record that are neither its heading nor its text.
 * @param {Item} item
 */
function details(item) {
  const line = element("p");
  line.className = "meta";
  for (const [name, value] of Object.entries(item)) {
    const values = [value].flat().filter((one) => typeof one !== "object");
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
  const href = destination(item.url, site);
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
  const { none = "", one = "", many = "" } = section.dataset;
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

    const total = answer.total ?? 0;
    const wording = [none, one][total] ?? many;
    const count = wording.replace("#", String(total));
    status.textContent = answer.error?.message ?? (note ? `${count} (${note})` : count);
    if (answer.error && append) return answer;

    const query = String(input.query ?? "");
    const entries = (answer.items ?? []).map((item) => entry(item, query, section.dataset));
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
