// Previews a schedule's next runs as it is typed, and retries and cancels the parts of a workflow's run.

import { apiRoot, explain, send } from "./api.js";
import { around, find, must } from "./dom.js";
import { addSenders } from "./forms.js";
import { onPaint, refresh } from "./page.js";

const TYPING_MS = 250;
let timer = 0;

/** @param {string} name */
const input = (name) => must(`#schedule-${name}`, HTMLInputElement);
const timing = () => `${new URLSearchParams({ when: input("when").value, zone: input("zone").value })}`;

/** @param {string[]} times Shown as the clocks of their own zone read. */
function describe(times) {
  const format = new Intl.DateTimeFormat([], { dateStyle: "full", timeStyle: "short", timeZone: "UTC" });
  return ["Next runs, in that time zone:", ...times.map((at) => format.format(new Date(`${at.slice(0, 19)}Z`)))].join("\n");
}

async function preview() {
  const place = find("#schedule-preview");
  if (!place) return;
  const asked = timing();
  const words = input("when").value && (await send("GET", `${apiRoot}/schedule-preview?${asked}`).then(({ next }) => describe(next), explain));
  if (place.isConnected && asked === timing()) place.textContent = words;
}

document.addEventListener("input", (event) => {
  if (!around(event, "#schedule-when, #schedule-zone")) return;
  clearTimeout(timer);
  timer = setTimeout(preview, TYPING_MS);
});

onPaint(({ arrived }) => {
  const place = find("#schedule-preview");
  if (!arrived || !place) return;
  must("#zones", HTMLElement).replaceChildren(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
  input("zone").value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  const next = JSON.parse(place.dataset.next ?? "null");
  if (next?.length) place.textContent = describe(next);
});

// A workflow's faults come by line.
document.addEventListener("selectionchange", () => {
  const box = find(".source:focus");
  if (!(box instanceof HTMLTextAreaElement)) return;
  must("#source-line", HTMLElement).textContent = `Line ${box.value.slice(0, box.selectionStart).split("\n").length}`;
});

addSenders({
  async patchItem({ dataset }) {
    const { refused } = await send("PATCH", `${apiRoot}/items/${dataset.id}`, JSON.parse(dataset.patch ?? ""));
    if (refused.length > 0) throw new Error(`Refused: ${refused[0].reason}.`);
    await refresh();
  },
});
