// The deploy files that toolpress writes, run as their hosts would run them, and its own workflow.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { binary, readJson, repo, run, scratch, toolpress, write } from "../support/site.js";
import { staticServer } from "../support/static-server.js";
import { certificate } from "../support/tls.js";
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

/** Each gives a function that deploys a project as its host would, and the folder that it publishes. */
const HOSTS = {
  async netlify(root, env) {
    const { command, environment, publish } = (await parsed(root, "netlify.toml")).build;
    const kept = { NETLIFY_CACHE_DIR: scratch(), URL: "https://me.example.org", ...environment };
    const deploy = () => run("bash", ["-c", command], { cwd: root, env: { ...env, ...kept } });
    return { deploy, publish };
  },
  async "github-pages"(root, env) {
    await succeeds("actionlint", [path.join(root, WORKFLOW)]);
    const workflow = await parsed(root, WORKFLOW);
    const { steps } = workflow.jobs.publish;
    // The generator is installed here already.
    const commands = steps
      .flatMap((step) => step.run ?? [])
      .filter((command) => !/^(sudo|gem|pip|npm) /.test(command));
    const all = commands.join("\n").replaceAll("~/", `${scratch()}/`);
    const address = { BASE_URL: "https://me.example.org", BASE_PATH: "" };
    const deploy = () =>
      run("bash", ["-ec", all], { cwd: root, env: { ...env, ...workflow.env, ...address } });
    return { deploy, publish: steps.find((step) => step.uses?.includes("upload-pages")).with.path };
  },
};

const LAYOUT = "<!doctype html><title>Home</title><p>Welcome home.";
const PROJECTS = {
  toolpress: {},
  Hugo: { "hugo.toml": 'publishDir = "my site"', "layouts/home.html": LAYOUT },
  MkDocs: { "mkdocs.yml": "site_name: Home", "docs/index.md": "Welcome home." },
};

for (const [host, prepare] of Object.entries(HOSTS)) {
  test(`${host} downloads a release's binary once, runs it only if its hash is right, and builds with any generator`, async (t) => {
    const release = `#!/bin/sh\nexec '${binary}' "$@"\n`;
    const tls = await certificate();
    const server = await staticServer({ folder: scratch({ toolpress: release }), tls });
    t.after(server.close);
    const source = `${server.url}toolpress#${createHash("sha256").update(release).digest("hex")}`;
    const failing = (name) => path.dirname(script("exit 1", name));
    const PATH = [failing("cargo"), path.dirname(script("", "pip")), process.env.PATH].join(":");
    const env = { ...process.env, PATH, CURL_CA_BUNDLE: tls.authority, NO_PROXY: "127.0.0.1" };
    async function project(files) {
      const root = scratch(files);
      await succeeds(binary, ["init", root, "--host", host, "--install-from", source]);
      return { root, ...(await prepare(root, env)) };
    }

    for (const [name, files] of Object.entries(PROJECTS)) {
      const { root, deploy, publish } = await project(files);
      server.requests.length = 0;
      for (const { code, stderr } of [await deploy(), await deploy()])
        assert.equal(code, 0, stderr);
      assert.deepEqual(server.requests, ["/toolpress"], name);
      assert.match(readJson(root, publish, "agent/tools.json").site.url, /example\.org\/$/);
      assert.match(readFileSync(path.join(root, publish, "index.html"), "utf8"), /toolpress-tools/);
    }

    write(server.folder, { toolpress: "#!/bin/sh\ntouch ran\n" });
    const { root, deploy } = await project({});
    for (const { code, stdout } of [await deploy(), await deploy()]) {
      assert.equal(code, 1);
      assert.match(stdout, /FAILED/);
    }
    assert.ok(!existsSync(path.join(root, "ran")));
  });
}

test("actionlint accepts the workflow for each generator", async () => {
  for (const config of ["zola.toml", "_config.yml", "astro.config.js", "eleventy.config.js"]) {
    const root = scratch({ [config]: config.endsWith(".js") ? "import 'toolpress/astro'" : "" });
    await succeeds(binary, ["init", root, "--host", "github-pages"]);
    await succeeds("actionlint", [path.join(root, WORKFLOW)]);
  }
});

test("actionlint accepts the release workflows", () => succeeds("actionlint", [], { cwd: repo }));

test("the release's steps make packages for every system, and one for npm with them all", async () => {
  const { jobs } = await parsed(repo, ".github/workflows/release.yml");
  const targets = [jobs["for-hosts"].with, ...jobs.others.strategy.matrix.include].map(
    ({ target }) => target,
  );
  const cwd = scratch(
    Object.fromEntries(targets.map((target) => [`binaries/${target}/toolpress`, target])),
  );
  await succeeds("ln", ["-s", path.join(repo, "packages"), cwd]);
  for (const target of targets)
    await succeeds("packages/build", ["--out", "dist", `${target}=binaries/${target}/toolpress`], {
      cwd,
    });
  const version = (await succeeds(binary, ["--version"])).trim().split(" ")[1];
  const env = { ...process.env, GITHUB_REF_NAME: `v${version}` };
  await succeeds("bash", ["-ec", jobs.release.steps.find((step) => step.run).run], { cwd, env });

  const sums = readFileSync(path.join(cwd, "dist/SHA256SUMS"), "utf8");
  assert.equal(sums.match(/\.whl$/gm).length, 5);
  assert.equal(sums.match(/\.tgz$/gm).length, 6);
  assert.ok(sums.includes(` toolpress-v${version}-x86_64-unknown-linux-musl\n`));
  const listed = await succeeds("tar", ["-tf", `dist/toolpress-${version}.tgz`], { cwd });
  assert.deepEqual(listed.match(/(?<=bin\/).*/g).sort(), [
    "darwin-arm64/toolpress",
    "darwin-x64/toolpress",
    "linux-arm64/toolpress",
    "linux-x64/toolpress",
    "win32-x64/toolpress.exe",
  ]);
  for (const registry of ["npm", "pypi"]) assert.match(jobs[registry].if, /^vars\.\w+ == 'true'$/);
});
