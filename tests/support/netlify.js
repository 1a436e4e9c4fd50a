// The generated Netlify edge function under real Deno.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scratch } from "./site.js";
import { staticServer } from "./static-server.js";

/** Hosts the site built in `root`. Deno may read the function's folder and reach loopback, and nothing else. */
export async function netlify(root, base = "/") {
  const files = await staticServer({ folder: path.join(root, "public"), base });
  const functions = path.join(root, "netlify/edge-functions");
  const flags = [
    "--no-config",
    "--no-remote",
    "--no-npm",
    "--allow-net=127.0.0.1",
    `--allow-read=${functions}`,
  ];
  const script = fileURLToPath(new URL("netlify-host.js", import.meta.url));
  const args = [
    pathToFileURL(path.join(functions, "toolpress.js")).href,
    new URL(files.url).origin,
  ];
  const deno = spawn("deno", ["run", ...flags, script, ...args], {
    env: { PATH: process.env.PATH, DENO_DIR: scratch(), DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(deno, "close").finally(files.close);
  const [port] = await Promise.race([
    once(deno.stdout, "data"),
    ended.then(() => Promise.reject(new Error("Deno ended before it was ready"))),
  ]);
  return {
    url: `http://127.0.0.1:${Number(port)}${base}`,
    async close() {
      deno.kill();
      await ended;
    },
  };
}
