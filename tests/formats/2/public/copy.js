// Gives each command on the "For agents" page a button that copies it.

const NOTICE_MS = 2000;
const article = /** @type {HTMLElement | null} */ (document.querySelector(".agents"));
const words = { copy: "Copy", copied: "Copied", selected: "Selected", ...article?.dataset };

/**
 * @param {Element} block
 * @returns {Promise<string>} What to tell the reader.
 */
async function copy(block) {
  try {
    await navigator.clipboard.writeText(block.textContent ?? "");
    return words.copied;
  } catch {
    // There is no clipboard on plain HTTP, or without permission.
    getSelection()?.selectAllChildren(block);
    return words.selected;
  }
}

for (const block of document.querySelectorAll(".agents pre")) {
  const button = Object.assign(document.createElement("button"), {
    textContent: words.copy,
    ariaLive: "polite",
  });
  button.addEventListener("click", async () => {
    button.textContent = await copy(block);
    setTimeout(() => (button.textContent = words.copy), NOTICE_MS);
  });
  const row = Object.assign(document.createElement("div"), { className: "command" });
  block.replaceWith(row);
  row.append(block, button);
}
