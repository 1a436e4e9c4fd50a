// Builds a site for `toolpress serve` while its dev server runs: `background.js GENERATOR FOLDER CONFIG`.
// All goes into FOLDER, and no hook runs that follows a build, since one may upload or announce it.
import path from "node:path";

const [generator, folder, configText] = process.argv.slice(2);
/** @type {{ root: string, base: string, configFile?: string, site?: string }} */
const config = JSON.parse(configText);
const outDir = path.join(folder, "site");
const cacheDir = path.join(folder, "vite");

/** @type {Record<string, () => Promise<unknown>>} */
const BUILDS = {
  async astro() {
    const { build } = await import("astro");
    /** @type {import("astro").AstroIntegration} */
    const withoutLastHooks = {
      name: "toolpress:background",
      hooks: {
        "astro:config:done": ({ config }) =>
          config.integrations.forEach(({ hooks }) => delete hooks["astro:build:done"]),
      },
    };
    return build({
      ...config,
      outDir,
      mode: "development",
      logLevel: "silent",
      cacheDir: path.join(folder, "cache"),
      vite: { cacheDir },
      integrations: [withoutLastHooks],
    });
  },

  async vite() {
    const { build } = await import("vite");
    const output = { outDir, emptyOutDir: true, minify: false };
    return build({ ...config, mode: "development", cacheDir, build: output });
  },

  async vitepress() {
    const { build } = await import("vitepress");
    const tempDir = path.join(folder, "temp");
    /** @param {import("vitepress").SiteConfig} site */
    const onAfterConfigResolve = (site) =>
      void Object.assign(site, { cacheDir, tempDir, ignoreDeadLinks: true, buildEnd: undefined });
    const options = { base: config.base, outDir, minify: false, onAfterConfigResolve };
    return build(config.root, options);
  },
};

try {
  await BUILDS[generator]();
} catch (thrown) {
  const { message, id } = /** @type {Error & { id?: string }} */ (thrown);
  console.error([id, message].filter(Boolean).join(": "));
  console.error('Until it works, the answers stay as they are. `dev: "last-build"` turns it off.');
  process.exit(1);
}
// A generator may leave a timer running.
process.exit(0);
