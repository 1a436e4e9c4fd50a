// Reads a request to its end before any reply, a refusal too. Hosts drop a connection that has
// unread bytes without saying so, and the client's next request on it would fail.

/**
 * Past this a refusal doesn't wait for the rest. The same as `READ_BYTES` in `src/base/limits.rs`.
 */
const EDGE_READ_BYTES = 1024 * 1024;

/**
 * Counts bytes as they arrive, since a chunked request declares no length.
 * @param {Request} request
 * @returns {Promise<Blob>} The body, or the start of one that is far too long.
 */
export async function readEdgeBody(request) {
  const parts = [];
  const reader = request.body?.getReader();
  let size = 0;
  while (reader && size <= EDGE_READ_BYTES) {
    const { value } = await reader.read();
    if (!value) break;
    parts.push(value);
    size += value.byteLength;
  }
  return new Blob(parts);
}
