// Runs the examples of docs/, and follows the manual's links.
//
// - A fenced block is a file if the text above it ends with a path in backticks and a colon.
// - Files gather through a page into one site; in the cookbook, each `##` starts a new one. A block
//   for toolpress.yaml sets its top-level keys, and any other replaces its file. Each .jpg or .png
//   that is named in backticks with a folder is supplied.
// - At the end of a section that has a file, the site must build with no warning, unless a command
//   below the section's last file has shown an error or a warning.
// - In a `console` block, each `$ toolpress` line is run after a build. The lines below it are its
//   output, in part: JSON must be included in the answer, and other lines must occur in what it
//   prints. It must succeed with no warning, unless it is shown with an error or a warning.
// - In a `sh` block, each `toolpress` command is only checked for unknown flags and bad values.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import sharp from "sharp";
import { readFiles } from "../support/files.js";
import {
  readAnchors,
  readConsole,
  readLinks,
  readSections,
  shellLines,
  toolpressCommands,
} from "../support/manual.js";
import { binary, repo, run, scratch, write } from "../support/site.js";

const PAGES = readdirSync(path.join(repo, "docs")).filter((name) => name.endsWith(".md"));
const WITHOUT_EXAMPLES = ["architecture.md", "performance.md"];
const FIRST_CONFIG = "title: Example\nbase_url: https://example.org/\n";
const COOKBOOK_SECRETS = ["door_code", "salary", "41000", "wholesale"];

const read = (name) => readFileSync(path.join(repo, name), "utf8");

/** A new site with these pictures, each wide enough to be resized. */
async function newSite(pictures) {
  const root = scratch({ "toolpress.yaml": FIRST_CONFIG });
  for (const [index, name] of pictures.entries()) {
    const background = { r: (index * 16) % 256, g: 120, b: 160 };
    const picture = sharp({ create: { width: 1600, height: 1200, channels: 3, background } });
    const format = name.endsWith(".png") ? "png" : "jpeg";
    write(root, { [name]: await picture.toFormat(format).toBuffer() });
  }
  return root;
}

/** Each top-level key of a YAML text, with its lines. */
function topLevelKeys(yaml) {
  return yaml.split(/^(?=\w+:)/m).map((lines) => [lines.match(/^\w*/)[0], lines]);
}

function saveFile(root, { file, text }) {
  if (file === "toolpress.yaml") {
    const earlier = readFileSync(path.join(root, file), "utf8");
    const keys = new Map([...topLevelKeys(earlier), ...topLevelKeys(text)]);
    write(root, { [file]: [...keys.values()].join("") });
  } else {
    write(root, { [file]: text });
  }
}

const runIn = (root, args) => run(binary, args, { cwd: root, timeout: 120_000 });

function assertClean({ code, stdout, stderr }, where) {
  assert.ok(code === 0, `${where}: exit code ${code}\n${stderr}${stdout}`);
  assert.ok(!/^warning/m.test(stderr), `${where}: a warning that isn't shown\n${stderr}`);
}

/** `actual`, with only those fields of its objects that `shown` has. Lists keep their lengths. */
function shownPart(actual, shown) {
  const isNested = (value) => typeof value === "object" && value !== null;
  if (!isNested(actual) || !isNested(shown)) return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => shownPart(item, shown[index]));
  return Object.fromEntries(
    Object.keys(shown).map((key) => [key, shownPart(actual[key], shown[key])]),
  );
}

function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch (_) {
    return undefined;
  }
}

function assertPrints({ stdout, stderr }, shown, where) {
  const printed = stderr + stdout;
  const json = parseJson(shown);
  if (json !== undefined) {
    const message = `${where}: shown as\n${shown}but it prints\n${printed}`;
    assert.deepEqual(shownPart(parseJson(stdout), json), json, message);
    return;
  }
  for (const line of shown.split("\n").map((line) => line.trim())) {
    assert.ok(printed.includes(line), `${where}: "${line}" isn't in\n${printed}`);
  }
}

/** A server never ends, and tests reach no other host. */
function assertRunnable(args, where) {
  const isTarget = (word, index) =>
    /^https?:/.test(word) && !["--base-url", "--install-from"].includes(args[index - 1]);
  const needsMore = ["serve", "mcp"].includes(args[0]) || args.some(isTarget);
  assert.ok(!needsMore, `${where}: a server or a published site belongs in a sh block`);
}

