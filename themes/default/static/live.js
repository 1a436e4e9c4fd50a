// Keeps a form, its results and the page's address in step, and the reader's place when they come
// back from a result.
import { results } from "./results.js";

const TYPING_PAUSE_MS = 150;

/**
 * In `history.state`: how many entries were listed, the scroll position, and the link followed.
 * @typedef {{ entries: number, top: number, link: number }} Place
 */

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  return /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
}

/**
 * Unlike `reset()`, this doesn't cancel an agent's call.
 * @param {HTMLFormElement} form
 * @param {(name: string) => string | null} valueOf
 */
export function fill(form, valueOf) {
  for (const field of fieldsOf(form)) {
    const value = valueOf(field.name);
    if (field.type === "checkbox") field.checked = value !== null;
    else field.value = value ?? "";
  }
}

/**
 * The fields that aren't blank.
 * @param {HTMLFormElement} form
 */
export function filledIn(form) {
  const all = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return /** @type {Record<string, string>} */ (
    Object.fromEntries(all.filter(([, value]) => value !== ""))
  );
}

/** The links to the page in other languages take the search along. */
function keepSearchInSwitcher() {
  for (const link of document.querySelectorAll("nav a[hreflang]")) {
    if (link instanceof HTMLAnchorElement) link.search = location.search;
  }
}

/**
 * Most words have just begun at one letter, but an ideograph is a word.
 * @param {string} [query]
 */
function isFirstLetter(query = "") {
  return /^["“„]?(?!\p{Ideographic})\p{L}?$/u.test(query);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} section The element that the `tool_results` component writes.
 * @param {{ query?: string, prefix?: string }} [names] The field that is the tool's `query`, and
 *   what stands before the fields' names in the address.
 */
export function live(form, section, { query = "query", prefix = "" } = {}) {
  const view = results(section);
  const placeKey = `${prefix}place`;
  // In `history.state` too, so that Back gives the same list.
  const typingKey = `${prefix}typing`;
  const links = () => [...section.querySelectorAll("a")];
  const entryCount = () => section.querySelectorAll("li").length;
  let timer = 0;

  /** @param {Record<string, string>} values */
  function inputOf({ [query]: text, ...filters }) {
    return text ? { query: text, ...filters } : filters;
  }

  /**
   * While a person types, their last word may be the start of another.
   * @param {Record<string, string>} input
   */
  function asTyped(input) {
    const text = fieldsOf(form).find(({ name }) => name === query)?.value ?? "";
    const isUnfinished = history.state?.[typingKey] && input.query && /\p{L}$/u.test(text);
    return isUnfinished ? { ...input, query: `${input.query}*` } : input;
  }

  /** Stops a search that is waiting, and makes the address say what the fields do. */
  function settle() {
    clearTimeout(timer);
    const values = filledIn(form);
    const address = new URL(location.href);
    for (const { name } of fieldsOf(form)) {
      if (Object.hasOwn(values, name)) address.searchParams.set(prefix + name, values[name]);
      else address.searchParams.delete(prefix + name);
    }
    history.replaceState({ ...history.state, [placeKey]: undefined }, "", address);
    keepSearchInSwitcher();
  }

  /** @param {{ isTyping?: boolean, listsAll?: boolean }} how */
  function search({ isTyping, listsAll }) {
    settle();
    const input = inputOf(filledIn(form));
    if (isTyping && isFirstLetter(input.query)) delete input.query;
    history.replaceState({ ...history.state, [typingKey]: isTyping }, "");
    if (listsAll || Object.keys(input).length) return view.show(asTyped(input));
    view.clear();
  }

  /** @param {Event} event */
  function searchSoon(event) {
    clearTimeout(timer);
    // Half-composed Japanese or Chinese input isn't a query yet.
    if (event instanceof InputEvent && event.isComposing) return;
    timer = window.setTimeout(() => search({ isTyping: true }), TYPING_PAUSE_MS);
  }

  /** @param {Event} event */
  function keepPlace({ target }) {
    if (!entryCount()) return;
    const link = links().findIndex((one) => one.contains(/** @type {Node} */ (target)));
    const place = { entries: entryCount(), top: scrollY, link };
    history.replaceState({ ...history.state, [placeKey]: place }, "");
  }

  async function restore() {
    keepSearchInSwitcher();
    /** @type {Place | undefined} */
    const place = history.state?.[placeKey];
    const given = new URLSearchParams(location.search);
    const isInAddress = fieldsOf(form).some(({ name }) => given.has(prefix + name));
    if (isInAddress) fill(form, (name) => given.get(prefix + name));
    const input = asTyped(inputOf(filledIn(form)));
    if (!place && !Object.keys(input).length) return;

    let answer = await view.show(input);
    if (!place) return;
    while (answer.next_page && entryCount() < place.entries) {
      answer = await view.show({ ...input, page: answer.next_page }, undefined, true);
    }
    links()[place.link]?.focus();
    scrollTo({ top: place.top, behavior: "instant" });
  }

  form.addEventListener("input", searchSoon);
  form.addEventListener("compositionend", searchSoon);
  section.addEventListener("click", keepPlace);
  document.addEventListener("scrollend", keepPlace);
  restore();
  return { search, show: view.show };
}
