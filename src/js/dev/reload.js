// Keeps an open page equal to the newest build. The dev server appends it to every page, joined
// with its imports into one classic script: a page never retries a failed import, so it would go
// stale if the server stopped between them.
import { watchBuilds } from "./events.js";
import { showError } from "./overlay.js";

const served = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
let styles = served.styles;
/** @type {WeakSet<HTMLLinkElement>} */
const replaced = new WeakSet();

/**
 * Each old stylesheet stays until its successor has loaded, so the page never shows unstyled.
 * @param {string} version
 */
function swapStylesheets(version) {
  for (const link of document.querySelectorAll("link")) {
    const isOwnStylesheet =
      link.relList.contains("stylesheet") && link.href.startsWith(`${location.origin}/`);
    if (!isOwnStylesheet || replaced.has(link)) continue;
    const address = new URL(link.href);
    address.searchParams.set("toolpress", version);
    const fresh = /** @type {HTMLLinkElement} */ (link.cloneNode());
    fresh.href = address.href;
    fresh.onload = fresh.onerror = () => link.remove();
    replaced.add(link);
    link.after(fresh);
  }
}

watchBuilds((build) => {
  if (build.page !== served.page) return location.reload();
  if (build.styles !== styles) swapStylesheets(build.styles);
  styles = build.styles;
  showError(build.error);
});
