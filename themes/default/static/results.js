// Asks a query tool through the runtime that agents use, and shows its answer in a `tool_results`
// component.
import { countEntry, entry } from "./entries.js";

/** @typedef {Record<string, unknown>} Item */
/**
 * @typedef {object} Answer
 * @property {Item[]} [items]
 * @property {{ value: unknown, count: number, stats?: Item }[]} [counts]
 * @property {Item} [stats]
 * @property {{ value: string, near: string[], used?: string }[]} [unmatched]
 * @property {number} [total]
 * @property {number} [next_page]
 * @property {{ code: string, message: string }} [error]
 */

/** A quicker answer needs no sign, which would only flicker. */
const LOADING_SIGN_MS = 200;

/** For a place of results that lacks these `data-` attributes. This file is at the site's root. */
const DEFAULTS = {
  basePath: new URL(".", import.meta.url).pathname,
  none: "Nothing found",
  one: "1 result",
  many: "# results",
  near: "Did you mean #?",
  used: "Showing results for “#”",
  loading: "Searching…",
  failed: "The search could not be loaded. Reload the page and try again.",
  refused: "That can't be searched for. Check what you typed.",
  language: "",
};

/**
 * The query, with the site's own words where the search used them instead.
 * @param {string} query
 * @param {Answer} answer
 */
function searchedFor(query, { unmatched = [] }) {
  const letters = new Intl.Collator("en", { sensitivity: "base" });
  const used = (/** @type {string} */ word) =>
    unmatched.find((miss) => miss.used && letters.compare(miss.value, word) === 0)?.used ?? word;
  const lacksPhrase = unmatched.some((miss) => miss.used && miss.value.startsWith('"'));
  const searched = lacksPhrase ? query.replace(/["“”„]/g, "") : query;
  return searched.replace(/[\p{L}\p{N}\p{M}]+/gu, used);
}

/**
 * The line above the results.
 * @param {Answer} answer
 * @param {string} query
 * @param {typeof DEFAULTS} wording
 * @param {string} [note]
 */
function statusText(answer, query, wording, note) {
  // An error's own message is written for an agent, and only in English.
  if (answer.error)
    return answer.error.code === "invalid_arguments" ? wording.refused : wording.failed;
  const { none, one, many, near, used } = wording;
  const total = answer.total ?? 0;
  const count = ([none, one][total] ?? many).replace("#", String(total));
  const searched = searchedFor(query, answer);
  const unused = (answer.unmatched ?? []).filter((miss) => !miss.used);
  const meant = unused.flatMap((miss) => miss.near.slice(0, 1)).join(", ");
  const parts = [
    note ? `${count} (${note})` : count,
    total && searched !== query && used.replace("#", () => searched),
    meant && near.replace("#", () => meant),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {typeof DEFAULTS & DOMStringMap} site
 * @param {Item} input
 * @returns {Promise<Answer>}
 */
async function call({ basePath, tool, language, failed }, input) {
  try {
    const runtime = await import(`${basePath}agent/runtime.js`);
    return await runtime.call(
      `${basePath}agent/`,
      tool,
      language ? { lang: language, ...input } : input,
    );
  } catch {
    return { error: { code: "unavailable", message: failed } };
  }
}

/** @param {HTMLElement} section The element that the `tool_results` component writes. */
export function results(section) {
  const status = /** @type {HTMLElement} */ (section.querySelector("[role=status]"));
  const list = /** @type {HTMLElement} */ (section.querySelector("ul"));
  const more = /** @type {HTMLElement} */ (section.querySelector("button"));
  const settings = { ...DEFAULTS, ...section.dataset };
  // Answers may arrive out of order; only the latest question's is shown.
  let latest = 0;
  let signTimer = 0;

  /** @param {boolean} isLoading */
  function setLoading(isLoading) {
    clearTimeout(signTimer);
    list.ariaBusy = String(isLoading);
    const showSign = () => (status.textContent = settings.loading);
    if (isLoading) signTimer = window.setTimeout(showSign, LOADING_SIGN_MS);
  }

  /**
   * @param {Item} input
   * @param {string} [note] Shown after the count.
   * @param {boolean} [append] Whether this is a further page of the results on show.
   */
  async function show(input, note, append = false) {
    const turn = ++latest;
    setLoading(true);
    const answer = await call(settings, input);
    if (turn !== latest) return answer;

    setLoading(false);
    const query = String(input.query ?? "").replace(/\*$/, "");
    status.textContent = statusText(answer, query, settings, note);
    if (answer.error && append) return answer;

    const used = (answer.unmatched ?? []).flatMap((miss) => (miss.used ? miss.near : []));
    const words = [query, ...used].join(" ");
    const items = (answer.items ?? []).map((item) => entry(item, words, settings));
    const whole = answer.stats && [
      { value: input.stats, count: answer.total ?? 0, stats: answer.stats },
    ];
    const entries = (answer.counts ?? whole)?.map(countEntry) ?? items;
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
    setLoading(false);
    status.textContent = "";
    list.replaceChildren();
    more.hidden = true;
  }

  return { show, clear };
}
