// The forms of `agent_forms`. One that is bound to a query tool shows the results to people, and
// hands the same answer to an agent.
import { fill, filledIn, live } from "./live.js";
import { holdAgentDrafts, sendOnce } from "./sending.js";

/**
 * @typedef {SubmitEvent & {
 *   agentInvoked?: boolean,
 *   respondWith?: (answer: Promise<unknown>) => void,
 * }} ToolSubmitEvent
 */

/**
 * Makes a hidden, empty copy of a form the tool. The browser sets only the fields that a call
 * names, and doesn't say which, so in the visitor's form their words and the agent's would mix.
 * @param {HTMLFormElement} form
 */
function copyForAgents(form) {
  const copy = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  copy.reset();
  // Without a description, a form is no tool.
  form.removeAttribute("tooldescription");
  const holder = Object.assign(document.createElement("div"), { hidden: true });
  holder.attachShadow({ mode: "closed" }).append(copy);
  document.body.append(holder);
  return copy;
}

/**
 * What an agent asked for, in the words of the form's labels.
 * @param {HTMLFormElement} form
 */
function summaryOf(form) {
  const parts = Object.entries(filledIn(form)).map(([name, value]) => {
    const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
    const label = field.labels?.[0]?.firstChild?.textContent?.trim() || name;
    return field.type === "checkbox" ? label : `${label}: ${value}`;
  });
  return parts.join(", ");
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} section Where its results go.
 * @param {string} prefix
 */
function bind(form, section, prefix) {
  const { search, show } = live(form, section, { prefix });
  form.addEventListener("submit", (/** @type {ToolSubmitEvent} */ event) => {
    event.preventDefault();
    const answer = search({ listsAll: true });
    if (event.agentInvoked && answer) event.respondWith?.(answer);
  });
  if (!document.modelContext || !form.hasAttribute("toolautosubmit")) return;

  const copy = copyForAgents(form);
  copy.addEventListener("submit", (/** @type {ToolSubmitEvent} */ event) => {
    event.preventDefault();
    event.respondWith?.(show(filledIn(copy), summaryOf(copy)));
    fill(copy, () => null);
  });
}

/**
 * A theme may write only `<form data-tool="name">` with an `<output>` in it.
 * @param {HTMLFormElement} form
 */
function resultsOf(form) {
  const output = form.querySelector("output");
  if (!form.dataset.tool || !output) return form.nextElementSibling?.closest("form + .results");
  const status = Object.assign(document.createElement("p"), { role: "status" });
  const more = Object.assign(document.createElement("button"), { type: "button", hidden: true });
  more.append("More results");
  output.append(status, document.createElement("ul"), more);
  output.dataset.tool = form.dataset.tool;
  return output;
}

let bound = 0;
for (const form of document.querySelectorAll("form")) {
  if (!form.matches("[toolname], [data-tool]")) continue;
  if (!form.hasAttribute("toolautosubmit")) holdAgentDrafts(form);
  const section = resultsOf(form);
  if (section instanceof HTMLElement) {
    // Two forms of a page may have fields of one name.
    bind(form, section, bound++ ? `${form.getAttribute("id")}.` : "");
  } else if (form.getAttribute("method")?.toLowerCase() === "post") {
    sendOnce(form);
  }
}
