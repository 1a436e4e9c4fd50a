// The part of WebMCP that the loader, the probe and the themes use, as Chromium has it.

interface ToolContract {
  name: string;
  title?: string;
  description: string;
  inputSchema?: object | string;
  annotations?: { readOnlyHint?: boolean; untrustedContentHint?: boolean };
  /** The open page, for a tool that answers differently on each. Browsers ignore it. */
  page_id?: string;
}

/** The JSON in a page's head. */
interface ToolsBlock {
  base: string;
  /** The names of the tools that every page has, unless the site has no others. */
  common?: string[];
  tools: ToolContract[];
}

interface ModelContext extends Partial<EventTarget> {
  registerTool(
    tool: ToolContract & { execute(input: unknown): unknown },
    options?: { signal?: AbortSignal },
  ): Promise<void> | void;
  getTools(): Promise<ToolContract[]>;
  executeTool(tool: ToolContract, input: object): Promise<string>;
}

interface Document {
  modelContext?: ModelContext;
}
