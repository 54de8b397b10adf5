// Which item the keys act on. The selection is an id, so rows may come and go
// around it. If its own row goes, nothing is selected until the person moves:
// a key meant for one row must never land on another.

import { home } from "./api.js";
import { addCommands } from "./commands.js";
import { find, findAll } from "./dom.js";
import { onPaint, visit } from "./page.js";

/** The list that was last on screen. It is kept while one of its threads is open. */
const list = {
  url: "",
  ids: /** @type {string[]} */ ([]),
  links: /** @type {Map<string, string>} */ (new Map()),
  selected: "", // it may name a row that has gone
  position: 0,
};

/** @type {Map<string, number>} Rows hidden ahead of the server, and when it agreed. */
const leaving = new Map();

/** @param {string} id */
export const rowOf = (id) => find(`.row[data-item="${id}"]:not([hidden])`);
const thread = () => find(".thread");

/** Gives the open thread or the selected row. */
export const current = () => thread() ?? find(".row[aria-current]");

export function trackSelection() {
  onPaint(({ arrived, askedAt }) => {
    for (const [id, agreedAt] of leaving) if (agreedAt < askedAt) leaving.delete(id);
    const open = thread()?.dataset.item;
    if (open && list.ids.includes(open)) select(open);
    if (!find("#rows")) {
      if (!open) Object.assign(list, { url: "", ids: [] });
      return;
    }
    const url = location.pathname + location.search;
    if (url !== list.url) Object.assign(list, { url, selected: "", position: 0 });
    readRows();
    const lost = !list.ids.includes(list.selected);
    select(lost && (arrived || !list.selected) ? nearest() : list.selected);
    if (arrived) reveal();
  });
}

function readRows() {
  list.links.clear();
  for (const row of findAll(".row[data-item]")) {
    const id = row.dataset.item ?? "";
    row.hidden = leaving.has(id);
    if (!row.hidden) list.links.set(id, row.querySelector(".row-link")?.getAttribute("href") ?? "");
  }
  list.ids = [...list.links.keys()];
}

const nearest = () => list.ids[Math.min(list.position, list.ids.length - 1)] ?? "";
const reveal = () => rowOf(list.selected)?.scrollIntoView({ block: "nearest" });

/** @param {string} id */
function select(id) {
  list.selected = id;
  if (list.ids.includes(id)) list.position = list.ids.indexOf(id);
  const row = rowOf(id);
  const before = find(".row[aria-current]");
  if (before !== row) before?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
  document.dispatchEvent(new Event("selected"));
}

/** @param {string} id */
function focusRow(id) {
  select(id);
  find(".row[aria-current] .row-link")?.focus({ preventScroll: true });
  reveal();
}

/** @param {string} id */
const openThread = (id) => visit(list.links.get(id) ?? home);

/**
 * Moves to the next or the previous row, or to its thread if one is open.
 * @param {1 | -1} step
 */
function move(step) {
  const at = list.ids.indexOf(current()?.dataset.item ?? "");
  const id = at < 0 ? nearest() : list.ids[at + step];
  if (thread()) {
    if (at >= 0 && id) openThread(id);
  } else if (id) focusRow(id);
  else if (step > 0) find("a[rel=next]")?.click();
}

export async function open() {
  if (rowOf(list.selected)) await openThread(list.selected);
}

export function back() {
  if (!find("#rows")) visit(list.url || home);
}

/**
 * Takes items off the screen at once, and moves on to the next.
 * @param {string[]} ids
 */
export function dismiss(ids) {
  const stays = (/** @type {string} */ id) => !ids.includes(id);
  for (const id of ids) {
    leaving.set(id, Infinity);
    rowOf(id)?.setAttribute("hidden", "");
  }
  list.position = list.ids.slice(0, list.position).filter(stays).length;
  list.ids = list.ids.filter(stays);
  if (!stays(list.selected)) focusRow(nearest());
  back();
}

/**
 * Leaves it to the server's next page whether a dismissed item is shown.
 * @param {string} id
 */
export const settle = (id) => leaving.set(id, performance.now());

/**
 * Puts a dismissed row back. The selection stays where the person has moved on
 * to, since their next key is meant for that row.
 * @param {string} id
 */
export function restore(id) {
  leaving.delete(id);
  if (!find("#rows")) return;
  readRows();
  select(list.selected || nearest());
}

/**
 * Selects a row that is about to come back, so that keys meant for it land on no other.
 * @param {string} id
 * @returns {() => void} Call it once the row is back, or won't be.
 */
export function expect(id) {
  const before = list.selected;
  if (!thread()) select(id);
  return () => {
    if (list.selected === id && !thread()) focusRow([id, before].find(rowOf) ?? nearest());
  };
}

const steps = { repeats: true, keyOnly: true, when: () => find("#rows, .thread") };

addCommands({
  next: { ...steps, keys: ["j"], help: "Next row", run: () => move(1) },
  previous: { ...steps, keys: ["k"], help: "Previous row", run: () => move(-1) },
  down: { ...steps, keys: ["ArrowDown"], when: () => find("#rows"), run: () => move(1) },
  up: { ...steps, keys: ["ArrowUp"], when: () => find("#rows"), run: () => move(-1) },
  open: { keys: ["Enter"], help: "Open the thread", keyOnly: true, when: () => find("#rows"), run: open },
  back: { keys: ["Escape"], label: "Esc", help: "Back to the list", keyOnly: true, when: thread, run: back },
});
