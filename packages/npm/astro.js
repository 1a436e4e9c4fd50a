// The Astro integration.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { attachToVite, backgroundBuild, scriptPath } from "./dev-server.js";
import { inject } from "./inject.js";

/** @import { AstroConfig } from "astro" */
/** @import { Project } from "./inject.js" */

/** @param {AstroConfig} config */
const baseOf = (config) => path.posix.join("/", config.base, "/");

/** @type {typeof import("./astro.d.ts").default} */
export default function toolpress(options = {}) {
  /** @type {AstroConfig} */
  let config;
  /** @type {Project} */
  let project;
  let isDev = false;

  return {
    name: "toolpress",
    hooks: {
      "astro:config:setup": ({ command, config, injectScript }) => {
        isDev = command === "dev" && options.dev !== false;
        if (isDev)
          injectScript("head-inline", `import(${JSON.stringify(scriptPath(baseOf(config)))})`);
      },
      "astro:config:done": (done) => {
        config = done.config;
        const [root, src] = [config.root, config.srcDir].map((url) =>
          path.resolve(fileURLToPath(url)),
        );
        const isUsual = src === path.join(root, "src");
        project = {
          site: path.resolve(root, options.site ?? "."),
          output: fileURLToPath(
            done.buildOutput === "server" ? config.build.client : config.outDir,
          ),
          content: isUsual ? [] : [path.join(src, "content"), path.join(src, "pages")],
          data: [path.join(src, "data")],
          base: baseOf(config),
          url: config.site,
        };
      },
      "astro:server:setup": ({ server }) => {
        if (!isDev) return;
        // An adapter writes its host's files outside the output folder.
        if (options.dev === "last-build" || config.adapter) return attachToVite(server, project);
        const started = { root: fileURLToPath(config.root), base: config.base, site: config.site };
        attachToVite(server, backgroundBuild(project, "astro", started));
      },
      "astro:build:done": ({ dir }) => inject({ ...project, output: fileURLToPath(dir) }, options),
    },
  };
}
