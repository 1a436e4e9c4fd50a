import type { Options } from "./options.js";

export type { Options };

/** The part of Eleventy's configuration API that the plugin uses. */
export interface EleventyConfig {
  directories: { input: string; output: string; data: string };
  pathPrefix?: string;
  on(event: "eleventy.after", listener: (build: { outputMode: string }) => Promise<void>): void;
  addTransform(
    name: string,
    transform: (content: string, outputPath: string | false) => string,
  ): void;
  setServerOptions(options: { middleware: unknown[] }): void;
}

/** Adds the tools to the built site and to `eleventy --serve`. Give it to `addPlugin`. */
export default function toolpress(config: EleventyConfig, options?: Options): void;
