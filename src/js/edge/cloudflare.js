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
    const fetchPage = () => env.ASSETS.fetch(request);
    const response = await handleEdgeRequest(request, (file) => env.ASSETS.fetch(file), fetchPage);
    return response ?? fetchPage();
  },
};
