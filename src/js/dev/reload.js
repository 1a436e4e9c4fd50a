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
 * @param {string} href
 * @param {string} base Links may name the server by another address than this tab does.
 */
function isOwn(href, base) {
  return [location.origin, new URL(base).origin].includes(new URL(href, document.baseURI).origin);
}

/**
 * @param {string} href
 * @param {string} version
 */
function versioned(href, version) {
  const address = new URL(href, document.baseURI);
  address.searchParams.set("toolpress", version);
  return address.href;
}

/**
 * Firefox may keep what a `<style>` imports even through a reload, so each gets a new address.
 * @param {string} version
 * @param {string} base
 */
function swapImports(version, base) {
  for (const { sheet } of document.querySelectorAll("style")) {
    [...(sheet?.cssRules ?? [])].forEach((rule, index) => {
      if (!(rule instanceof CSSImportRule) || !isOwn(rule.href, base)) return;
      const text = rule.cssText.replace(rule.href, () => versioned(rule.href, version));
      sheet?.deleteRule(index);
      sheet?.insertRule(text, index);
    });
  }
}

/**
 * Each old stylesheet stays until its successor has loaded, so the page never shows unstyled.
 * @param {string} version
 * @param {string} base
 */
function swapStylesheets(version, base) {
  swapImports(version, base);
  for (const link of document.querySelectorAll("link")) {
    const isOwnStylesheet = link.relList.contains("stylesheet") && isOwn(link.href, base);
    if (!isOwnStylesheet || replaced.has(link)) continue;
    const fresh = /** @type {HTMLLinkElement} */ (link.cloneNode());
    fresh.href = versioned(link.href, version);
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

if (styles && styles !== "0") swapImports(styles, location.href);
watchBuilds((build) => {
  if (build.page !== served.page) return reload(build.base);
  if (build.base && build.styles !== styles) swapStylesheets(build.styles, build.base);
  styles = build.styles;
  showError(build.error, Boolean(build.base));
});
