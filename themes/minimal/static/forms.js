// Sends each form that has `data-tool` to that query tool, through the runtime that agents use.

/**
 * @typedef {object} Answer
 * @property {(Record<string, string> & { section?: Record<string, string> })[]} [items]
 * @property {{ value: unknown, count: number }[]} [counts]
 * @property {number} [total]
 * @property {{ used?: string }[]} [unmatched]
 * @property {{ message: string }} [error]
 */
/**
 * @typedef {SubmitEvent & {
 *   agentInvoked?: boolean,
 *   respondWith?: (answer: Promise<Answer>) => void,
 * }} ToolSubmitEvent
 */

// This file is at the site's root, beside agent/.
const base = new URL("agent/", import.meta.url).pathname;

/** @param {Record<string, string>} item */
function link(item) {
  const made = document.createElement("a");
  made.textContent = item.title ?? item.name ?? JSON.stringify(item);
  const url = item.page_url ?? item.url;
  if (/^https?:/.test(url)) made.href = url;
  return made;
}

/** @param {Answer} answer */
function statusOf({ error, total, unmatched = [] }) {
  const used = unmatched.flatMap((miss) => miss.used ?? []).join(", ");
  return error?.message ?? `${total} found${used && total ? `, showing results for ${used}` : ""}`;
}

/** @param {Answer} answer */
function linksOf({ counts, items = [] }) {
  if (counts) return counts.map(({ value, count }) => link({ title: `${value}: ${count}` }));
  return items.flatMap((item) => {
    const { title, url } = item.section ?? {};
    return url ? [link(item), link({ title: `§ ${title}`, url })] : [link(item)];
  });
}

/** @param {HTMLFormElement} form */
function bind(form) {
  const output = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
  const input = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  // Answers may arrive out of order; only the latest question's is shown.
  let latest = 0;
  let timer = 0;

  /** @param {URLSearchParams} values */
  function fill(values) {
    for (const field of fields) {
      if (field.type === "checkbox") field.checked = values.has(field.name);
      else field.value = values.get(field.name) ?? "";
    }
  }

  function updateAddress() {
    clearTimeout(timer);
    const address = new URL(location.href);
    for (const { name } of fields) address.searchParams.delete(name);
    for (const [name, value] of Object.entries(input())) address.searchParams.set(name, `${value}`);
    history.replaceState(null, "", address);
  }

  async function ask() {
    const [turn, given] = [++latest, input()];
    output.replaceChildren("Searching…", ...output.children);
    const { call } = await import(`${base}runtime.js`);
    /** @type {Answer} */
    const answer = await call(base, form.dataset.tool, given);
    if (turn === latest) output.replaceChildren(statusOf(answer), ...linksOf(answer));
    return answer;
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    // Most words have just begun at one letter, but an ideograph is a word.
    if (/^(?!\p{Ideographic})\p{L}$/u.test(`${input().query}`)) return;
    timer = window.setTimeout(() => form.checkValidity() && form.requestSubmit(), 150);
  });

  form.addEventListener("submit", (/** @type {ToolSubmitEvent} */ event) => {
    event.preventDefault();
    const answer = ask();
    if (event.agentInvoked) {
      event.respondWith?.(answer);
      // A call sets only the fields it names, so leave none filled for the next. reset() would
      // cancel this one.
      fill(new URLSearchParams());
    }
    updateAddress();
  });

  const given = new URLSearchParams(location.search);
  if (fields.some(({ name }) => given.has(name))) {
    fill(given);
    ask();
  }
}

for (const form of document.forms) if (form.dataset.tool) bind(form);
