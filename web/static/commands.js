// The one table behind the keys, the buttons and the help.

import { compose } from "./compose.js";
import { must } from "./dom.js";
import { editProject } from "./projects.js";
import { back, move, open } from "./selection.js";
import { close, pick, startReply, undo } from "./triage.js";

/**
 * @typedef {object} Command
 * @property {(cause: DOMStringMap) => unknown} run Given the button's data, or the key as its option.
 * @property {string[]} [keys] Values of KeyboardEvent.key.
 * @property {string} [label] How the help writes the keys, if not as the first of them.
 * @property {string} [help]
 * @property {boolean} [repeats] Holding the key runs it again.
 */

/** @type {Record<string, Command>} By the name that a button gives in data-do. */
export const commands = {
  next: { keys: ["j"], help: "Next row", repeats: true, run: () => move(1) },
  previous: { keys: ["k"], help: "Previous row", repeats: true, run: () => move(-1) },
  open: { keys: ["Enter"], help: "Open the thread", run: open },
  back: { keys: ["Escape"], label: "Esc", help: "Back to the list", run: back },
  pick: { keys: [..."123456789"], label: "1–9", help: "Pick and move on", run: ({ option }) => pick(Number(option)) },
  reply: { keys: ["r"], help: "Reply in words", run: startReply },
  close: { keys: ["e"], help: "Close, approving nothing", run: close },
  undo: { keys: ["z"], help: "Undo", run: undo },
  compose: { keys: ["n"], help: "New task", run: compose },
  help: { keys: ["?"], help: "Show these keys", run: showHelp },
  project: { run: editProject },
};

function showHelp() {
  const list = must("#help dl", HTMLElement);
  list.replaceChildren();
  for (const { keys, label, help } of Object.values(commands)) {
    if (!keys) continue;
    list.appendChild(document.createElement("dt")).append(help ?? "");
    list.appendChild(document.createElement("dd")).appendChild(document.createElement("kbd")).append(label ?? keys[0]);
  }
  must("#help", HTMLDialogElement).showModal();
}
