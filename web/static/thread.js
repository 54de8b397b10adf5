// The thread's reply box, its properties and redaction.

import { apiRoot, send } from "./api.js";
import { uploads } from "./attach.js";
import { addCommands } from "./commands.js";
import { around, find, must } from "./dom.js";
import { discardDraft } from "./drafts.js";
import { addSenders, showRefusal } from "./forms.js";
import { aim } from "./mentions.js";
import { refresh } from "./page.js";
import { open } from "./selection.js";
import { targets } from "./ticks.js";
import { say } from "./toast.js";
import { HOLD_MS, patch } from "./triage.js";
import { decide, remember } from "./undo.js";

/** @param {"reply" | "comment"} kind */
async function startWriting(kind) {
  await open();
  if (!find("#reply")) return;
  aim(kind);
  find("#reply textarea")?.focus();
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
  const text = new FormData(form).get("text");
  if (isComment) {
    const { mentioned } = await send("POST", `${url}/comments`, { text });
    say(mentioned.length ? "Commented. It is in their inbox now." : "Commented");
  } else {
    const write = send("POST", `${url}/answers`, { text, hold_ms: HOLD_MS });
    remember(id, write);
    await write;
    say("Reply sent", { undoable: true });
  }
  discardDraft(form);
  find("main")?.focus({ preventScroll: true });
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
  const { items } = await send("POST", `${apiRoot}/redactions`, what);
  if (items === 0) throw new Error("No item holds exactly that text. Check it, or remove the whole message.");
  form.reset();
  form.closest("dialog")?.close();
  say(`Removed from ${items} ${items === 1 ? "item" : "items"}`);
  await refresh();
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
