// Keeps an open page equal to the newest build. The dev server appends this classic script to every page.
(async () => {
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
      if (!link.relList.contains("stylesheet") || !link.href.startsWith(`${location.origin}/`) || replaced.has(link)) continue;
      const address = new URL(link.href);
      address.searchParams.set("toolpress", version);
      const fresh = /** @type {HTMLLinkElement} */ (link.cloneNode());
      fresh.href = address.href;
      fresh.onload = fresh.onerror = () => link.remove();
      replaced.add(link);
      link.after(fresh);
    }
  }

  /** A page remembers a failed import, so only a reload recovers from a server that stopped just after sending it. */
  function reloadWhenServed() {
    setTimeout(() => fetch(location.href, { cache: "no-store" }).then(() => location.reload(), reloadWhenServed), 1000);
  }

  const modules = await Promise.all([import("./events.js"), import("./overlay.js")]).catch(reloadWhenServed);
  if (!modules) return;
  const [{ watchBuilds }, { showError }] = modules;
  watchBuilds((build) => {
    if (build.page !== served.page) return location.reload();
    if (build.styles !== styles) swapStylesheets(build.styles);
    styles = build.styles;
    showError(build.error);
  });
})();
