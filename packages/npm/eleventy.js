// The Eleventy plugin.
import { appendFileSync } from "node:fs";
import path from "node:path";
import { scriptPath, start } from "./dev-server.js";
import { inject } from "./inject.js";

/** @import { Project } from "./inject.js" */

/** These may come from a layout or from a program, which toolpress can't read in the sources. */
const HIDING = { agents: false, draft: true, private: true };

/** @type {ReturnType<typeof start> | undefined} It outlasts a reload of Eleventy's config. */
let running;

/** @type {typeof import("./eleventy.d.ts").default} */
export default function toolpress(config, options = {}) {
  /** @returns {Project} */
  const project = () => ({
    site: path.resolve(options.site ?? "."),
    output: path.resolve(config.directories.output),
    content: [path.resolve(config.directories.input)],
    data: [path.resolve(config.directories.data)],
    base: path.posix.join("/", config.pathPrefix ?? "/", "/"),
  });

  const isServing = process.env.ELEVENTY_RUN_MODE === "serve";
  for (const key of Object.keys(HIDING)) config.dataFilterSelectors.add(key);
  config.on("eleventy.after", async ({ outputMode, results }) => {
    if (outputMode !== "fs" || process.argv.includes("--dryrun")) return;
    for (const { outputPath, data } of results) {
      const isHidden = Object.entries(HIDING).some(([key, value]) => data?.[key] === value);
      if (isHidden && /\.html?$/.test(outputPath))
        appendFileSync(outputPath, "<!--toolpress:hidden-->");
    }
    if (!isServing) await inject(project(), options);
  });
  if (!isServing || options.dev === false) return;

  config.addTransform("toolpress", (content, outputPath) => {
    const script = `<script type="module" async src="${scriptPath(project().base)}"></script>`;
    return outputPath && outputPath.endsWith(".html") ? content + script : content;
  });
  /** @type {ReturnType<typeof start>["middleware"]} */
  const middleware = (request, response, next) => {
    // Only a request tells which port Eleventy has found free.
    running ??= start(project(), `http://localhost:${request.socket.localPort}`);
    return running.middleware(request, response, next);
  };
  config.setServerOptions({ middleware: [middleware] });
}

// For a config in CommonJS, `require` gives the function itself.
export { toolpress as "module.exports" };
