// Stand-ins for the browser that `toolpress verify` starts.
import { chmodSync } from "node:fs";
import path from "node:path";
import { chromiumPath } from "./browser.js";
import { scratch } from "./site.js";

/** A shell script, as a program with this name in a folder of its own. */
export function script(commands, name = "browser") {
  const file = path.join(scratch({ [name]: `#!/bin/sh\n${commands}\n` }), name);
  chmodSync(file, 0o755);
  return file;
}

/** Real Chromium with more flags, given as shell words. */
export const browserWith = (flags) => script(`exec '${chromiumPath()}' ${flags} "$@"`);
