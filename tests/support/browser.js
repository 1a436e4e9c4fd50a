// Real Chromium, with or without WebMCP.
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export function chromiumPath() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) =>
    path.join(folder, "chromium"),
  );
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Chromium is missing: tests/run installs it, or set CHROMIUM");
  return found;
}

export function launch({ webmcp = true } = {}) {
  return chromium.launch({
    executablePath: chromiumPath(),
    args: webmcp ? ["--enable-features=WebMCP"] : [],
  });
}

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
