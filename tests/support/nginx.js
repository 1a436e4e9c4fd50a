// Real nginx, with the configuration that docs/publishing.md gives.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { repo, scratch } from "./site.js";
import { staticServer } from "./static-server.js";

/** Serves `host.folder` at `host.url`, which is under /docs/. Build into that folder afterwards. */
export async function nginx() {
  // nginx can't choose a port, so take one that was free a moment ago.
  const { url, close: release } = await staticServer({ base: "/docs/" });
  release();

  const root = scratch();
  const documented = readFileSync(path.join(repo, "docs/publishing.md"), "utf8").match(
    /```nginx\n(.*?)```/s,
  )[1];
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const prefix = scratch({
    "nginx.conf": `daemon off; master_process off; pid nginx.pid; events {}
      http {
        include /etc/nginx/mime.types; access_log off; ${temporary.join(" ")}
        server { listen ${new URL(url).host}; ${documented.replaceAll("/var/www", root)} }
      }`,
  });
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("nginx", ["-p", prefix, "-c", "nginx.conf", "-e", "error.log"], {
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  await once(child, "spawn");
  while (!(await fetch(url).catch(() => false))) {
    if (child.exitCode !== null) throw new Error("nginx ended before it was ready");
    await setTimeout(20);
  }
  return { url, folder: path.join(root, "docs"), close: () => child.kill() };
}
