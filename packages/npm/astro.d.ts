import type { AstroIntegration } from "astro";
import type { Options } from "./options.js";

export type { Options };

/** Adds the tools to the built site and to `astro dev`. List it after the other integrations. */
export default function toolpress(options?: Options): AstroIntegration;
