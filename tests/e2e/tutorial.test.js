// Follows docs/tutorial.md, with the official MCP client at its end.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary, build, repo, scratch, toolpress } from "../support/site.js";

test("the tutorial's spreadsheet becomes a tool that a client calls", async (t) => {
  const tutorial = readFileSync(path.join(repo, "docs/tutorial.md"), "utf8");
  const root = scratch();
  assert.equal((await toolpress("init", root)).code, 0);
  assert.match(tutorial, /toolpress add \.\.\/walks\.xlsx/);
  assert.equal((await toolpress("add", path.join(repo, "docs/walks.xlsx"), root)).code, 0);
  const out = await build(root, "--strict");

  const client = new Client({ name: "tutorial", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", out] }));
  t.after(() => client.close());
  const [, name, input, shown] = tutorial.match(/call public (\S+) '(.*)'\n(.*)/);
  const { structuredContent } = await client.callTool({ name, arguments: JSON.parse(input) });
  const { items, total } = JSON.parse(shown);
  assert.equal(structuredContent.total, total);
  assert.deepEqual({ ...structuredContent.items[0], ...items[0] }, structuredContent.items[0]);
  assert.ok(!("Private note" in structuredContent.items[0]));
});
