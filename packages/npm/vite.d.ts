import type { Options } from "./options.js";

export type { Options };

/**
 * Adds the tools to the built site and to the dev server. In VitePress, list it under `vite.plugins`.
 * The result is a Vite plugin, typed so that it suits the Vite that VitePress brings too.
 */
export default function toolpress(options?: Options): { name: string };
