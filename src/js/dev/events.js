// The dev server's news of each build, for live reload and the inspector.

/**
 * @typedef {object} Build
 * @property {string} page Changes when anything but a stylesheet does.
 * @property {string} styles Changes when a stylesheet does.
 * @property {string | null} base The home page's address, once a build has been good.
 * @property {string | null} address The new path of the tab's page, if that has moved.
 * @property {string | null} error The diagnostics, if the newest build failed.
 * @property {boolean} has_failed_command Whether they are those of another generator's command.
 */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;

/**
 * Calls back with the current build on each connection and after each rebuild. It outlives a
 * restart of the server.
 * @param {(build: Build) => void} onBuild
 * @param {object} [options]
 * @param {() => void} [options.onLost]
 * @param {string} [options.origin] The server's, if it isn't the page's.
 * @param {Record<string, string>} [options.tab] What the server finds a page by once it has moved.
 */
export function watchBuilds(onBuild, { onLost, origin = location.origin, tab } = {}) {
  const address = `${origin.replace(/^http/, "ws")}/__toolpress/events?${new URLSearchParams(tab)}`;
  let delay = FIRST_RETRY_MS;

  function connect() {
    const socket = new WebSocket(address);
    socket.addEventListener("message", (event) => {
      delay = FIRST_RETRY_MS;
      onBuild(JSON.parse(event.data));
    });
    socket.addEventListener("close", () => {
      onLost?.();
      setTimeout(connect, delay);
      delay = Math.min(delay * 2, LONGEST_RETRY_MS);
    });
  }
  connect();
}
