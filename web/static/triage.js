// The decisions that take one key: pick and close.

import { send } from "./api.js";
import { addCommands } from "./commands.js";
import { onPaint } from "./page.js";
import { current, open } from "./selection.js";
import { describe, targets } from "./ticks.js";
import { say } from "./toast.js";
import { decide, undoable } from "./undo.js";

/** @typedef {import("./ticks.js").Target} Target */

/** The server keeps an answer from the agent this long, so that undo starts nothing. */
export const HOLD_MS = 5000;

/**
 * Changes an item's fields, all or some.
 * @param {Target} item
 * @param {object} fields
 */
export async function patch({ url }, fields) {
  const reply = await send("PATCH", url, fields);
  if (reply.refused.length > 0) throw new Error(reply.refused[0].reason);
  return undoable(url, reply);
}

/**
 * Changes the person's own marks on an item.
 * @param {Target} item
 * @param {object} marks
 * @param {object} before What undoing sets them to.
 * @returns {Promise<import("./undo.js").Reversal>}
 */
export async function mark({ url }, marks, before) {
  await send("PATCH", `${url}/marks`, marks);
  return () => send("PATCH", `${url}/marks`, before).then(() => undefined);
}

/** The options that the current item had when the person came to it. */
let seen = { id: "", offer: "" };
/** The offer that the person's own reply is spending. A refresh may still show it. */
let spending = "";

function onScreen() {
  const item = current();
  return { id: item?.dataset.item ?? "", offer: item?.querySelector(".picker")?.getAttribute("data-offer") ?? "" };
}

export function watchOffers() {
  const look = () => {
    const now = onScreen();
    if (now.id !== seen.id || !seen.offer || (!now.offer && seen.offer === spending)) seen = now;
  };
  document.addEventListener("selected", look);
  document.addEventListener("submit", () => {
    spending = seen.offer;
    seen.id = "";
  });
  onPaint(look);
}

/**
 * Picks from the options on screen, naming their offer in case the server has a newer one.
 * @param {DOMStringMap} cause
 */
function pick({ option }) {
  const item = current();
  if (item?.querySelector(".unread")) return open();
  const button = item?.querySelector(`.picker [data-option="${option}"]`);
  const text = button?.querySelector(".option-text")?.textContent;
  if (!item || !text) return;
  if (button?.matches(":disabled")) return say("The agent is still at work, so there is nothing to merge yet.");
  // A diff or a file can cover the whole of a narrow screen.
  if (!button?.checkVisibility()) return say("Press Esc to see the options, then pick.");
  const meant = seen.offer;
  seen = onScreen();
  if (seen.offer !== meant) return say("The options have changed. Read them, then pick again.");
  const answer = { offer: meant, option: Number(option), hold_ms: HOLD_MS };
  decide([describe(item)], `Answered: ${text}`, ({ url }) => undoable(url, send("POST", `${url}/answers`, answer)));
}

function close() {
  const items = targets("close", "dismiss");
  const onlyMentions = (/** @type {Target} */ item) => item.can.includes("dismiss");
  decide(items, items.every(onlyMentions) ? "Mention dismissed" : "Closed", (item) =>
    onlyMentions(item) ? mark(item, { mentioned: false }, { mentioned: true }) : patch(item, { status: "done" }),
  );
}

addCommands({
  pick: { keys: [..."123456789"], label: "1–9", help: "Pick and move on", keyOnly: true, run: pick },
  close: { keys: ["e"], help: "Close, approving nothing", when: () => targets("close", "dismiss").length, run: close },
});
