// One dialog for choosing anything by typing.

import { explain } from "./api.js";
import { around, make, must } from "./dom.js";
import { isComposing } from "./input.js";

/** @typedef {{label: string, hint?: string, key?: string, run: () => unknown}} Choice */
/** @typedef {(text: string) => Choice[] | Promise<Choice[]>} Source What it throws is shown. */

const dialog = must("#palette", HTMLDialogElement);
const box = must("#palette-text", HTMLInputElement);
const list = must("#palette-choices", HTMLElement);
const note = must("#palette-note", HTMLElement);

/** @type {Source} */
let source = () => [];
/** @type {Choice[]} */
let choices = [];
let active = 0;
let asking = Promise.resolve();
let turn = 0;

/**
 * @param {string} subject What the choice is about.
 * @param {string} placeholder
 * @param {Source} from
 * @param {string} [text] What the box starts with.
 */
export function choose(subject, placeholder, from, text = "") {
  must("#palette-subject", HTMLElement).textContent = subject;
  Object.assign(box, { placeholder, value: text });
  source = from;
  show([], "");
  asking = ask();
  dialog.showModal();
  box.select();
}

/**
 * Keeps the choices in which each typed word starts a word, those that start with the text first.
 * @param {Choice[]} all
 * @param {string} text
 */
export function matching(all, text) {
  const words = (/** @type {string} */ phrase) => phrase.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const fits = (/** @type {Choice} */ { label, hint = "" }) =>
    words(text).every((typed) => words(`${label} ${hint}`).some((word) => word.startsWith(typed)));
  const leads = (/** @type {Choice} */ { label }) => Number(label.toLowerCase().startsWith(text.toLowerCase()));
  return all.filter(fits).sort((a, b) => leads(b) - leads(a));
}

/** Only the answer to the latest text is shown. */
async function ask() {
  const mine = ++turn;
  try {
    const found = await source(box.value.trim());
    if (mine === turn) show(found, found.length === 0 && box.value ? "Nothing matches." : "");
  } catch (error) {
    if (mine === turn) show([], explain(error));
  }
}

/**
 * @param {Choice[]} found
 * @param {string} words
 */
function show(found, words) {
  choices = found;
  note.textContent = words;
  list.hidden = found.length === 0;
  box.ariaExpanded = String(!list.hidden);
  list.replaceChildren(
    ...found.map(({ label, hint = "", key }, i) => {
      const option = make("div", make("span", label), key ? make("kbd", key) : make("small", hint));
      return Object.assign(option, { id: `choice-${i}`, role: "option" });
    }),
  );
  activate(0);
}

/** @param {number} index */
function activate(index) {
  active = (index + choices.length) % choices.length || 0;
  for (const [i, option] of [...list.children].entries()) option.ariaSelected = String(i === active);
  list.children[active]?.scrollIntoView({ block: "nearest" });
  box.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
}

/** @param {Choice | undefined} choice */
function take(choice) {
  if (!choice || !dialog.open) return;
  dialog.close();
  choice.run();
}

box.addEventListener("input", () => {
  asking = ask();
});
box.addEventListener("keydown", async (event) => {
  if (isComposing(event) || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (event.key !== "Enter") return activate(active + (event.key === "ArrowUp" ? -1 : 1));
  const mine = turn;
  await asking; // a quick Enter is meant for what was typed, not for what is still shown
  if (mine === turn) take(choices[active]);
});
dialog.addEventListener("click", (event) => {
  if (event.target === dialog) dialog.close();
  const option = around(event, "[role=option]");
  if (option) take(choices[[...list.children].indexOf(option)]);
});
