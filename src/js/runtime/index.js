// Answers a tool call from a site's static files, in a page or an edge function.
// src/runtime/mod.rs does so in Rust.
/** @import { Answer, Get, Spec } from "./types.d.ts" */
import { checkArguments, givenArguments, quoted } from "./arguments.js";
import { failure, loadFile, loadIfPresent, unavailable } from "./files.js";
import { lookUp, suggestion } from "./lookup.js";
import { answerList } from "./query.js";
import { answerPart } from "./sections.js";

const SPEC_FORMAT = 3;

/** @param {Spec} spec */
function readableSpec(spec) {
  if (spec.format > SPEC_FORMAT) {
    throw failure(
      "unavailable",
      "The site was built by a newer toolpress. Reload the page, or upgrade toolpress.",
    );
  }
  return spec;
}

/**
 * @param {Get} get
 * @param {string} root The tool's first answer file, without `.json`.
 * @param {Spec} spec
 * @param {Map<string, unknown>} given
 * @returns {Promise<Answer>}
 */
async function answerBySpec(get, root, spec, given) {
  const keys = spec.keys;
  if (given.get("page_id") === spec.only_page) given.delete("page_id");
  const own = keys?.nested
    ? new Map(Array.from(given).filter((entry) => entry[0] === keys.name))
    : given;
  const checked = checkArguments(own, spec);
  if (spec.list) return answerList(get, root, spec.list, checked);
  if (!keys) return loadFile(get, root + ".json");

  const found = await lookUp(get, root, keys, String(checked[keys.name]));
  if (keys.nested) {
    given.delete(keys.name);
    const inner = readableSpec(await loadFile(get, found.root + "/spec.json"));
    return answerBySpec(get, found.root, inner, given);
  }
  if (keys.name === "part") return found.answer;
  const page = { get: get, spec: spec, keyRoot: found.root, firstPart: found.answer };
  return answerPart(page, root, String(checked[keys.name]), Number(checked.part ?? 1));
}

/**
 * @param {Get} get
 * @param {string} name
 * @returns {Promise<Spec>}
 */
async function loadSpec(get, name) {
  const path = "tools/" + name + "/spec.json";
  const spec = /^[\w-][\w.-]{0,127}$/.test(name) ? await loadIfPresent(get, path) : undefined;
  if (spec) return readableSpec(spec);
  /** @type {{tools: {name: string}[]}} */
  const manifest = await loadFile(get, "tools.json");
  const names = manifest.tools.map((tool) => tool.name);
  throw names.includes(name)
    ? unavailable(path)
    : failure("not_found", "The site has no tool " + quoted(name) + "." + suggestion(name, names));
}

/**
 * @param {Get} get
 * @param {string} name
 * @param {unknown} input
 * @param {string | undefined} pageId
 * @returns {Promise<Answer>}
 */
async function answerOnPage(get, name, input, pageId) {
  try {
    const spec = await loadSpec(get, name);
    const given = givenArguments(input, spec.input);
    if (pageId && !given.has("page_id")) given.set("page_id", pageId);
    return await answerBySpec(get, "tools/" + name, spec, given);
  } catch (thrown) {
    return thrown instanceof Error
      ? unavailable("tools/" + name + "/")
      : /** @type {Answer} */ (thrown);
  }
}

/**
 * Answers a call anywhere. Never rejects: a failure is an error answer.
 * @param {Get} get Fetches a file by its path below agent/.
 * @param {string} name
 * @param {unknown} input
 */
export function answer(get, name, input) {
  return answerOnPage(get, name, input, undefined);
}

/**
 * Answers a call in a page. Never rejects.
 * @param {string} base The path of the agent folder, like `/repo/agent/`.
 * @param {string} name
 * @param {unknown} input
 * @param {string} [pageId] The open page, for a tool that answers differently on each.
 */
export function call(base, name, input, pageId) {
  /** @type {Get} */
  const get = (path, immutable) =>
    fetch(location.origin + base + path, {
      cache: immutable ? "default" : "no-cache",
      signal: AbortSignal.timeout(30000),
    });
  return answerOnPage(get, name, input, pageId);
}
