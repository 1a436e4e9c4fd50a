// Makes small sites in scratch folders and runs the real binary on them.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const repo = fileURLToPath(new URL("../../", import.meta.url));
export const binary = process.env.TOOLPRESS ?? path.join(repo, "target/release/toolpress");

const folders = [];
process.on("exit", () =>
  folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

/** Writes `{ "relative/path": text }` below `root`. */
export function write(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), text);
  }
  return root;
}

/** A new folder with these files, removed when the process ends. */
export function scratch(files = {}) {
  folders.push(mkdtempSync(path.join(tmpdir(), "toolpress-test-")));
  return write(folders.at(-1), files);
}

/** A scratch copy of example-site, with these files added or replaced. */
export function exampleSite(files = {}) {
  const [source, root] = [path.join(repo, "example-site"), scratch()];
  cpSync(source, root, { recursive: true, filter: (file) => file !== path.join(source, "public") });
  return write(root, files);
}

/** Runs any program to its end, and gives its exit code and output. */
export function run(program, args, options = {}) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { maxBuffer: 1 << 28, ...options }, (error, stdout, stderr) => {
      if (error && typeof error.code !== "number") reject(error);
      else resolve({ code: error?.code ?? 0, stdout, stderr });
    });
  });
}

export const toolpress = (...args) => run(binary, args);

/** Builds a site that must build, and gives its output folder. */
export async function build(root, ...args) {
  const { code, stderr } = await toolpress("build", root, ...args);
  if (code !== 0) throw new Error(`build failed:\n${stderr}`);
  return path.join(root, "public");
}

export const readJson = (...parts) => JSON.parse(readFileSync(path.join(...parts), "utf8"));
