// Fetches the files that answers come from, and names the ways a call can fail.
/** @import { Get } from "./types.d.ts" */

/**
 * An error answer. Inside the runtime it is thrown; `answer` returns it.
 * @param {string} code
 * @param {string} message
 */
export function failure(code, message) {
  return { error: { code: code, message: message } };
}

/** @param {string} path */
export function unavailable(path) {
  return failure(
    "unavailable",
    "Could not load agent/" +
      path +
      ". The site may be offline or just updated. Try the call again.",
  );
}

/**
 * A file's JSON, or undefined if the host has no such file. Hosts say so with 404, with 403 or with
 * an HTML page.
 * @param {Get} get
 * @param {string} path
 * @param {boolean} immutable
 * @returns {Promise<any>}
 */
async function fetchJson(get, path, immutable) {
  const failed = () => Promise.reject(unavailable(path));
  const response = await get(path, immutable).catch(failed);
  const text = await response.text().catch(failed);
  if (!response.ok && ![403, 404, 410].includes(response.status)) throw unavailable(path);
  if (!response.ok || !/^[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch (_) {
    return undefined;
  }
}

/**
 * A stamped file may come from a cache. If that fails, the cache may hold a bad reply, so the host
 * is asked again.
 * @param {Get} get
 * @param {string} path
 * @returns {Promise<any>}
 */
export async function loadIfPresent(get, path) {
  const isStamped = /^tools\/[^/]+\/(key\/[^/]+\/)?index\//.test(path);
  const cached = isStamped ? await fetchJson(get, path, true).catch(() => undefined) : undefined;
  return cached ?? fetchJson(get, path, false);
}

/**
 * @param {Get} get
 * @param {string} path
 * @returns {Promise<any>}
 */
export async function loadFile(get, path) {
  const value = await loadIfPresent(get, path);
  if (!value) throw unavailable(path);
  return value;
}
