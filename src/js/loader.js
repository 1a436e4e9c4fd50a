// The inline script in every page's head. Its minified bytes are what `csp_hash` covers.
(() => {
  const context = document.modelContext;
  if (!context) return;

  // Names the draft that this follows, and is where a second run finds the first.
  const key = "toolpress WebMCP 2026-11-02";
  const shared = /** @type {Window & Record<string, () => void>} */ (
    /** @type {unknown} */ (window)
  );
  /** @type {AbortController} It also serves as the options of a call that takes a `signal`. */
  let registrations;
  /** @type {ToolsBlock} */
  let block;
  /** @type {string} The page whose tools are registered. */
  let path;
  // A browser may remember a failed import, so each retry asks for another URL.
  let retry = "";

  /** @param {ToolContract[]} tools They replace those that are registered. */
  const register = (tools) => {
    registrations?.abort();
    registrations = new AbortController();
    path = location.pathname;
    const own = registrations;
    tools?.forEach(async (tool) => {
      /** @param {unknown} input */
      const execute = (input) =>
        import(location.origin + block.base + "runtime.js" + retry)
          .then((runtime) => runtime.call(block.base, tool.name, input, tool.page_id))
          .catch(() => {
            retry += "?";
            return {
              error: { code: "unavailable", message: "runtime.js did not load. Try again." },
            };
          });
      try {
        await context.registerTool({ ...tool, execute: execute }, own);
      } catch (error) {
        if (own === registrations) console.error("toolpress:", tool.name, error);
      }
    });
  };

  const refresh = () => {
    block = JSON.parse(document.getElementById("toolpress-tools")?.textContent || "{}");
    register(block.tools);
  };

  // A client-side router may keep the first page's head, so the new page's block is fetched. Until
  // it is here, and at an address that has none, only the tools of every page are registered.
  const follow = () => {
    const common = block.common;
    if (common && path !== location.pathname) {
      register(block.tools.filter((tool) => common.includes(tool.name)));
      fetch(location.href, registrations)
        .then((page) => page.text())
        .then((html) => register(JSON.parse(html.split(/toolpress-tools"?>(.*?)</)[1]).tools))
        .catch(() => {});
    }
  };

  if (!shared[key]) {
    addEventListener("toolpress:refresh", (shared[key] = refresh));
    shared.navigation?.addEventListener("currententrychange", follow);
  }
  shared[key]();
})();
