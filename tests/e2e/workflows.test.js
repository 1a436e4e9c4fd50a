// The deploy files that toolpress writes, run as their hosts would run them, and its own workflow.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { binary, readJson, repo, run, scratch, toolpress, write } from "../support/site.js";
import { script } from "../support/verify.js";

const REPOSITORY = "https://git.example.org/us/toolpress";
const WORKFLOW = ".github/workflows/pages.yml";

async function succeeds(...command) {
  const { code, stdout, stderr } = await run(...command);
  assert.equal(code, 0, stdout + stderr);
  return stdout + stderr;
}

// A crate that compiles at once, and hands its arguments to the real binary.
const crate = scratch({
  "Cargo.toml": '[package]\nname = "toolpress"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/main.rs": `fn main() {
    let status = std::process::Command::new(${JSON.stringify(binary)}).args(std::env::args().skip(1)).status();
    std::process::exit(status.unwrap().code().unwrap());
  }`,
});
let commit;

before(async () => {
  const git = (...args) =>
    succeeds("git", ["-c", "user.name=t", "-c", "user.email=t@example.org", ...args], {
      cwd: crate,
    });
  await succeeds("cargo", ["generate-lockfile", "--offline"], { cwd: crate });
  await git("init", "--quiet");
  await git("add", ".");
  await git("commit", "--message", "Pinned");
  commit = (await git("rev-parse", "HEAD")).trim();
  write(crate, { "src/main.rs": "This later commit doesn't compile." });
  await git("commit", "--all", "--message", "Later");
});

async function init(host) {
  const root = path.join(scratch(), "site");
  await succeeds(binary, [
    "init",
    root,
    "--host",
    host,
    "--install-from",
    `${REPOSITORY}#${commit}`,
  ]);
  assert.equal((await toolpress("check", root, "--strict")).code, 0);
  return root;
}

/** A deploy file as toolpress's own parsers read it. */
async function parsed(root, file) {
  const site = scratch({
    "toolpress.yaml": "base_url: https://example.org/",
    [`data/deploy${path.extname(file)}`]: readFileSync(path.join(root, file)),
    "templates/404.html": "JSON{{ data.deploy | json_encode | safe }}",
  });
  await succeeds(binary, ["build", site]);
  return JSON.parse(readFileSync(path.join(site, "public/404.html"), "utf8").split("JSON").at(-1));
}

/** A host's machine, where the repository's address leads to the crate above. */
const machine = () => ({
  ...process.env,
  PATH: `${path.dirname(script("", "rustup"))}:${process.env.PATH}`,
  CARGO_HOME: scratch(),
  CARGO_TARGET_DIR: scratch(),
  CARGO_NET_GIT_FETCH_WITH_CLI: "true",
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: `url.file://${crate}.insteadOf`,
  GIT_CONFIG_VALUE_0: REPOSITORY,
});

async function assertAsksForSource(command, file) {
  const env = { ...machine(), TOOLPRESS_GIT: "", TOOLPRESS_REV: "" };
  const { code, stderr } = await run("bash", ["-c", command], { cwd: scratch(), env });
  assert.equal(code, 1);
  assert.ok(stderr.startsWith(`Fill in TOOLPRESS_GIT and TOOLPRESS_REV in ${file}`), stderr);
}

test("Netlify compiles the pinned commit once, and builds a preview for its own address", async () => {
  const root = await init("netlify");
  const { command, environment, publish } = (await parsed(root, "netlify.toml")).build;
  const kept = { NETLIFY_CACHE_DIR: scratch(), ...environment };
  const deploy = (env) =>
    succeeds("bash", ["-c", command], { cwd: root, env: { ...machine(), ...kept, ...env } });
  const address = () => readJson(root, publish, "agent/tools.json").site.url;

  assert.match(await deploy({ CONTEXT: "production" }), /Compiling toolpress/);
  assert.equal(address(), "https://example.org/");
  const preview = { CONTEXT: "deploy-preview", DEPLOY_PRIME_URL: "https://preview.example.org" };
  assert.doesNotMatch(await deploy(preview), /Compiling|Updating/);
  assert.equal(address(), "https://preview.example.org/");
  await assertAsksForSource(command, "netlify.toml");
});

test("the steps of the GitHub Pages workflow install the pinned commit and build", async () => {
  const root = await init("github-pages");
  await succeeds("actionlint", [path.join(root, WORKFLOW)]);
  const workflow = await parsed(root, WORKFLOW);
  const commands = workflow.jobs.publish.steps.flatMap((step) => step.run ?? []);
  const env = { ...machine(), ...workflow.env, BASE_URL: "https://me.example.org/repo" };
  const home = scratch();
  for (const command of commands)
    await succeeds("bash", ["-ec", command.replaceAll("~/", `${home}/`)], { cwd: root, env });
  assert.equal(readJson(root, "public/agent/tools.json").site.url, "https://me.example.org/repo/");
  assert.ok(existsSync(path.join(root, "public/.nojekyll")));
  await assertAsksForSource(commands[0], WORKFLOW);
});

test("actionlint accepts the release workflow", () =>
  succeeds("actionlint", [path.join(repo, ".github/workflows/release.yml")]));
