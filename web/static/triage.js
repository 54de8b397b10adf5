// What a person decides about an item: pick, reply, close and undo.

import { apiRoot, explain, send } from "./api.js";
import { addCommands } from "./commands.js";
import { refresh } from "./page.js";
import { current, dismiss, jumpTo, restore, settle } from "./selection.js";
import { say } from "./toast.js";

/** The server keeps an answer from the agent this long, so that undo starts nothing. */
export const HOLD_MS = 5000;
const UNDO_DEPTH = 50;

/** @type {{id: string, landed: Promise<boolean>}[]} This tab's decisions, oldest first. */
const decisions = [];

/** @param {string} id */
const itemURL = (id) => `${apiRoot}/items/${id}`;

/**
 * @param {string} id
 * @param {Promise<unknown>} write
 */
export function remember(id, write) {
  const landed = write.then(
    () => true,
    () => false,
  );
  if (decisions.push({ id, landed }) > UNDO_DEPTH) decisions.shift();
}

/**
 * Moves on without waiting for the server, and takes that back if it refuses.
 * @param {HTMLElement} item
 * @param {string} news
 * @param {(url: string) => Promise<unknown>} start
 */
async function decide(item, news, start) {
  const id = item.dataset.item ?? "";
  const title = item.querySelector(".title")?.textContent ?? "";
  const write = start(itemURL(id));
  remember(id, write);
  dismiss(id);
  say(news, { undoable: true });
  try {
    await write;
    settle(id);
  } catch (error) {
    restore(id);
    say(`${explain(error)}\n${title}`, { failed: true });
  }
  await refresh();
}

/**
 * Picks from the options on screen, naming their offer in case it has been replaced.
 * @param {number} option From 1.
 */
export function pick(option) {
  const item = current();
  const button = item?.querySelector(`.picker [data-option="${option}"]`);
  if (!item || !button) return;
  const offer = button.closest(".picker")?.getAttribute("data-offer");
  const text = button.querySelector(".option-text")?.textContent;
  decide(item, `Answered: ${text}`, (url) => send("POST", `${url}/answers`, { offer, option, hold_ms: HOLD_MS }));
}

export function close() {
  const item = current();
  if (!item?.querySelector("[data-do=close]")) return;
  decide(item, "Closed", (url) => send("PATCH", url, { status: "done" }));
}

/** Takes back this tab's last decision, once the server has it. */
export async function undo() {
  const last = decisions.pop();
  if (!last) return say("Nothing to undo");
  if (!(await last.landed)) return say("That was refused, so there is nothing to undo");
  try {
    await send("POST", `${itemURL(last.id)}/undo`);
    await refresh();
    jumpTo(last.id);
    say("Undone");
  } catch (error) {
    say(explain(error), { failed: true });
  }
}

addCommands({
  pick: { keys: [..."123456789"], label: "1–9", help: "Pick and move on", run: ({ option }) => pick(Number(option)) },
  close: { keys: ["e"], help: "Close, approving nothing", run: close },
  undo: { keys: ["z"], help: "Undo", run: undo },
});
