// Sends each form that has `data-tool` to that query tool, through the runtime that agents use.

/**
 * @typedef {object} Answer
 * @property {Record<string, string>[]} [items]
 * @property {{ value: unknown, count: number }[]} [counts]
 * @property {number} [total]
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

/** @param {HTMLFormElement} form */
async function ask(form) {
  const input = Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
  const { call } = await import(`${base}runtime.js`);
  /** @type {Answer} */
  const answer = await call(base, form.dataset.tool, input);
  const status = answer.error?.message ?? `${answer.total} found`;
  const counts = answer.counts?.map(({ value, count }) => ({ title: `${value}: ${count}` }));
  const links = (counts ?? answer.items ?? []).map(link);
  form.querySelector("output")?.replaceChildren(status, ...links);
  return answer;
}

document.addEventListener("submit", (/** @type {ToolSubmitEvent} */ event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.tool) return;
  event.preventDefault();
  const answer = ask(form);
  if (!event.agentInvoked) return;
  event.respondWith?.(answer);
  // A call sets only the fields it names, so leave none filled for the next. reset() would cancel
  // this one.
  for (const field of form.querySelectorAll("[name]")) {
    Object.assign(field, field.matches("[type=checkbox]") ? { checked: false } : { value: "" });
  }
});
