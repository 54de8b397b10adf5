// Carries out the person's decisions ahead of the server, and takes them back.

import { apiRoot, explain, send } from "./api.js";
import { addCommands } from "./commands.js";
import { refreshSoon } from "./live.js";
import { refresh } from "./page.js";
import { dismiss, expect, restore, settle } from "./selection.js";
import { untick } from "./ticks.js";
import { say } from "./toast.js";

const DEPTH = 50;

/** @typedef {import("./ticks.js").Target} Target */
/** @typedef {() => Promise<string | undefined>} Reversal It may say what else it did. */

/** @type {{id: string, reversal: Promise<Reversal>}[][]} This tab's decisions, oldest first. */
const decisions = [];

/** @param {(typeof decisions)[0]} decision */
function record(decision) {
  for (const { reversal } of decision) reversal.catch(() => {}); // whoever made the write reports it
  if (decisions.push(decision) > DEPTH) decisions.shift();
}

/**
 * Gives the way to undo a write that is in the item's thread.
 * @param {string} url The item's.
 * @param {Promise<any>} write
 * @returns {Promise<Reversal>}
 */
export async function undoable(url, write) {
  const answer = await write;
  return async () => {
    /** @type {{answers: {id: string, receipt: string}[]}} */
    const { answers } = answer.receipt ? await send("GET", `${url}/answers`) : { answers: [] };
    await send("POST", `${url}/undo`);
    if (answers.some(({ id, receipt }) => id === answer.id && receipt === "delivered")) {
      return "Undone. The agent had your answer, so its session was stopped.";
    }
  };
}

/**
 * Lets z undo a write to an item of this workspace.
 * @param {string} id
 * @param {Promise<unknown>} write
 */
export const remember = (id, write) => record([{ id, reversal: undoable(`${apiRoot}/items/${id}`, write) }]);

/** @type {Map<string, Promise<Reversal>>} The last write to each item that has one under way. */
const underWay = new Map();

/**
 * Sends an item's writes in order, since requests may overtake each other.
 * @param {string} id
 * @param {() => Promise<Reversal>} write
 */
function inTurn(id, write) {
  const turn = underWay.get(id)?.then(write, write) ?? write();
  const leave = () => underWay.get(id) === turn && underWay.delete(id);
  underWay.set(id, turn);
  turn.then(leave, leave);
  return turn;
}

/**
 * Writes to each item without making the person wait. A refused row is put back, with the reason.
 * @param {Target[]} items
 * @param {string} news
 * @param {(item: Target) => Promise<Reversal>} write
 * @param {{leave?: boolean}} [how] Whether the items leave the screen.
 */
export async function decide(items, news, write, { leave = true } = {}) {
  if (items.length === 0) return;
  const writes = items.map((item) => ({ ...item, reversal: inTurn(item.id, () => write(item)) }));
  record(writes);
  untick();
  if (leave) dismiss(items.map(({ id }) => id));
  say(items.length > 1 ? `${news} (${items.length} items)` : news, { undoable: true });

  let refused = 0;
  const finish = async (/** @type {(typeof writes)[0]} */ { id, title, reversal }) => {
    try {
      await reversal;
      if (leave) settle(id);
    } catch (error) {
      restore(id);
      say(`${explain(error)}\n${title}${refused++ ? `, and ${refused - 1} more` : ""}`, { failed: true });
    }
  };
  await Promise.all(writes.map(finish));
  refreshSoon();
}

/** Undos run in turn, since two may be of one item. */
let undoing = Promise.resolve();

/** @param {(typeof decisions)[0]} decision */
async function takeBack(decision) {
  const written = await Promise.allSettled(decision.map(({ reversal }) => reversal));
  const landed = written.filter((write) => write.status === "fulfilled");
  if (landed.length === 0) return say("That was refused, so there is nothing to undo");
  const undone = await Promise.allSettled(landed.map(({ value }) => value()));
  await refresh();
  const failure = undone.find((undo) => undo.status === "rejected");
  if (failure) return say(explain(failure.reason), { failed: true });
  say(undone.find((undo) => undo.status === "fulfilled")?.value ?? "Undone");
}

function undo() {
  const last = decisions.pop();
  if (last) undoing = undoing.then(() => takeBack(last)).then(expect(last[0].id));
}

addCommands({ undo: { keys: ["z"], help: "Undo", when: () => decisions.length, run: undo } });
