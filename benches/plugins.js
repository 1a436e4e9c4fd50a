// Times the plugins in their generators: `node benches/plugins.js [PAGES]`, after `cargo build --release`.
//
// Each project is that of the plugins' tests, with PAGES more pages. It prints the whole build beside the share that
// `inject` reports, and in the dev server the time from a save until `agent/call/` answers with it. Medians of 5.
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../tests/support/dev-site.js";
import {
  devServer,
  freePort,
  npmInstaller,
  pack,
  pythonWith,
  runIn,
} from "../tests/support/packages.js";
import { pluginSites, prices } from "../tests/support/plugin-sites.js";
import { scratch, write } from "../tests/support/site.js";

const RUNS = 5;
const PATIENCE_MS = 600_000;
const pages = Number(process.argv[2] ?? 0);

const median = (times) => Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]);

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function withMorePages(site) {
  const model = site.files[`${site.pages}/bread.md`].replace(/^agent_tools.*/m, "");
  const page = (number) =>
    model.replaceAll("Bread", `Loaf ${number}`) +
    `\nLoaf ${number} rests on the board.\n`.repeat(80);
  const more = Array.from({ length: pages }, (_, number) => [
    `${site.pages}/loaf-${number}.md`,
    page(number),
  ]);
  return { ...site.files, ...Object.fromEntries(more) };
}

async function timeBuilds(root, site) {
  const [whole, ours] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const build = async () =>
      ours.push(Number((await runIn(root, ...site.build)).match(/Added tools .* (\d+) ms/)[1]));
    whole.push(await timed(build));
  }
  return { build: median(whole), inject: median(ours) };
}

async function timeSaves(root, site) {
  const port = await freePort();
  const server = devServer({ after() {} }, root, site.dev(String(port)));
  const answers = (call, text) =>
    eventually(async () => {
      const reply = await fetch(`http://localhost:${port}/shop/agent/call/${call}`);
      if (!(await reply.text()).includes(text)) throw new Error(`no ${text}:\n${server.output()}`);
    }, PATIENCE_MS);
  const start = await timed(() => answers("get_pan?id=wok", "30"));
  const bread = `${site.pages}/bread.md`;
  const [data, page] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    write(root, { [bread]: `${site.files[bread]}\nedit${run}x\n` });
    page.push(await timed(() => answers(`get_page?id=${site.page("bread")}`, `edit${run}x`)));
    await sleep(1000);
    write(root, { [`${site.data}/pans.csv`]: prices(700 + run) });
    data.push(await timed(() => answers("get_pan?id=wok", `${700 + run}`)));
    // That save may have started a build too.
    await sleep(1000 + page.at(-1));
  }
  server.kill();
  return { "dev start": Math.round(start), "data saved": median(data), "page saved": median(page) };
}

const packages = await pack();
const installInto = await npmInstaller(packages.find((file) => file.endsWith(".tgz")));
const python = await pythonWith(packages.find((file) => file.endsWith(".whl")));
const milliseconds = {};
for (const [name, site] of Object.entries(pluginSites(python))) {
  const root = scratch(withMorePages(site));
  if (name !== "MkDocs") await installInto(root);
  milliseconds[name] = { ...(await timeBuilds(root, site)), ...(await timeSaves(root, site)) };
}
console.table(milliseconds);
