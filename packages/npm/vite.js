// The plugin for Vite and VitePress.
import { existsSync } from "node:fs";
import path from "node:path";
import { attachToVite, backgroundBuild, scriptPath } from "./dev-server.js";
import { inject } from "./inject.js";

/** @import { ResolvedConfig } from "vite" */
/** @import { SiteConfig } from "vitepress" */
/** @import { Project } from "./inject.js" */

/** VitePress resolves Vite's config once for each of its two bundles. */
const hooked = new WeakSet();

/**
 * @param {ResolvedConfig} config
 * @returns {Project}
 */
function ofVite({ root, base, build }) {
  return { site: root, output: path.resolve(root, build.outDir), content: [], data: [], base };
}

/**
 * @param {SiteConfig} config
 * @returns {Project}
 */
function ofVitePress({ root, srcDir, outDir, site, sitemap }) {
  // The docs are often a folder of the project that the command runs in.
  const hasConfig = ["yaml", "yml"].some((type) =>
    existsSync(path.join(root, `toolpress.${type}`)),
  );
  const isBelow = !path.relative(".", root).startsWith("..");
  return {
    site: isBelow && !hasConfig ? process.cwd() : root,
    output: outDir,
    content: [srcDir],
    data: [path.join(root, "data")],
    base: site.base,
    url: sitemap?.hostname,
  };
}

/** @type {typeof import("./vite.d.ts").default} */
export default function toolpress(options = {}) {
  /** @type {ResolvedConfig & { vitepress?: SiteConfig }} */
  let config;
  let isWritten = false;
  const isDev = () => config.command === "serve" && options.dev !== false;

  function project() {
    const found = config.vitepress ? ofVitePress(config.vitepress) : ofVite(config);
    return { ...found, site: path.resolve(options.site ?? found.site) };
  }

  /** @type {import("vite").Plugin} */
  const plugin = {
    name: "toolpress",

    configResolved(resolved) {
      config = resolved;
      const { vitepress } = config;
      if (!vitepress || hooked.has(vitepress)) return;
      hooked.add(vitepress);
      // Its pages are written after Vite has finished.
      const { buildEnd } = vitepress;
      vitepress.buildEnd = async (site) => {
        await buildEnd?.(site);
        await inject(project(), options);
      };
    },

    writeBundle() {
      isWritten = !config.vitepress && !config.build.ssr;
    },

    closeBundle: {
      order: "post",
      sequential: true,
      handler: () => (isWritten ? inject(project(), options) : undefined),
    },

    configureServer(server) {
      if (!isDev()) return;
      if (options.dev === "last-build") return attachToVite(server, project());
      const { vitepress, root, base, configFile } = config;
      const build = vitepress
        ? backgroundBuild(project(), "vitepress", { root: vitepress.root, base })
        : backgroundBuild(project(), "vite", { root, base, configFile });
      attachToVite(server, build);
    },

    transformIndexHtml() {
      const attrs = { type: "module", async: true, src: scriptPath(config.base) };
      return isDev() ? [{ tag: "script", attrs }] : [];
    },
  };
  return plugin;
}
