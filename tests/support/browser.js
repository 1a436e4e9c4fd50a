// Real Chromium, with or without WebMCP, and real Firefox.
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium, firefox } from "playwright-core";

export function chromiumPath() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) =>
    path.join(folder, "chromium"),
  );
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Chromium is missing: tests/run installs it, or set CHROMIUM");
  return found;
}

export function launch({ webmcp = true, args = [] } = {}) {
  return chromium.launch({
    executablePath: chromiumPath(),
    args: webmcp ? ["--enable-features=WebMCP", ...args] : args,
  });
}

/**
 * The browsers of visitors, by name. Firefox is Debian's, driven over WebDriver BiDi. It lacks
 * `emulation.setMediaFeaturesOverride`, which Playwright needs from 1.65 on, so that is held at 1.64.
 */
export const STOCK_BROWSERS = {
  Chromium: () => launch({ webmcp: false }),
  Firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: "/usr/bin/firefox-esr",
      // Playwright loses track of a page that Back takes from the cache. It turns Chromium's off too.
      firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
    }),
};

/** What the browser itself lists for the open page. */
export function listTools(page) {
  return page.evaluate(async () =>
    (await document.modelContext.getTools()).map(
      ({ name, description, inputSchema, annotations }) => ({
        name,
        description,
        inputSchema: typeof inputSchema === "string" ? JSON.parse(inputSchema) : inputSchema,
        annotations,
      }),
    ),
  );
}

/** Runs a tool as an agent would, and parses its answer. The input travels as text so that any key survives. */
export async function callTool(page, name, input = {}) {
  const text = await page.evaluate(
    async ([name, input]) => {
      const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
      if (!tool) throw new Error(`the page has no tool ${name}`);
      return document.modelContext.executeTool(tool, JSON.parse(input));
    },
    [name, JSON.stringify(input)],
  );
  return JSON.parse(text);
}
