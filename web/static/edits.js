// Changes to items that aren't answers: whose they are, where they belong, and whether they run.

import { send } from "./api.js";
import { addCommands } from "./commands.js";
import { choose, matching } from "./palette.js";
import { nameOf, targets } from "./ticks.js";
import { patch } from "./triage.js";
import { decide, undoable } from "./undo.js";

/** @typedef {[label: string, value: string][]} Values */

const STAY = { leave: false };

/**
 * Makes the command that sets a field to one of its workspace's values.
 * @param {string} field
 * @param {string} verb
 * @param {string} done What the news starts with.
 * @param {(root: string) => Values | Promise<Values>} load
 */
function setter(field, verb, done, load) {
  const run = () => {
    const items = targets("edit");
    if (items.length === 0) return;
    const values = load(items[0].root);
    /** @param {Values[0]} entry */
    const choice = ([label, value]) => ({
      label,
      run: () => decide(items, `${done} ${label}`, (item) => patch(item, { [field]: value }), STAY),
    });
    choose(nameOf(items), `${verb}…`, async (text) => matching((await values).map(choice), text));
  };
  return { help: `${verb}…`, when: () => targets("edit").length, run };
}

/** @type {(root: string) => Promise<Values>} */
async function owners(root) {
  /** @type {{members: {id: string, name: string, role: string}[]}} */
  const { members } = await send("GET", `${root}/members`);
  const able = members.filter(({ role }) => role !== "viewer");
  return [...able.map(({ id, name }) => /** @type {Values[0]} */ ([name, id])), ["The whole team", ""]];
}

/** @type {(root: string) => Promise<Values>} */
async function projects(root) {
  /** @type {{projects: {slug: string, archived?: boolean}[]}} */
  const { projects } = await send("GET", `${root}/projects`);
  const active = projects.filter(({ archived }) => !archived);
  return [...active.map(({ slug }) => /** @type {Values[0]} */ ([slug, slug])), ["No project", ""]];
}

/** @type {() => Values} */
const priorities = () => ["Urgent", "High", "Medium", "Low"].map((label) => [label, label.toLowerCase()]);

/**
 * Makes a command that queues tasks.
 * @param {string} move
 * @param {string} help
 */
const starter = (move, help) => ({
  help,
  when: () => targets(move).length,
  run: () => decide(targets(move), "Queued", (item) => patch(item, { start: "now" }), STAY),
});

const stop = () =>
  decide(targets("stop"), "Stopped. It waits in the inbox.", ({ url }) => undoable(url, send("POST", `${url}/stop`)), STAY);

addCommands({
  assign: { keys: ["a"], ...setter("owner", "Assign to", "Assigned to", owners) },
  priority: { keys: ["p"], ...setter("priority", "Set the priority", "Priority:", priorities) },
  move: { keys: ["m"], ...setter("project", "Move to project", "Moved to", projects) },
  stop: { keys: ["s"], help: "Stop the agent", when: () => targets("stop").length, run: stop },
  retry: starter("retry", "Retry the task"),
  start: starter("start", "Start now"),
});
