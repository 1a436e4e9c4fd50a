// The npm package and the wheel, built from the binary under test and installed as users install them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { machine } from "node:os";
import path from "node:path";
import { binary, repo, run, scratch } from "./site.js";

const hasCargo = (folder) => existsSync(path.join(folder, "cargo"));

/** That of someone who has no Rust. */
export const env = {
  ...process.env,
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !hasCargo(folder))
    .join(path.delimiter),
  TOOLPRESS: undefined,
  ASTRO_TELEMETRY_DISABLED: "1",
  NO_COLOR: "1",
};

export const tryIn = (cwd, program, ...args) => run(program, args, { cwd, env });

export async function runIn(cwd, ...command) {
  const { code, stdout, stderr } = await tryIn(cwd, ...command);
  assert.equal(code, 0, stdout + stderr);
  return stdout + stderr;
}

/** Gives the paths of the files that `packages/build` makes of `{ target: binary }`. */
export async function pack(binaries = { [`${machine()}-unknown-linux-gnu`]: binary }) {
  const out = scratch();
  const pairs = Object.entries(binaries).map((pair) => pair.join("="));
  await runIn(repo, "packages/build", "--out", out, ...pairs);
  return readdirSync(out).map((name) => path.join(out, name));
}

/** Gives a function that puts the generators and the package into a project. */
export async function npmInstaller(tarball) {
  const installed = scratch();
  const files = ["package.json", "package-lock.json", "node_modules"];
  await runIn(path.join(repo, "tests/generators"), "cp", "-a", ...files, installed);
  await runIn(installed, "npm", "install", "--offline", "--ignore-scripts", "--no-audit", tarball);
  return (root) => runIn(installed, "cp", "-al", ...files, root);
}

/** Gives the Python of a new environment that has MkDocs and the wheel. */
export async function pythonWith(wheel) {
  const folder = scratch();
  await runIn(folder, "python3", "-m", "venv", "--system-site-packages", "--without-pip", ".");
  const python = path.join(folder, "bin/python");
  await runIn(folder, python, "-m", "pip", "install", "--no-index", wheel);
  return python;
}

export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a generator's dev server, until the test ends. */
export function devServer(t, cwd, [program, ...args]) {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const kill = () => child.kill("SIGKILL");
  t.after(kill);
  return { output: () => output, kill };
}
