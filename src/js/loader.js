// The inline script in every page's head. Its minified bytes are what `csp_hash` covers.
(() => {
  const context = document.modelContext;
  if (!context) return;

  // Names the draft that this follows, and is where a second run finds the first.
  const key = "toolpress WebMCP 2026-11-02";
  const shared = /** @type {Record<string, () => void>} */ (/** @type {unknown} */ (window));
  /** @type {AbortController | undefined} */
  let registrations;
  // A browser may remember a failed import, so each retry asks for another URL.
  let failures = 0;

  const refresh = () => {
    registrations?.abort();
    registrations = new AbortController();
    const signal = registrations.signal;
    /** @type {{base: string, tools?: ToolContract[]}} */
    const block = JSON.parse(document.getElementById("toolpress-tools")?.textContent || "{}");
    block.tools?.forEach(async (tool) => {
      /** @param {unknown} input */
      const execute = (input) =>
        import(location.origin + block.base + "runtime.js" + (failures ? "?" + failures : ""))
          .then((runtime) => runtime.call(block.base, tool.name, input, tool.page_id))
          .catch(() => {
            failures++;
            return {
              error: { code: "unavailable", message: "runtime.js did not load. Try again." },
            };
          });
      try {
        await context.registerTool({ ...tool, execute: execute }, { signal: signal });
      } catch (error) {
        if (!signal.aborted) console.error("toolpress:", tool.name, error);
      }
    });
  };

  if (!shared[key]) addEventListener("toolpress:refresh", (shared[key] = refresh));
  shared[key]();
})();
