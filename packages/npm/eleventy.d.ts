import type { Options } from "./options.js";

export type { Options };

interface Build {
  outputMode: string;
  results: { outputPath: string; data?: Record<string, unknown> }[];
}

/** The part of Eleventy's configuration API that the plugin uses. */
export interface EleventyConfig {
  directories: { input: string; output: string; data: string };
  pathPrefix?: string;
  dataFilterSelectors: Set<string>;
  on(event: "eleventy.after", listener: (build: Build) => Promise<void>): void;
  addTransform(
    name: string,
    transform: (content: string, outputPath: string | false) => string,
  ): void;
  setServerOptions(options: { middleware: unknown[] }): void;
}

/** Adds the tools to the built site and to `eleventy --serve`. Give it to `addPlugin`. */
export default function toolpress(config: EleventyConfig, options?: Options): void;
