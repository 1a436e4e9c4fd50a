// The entry point on Netlify, which serves the static site when this gives undefined.
import { handleEdgeRequest } from "./handler.js";

/** @param {Request} request */
export default function toolpressEdgeFunction(request) {
  return handleEdgeRequest(request, (file) => fetch(file));
}
