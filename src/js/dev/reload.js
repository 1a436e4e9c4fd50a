// Keeps an open page equal to the newest build. The dev server puts it in every page, joined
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
 * @param {string} base Links may name the server by another address than this tab does.
 */
function swapStylesheets(version, base) {
  const styleElements = [...document.querySelectorAll("style")];
  if (styleElements.some((style) => style.textContent.includes("@import")))
    return location.reload();
  const roots = [location.origin, new URL(base).origin].map((origin) => `${origin}/`);
  for (const link of document.querySelectorAll("link")) {
    const isOwnStylesheet =
      link.relList.contains("stylesheet") && roots.some((root) => link.href.startsWith(root));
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

/**
 * Loads this page anew, under the site's base path if that has changed.
 * @param {string | null} base
 */
function reload(base) {
  const { pathname, search, hash } = location;
  const basePath = base && new URL(base).pathname;
  // The page of a failed first build has no base path.
  const earlier = served.base || (basePath && pathname.startsWith(basePath) ? basePath : "/");
  if (!basePath || basePath === earlier || !pathname.startsWith(earlier)) return location.reload();
  location.replace(location.origin + basePath + pathname.slice(earlier.length) + search + hash);
}

watchBuilds((build) => {
  if (build.page !== served.page) return reload(build.base);
  if (build.base && build.styles !== styles) swapStylesheets(build.styles, build.base);
  styles = build.styles;
  showError(build.error, Boolean(build.base));
});
