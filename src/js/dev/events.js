// The dev server's news of each build, for live reload and the inspector.

/**
 * @typedef {object} Build
 * @property {string} page Changes when anything but a stylesheet does.
 * @property {string} styles Changes when a stylesheet does.
 * @property {string | null} base The home page's address, once a build has been good.
 * @property {string | null} error The diagnostics, if the newest build failed.
 */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;

/**
 * Calls back with the current build on each connection and after each rebuild. It outlives a
 * restart of the server.
 * @param {(build: Build) => void} onBuild
 * @param {() => void} [onLost]
 */
export function watchBuilds(onBuild, onLost) {
  const address = `${location.origin.replace(/^http/, "ws")}/__toolpress/events`;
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
