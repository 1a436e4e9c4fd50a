// The entry point on Netlify, which serves the static site when this gives undefined.
import { handleEdgeRequest } from "./handler.js";

/**
 * @param {Request} request
 * @param {{next: () => Promise<Response>}} context
 */
export default function toolpressEdgeFunction(request, context) {
  return handleEdgeRequest(
    request,
    (file) => fetch(file),
    () => context.next(),
  );
}
