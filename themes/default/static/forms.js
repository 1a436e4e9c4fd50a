// A form bound to a query tool: it shows the results to people, and hands the same answer to an
// agent.
import { results } from "./results.js";

/**
 * @typedef {SubmitEvent & {
 *   agentInvoked?: boolean,
 *   respondWith?: (answer: Promise<unknown>) => void,
 * }} ToolSubmitEvent
 */

/**
 * Empties the fields without `reset()`, which would cancel the agent's call.
 * @param {HTMLFormElement} form
 */
function empty(form) {
  for (const field of form.querySelectorAll("[name]")) {
    const control = /** @type {HTMLInputElement} */ (field);
    if (control.type === "checkbox") control.checked = false;
    else control.value = "";
  }
}

for (const section of document.querySelectorAll("form.tool-form + .results")) {
  const form = /** @type {HTMLFormElement} */ (section.previousElementSibling);
  const view = results(/** @type {HTMLElement} */ (section));

  form.addEventListener("submit", (/** @type {ToolSubmitEvent} */ event) => {
    event.preventDefault();
    const filled = [...new FormData(form)].filter(([, value]) => value !== "");
    const input = Object.fromEntries(filled);
    if (event.agentInvoked) {
      // The browser sets only the fields that a call names, so this call's values would narrow the
      // next one.
      empty(form);
      const note = filled.map((field) => field.join(": ")).join(", ");
      event.respondWith?.(view.show(input, note));
    } else {
      view.show(input);
    }
  });
}
