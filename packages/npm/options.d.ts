export interface Options {
  /** The published home page's address. Default: the generator's, else that of toolpress.yaml. */
  baseUrl?: string;
  /** The folder with toolpress.yaml. Default: the project's. */
  site?: string;
  /** Whether a warning fails the build. */
  strict?: boolean;
  /**
   * Whether the dev server has the tools. With "last-build", answers about pages are those of your
   * last build, and nothing is built in the background.
   */
  dev?: boolean | "last-build";
}
