// Completes @names in the reply box, and says whom its words are for.

import { around, find, must } from "./dom.js";
import { isComposing } from "./input.js";

const MAX_SHOWN = 6;

const box = () => must("#reply textarea", HTMLTextAreaElement);
const list = () => must("#mentions", HTMLElement);
const shown = () => [...list().querySelectorAll("[role=option]:not([hidden])")];

/** Gives what has been typed of a name, if the caret is at the end of one. */
const typed = () => /(?:^|[\s(])@([^\s@]*)$/.exec(box().value.slice(0, box().selectionStart).slice(-100))?.[1];

/** @param {"reply" | "comment"} kind What Ctrl+Enter sends. */
export function aim(kind) {
  for (const other of ["reply", "comment"]) find(`#send-${other}`)?.classList.toggle("primary", other === kind);
  box().placeholder = kind === "comment" ? "Comment for your teammates. @name calls one in." : (box().dataset.prompt ?? "");
}

/** @param {Element | undefined} chosen With none, the list is hidden. */
function highlight(chosen) {
  list().hidden = !chosen;
  for (const option of list().children) option.ariaSelected = String(option === chosen);
  if (chosen) box().setAttribute("aria-activedescendant", chosen.id);
  else box().removeAttribute("aria-activedescendant");
}

function suggest() {
  const start = typed()?.toLowerCase();
  let count = 0;
  for (const option of list().children) {
    const words = (option.textContent ?? "").toLowerCase().split(/\s@?/);
    const fits = start !== undefined && words.some((word) => word.startsWith(start));
    option.toggleAttribute("hidden", !fits || ++count > MAX_SHOWN);
  }
  highlight(shown()[0]);
}

/** @param {Element} option */
function complete(option) {
  const end = box().selectionStart;
  box().setRangeText(`${option.getAttribute("data-mention")} `, end - (typed()?.length ?? 0), end, "end");
  box().dispatchEvent(new Event("input", { bubbles: true }));
  aim("comment"); // only a comment calls a teammate in
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!around(event, "#reply textarea") || list().hidden || isComposing(event) || event.ctrlKey || event.metaKey) return;
  const options = shown();
  const at = options.findIndex((option) => option.ariaSelected === "true");
  if (event.key === "ArrowDown") highlight(options[(at + 1) % options.length]);
  else if (event.key === "ArrowUp") highlight(options.at(at - 1));
  else if (event.key === "Enter" || event.key === "Tab") complete(options[at]);
  else if (event.key === "Escape") highlight(undefined);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("keydown", onKey, { capture: true });
document.addEventListener("input", (event) => around(event, "#reply textarea") && suggest());
document.addEventListener("selectionchange", () => find("#mentions:not([hidden])") && typed() === undefined && suggest());
document.addEventListener("focusout", (event) => around(event, "#reply textarea") && highlight(undefined));
document.addEventListener("mousedown", (event) => {
  const option = around(event, "#mentions [role=option]");
  if (!option) return;
  event.preventDefault(); // the caret stays in the box
  complete(option);
});
