// The search page: results as you type, with the query kept in the address as ?q=.
import { live } from "./live.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.search"));
const box = /** @type {HTMLInputElement} */ (form.elements.namedItem("q"));
const section = /** @type {HTMLElement} */ (document.querySelector(".results"));
const { search } = live(form, section, { query: "q" });

form.addEventListener("submit", (event) => {
  event.preventDefault();
  search({});
});

if (!box.value) box.focus();
