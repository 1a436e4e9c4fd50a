// Gives a page of another generator's dev server its tools, and keeps them those of the newest
// build. The server sends it as a module, after the loader.
import { create } from "./dom.js";
import { watchBuilds } from "./events.js";
import { showError } from "./overlay.js";

/** @import { Attachment } from "./types.js" */

/** The path and the block whose tools are registered. */
let shown = "";
// Replies may arrive out of order.
let latestRequest = 0;

/** Gives the origin of toolpress's own server. */
async function attach() {
  const turn = ++latestRequest;
  const path = location.pathname;
  const address = new URL(`attachment.json?${new URLSearchParams({ path })}`, import.meta.url);
  /** @type {Attachment} */
  const { block, origin } = await (await fetch(address)).json();
  if (turn === latestRequest && block && path + block !== shown) {
    shown = path + block;
    const id = "toolpress-tools";
    document.getElementById(id)?.remove();
    document.head.append(create("script", { id, type: "application/json" }, block));
    dispatchEvent(new Event("toolpress:refresh"));
  }
  return origin;
}

let path = location.pathname;
window.navigation?.addEventListener("currententrychange", () => {
  if (path === location.pathname) return;
  path = location.pathname;
  shown = "";
  attach();
});

attach().then((origin) =>
  watchBuilds(
    (build) => {
      attach();
      // A generator shows its own errors, on the pages that have them.
      showError(build.has_failed_command ? null : build.error, Boolean(build.base));
    },
    { origin },
  ),
);
