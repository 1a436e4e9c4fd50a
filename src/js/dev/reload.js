// Keeps an open page equal to the newest build. The dev server puts it in every page, joined
// with its imports into one classic script: a page never retries a failed import, so it would go
// stale if the server stopped between them.
import { watchBuilds } from "./events.js";
import { showError } from "./overlay.js";

const served = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
/** A reload that the reader stops isn't waited for longer than this. */
const RELOAD_PATIENCE_MS = 30_000;
let styles = served.styles;
const openedAt = location.pathname;
/** When this page began to load anew. A second reload would cancel the first, and can crash the tab. */
let leftAt = -Infinity;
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
 * Loads this page anew, at its new address if it has moved.
 * @param {string | null} address
 */
function reload(address) {
  if (performance.now() - leftAt < RELOAD_PATIENCE_MS) return;
  leftAt = performance.now();
  const { origin, pathname, search, hash } = location;
  // A client-side router may have gone on to another page.
  if (!address || pathname !== openedAt) location.reload();
  else location.replace(origin + address + search + hash);
}

if (styles && styles !== "0") swapImports(styles, location.href);
const { base = "", prefix = "", source = "" } = served;
watchBuilds(
  (build) => {
    // A server that starts with errors has no page to give for this one, which knows where it was.
    if (build.page !== served.page && (build.base || !base)) return reload(build.address);
    if (build.base && build.styles !== styles) swapStylesheets(build.styles, build.base);
    styles = build.styles;
    showError(build.error, Boolean(build.base));
  },
  { tab: { path: openedAt, base, prefix, source } },
);
