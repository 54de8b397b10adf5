// Turns keys, clicks and taps into commands.

import { applies, commands } from "./commands.js";
import { around, find, findAll } from "./dom.js";
import { isVisiting } from "./page.js";

/** Safari ends a composition before it sends the key that did so, and marks that key with this code. */
const IME_KEY_CODE = 229;

/** @param {KeyboardEvent} event */
export const isComposing = (event) => event.isComposing || event.keyCode === IME_KEY_CODE;

export function takeInput() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isComposing(event) || event.defaultPrevented) return;
  const chord = event.ctrlKey || event.metaKey;
  // A dialog's field keeps the focus for a frame after the dialog has closed.
  const inSight = !around(event, "dialog:not([open])");
  const field = inSight && around(event, "input, textarea, select");
  const form = inSight && around(event, "form");
  if (chord && event.key === "Enter" && form instanceof HTMLFormElement) {
    event.preventDefault();
    return form.requestSubmit();
  }
  if (find("dialog[open]") || event.altKey) return;
  if (event.key === "Escape" && field) return field.blur();
  if (event.key === "Escape" && closeMenus()) return;
  if (!chord && (field || (event.key === "Enter" && around(event, "a, button, summary")))) return;

  const key = chord ? `Mod+${latin(event)}` : latin(event);
  const command = Object.values(commands).findLast((command) => command.keys?.includes(key) && applies(command));
  if (!command) return;
  event.preventDefault();
  // Between pages, a key was meant for something that isn't on screen yet.
  if (!isVisiting() && (command.repeats || !event.repeat)) command.run({ option: event.key });
}

/**
 * Gives the key, or for a letter of another script the Latin one in its place on the keyboard.
 * @param {KeyboardEvent} event
 */
function latin({ key, code, shiftKey }) {
  const letter = /^Key(.)$/.exec(code)?.[1];
  if (!letter || !/^(?!\p{Script=Latin})\p{L}$/u.test(key)) return key;
  return shiftKey ? letter : letter.toLowerCase();
}

/**
 * Reports whether any was open.
 * @param {Element | null} [except]
 */
function closeMenus(except) {
  const menus = findAll(".dropdown[open]").filter((menu) => menu !== except);
  for (const menu of menus) menu.removeAttribute("open");
  return menus.length > 0;
}

/** @param {MouseEvent} event */
function onClick(event) {
  closeMenus(around(event, "summary")?.parentElement);
  around(event, "[data-dismiss]")?.closest("dialog")?.close();
  const button = around(event, "[data-do]");
  // The second click of a double click would land on the row that has just moved up.
  if (button && event.detail < 2 && !isVisiting()) commands[button.dataset.do ?? ""].run(button.dataset);
}
