// Attaches the files that are pasted, dropped or chosen in a thread, and names each in the reply box.

import { apiRoot, explain, send } from "./api.js";
import { addCommands } from "./commands.js";
import { around, find } from "./dom.js";
import { showRefusal } from "./forms.js";
import { refresh, visit } from "./page.js";
import { say } from "./toast.js";

/** @type {Promise<unknown>} Uploads go one at a time, so that their names come in order. */
let queue = Promise.resolve();

/** Waits for the uploads that are under way. */
export const uploads = () => queue;

/** @param {File[]} files */
function attach(files) {
  const form = find("#reply");
  if (!(form instanceof HTMLFormElement)) return;
  const url = `${apiRoot}/items/${form.dataset.attachTo}/files`;
  const progress = form.querySelector("#uploading");
  /** @type {string[]} */
  const refusals = [];
  queue = queue.then(async () => {
    for (const file of files) {
      progress?.replaceChildren(`Attaching ${file.name}…`);
      try {
        mention(form, await upload(url, file, Number(form.dataset.maxFile)));
      } catch (error) {
        refusals.push(`${file.name} was not attached. ${explain(error)}`);
      }
    }
    progress?.replaceChildren();
    showRefusal(form, refusals.join("\n"));
    await refresh();
  });
}

/**
 * @param {string} url
 * @param {File} file
 * @param {number} limit A browser would send all of a larger file before it read the refusal.
 */
function upload(url, file, limit) {
  if (file.size > limit) throw new Error(`A file may have at most ${limit / 2 ** 20} MiB.`);
  return send("PUT", `${url}?name=${encodeURIComponent(file.name)}`, file);
}

/**
 * Puts a file's name at the caret, as Markdown that shows the file.
 * @param {HTMLFormElement} form
 * @param {{name: string, type: string}} file
 */
function mention(form, file) {
  const box = form.querySelector("textarea");
  const name = file.name.replace(/[[\]<>`]/g, "\\$&");
  const link = `${file.type.startsWith("image/") ? "!" : ""}[${name}](${/[\s()\\]/.test(name) ? `<${name}>` : name})`;
  if (!box || box.value.includes(link)) return;
  const at = box.selectionEnd;
  box.setRangeText(`${/[^\n]/.test(box.value.charAt(at - 1)) ? "\n" : ""}${link}\n`, at, at, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus();
}

/**
 * Browsers call every pasted picture image.png, and each would replace the last.
 * @param {File} file
 */
const named = (file) => new File([file], file.name.replace(/^image(?=\.\w+$)/, `pasted-${Date.now().toString(36)}`));

/** @param {DragEvent} event */
const carriesFiles = (event) => event.dataTransfer?.types.includes("Files") && find("#reply") && !find("dialog[open]");

document.addEventListener("paste", (event) => {
  const data = event.clipboardData;
  // Cells from a spreadsheet come as text and as a picture of themselves.
  const isText = data?.types.includes("text/html") && data.getData("text/plain");
  if (!data?.files.length || isText || !find("#reply") || find("dialog[open]")) return;
  event.preventDefault();
  attach([...data.files].map(named));
});
document.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  find("#reply")?.classList.add("dropping");
});
document.addEventListener("dragleave", () => find("#reply")?.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  find("#reply")?.classList.remove("dropping");
  attach([...(event.dataTransfer?.files ?? [])]);
});
document.addEventListener("change", (event) => {
  const chooser = around(event, "#attach");
  if (!(chooser instanceof HTMLInputElement)) return;
  attach([...(chooser.files ?? [])]);
  chooser.value = "";
});

const hideFile = () => visit(find("#close-preview")?.getAttribute("href") ?? location.pathname);

/** @param {DOMStringMap} button */
async function deleteFile({ file, name }) {
  if (!confirm(`Delete ${name}? This can't be undone.`)) return;
  try {
    await send("DELETE", `${apiRoot}/files/${file}`);
    await hideFile();
    say(`Deleted ${name}`);
  } catch (error) {
    say(explain(error), { failed: true });
  }
}

addCommands({
  attach: { help: "Attach a file", when: () => find("#attach"), run: () => find("#attach")?.click() },
  hideFile: { keys: ["Escape"], when: () => find(".preview"), run: hideFile },
  deleteFile: { run: deleteFile },
});
