// What the dev server says at /__toolpress/tools.json.

export interface Report {
  base_url: string;
  base_path: string;
  error: string | null;
  warnings: Warning[];
  withheld: Withheld[];
  tools: Tool[];
}

export interface Withheld {
  file: string;
  state: "held_back" | "hidden";
  reason: string;
  /** The line of toolpress.yaml that publishes it, if it is withheld on a guess. */
  lifted_by: string | null;
}

export interface Warning {
  lint: string;
  message: string;
  hint: string | null;
  file: string | null;
  line: number | null;
  tool: string | null;
}

export interface Tool {
  name: string;
  description: string;
  kind: string;
  scope: string;
  source: string | null;
  /** The static file with the tool's first answer. */
  url: string;
  /** JSON text of arguments that work. */
  example: string | null;
  inputSchema: { properties?: Record<string, Property>; required?: string[] };
  outputSchema: object;
  annotations: object;
  tokens: number;
  /** A page that registers the tool, if it answers differently on each page. */
  page_id: string | null;
}

export interface Property {
  type: string;
  description?: string;
  enum?: unknown[];
  /** What each value of a list must be. */
  items?: Property;
  examples?: string[];
}

export type Input = Record<string, unknown>;

/** The part of `document.modelContext` that an agent uses. */
export interface AgentContext {
  getTools(): Promise<{ name: string; window?: Window }[]>;
  executeTool(tool: object, input: Input): Promise<string>;
}

/** What a page of another generator's dev server gets from /__toolpress/attachment.json. */
export interface Attachment {
  /** The JSON of its head block, once a build has been good. */
  block: string | null;
  origin: string;
}
