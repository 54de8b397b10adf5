// Files tasks from one box, whose first line is the title.

import { apiRoot, explain, home, send } from "./api.js";
import { addCommands } from "./commands.js";
import { find, must } from "./dom.js";
import { keep, recall } from "./drafts.js";
import { addSenders, showRefusal } from "./forms.js";
import { refresh, visit } from "./page.js";
import { forgetSetup, readSetup, showSetup } from "./setup.js";
import { readTime, showTime } from "./times.js";
import { say } from "./toast.js";

export { preferProject } from "./setup.js";

const MOST_LINES = 100;
const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;

const dialog = must("#compose", HTMLDialogElement);
const form = must("#compose form", HTMLFormElement);
const box = must("#compose-text", HTMLTextAreaElement);
const byLine = must("#compose-lines input", HTMLInputElement);
const at = must("#compose-at", HTMLInputElement);

/** The last task sent and its idempotency key, so that sending it again after a failure can't file it twice. */
let attempt = { body: "", key: "" };

function compose() {
  box.value = recall(box.id);
  byLine.checked = false;
  showRefusal(form, "");
  showSetup();
  showCount();
  showStart();
  dialog.showModal();
}

/** Gives the text's lines, if they read as a list: unbroken, or each with a bullet. */
function listed() {
  const all = box.value.trim().split("\n");
  const lines = all.filter((line) => line.trim());
  const isList = lines.length === all.length || lines.every((line) => BULLET.test(line));
  return isList && lines.length > 1 && lines.length <= MOST_LINES ? lines : [];
}

function showCount() {
  const count = listed().length;
  byLine.checked &&= count > 0;
  must("#compose-lines", HTMLElement).hidden = count === 0;
  must("#compose-verb", HTMLElement).textContent = byLine.checked ? `File ${count} tasks` : "File task";
}

async function showStart() {
  const text = at.disabled ? "" : at.value.trim();
  const words = text && (await readTime(apiRoot, text).then((time) => `Starts ${showTime(time)}`, explain));
  if (!text || text === at.value.trim()) must("#compose-when", HTMLElement).textContent = words;
}

form.addEventListener("input", ({ target }) => (target === box || target === byLine ? showCount() : showStart()));

/**
 * A first line that is too long for a title is cut, and kept whole in the body.
 * @param {string} text
 */
function split(text) {
  const limit = Number(box.dataset.maxTitle);
  const [line] = text.split("\n", 1);
  const characters = [...line];
  if (characters.length > limit) return { title: `${characters.slice(0, limit - 1).join("")}…`, body: text };
  return { title: line.trim(), body: text.slice(line.length).replace(/^\s*\n/, "") };
}

/** @param {object} task */
async function post(task) {
  const body = JSON.stringify(task);
  if (body !== attempt.body) attempt = { body, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  await send("POST", `${apiRoot}/items`, task, { "Idempotency-Key": attempt.key });
  attempt.body = "";
}

/** Each text leaves the box as it is filed, so that after a failure it holds just the rest. */
async function file() {
  const setup = await readSetup();
  const texts = byLine.checked ? listed() : [box.value];
  box.readOnly = true;
  try {
    for (const [i, text] of texts.entries()) {
      await post({ ...split((byLine.checked ? text.replace(BULLET, "") : text).trim()), ...setup });
      box.value = texts.slice(i + 1).join("\n");
      keep(box.id, box.value);
    }
  } finally {
    box.readOnly = false;
    showCount();
  }
  forgetSetup();
  dialog.close();
  const lane = setup.not_before || setup.start === "later" ? "Later" : "Working";
  say(texts.length > 1 ? `Filed ${texts.length} tasks. They are in ${lane}.` : `Filed. It is in ${lane}.`);
  await refresh();
}

async function trySample() {
  await send("POST", `${home}/sample`);
  say("Sample task filed. Its question will land here.");
  await visit(home);
}

addCommands({ compose: { keys: ["n"], help: "New task", when: () => find("#app[data-decides]"), run: compose } });
addSenders({ task: file, sample: trySample });
