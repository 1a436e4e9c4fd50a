// Lets only a deliberate press send a form, and only once.

/** A reply without a page leaves the form on show, so it may be sent again after this long. */
const RESEND_AFTER_MS = 10_000;
/** A press that comes sooner after an agent's call, or after typing, was meant for something else. */
const SETTLE_MS = 1000;

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */
/** @typedef {Map<Field, string | boolean>} Words */

/** @param {Field} field @returns {field is HTMLInputElement} */
const isTicked = (field) => field.type === "checkbox" || field.type === "radio";

/** @param {Field} field */
const valueOf = (field) => (isTicked(field) ? field.checked : field.value);

/** @param {HTMLFormElement} form @returns {Words} */
function wordsOf(form) {
  const fields = /** @type {NodeListOf<Field>} */ (
    form.querySelectorAll("input, textarea, select")
  );
  return new Map([...fields].map((field) => [field, valueOf(field)]));
}

/** @param {Words} words */
function write(words) {
  for (const [field, value] of words) {
    if (isTicked(field)) field.checked = Boolean(value);
    else field.value = String(value);
  }
}

/**
 * Keeps what a visitor has typed, and offers it back once an agent has written over it.
 * @param {HTMLFormElement} form
 * @returns {() => void} Takes note of an agent's call.
 */
function keepVisitorsWords(form) {
  const offer = /** @type {HTMLElement | null} */ (form.querySelector(".restore"));
  /** @type {Words} */
  const typed = new Map();
  for (const [field, value] of wordsOf(form)) if (value) typed.set(field, value);
  /** @type {Words} */
  let lost = new Map();
  /** @type {Words} */
  const recent = new Map();
  form.addEventListener("input", (event) => {
    const field = /** @type {Field} */ (event.target);
    recent.set(field, valueOf(field));
    // An agent's call gives the same events, and shows itself only after them.
    setTimeout(() => {
      for (const [field, value] of recent) typed.set(field, value);
      recent.clear();
    });
  });
  offer?.addEventListener("click", () => {
    write(lost);
    for (const [field, value] of lost) typed.set(field, value);
    const [first] = lost.keys();
    lost = new Map();
    offer.hidden = true;
    first?.focus();
  });
  return () => {
    recent.clear();
    const now = wordsOf(form);
    for (const [field, value] of typed)
      if (value && now.get(field) !== value) lost.set(field, value);
    if (offer) offer.hidden = !lost.size;
  };
}

/**
 * Once an agent has filled in a form, the browser puts the focus on its button, where the next
 * space of someone who is typing would send the agent's text unread. The focus goes to the note at
 * the top instead, and the button waits until the typing has stopped.
 * @param {HTMLFormElement} form
 */
export function holdAgentDrafts(form) {
  const button = form.querySelector("button:not([type=button]), [type=submit]");
  const noteCall = keepVisitorsWords(form);
  let isDraft = false;
  let timer = 0;
  const holdButton = () => {
    button?.setAttribute("aria-disabled", "true");
    clearTimeout(timer);
    timer = window.setTimeout(() => button?.removeAttribute("aria-disabled"), SETTLE_MS);
  };
  const hold = () => {
    isDraft = true;
    noteCall();
    holdButton();
    const note = /** @type {HTMLElement | null} */ (form.querySelector(".agent-note"));
    const resting = note?.checkVisibility() ? note : form;
    resting.tabIndex = -1;
    // A space would scroll the draft out of sight.
    resting.onkeydown = (event) => {
      if (event.key === " " && event.target === resting) event.preventDefault();
    };
    resting.focus();
  };
  document.modelContext?.addEventListener?.("toolactivated", () => {
    if (form.matches(":tool-form-active")) hold();
  });
  form.addEventListener("keydown", (event) => {
    if (!isDraft) return;
    if (
      event.key === "Enter" &&
      event.target instanceof HTMLInputElement &&
      event.target !== button
    )
      event.preventDefault();
    if (event.key.length === 1 && button?.hasAttribute("aria-disabled")) holdButton();
  });
  button?.addEventListener("click", (event) => {
    if (button.hasAttribute("aria-disabled")) event.preventDefault();
  });
  // A form that sends something is no tool until all this is in place.
  const description = form.dataset.tooldescription;
  if (description) form.setAttribute("tooldescription", description);
}

/** @param {HTMLFormElement} form */
export function sendOnce(form) {
  let sentAt = -Infinity;
  const allowAgain = () => (sentAt = -Infinity);
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < RESEND_AFTER_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
  form.addEventListener("input", allowAgain);
  addEventListener("pageshow", allowAgain);
}
