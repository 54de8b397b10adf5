// Rows ticked for a bulk action, and so which items a command acts on.

import { addCommands } from "./commands.js";
import { find, findAll, must } from "./dom.js";
import { onPaint } from "./page.js";
import { current, rowOf } from "./selection.js";

/**
 * An item as it was on screen when the person chose it.
 * @typedef {{id: string, root: string, url: string, title: string, can: string[], snoozedUntil?: string}} Target
 */

/**
 * @param {HTMLElement} item A row or a thread.
 * @returns {Target}
 */
export function describe(item) {
  const { item: id = "", workspace, can = "", snoozed } = item.dataset;
  const title = item.querySelector(".title")?.textContent ?? "";
  const root = `/api/v1/w/${workspace}`;
  return { id, root, url: `${root}/items/${id}`, title, can: can.split(" "), snoozedUntil: snoozed };
}

const ticked = () => findAll(".row:not([hidden]) > .tick[aria-checked=true]").map((box) => box.parentElement ?? box);

/** Whether rows were ticked, even if they have all gone since. Then a key must not fall to the selected row. */
let ticking = false;

/**
 * Gives the ticked rows, or else the current item, as far as they allow one of some moves.
 * @param {...string} moves As in data-can.
 */
export function targets(...moves) {
  const items = ticking ? ticked() : [current()].filter((item) => item !== null);
  return items.map(describe).filter(({ can }) => moves.some((move) => can.includes(move)));
}

/** @param {Target[]} items */
export const nameOf = (items) => (items.length === 1 ? items[0].title : `${items.length} items`);

function showCount() {
  must("#bulk", HTMLElement).hidden = !ticking;
  must("#bulk-count", HTMLElement).textContent = `${ticked().length} selected`;
}

/**
 * @param {HTMLElement[]} boxes
 * @param {boolean} on
 */
function set(boxes, on) {
  for (const box of boxes) box.ariaChecked = String(on);
  ticking = ticked().length > 0;
  showCount();
}

export const untick = () => ticking && set(findAll(".tick[aria-checked=true]"), false);

/** @param {DOMStringMap} cause */
function toggle({ row }) {
  const box = (row ? rowOf(row) : current())?.querySelector(".tick");
  if (box instanceof HTMLElement) set([box], box.ariaChecked !== "true");
}

export const trackTicks = () => onPaint(({ arrived }) => (arrived ? untick() : showCount()));

addCommands({
  tick: { keys: ["x"], help: "Select for a bulk action", when: () => find(".tick"), run: toggle },
  tickAll: { keys: ["X"], label: "⇧X", help: "Select all rows", when: () => find(".tick"), run: () => set(findAll(".tick"), true) },
  untick: { keys: ["Escape"], when: () => ticking, run: untick },
});
