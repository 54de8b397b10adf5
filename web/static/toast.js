// One line of news at the foot of the page. Its animation decides how long it stays.

import { must } from "./dom.js";

const toast = must("#toast", HTMLElement);
const words = must("#toast-text", HTMLElement);
const undo = must("#toast-undo", HTMLElement);

toast.addEventListener("animationend", () => {
  toast.hidden = true;
});

/**
 * @param {string} text
 * @param {{undoable?: boolean, failed?: boolean}} [kind]
 */
export function say(text, { undoable = false, failed = false } = {}) {
  words.textContent = text;
  undo.hidden = !undoable;
  toast.classList.toggle("failed", failed);
  toast.hidden = false;
  for (const animation of toast.getAnimations()) animation.currentTime = 0;
}
