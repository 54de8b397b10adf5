// Files a task from one box, whose first line is the title.

import { apiRoot, home, send } from "./api.js";
import { addCommands } from "./commands.js";
import { must } from "./dom.js";
import { discardDraft } from "./drafts.js";
import { addSenders } from "./forms.js";
import { refresh, visit } from "./page.js";
import { say } from "./toast.js";

const dialog = must("#compose", HTMLDialogElement);
const box = must("#compose-text", HTMLTextAreaElement);
const project = must("#compose-project", HTMLSelectElement);

/** @type {string | null} The project of the last task, or the last one added. */
let chosen = null;
project.addEventListener("change", () => {
  chosen = project.value;
});

/** @param {string} slug */
export function preferProject(slug) {
  chosen = slug;
}

export function compose() {
  project.replaceChildren(must("#project-choices", HTMLTemplateElement).content.cloneNode(true));
  project.selectedIndex = Math.max(
    [...project.options].findIndex((option) => option.value === chosen),
    0,
  );
  dialog.showModal();
}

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

/** @param {HTMLFormElement} form */
export async function file(form) {
  await send("POST", `${apiRoot}/items`, { ...split(box.value.trim()), project: project.value });
  discardDraft(form);
  dialog.close();
  say("Filed. It is in Working until it needs you.");
  await refresh();
}

export async function trySample() {
  await send("POST", `${home}/sample`);
  say("Sample task filed. Its question will land here.");
  await visit(home);
}

addCommands({ compose: { keys: ["n"], help: "New task", run: compose } });
addSenders({ task: file, sample: trySample });
