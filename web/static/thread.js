// The thread's reply box, its properties and redaction.

import { apiRoot, send } from "./api.js";
import { uploads } from "./attach.js";
import { addCommands } from "./commands.js";
import { around, find, must } from "./dom.js";
import { discardDraft } from "./drafts.js";
import { addSenders, showRefusal } from "./forms.js";
import { aim } from "./mentions.js";
import { refresh, visit } from "./page.js";
import { open } from "./selection.js";
import { targets } from "./ticks.js";
import { say } from "./toast.js";
import { HOLD_MS, patch } from "./triage.js";
import { decide, remember } from "./undo.js";

/** @param {"reply" | "comment"} kind */
async function startWriting(kind) {
  const typed = await typedDuring(open());
  const box = find("#reply textarea");
  if (!(box instanceof HTMLTextAreaElement)) return;
  aim(kind);
  box.focus();
  box.setRangeText(typed, box.selectionEnd, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Collects what is typed while the box that it is meant for is on its way.
 * @param {Promise<unknown>} wait
 */
async function typedDuring(wait) {
  /** @type {string[]} */
  const typed = [];
  const collect = (/** @type {KeyboardEvent} */ event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key === "Backspace") typed.pop();
    else if (event.key === "Enter") typed.push("\n");
    else if ([...event.key].length === 1) typed.push(event.key);
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", collect, { capture: true });
  await wait;
  removeEventListener("keydown", collect, { capture: true });
  return typed.join("");
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function reply(form, button) {
  const id = form.dataset.item ?? "";
  const url = `${apiRoot}/items/${id}`;
  const isComment = (button ?? form.querySelector(".primary"))?.id === "send-comment";
  await uploads();
  const box = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("text"));
  const text = box.value;
  if (isComment) {
    const { mentioned } = await send("POST", `${url}/comments`, { text });
    say(mentioned.length ? "Commented. It is in their inbox now." : "Commented");
  } else {
    const write = send("POST", `${url}/answers`, { text, hold_ms: HOLD_MS });
    remember(id, write);
    await write;
    say("Reply sent", { undoable: true });
  }
  // Whoever is typing by now keeps the focus, or their letters would become commands.
  if (!discardDraft(box.id, text) && form.contains(document.activeElement)) find("main")?.focus({ preventScroll: true });
  await refresh();
}

/** @param {HTMLInputElement} input */
async function setProperty(input) {
  const value = input.value.trim() || (input.name === "runtime" ? input.placeholder : "");
  const news = `${input.ariaLabel}: ${value || input.placeholder}`;
  input.blur();
  await decide(targets("edit"), news, (item) => patch(item, { [input.name]: value }), { leave: false });
  input.value = input.defaultValue; // what the server has now
}

/** @param {DOMStringMap} message */
function startRedacting({ seq }) {
  const form = must("#redact form", HTMLFormElement);
  form.dataset.seq = seq;
  showRefusal(form, "");
  must("#redact-text", HTMLInputElement).value = String(getSelection()).trim();
  must("#redact", HTMLDialogElement).showModal();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function redact(form, button) {
  const whole = button?.id === "redact-message";
  const what = whole ? { seq: Number(form.dataset.seq) } : { text: must("#redact-text", HTMLInputElement).value.trim() };
  const { items, notes, files, diffs } = await send("POST", `${apiRoot}/redactions`, what);
  const some = (/** @type {number} */ count, /** @type {string} */ noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const done = [
    items && `Removed from ${some(items, "item")}.`,
    notes && `Removed from ${some(notes, "note")}.`,
    diffs && "Removed from diffs.",
    files && `Deleted ${some(files, "file")}.`,
  ].filter(Boolean);
  if (done.length === 0) throw new Error("No item, note, file or diff holds exactly that text. Check it, or remove the whole message.");
  form.reset();
  form.closest("dialog")?.close();
  say(done.join(" "));
  // Waiting for this would keep the form from being sent again. A refresh leaves an open diff alone.
  void (diffs ? visit(location.pathname + location.search) : refresh());
}

document.addEventListener("change", (event) => {
  const input = around(event, ".properties input");
  if (input instanceof HTMLInputElement) setProperty(input);
});

const writable = () => targets("edit").length === 1;

addCommands({
  reply: { keys: ["r"], help: "Reply in words", when: writable, run: () => startWriting("reply") },
  comment: { keys: ["c"], help: "Comment, starting no agent", when: writable, run: () => startWriting("comment") },
  redact: { run: startRedacting },
});
addSenders({ reply, redact });
