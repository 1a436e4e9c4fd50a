// A form bound to a query tool: it shows the results to people, and hands the same answer to an
// agent.
import { fill, filledIn, live } from "./live.js";

/**
 * @typedef {SubmitEvent & {
 *   agentInvoked?: boolean,
 *   respondWith?: (answer: Promise<unknown>) => void,
 * }} ToolSubmitEvent
 */

document.querySelectorAll("form.tool-form + .results").forEach((section, number) => {
  const form = /** @type {HTMLFormElement} */ (section.previousElementSibling);
  // Two forms of a page may have fields of one name.
  const prefix = number ? `${form.getAttribute("id")}.` : "";
  const { search, settle, show } = live(form, /** @type {HTMLElement} */ (section), { prefix });

  form.addEventListener("submit", (/** @type {ToolSubmitEvent} */ event) => {
    event.preventDefault();
    if (!event.agentInvoked) return search({ listsAll: true });
    const input = filledIn(form);
    // The browser sets only the fields that a call names, so this call's values would narrow the
    // next one.
    fill(form, () => null);
    settle();
    const note = Object.entries(input).map((field) => field.join(": "));
    event.respondWith?.(show(input, note.join(", ")));
  });
});
