// Follows docs/tutorial.md: its main route, and its workbook with the official MCP client.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import sharp from "sharp";
import { readFiles } from "../support/files.js";
import { readConsole, readSections, toolpressCommands } from "../support/manual.js";
import { binary, build, repo, run, scratch, toolpress, write } from "../support/site.js";

const tutorial = readFileSync(path.join(repo, "docs/tutorial.md"), "utf8");

/** Runs a command that must succeed with no warning, and gives what it printed. */
async function runIn(root, args) {
  const { code, stdout, stderr } = await run(binary, args, { cwd: root });
  assert.ok(code === 0 && !/^warning/m.test(stderr), `toolpress ${args.join(" ")}\n${stderr}`);
  return stdout;
}

/** The page shows only some fields of an answer's items. */
function assertAnswer(answer, shown) {
  const { items, total } = JSON.parse(shown);
  assert.equal(answer.total, total);
  assert.deepEqual({ ...answer.items[0], ...items[0] }, answer.items[0]);
  assert.ok(!("Private note" in answer.items[0]));
}

async function addPhotos(root, names) {
  for (const [index, name] of names.entries()) {
    const background = { r: index * 60, g: 120, b: 160 };
    const photo = sharp({ create: { width: 1600, height: 1200, channels: 3, background } });
    write(root, { [name]: await photo.jpeg().toBuffer() });
  }
}

/** Saves a section's files and runs its console blocks. Gives the names of the commands. */
async function follow(root, section) {
  const commands = [];
  await addPhotos(root, section.pictures);
  for (const block of section.blocks) {
    if (block.file) write(root, { [block.file]: block.text });
    if (block.language !== "console") continue;
    for (const { command, shown } of readConsole(block.text)) {
      const [args] = toolpressCommands(command);
      const printed = await runIn(root, args);
      if (args[0] === "call") assertAnswer(JSON.parse(printed), shown);
      else assert.ok(printed.includes(shown.trim()), `${command} prints\n${printed}`);
      commands.push(args[0]);
    }
  }
  return commands;
}

function deleteSamples(root) {
  const [line] = tutorial.match(/^- Delete .*/m);
  for (const [, name] of line.matchAll(/`(.+?)`/g)) {
    rmSync(path.join(root, name), { recursive: true });
  }
}

function edit(root, name, change) {
  const before = readFileSync(path.join(root, name), "utf8");
  const after = change(before);
  assert.notEqual(after, before, name);
  write(root, { [name]: after });
}

/** The steps of "Publish", but for Wrangler's. */
async function buildForCloudflare(root, address) {
  const [, command] = tutorial.match(/Run `(toolpress init --host .+?)`/);
  const printed = await runIn(root, toolpressCommands(command)[0]);
  const lines = printed.match(/^\w+: .*\n/gm);
  assert.equal(lines.length, 2, printed);
  edit(root, "toolpress.yaml", (text) => text + lines.join(""));
  edit(root, "wrangler.jsonc", (text) => text.replace(/"name": ".*"/, '"name": "walks"'));
  await runIn(root, ["build"]);
  edit(root, "toolpress.yaml", (text) => text.replace(/^base_url: .*/m, `base_url: ${address}`));
  await runIn(root, ["build"]);
}

test("the tutorial leads from a CSV file and photos to a site for Cloudflare", async () => {
  const steps = readSections(tutorial).filter((section) => section.level === 2);
  const [, spreadsheet, ownPage, asking] = steps;
  const address = "https://walks.example.org/";
  const parent = scratch();
  const root = path.join(parent, "walks");

  await runIn(parent, toolpressCommands(steps[0].blocks[0].text.split("\n")[0])[0]);
  assert.deepEqual(await follow(root, spreadsheet), ["add"]);
  assert.ok(existsSync(path.join(root, "content/walks.md")));
  await follow(root, ownPage);
  deleteSamples(root);
  assert.deepEqual(await follow(root, asking), ["build", "call"]);
  await buildForCloudflare(root, address);
  await runIn(root, ["check", "--strict"]);

  const files = readFiles(path.join(root, "public"));
  assert.match(files["index.html"], /<a href="\/walks\/"[^>]*>Walks</);
  const page = files["walks/index.html"];
  for (const area of ["North", "South"]) assert.match(page, new RegExp(`<h2[^>]*>${area}<`));
  for (const photo of ["mill", "ridge"]) {
    const [, source] = page.match(new RegExp(`<img[^>]* src="/([^"]*${photo}[^"]*)"`));
    assert.ok(source in files, source);
  }
  assert.ok(files["_worker.js"].includes(new URL(address).origin));
  for (const [name, text] of Object.entries(files)) {
    assert.ok(!text.includes("Park at Gran"), `${name} has the private note`);
  }
});

test("the tutorial's workbook becomes a tool that a client calls", async (t) => {
  const root = scratch();
  assert.equal((await toolpress("init", root)).code, 0);
  assert.match(tutorial, /toolpress add \.\.\/walks\.xlsx --page/);
  await runIn(root, ["add", path.join(repo, "docs/walks.xlsx"), "--page"]);
  const out = await build(root, "--strict");

  const client = new Client({ name: "tutorial", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", out] }));
  t.after(() => client.close());
  const [, name, input, shown] = tutorial.match(/call public (\S+) '(.*)'\n(.*)/);
  const { structuredContent } = await client.callTool({ name, arguments: JSON.parse(input) });
  assertAnswer(structuredContent, shown);
});
