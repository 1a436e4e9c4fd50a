// Runs before any script of a page that `verify` opens. It watches what the page does, and changes
// none of it.
(() => {
  /** @type {string[]} */
  const rejections = [];
  /** @type {string[]} */
  const blocked = [];
  // Taken now, so that a polyfill that the page brings doesn't pass for the browser's own API.
  const context = document.modelContext;

  document.addEventListener("securitypolicyviolation", (event) => {
    if (
      event.disposition === "enforce" &&
      /^(script|connect|default)-src/.test(event.effectiveDirective)
    ) {
      blocked.push(`${event.effectiveDirective} blocked ${event.blockedURI}`);
    }
  });

  if (context) {
    const register = context.registerTool.bind(context);
    context.registerTool = (tool, options) => {
      const pending = (async () => register(tool, options))();
      pending.catch((error) => {
        if (!options?.signal?.aborted) rejections.push(`${tool?.name}: ${error}`);
      });
      return pending;
    };
  }

  /**
   * Some browsers never answer when no tool was registered.
   * @returns {Promise<ToolContract[]>}
   */
  const listTools = async () => {
    const silence = new Promise((resolve) => setTimeout(resolve, 3000, []));
    return context ? Promise.race([context.getTools(), silence]).catch(() => []) : [];
  };

  /**
   * Lists the tools once those expected are there, or else once the list has stopped growing.
   * @param {string[]} expected
   */
  const settledTools = async (expected) => {
    let tools = await listTools();
    for (let waits = 0; context && waits < 15; waits++) {
      const names = tools.map((tool) => tool.name);
      if (expected.length > 0 && expected.every((name) => names.includes(name))) break;
      await new Promise((resolve) => setTimeout(resolve, 100));
      tools = await listTools();
      const isSteady = names.length > 0 && names.length === tools.length;
      if (expected.length === 0 && waits >= 3 && isSteady) break;
    }
    return tools;
  };

  /** @param {ToolContract} tool */
  const inputSchemaOf = ({ inputSchema }) =>
    typeof inputSchema === "string" ? JSON.parse(inputSchema || "{}") : inputSchema;

  /** Where a toolpress page says that its manifest is. */
  const manifestUrl = () => {
    if (!document.getElementById("toolpress-tools")) return null;
    const link = document.querySelector('link[rel="describedby"][href$="/agent/tools.json"]');
    return link instanceof HTMLLinkElement ? link.href : null;
  };

  /** @param {string[]} expected */
  const inspect = async (expected) => {
    const tools = await settledTools(expected);
    const scripts = Array.from(document.scripts).filter((script) => !/json/.test(script.type));
    return {
      url: location.href,
      has_api: Boolean(context),
      has_tool_manager: Object.hasOwn(window, "toolManager"),
      manifest_url: manifestUrl(),
      is_secure: isSecureContext,
      tools: tools.map((tool) => ({
        name: tool.name,
        description: tool.description,
        read_only: tool.annotations?.readOnlyHint === true,
        input: inputSchemaOf(tool) ?? {},
      })),
      rejections,
      blocked,
      scripts: scripts.map((script) => script.text),
      tokens: Array.from(
        document.querySelectorAll('meta[http-equiv="origin-trial" i]'),
        (meta) => meta.getAttribute("content") ?? "",
      ),
    };
  };

  /**
   * @param {string} name
   * @param {object} input
   * @param {number} patience In milliseconds.
   */
  const execute = async (name, input, patience) => {
    try {
      const tool = (await listTools()).find((listed) => listed.name === name);
      if (!context || !tool) return { failure: "it is no longer registered" };
      const late = new Promise((_, reject) =>
        setTimeout(reject, patience, "it gave no answer in time"),
      );
      return { text: await Promise.race([context.executeTool(tool, input), late]) };
    } catch (error) {
      return { failure: String(error) };
    }
  };

  Object.defineProperty(window, Symbol.for("toolpress verify"), { value: { inspect, execute } });
})();
