// The entry point on Cloudflare Workers and Pages.
import { handleEdgeRequest } from "./handler.js";
import { rehearse } from "./rehearsal.js";

rehearse();

export default {
  /**
   * @param {Request} request
   * @param {{ASSETS: {fetch: (request: Request) => Promise<Response>}}} env
   */
  async fetch(request, env) {
    const response = await handleEdgeRequest(request, (file) => env.ASSETS.fetch(file));
    return response ?? env.ASSETS.fetch(request);
  },
};