/** Runs one command of a console block. Says whether it is shown with an error or a warning. */
async function runCommand(root, args, shown, where) {
  assertRunnable(args, where);
  const showsFault = /^(error|warning)/.test(shown);
  const showsFailure = showsFault || parseJson(shown)?.error || parseJson(shown)?.ok === false;
  const built = await runIn(root, ["build"]);
  const result = await runIn(root, args);
  if (args[0] === "call") assert.ok(built.code === 0, `${where}: no build\n${built.stderr}`);
  if (!showsFailure) assertClean(result, where);
  assertPrints(result, shown, where);
  return showsFault;
}

/** clap reads the arguments before `--help`, and then does nothing with them. */
async function checkArguments(args, where) {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const { code, stderr } = await run(binary, own[0] === "help" ? own : [...own, "--help"]);
  assert.ok(code === 0, `${where}: toolpress ${args.join(" ")}\n${stderr}`);
}

/** Gives the number of builds and commands that were checked. */
async function runSection(root, section, page) {
  let checks = 0;
  let mustBuild = false;
  for (const block of section.blocks) {
    const where = `docs/${page}:${block.line}`;
    if (block.language === "sh") {
      for (const args of shellLines(block.text).flatMap(toolpressCommands)) {
        await checkArguments(args, where);
        checks++;
      }
    } else if (block.language === "console") {
      for (const { command, shown } of readConsole(block.text)) {
        const commands = toolpressCommands(command);
        for (const args of commands) {
          const output = args === commands.at(-1) ? shown : "";
          // The tutorial starts from `init`, so tutorial.test.js runs it.
          if (page === "tutorial.md") await checkArguments(args, where);
          else if (await runCommand(root, args, output, `${where}: ${command}`)) mustBuild = false;
          checks++;
        }
      }
    } else if (block.file && page !== "tutorial.md") {
      saveFile(root, block);
      mustBuild = true;
    }
  }
  if (mustBuild) {
    assertClean(await runIn(root, ["build"]), `docs/${page}:${section.line}: this section's build`);
    checks++;
  }
  return checks;
}

/** A page's sections, in one list for each site that it makes. */
function sitesOf(page) {
  const sites = [[]];
  for (const section of readSections(read(`docs/${page}`))) {
    if (page === "cookbook.md" && section.level === 2) sites.push([]);
    sites.at(-1).push(section);
  }
  return sites;
}

function assertKeepsSecrets(root) {
  const out = path.join(root, "public");
  if (!existsSync(out)) return;
  for (const [name, text] of Object.entries(readFiles(out, "latin1", true))) {
    const published = `${name}\n${text}`.toLowerCase();
    for (const secret of COOKBOOK_SECRETS) {
      assert.ok(!published.includes(secret), `${name} has ${secret}`);
    }
  }
}

for (const page of PAGES.filter((name) => !WITHOUT_EXAMPLES.includes(name))) {
  test(page, async () => {
    let checks = 0;
    for (const sections of sitesOf(page)) {
      const root = await newSite(sections.flatMap((section) => section.pictures));
      for (const section of sections) checks += await runSection(root, section, page);
      if (page === "cookbook.md") assertKeepsSecrets(root);
    }
    assert.ok(checks > 0, `docs/${page} has no example that is run or checked`);
  });
}

test("the cookbook has each value that it must not publish", () => {
  const blocks = readSections(read("docs/cookbook.md")).flatMap((section) => section.blocks);
  const files = blocks.filter((block) => block.file).map((block) => block.text);
  const missing = COOKBOOK_SECRETS.filter((secret) => !files.join("").includes(secret));
  assert.deepEqual(missing, []);
});

function resolves(from, link) {
  const [file, anchor] = link.split("#").map(decodeURIComponent);
  const target = file === "" ? from : path.join(path.dirname(from), file);
  if (!existsSync(path.join(repo, target))) return false;
  return anchor === undefined || readAnchors(read(target)).has(anchor);
}

test("each relative link and anchor resolves", () => {
  const pages = PAGES.map((page) => `docs/${page}`);
  const broken = [];
  for (const name of ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...pages]) {
    const links = readLinks(read(name)).filter((link) => !/^[a-z]+:/.test(link));
    if (name === "README.md") assert.ok(links.length > 0, "no link was found in the README");
    for (const link of links) {
      if (!resolves(name, link)) broken.push(`${name}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});
