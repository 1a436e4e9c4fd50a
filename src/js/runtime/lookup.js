// Finds the answer file of a key. src/runtime/lookup.rs is the same rule in Rust.
/** @import { Answer, Get, Keys } from "./types.d.ts" */
import { quoted } from "./arguments.js";
import { failure, loadFile, loadIfPresent } from "./files.js";
import { caseless, fileName, trimmed } from "./text.js";
import { NEAR_VALUE, nearTexts } from "./unmatched.js";

/** @param {string} text */
export function percentDecoded(text) {
  try {
    return decodeURIComponent(text).normalize("NFC");
  } catch (_) {
    return text.normalize("NFC");
  }
}

/**
 * @param {string} url
 * @returns {{host: string | undefined, path: string}}
 */
function hostAndPath(url) {
  const match = /^(?:https?:\/\/([^/?#]*))?([^?#]*)/.exec(url) || [];
  return { host: match[1], path: match[2] };
}

/** @param {string} path Starts and ends with a slash. */
function idOfPath(path) {
  const page = path.replace(/\/index\.(html|md)\/$|(\.html?)\.md\/$/, "$2");
  return page.replace(/^\/+|\/+$/g, "") || "index";
}

/**
 * The page ids that an id, a path or a URL may mean, likeliest first.
 * @param {string} given
 * @param {string} baseUrl
 */
function pageIds(given, baseUrl) {
  const base = hostAndPath(baseUrl);
  const address = hostAndPath(trimmed(given));
  const host = address.host?.toLowerCase();
  const isForeign =
    host !== undefined && host !== base.host && !/^(localhost|127\.0\.0\.1)(:|$)/.test(host);
  if (isForeign) return [given];
  const path = percentDecoded(address.path);
  const rooted = "/" + path.replace(/^\/+/, "") + "/";
  const basePath = percentDecoded(base.path);
  const inside = rooted.startsWith(basePath) ? [idOfPath(rooted.slice(basePath.length - 1))] : [];
  const isId = host === undefined && !path.startsWith("/");
  const ids = isId ? [given, idOfPath(rooted)].concat(inside) : inside.concat(idOfPath(rooted));
  // Some hosts show `/old.html` as `/old`.
  const htmlFiles = ids.filter((id) => !/\.html?$/.test(id)).map((id) => id + ".html");
  return Array.from(new Set(ids.concat(htmlFiles)));
}

/**
 * @param {string} wanted
 * @param {string[]} keys
 */
export function suggestion(wanted, keys) {
  const near = nearTexts(wanted, keys, NEAR_VALUE);
  if (near.length) return " Near matches: " + near.map(quoted).join(", ") + ".";
  if (keys.length) return " Some that exist: " + keys.slice(0, 5).map(quoted).join(", ") + ".";
  return "";
}

/**
 * The path of a key's files without `.json`, and its answer.
 * @param {Get} get
 * @param {string} root
 * @param {Keys} keys
 * @param {string} given
 * @returns {Promise<{root: string, answer: Answer}>}
 */
export async function lookUp(get, root, keys, given) {
  const rootOf = (/** @type {string} */ key) => root + "/key/" + fileName(key);
  const candidates = keys.base_url ? pageIds(given, keys.base_url) : [given];
  for (const candidate of candidates) {
    const found = await loadIfPresent(get, rootOf(candidate) + ".json");
    if (found) return { root: rootOf(candidate), answer: found };
  }
  // Only the list of keys can tell a wrong key from a file that failed to arrive.
  const wanted = candidates[0];
  const order = fileName(caseless(wanted));
  const block = keys.blocks.filter((first) => first <= order).length;
  /** @type {string[]} */
  const known = await loadFile(get, root + "/index/" + keys.stamp + "/keys-" + block + ".json");
  const alike = known.filter((key) => caseless(key) === caseless(wanted));
  const onlyAlike = alike.length === 1 ? alike[0] : undefined;
  const meant = candidates.find((key) => known.includes(key)) ?? onlyAlike;
  if (meant !== undefined)
    return { root: rootOf(meant), answer: await loadFile(get, rootOf(meant) + ".json") };
  throw failure(
    "not_found",
    "Nothing has the " + keys.name + " " + quoted(given) + "." + suggestion(wanted, known),
  );
}
