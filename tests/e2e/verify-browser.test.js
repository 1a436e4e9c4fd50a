// How `toolpress verify` finds its browser, and that it leaves none behind.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { chromiumPath } from "../support/browser.js";
import { eventually } from "../support/dev-site.js";
import { binary, run, scratch, toolpress } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { script } from "../support/verify.js";

const PAGE =
  '<script>document.modelContext?.registerTool({ name: "look", description: "A tool.", execute() {} })</script>';

/** Starts verify with a temporary folder of its own, which then names its profile and each of its browser's processes. */
function start(target, browser, ...flags) {
  const temporary = scratch();
  const env = { ...process.env, TMPDIR: temporary };
  const child = spawn(binary, ["verify", target, "--browser", browser, ...flags], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = Promise.all([once(child, "close"), child.stderr.toArray()]);
  const processes = async () =>
    (await run("ps", ["-eww", "-o", "args"])).stdout
      .split("\n")
      .filter((line) => line.includes(temporary));
  return {
    child,
    processes,
    profiles: () => readdirSync(temporary),
    async leavesNothing() {
      const [[code], stderr] = await ended;
      await eventually(async () => assert.deepEqual(await processes(), []));
      assert.deepEqual(readdirSync(temporary), []);
      return { code, stderr: stderr.join("") };
    },
  };
}

/** A server that never answers the browser. `reached` resolves when the browser has asked. */
async function silentServer(t) {
  const server = await staticServer({ folder: scratch() });
  t.after(server.close);
  const { promise: reached, resolve } = Promise.withResolvers();
  server.intercept = (request) => request.url === "/" && (resolve(), true);
  return { url: server.url, reached };
}

test("nothing is left after a run that passes", async () => {
  const { code, stderr } = await start(
    scratch({ "index.html": PAGE }),
    chromiumPath(),
  ).leavesNothing();
  assert.equal(code, 0, stderr);
});

test("nothing is left after a page times out", async (t) => {
  const { code, stderr } = await start(
    (await silentServer(t)).url,
    chromiumPath(),
    "--timeout",
    "4",
  ).leavesNothing();
  assert.equal(code, 1);
  assert.match(stderr, /timed out/);
});

test("nothing is left after a browser never starts to listen", async () => {
  const { code, stderr } = await start(
    scratch(),
    script("while :; do sleep 1; done"),
    "--timeout",
    "1",
  ).leavesNothing();
  assert.equal(code, 1);
  assert.match(stderr, /timed out while starting/);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`nothing is left after ${signal}`, async (t) => {
    const server = await silentServer(t);
    const verify = start(server.url, chromiumPath());
    await server.reached;
    assert.ok(
      (await verify.processes()).length > 0 && verify.profiles().length > 0,
      "a running browser can be seen",
    );
    verify.child.kill(signal);
    assert.equal((await verify.leavesNothing()).code, 130);
  });
}

test("a browser on PATH is found, and its last words are shown if it fails", async () => {
  const edge = script("echo 'missing library' >&2", "microsoft-edge");
  const { code, stderr } = await run(binary, ["verify", scratch()], {
    env: { PATH: path.dirname(edge) },
  });
  assert.equal(code, 1);
  assert.match(stderr, /microsoft-edge ended at once.*missing library/);
});

test("with no browser, it says how to get one", async () => {
  const { code, stdout, stderr } = await toolpress(
    "verify",
    scratch(),
    "--json",
    "--browser",
    path.join(scratch(), "chrome"),
  );
  assert.equal(code, 1);
  assert.match(stderr, /no browser[^]*help: install Chrome, Chromium or Edge.*--browser/);
  assert.equal(JSON.parse(stdout).ok, false);
});
