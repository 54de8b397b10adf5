// One line of news at the foot of the page.

import { must } from "./dom.js";

const SHOWN_MS = 5000;
const FAILURE_SHOWN_MS = 12_000;

const toast = must("#toast", HTMLElement);
const words = must("#toast-text", HTMLElement);
const undo = must("#toast-undo", HTMLElement);
let timer = 0;

/**
 * @param {string} text
 * @param {{undoable?: boolean, failed?: boolean}} [kind]
 */
export function say(text, { undoable = false, failed = false } = {}) {
  words.textContent = text;
  undo.hidden = !undoable;
  toast.classList.toggle("failed", failed);
  toast.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(
    () => {
      toast.hidden = true;
    },
    failed ? FAILURE_SHOWN_MS : SHOWN_MS,
  );
}
