// Turns keys, clicks and taps into commands.

import { commands } from "./commands.js";
import { around, find } from "./dom.js";
import { isVisiting } from "./page.js";

/** Safari ends a composition before it sends the key that did so, and marks that key with this code. */
const IME_KEY_CODE = 229;

export function takeInput() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
  const field = around(event, "input, textarea, select");
  if (field) return onTypedKey(event, field);
  if (event.ctrlKey || event.metaKey || event.altKey || find("dialog[open]")) return;
  if (event.key === "Enter" && around(event, "a, button, summary")) return;

  const command = Object.values(commands).find(({ keys, when }) => keys?.includes(event.key) && (when?.() ?? true));
  if (!command) return;
  event.preventDefault();
  // Between pages, a key was meant for something that isn't on screen yet.
  if (!isVisiting() && (command.repeats || !event.repeat)) command.run({ option: event.key });
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} field
 */
function onTypedKey(event, field) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    field.closest("form")?.requestSubmit();
  } else if (event.key === "Escape" && !field.closest("dialog")) {
    field.blur();
  }
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (!around(event, ".account summary")) find(".account")?.removeAttribute("open");
  around(event, "[data-dismiss]")?.closest("dialog")?.close();
  const button = around(event, "[data-do]");
  // The second click of a double click would land on the row that has just moved up.
  if (button && event.detail < 2 && !isVisiting()) commands[button.dataset.do ?? ""].run(button.dataset);
}
