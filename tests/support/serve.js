// The real dev server, on a free loopback port.
import { spawn } from "node:child_process";
import { binary } from "./site.js";

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill()));

/**
 * Starts `toolpress serve` and resolves once it answers. `url` is the site's home page, base path included.
 * The port is any free one, unless `args` names one.
 */
export const serve = (root, ...args) =>
  serveWith(root, ...(args.includes("--port") ? [] : ["--port", "0"]), ...args);

/** The same with exactly these arguments. */
export const serveWith = (root, ...args) => serveIn({}, root, ...args);

/** The same with these variables added to its environment. */
export async function serveIn(env, root, ...args) {
  const child = spawn(binary, ["serve", root, ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  running.add(child);
  const closed = new Promise((resolve) => child.on("close", resolve)).then(() =>
    running.delete(child),
  );

  let [stdout, stderr] = ["", ""];
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  const url = await new Promise((resolve, reject) => {
    child.stdout.setEncoding("utf8").on("data", (text) => {
      stdout += text;
      const ready = stdout.match(/^Serving (\S+)\s/m);
      if (ready) resolve(ready[1]);
    });
    child.on("error", reject);
    closed.then(() => reject(new Error(`serve ended before it was ready:\n${stderr}`)));
  });

  return {
    url,
    pid: child.pid,
    stdout: () => stdout,
    stderr: () => stderr,
    async close() {
      child.kill();
      await closed;
    },
  };
}
