// Lets only a deliberate press send a form, and only once.

/** A reply without a page leaves the form on show, so it may be sent again after this long. */
const RESEND_AFTER_MS = 10_000;

/**
 * Once an agent has filled in a form, the browser puts the focus on its button, where the next
 * space of someone who is typing would send the agent's text unread. The focus goes to the note
 * before the button instead.
 */
export function holdAgentDrafts() {
  const moveFocus = () => {
    const button = document.querySelector(":tool-submit-active:focus");
    const form = button?.closest("form");
    if (!form) return;
    const note = /** @type {HTMLElement | null} */ (form.querySelector(".agent-note"));
    const resting = note?.checkVisibility() ? note : form;
    resting.tabIndex = -1;
    // A space would scroll the draft out of sight.
    resting.onkeydown = (event) => {
      if (event.key === " " && event.target === resting) event.preventDefault();
    };
    resting.focus();
  };
  document.modelContext?.addEventListener?.("toolactivated", moveFocus);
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
