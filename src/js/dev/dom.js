// Small helpers for building elements. Text always goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function create(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} id An id that inspector.html has. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Runs `redraw`, and gives the focus and the caret back to the element of the same id.
 * @param {() => void} redraw
 */
export function keepingFocus(redraw) {
  const earlier = /** @type {HTMLInputElement | null} */ (document.activeElement);
  redraw();
  if (!earlier?.id || earlier.isConnected) return;
  const successor = /** @type {HTMLInputElement | null} */ (document.getElementById(earlier.id));
  successor?.focus({ preventScroll: true });
  successor?.setSelectionRange?.(earlier.selectionStart, earlier.selectionEnd);
}
