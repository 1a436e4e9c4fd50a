// The search page: results as you type, with the query kept in the address as ?q=.
import { results } from "./results.js";

const TYPING_PAUSE_MS = 150;

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.search"));
const box = /** @type {HTMLInputElement} */ (form.elements.namedItem("q"));
const view = results(/** @type {HTMLElement} */ (document.querySelector(".results")));
let timer = 0;

function search() {
  clearTimeout(timer);
  const query = box.value.trim();
  const address = new URL(location.href);
  if (query) {
    address.searchParams.set("q", query);
    view.show({ query });
  } else {
    address.searchParams.delete("q");
    view.clear();
  }
  history.replaceState(null, "", address);
}

/** @param {Event} event */
function searchSoon(event) {
  clearTimeout(timer);
  // Half-composed Japanese or Chinese input isn't a query yet.
  if (event instanceof InputEvent && event.isComposing) return;
  timer = window.setTimeout(search, TYPING_PAUSE_MS);
}

box.addEventListener("input", searchSoon);
box.addEventListener("compositionend", searchSoon);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});

box.value ||= new URLSearchParams(location.search).get("q") ?? "";
if (box.value) search();
else box.focus();
