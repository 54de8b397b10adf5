// Ranks projects, by dragging or by keys.

import { apiRoot, explain, send } from "./api.js";
import { addCommands } from "./commands.js";
import { around, find } from "./dom.js";
import { refresh } from "./page.js";
import { say } from "./toast.js";

/** @type {Promise<unknown>} Moves reach the server in the order in which they were made. */
let saving = Promise.resolve();
/** The drags and saves under way. Until they end, a refresh must not put rows back. */
let holds = 0;

const rows = () => [...document.querySelectorAll("#ranked .project")];
const focused = () => document.activeElement?.closest("#ranked .project");

/** @param {1 | -1} change */
function hold(change) {
  holds += change;
  find("#ranked")?.toggleAttribute("hx-morph-skip", holds > 0);
}

/**
 * Moves a row on the page.
 * @param {Element} row
 * @param {number} place From 0.
 */
function put(row, place) {
  const others = rows().filter((other) => other !== row);
  // The others move around it, since a row that is moved loses the focus and the pointer.
  row.before(...others.slice(0, place));
  row.after(...others.slice(place));
}

/**
 * Saves a row's place. Ranks count archived projects too, so it takes that of the one it displaced.
 * @param {Element} row
 */
function save(row) {
  const slug = row.getAttribute("data-slug");
  const place = rows().indexOf(row);
  const url = `${apiRoot}/projects`;
  hold(1);
  saving = saving.then(async () => {
    try {
      /** @type {{projects: {archived?: boolean}[]}} */
      const { projects } = await send("GET", url);
      const rank = projects.indexOf(projects.filter((project) => !project.archived)[place]) + 1;
      await send("PATCH", `${url}/${slug}`, { rank });
      say(`${slug} is number ${place + 1}`);
    } catch (error) {
      say(explain(error), { failed: true });
    }
    hold(-1);
    if (holds === 0) await refresh();
  });
}

/** @param {1 | -1} step */
function select(step) {
  const row = focused();
  rows()[row ? rows().indexOf(row) + step : 0]?.querySelector("a")?.focus();
}

/** @param {1 | -1} step */
function shift(step) {
  const row = focused();
  const place = row ? rows().indexOf(row) + step : -1;
  if (!row || !rows()[place]) return;
  put(row, place);
  row.scrollIntoView({ block: "nearest" });
  save(row);
}

document.addEventListener("pointerdown", (start) => {
  const grip = around(start, "#ranked .grip");
  const row = grip?.closest(".project");
  if (!grip || !row || start.button !== 0) return;
  const from = rows().indexOf(row);
  const drag = new AbortController();
  hold(1);
  row.classList.add("dragged");
  grip.setPointerCapture(start.pointerId);
  /** @param {PointerEvent} event */
  const follow = ({ clientY }) => {
    const place = rows().findLastIndex((other) => other.getBoundingClientRect().top <= clientY);
    if (rows()[place] !== row) put(row, Math.max(place, 0));
  };
  const drop = () => {
    drag.abort();
    row.classList.remove("dragged");
    if (rows().indexOf(row) !== from) save(row);
    hold(-1);
  };
  document.addEventListener("pointermove", follow, drag);
  document.addEventListener("pointerup", drop, drag);
  document.addEventListener("pointercancel", drop, drag);
});

const listed = () => find("#ranked");
const movable = () => focused()?.querySelector(".grip");

addCommands({
  nextProject: { keys: ["j"], when: listed, repeats: true, run: () => select(1) },
  previousProject: { keys: ["k"], when: listed, repeats: true, run: () => select(-1) },
  rankLower: { keys: ["J"], label: "⇧J", help: "Rank the project lower", keyOnly: true, when: movable, run: () => shift(1) },
  rankHigher: { keys: ["K"], label: "⇧K", help: "Rank the project higher", keyOnly: true, when: movable, run: () => shift(-1) },
});
