// Shows what a webhook's rules, as they are typed, make of a logged delivery.

import { apiRoot, explain, send } from "./api.js";
import { around, find, must } from "./dom.js";
import { onPaint } from "./page.js";

const TYPING_MS = 250;
const SHOWN = 5000; // characters of the body

/** @type {Record<string, string>} */
const EFFECTS = {
  file: "makes this row",
  update: "makes no row, and updates an open one to this",
  resolve: "withdraws the proposal for this",
  ignore: "is ignored. Add it to the events to make this row",
};

let timer = 0;
let asked = 0;
let delivery = ""; // the latest, until one is picked

async function preview() {
  const place = find("#hook-preview");
  if (!place || !find("button[data-preview]")) return;
  const form = must("#hook", HTMLFormElement);
  /** @param {string} name */
  const value = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value;
  const rules = { delivery, events: value("events").split(","), title: value("title"), body: value("body"), key: value("key") };
  const turn = ++asked;
  const texts = await send("POST", `${apiRoot}/hooks/${place.dataset.hook}/preview`, rules).then(
    ({ event, effect, title, body, key }) => [`${event} ${EFFECTS[effect]}${key && `, with the key ${key}`}:`, title, body.slice(0, SHOWN)],
    (error) => [explain(error)],
  );
  if (turn !== asked) return;
  for (const [i, part] of [...place.children].entries()) part.textContent = texts[i] ?? "";
}

document.addEventListener("input", (event) => {
  if (!around(event, "#hook")) return;
  clearTimeout(timer);
  timer = setTimeout(preview, TYPING_MS);
});

document.addEventListener("click", async (event) => {
  const picked = around(event, "button[data-preview]")?.getAttribute("data-preview");
  if (!picked) return;
  delivery = picked;
  await preview();
  find("#hook-preview")?.scrollIntoView({ block: "nearest" });
});

onPaint(({ arrived }) => {
  if (arrived) delivery = "";
  preview();
});
