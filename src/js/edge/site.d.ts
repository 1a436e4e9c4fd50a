/** What toolpress puts at the top of the generated edge function. */
declare const SITE: {
  /** Starts and ends with a slash, percent-encoded. */
  basePath: string;
  origin: string;
  version: string;
  hasMcp: boolean;
  /** Whether it gives twins for `Accept: text/markdown`. */
  negotiates: boolean;
};

/** Fetches one of the site's files by its path relative to agent/. */
type GetAgentFile = (path: string) => Promise<Response>;
