// Putting things off: until a time, or until another task is finished.

import { send } from "./api.js";
import { addCommands } from "./commands.js";
import { find } from "./dom.js";
import { choose } from "./palette.js";
import { findItems } from "./search.js";
import { nameOf, targets } from "./ticks.js";
import { readTime, showTime } from "./times.js";
import { mark, patch } from "./triage.js";
import { decide } from "./undo.js";

/** @typedef {import("./ticks.js").Target} Target */

const PRESETS = { "In an hour": "1h", "In three hours": "3h", Tomorrow: "tomorrow 9", Monday: "mon 9" };
const LONG_AGO = new Date(0).toISOString();

/** Rows that are put off leave any list but Later. */
const leaving = () => ({ leave: !find("#lane-later.here, #words") });

/**
 * @param {string} verb
 * @param {Target[]} items
 * @param {(at: string) => unknown} then
 */
function chooseTime(verb, items, then) {
  /** @param {[string, string]} preset */
  const choice = async ([label, text]) => {
    const at = await readTime(items[0].root, text);
    return { label, hint: showTime(at), run: () => then(at) };
  };
  choose(`${verb}: ${nameOf(items)}`, "Try 2h, tomorrow 9 or mon", (text) =>
    Promise.all(Object.entries(text ? { [text]: text } : PRESETS).map(choice)),
  );
}

/**
 * @param {Target} item
 * @param {string} at
 */
const snooze = (item, at) => mark(item, { snoozed_until: at }, { snoozed_until: item.snoozedUntil ?? LONG_AGO });

/** Snoozes what is in the inbox. A task that isn't has only its start to put off. */
function later() {
  const items = targets("snooze");
  if (items.length === 0) return startAt();
  const how = { leave: leaving().leave && !find("#scope .here:last-child") }; // the team's inbox keeps the row
  chooseTime("Snooze", items, (at) => decide(items, `Snoozed until ${showTime(at)}`, (item) => snooze(item, at), how));
}

function startAt() {
  const items = targets("wait");
  if (items.length === 0) return;
  chooseTime("Start at", items, (at) =>
    decide(items, `Starts ${showTime(at)}`, (item) => patch(item, { not_before: at }), leaving()),
  );
}

function waitFor() {
  const items = targets("wait");
  /** @param {import("./search.js").Row} other */
  const wait = (other) => {
    const add = async (/** @type {Target} */ item) => {
      const { after = [] } = await send("GET", item.url);
      return patch(item, { after: [...new Set([...after, other.id])] });
    };
    return decide(items, `Waits for: ${other.title}`, add, leaving());
  };
  choose(`Wait for another task: ${nameOf(items)}`, "Find the task that must finish first", async (text) => {
    const rows = await findItems(items[0].root, text);
    return rows
      .filter((row) => row.kind === "task" && row.status !== "done" && !items.some(({ id }) => id === row.id))
      .map((row) => ({ label: row.title, hint: row.project, run: () => wait(row) }));
  });
}

const wake = () => decide(targets("wake"), "Back in your inbox", (item) => snooze(item, LONG_AGO), { leave: false });

addCommands({
  later: { keys: ["l"], help: "Later…", when: () => targets("snooze", "wait").length, run: later },
  wake: { help: "End the snooze", when: () => targets("wake").length, run: wake },
  startAt: { help: "Start at a time…", when: () => targets("wait").length, run: startAt },
  waitFor: { help: "Wait for another task…", when: () => targets("wait").length, run: waitFor },
});
