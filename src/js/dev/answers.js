// The two ways the inspector asks a tool: as an agent in this browser would, and over HTTP.
import { create } from "./dom.js";

/** @import { AgentContext, Input, Tool } from "./types.js" */

/** A page's own embeds can hold up its load event, long after its tools have registered. */
const LOAD_PATIENCE_MS = 3000;
/** In about one new frame of a hundred, Chromium never lists the tools. Only another frame helps. */
const LIST_PATIENCE_MS = 3000;
const FRAME_TRIES = 3;

/** @param {Document | null} page */
const contextOf = (page) =>
  /** @type {{ modelContext?: AgentContext } | null} */ (/** @type {unknown} */ (page))
    ?.modelContext;

export const hasWebMcp = Boolean(contextOf(document));

let runtimeCopies = 0;

/**
 * Opens the real page in a hidden frame, and runs the tool that its loader registered.
 * @param {string} path
 * @param {string} name
 * @param {Input} input
 * @returns {Promise<unknown>}
 */
async function askPage(path, name, input, tries = FRAME_TRIES) {
  const frame = create("iframe", { src: path, hidden: true });
  try {
    await new Promise((resolve) => {
      frame.onload = resolve;
      setTimeout(resolve, LOAD_PATIENCE_MS);
      document.body.append(frame);
    });
    const context = contextOf(frame.contentDocument);
    /** @type {Promise<undefined>} */
    const silence = new Promise((resolve) => setTimeout(resolve, LIST_PATIENCE_MS));
    const tools = await Promise.race([context?.getTools(), silence]);
    if (context && !tools && tries > 1) return askPage(path, name, input, tries - 1);
    // The list covers every frame of the tab, such as that of a run that is still going.
    const tool = tools?.find(
      (tool) => tool.name === name && (!tool.window || tool.window === frame.contentWindow),
    );
    if (!context || !tool) throw new Error(`The page at ${path} did not register ${name}.`);
    return JSON.parse(await context.executeTool(tool, input));
  } finally {
    frame.remove();
  }
}

/**
 * @param {string} basePath
 * @param {Tool} tool
 * @param {Input} input
 * @returns {Promise<{ route: string, answer: unknown }>}
 */
export async function askBrowser(basePath, tool, input) {
  // In a browser, page_id is no argument: it is the page that is open.
  const { page_id: chosen, ...rest } = input;
  const pageId = tool.page_id ? String(chosen) : undefined;
  const asked = new URLSearchParams({ tool: tool.name, page_id: pageId ?? "" });
  const path = hasWebMcp && (await askServer(`/__toolpress/page.json?${asked}`));
  if (typeof path === "string") {
    return { route: "through WebMCP", answer: await askPage(path, tool.name, rest) };
  }
  // A fresh copy of the module remembers nothing of an earlier build, like a page that has just
  // opened.
  const runtime = await import(`${basePath}agent/runtime.js?copy=${++runtimeCopies}`);
  return {
    route: hasWebMcp ? "runtime.js, as no such page has the tool" : "runtime.js, without WebMCP",
    answer: await runtime.call(`${basePath}agent/`, tool.name, rest, pageId),
  };
}

/**
 * @param {string} basePath
 * @param {Tool} tool
 * @param {Input} input
 */
export function callUrl(basePath, tool, input) {
  const url = new URL(`${basePath}agent/call/${tool.name}`, location.origin);
  for (const [name, value] of Object.entries(input)) {
    for (const one of [value].flat()) url.searchParams.append(name, String(one));
  }
  return url.href;
}

/**
 * @param {string} url
 * @returns {Promise<unknown>} Failures have a status of their own, and an answer all the same.
 */
export const askServer = async (url) => (await fetch(url, { cache: "no-store" })).json();

/**
 * A replacer for `JSON.stringify` that writes each object's keys in order.
 * @param {string} _key
 * @param {unknown} value
 */
function withSortedKeys(_key, value) {
  if (!value || typeof value !== "object" || Array.isArray(value)) return value;
  const entries = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
  return Object.fromEntries(entries);
}

/**
 * Equality as JSON, where the order of keys doesn't count. Nor does what `now` became, since each
 * side reads its own clock.
 * @param {any} a
 * @param {any} b
 * @param {Input} input
 */
export function sameAnswer(a, b, input) {
  const byClock = Object.entries(input).filter(([, value]) => /^\s*now\s*$/i.test(String(value)));
  const [one, other] = [a, b].map((answer) => {
    const applied = { ...answer.arguments, ...Object.fromEntries(byClock) };
    return JSON.stringify({ ...answer, arguments: applied }, withSortedKeys);
  });
  return one === other;
}

/** @param {any} answer A tool's own value may have a field of this name too. */
export const isError = (answer) =>
  Object.keys(answer).length === 1 && typeof answer.error?.code === "string";
