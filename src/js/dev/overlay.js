// A failed build's diagnostics, over the last good page.
import { create } from "./dom.js";

// A constructed sheet in a shadow root is out of reach of both the site's CSS and its
// Content-Security-Policy.
const STYLE = `
  :host { all: initial; }
  dialog {
    box-sizing: border-box;
    width: min(60rem, 100vw - 24px);
    max-width: none;
    margin-top: 8vh;
    max-height: 84vh;
    padding: 20px 24px;
    border: 0;
    border-top: 4px solid #ff7b6e;
    border-radius: 8px;
    color-scheme: dark;
    background: #1b2022;
    color: #e6e9e8;
    font: 15px/1.5 system-ui, sans-serif;
    direction: ltr;
  }
  dialog::backdrop { background: rgb(0 0 0 / 55%); }
  form { float: right; }
  button {
    padding: 4px 12px;
    border: 1px solid #728085;
    border-radius: 6px;
    background: none;
    color: inherit;
    font: inherit;
    cursor: pointer;
  }
  h1 { margin: 0; color: #ff9a8f; font-size: 20px; }
  p { margin: 4px 0 16px; color: #aab4b6; }
  pre {
    margin: 0;
    font: 13px/1.45 ui-monospace, Menlo, Consolas, monospace;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
`;

/** @type {HTMLElement | undefined} */
let overlay;

/**
 * @param {string | null} diagnostics Null takes the overlay away.
 * @param {boolean} hasSite Whether an earlier build was good.
 */
export function showError(diagnostics, hasSite) {
  overlay?.remove();
  if (!diagnostics) return;

  const meanwhile = hasSite ? "Until then, the last good build stays up." : "";
  const dialog = create(
    "dialog",
    { ariaLabel: "Build failed", lang: "en" },
    create("form", { method: "dialog" }, create("button", {}, "Close")),
    create("h1", {}, "Build failed"),
    create("p", {}, `Save a fix, and toolpress takes this away. ${meanwhile}`),
    create("pre", { tabIndex: 0 }, diagnostics),
  );

  overlay = document.createElement("toolpress-overlay");
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  const shadow = overlay.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(dialog);
  document.documentElement.append(overlay);
  dialog.showModal();
}
