// The diff beside a thread: its keys, its lines, and comments on them.

import { send } from "./api.js";
import { addCommands } from "./commands.js";
import { around, find, findAll, make } from "./dom.js";
import { aim } from "./mentions.js";
import { onPaint, visit } from "./page.js";
import { current } from "./selection.js";

/** Lines are fetched this far ahead of the reader. */
const AHEAD = "0px 0px 150% 0px";

/** @type {{pane: HTMLElement, watcher: IntersectionObserver} | undefined} */
let shown;

onPaint(() => {
  const pane = find("#review .content");
  if (pane === shown?.pane) return;
  shown?.watcher.disconnect();
  shown = pane ? { pane, watcher: new IntersectionObserver(approach, { root: pane, rootMargin: AHEAD }) } : undefined;
  if (!pane) return;
  if (!document.activeElement?.closest("form, dialog, input")) pane.focus({ preventScroll: true }); // so that the arrows scroll it
  watch(pane);
  noteLook();
});
document.addEventListener("visibilitychange", noteLook);

/** A diff that arrives in a hidden tab has not been looked at. If the note is lost, more counts as new. */
function noteLook() {
  if (shown && !document.hidden) send("POST", shown.pane.dataset.look ?? "").catch(() => {});
}

/** @param {ParentNode} part */
function watch(part) {
  for (const place of part.querySelectorAll(".coming")) shown?.watcher.observe(place);
}

/** @type {IntersectionObserverCallback} */
function approach(entries, watcher) {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    watcher.unobserve(target);
    fill(target);
  }
}

/** @param {Element} place */
async function fill(place) {
  try {
    const response = await fetch(place.getAttribute("data-src") ?? "");
    if (!response.ok) throw new Error(response.statusText);
    const lines = document.createRange().createContextualFragment(await response.text());
    watch(lines);
    place.replaceWith(lines);
  } catch {
    const again = Object.assign(make("button", "Try again"), { className: "button", onclick: () => fill(place) });
    place.replaceChildren("These lines could not be loaded. ", again);
  }
}

/**
 * Quotes a line in the reply box, so that one reply can carry many comments.
 * @param {HTMLElement} button
 */
function quote(button) {
  const box = find("#reply textarea");
  const line = button.parentElement;
  if (!(box instanceof HTMLTextAreaElement) || !line) return;
  const code = [...(line.querySelector("code")?.childNodes ?? [])].filter((piece) => !(piece instanceof Element && piece.matches(".note")));
  const place = `${line.closest("details")?.dataset.path}, ${button.dataset.quote}, at ${find("#review")?.dataset.commit?.slice(0, 7)}`;
  const quoted = `${place}\n${line.dataset.sign} ${code.map((piece) => piece.textContent).join("")}`;
  const fence = "`".repeat(Math.max(2, ...(quoted.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  box.value = `${box.value.trimEnd()}\n\n${fence}\n${quoted}\n${fence}\n`.trimStart();
  box.dispatchEvent(new Event("input", { bubbles: true }));
  line.classList.add("quoted");
  aim("reply");
  box.focus();
  box.scrollTop = box.scrollHeight;
}

document.addEventListener("click", (event) => {
  const button = around(event, "[data-quote]");
  if (button && event.detail < 2) quote(button);
});

/** @param {string} link The id of the link that leads there. */
const follow = (link) => visit(find(link)?.getAttribute("href") ?? "");

function toggle() {
  if (find(".thread")) return follow(find("#review") ? "#close-preview" : "#open-diff");
  const url = new URL(current()?.querySelector(".row-link")?.getAttribute("href") ?? "", location.href);
  url.searchParams.set("diff", "all");
  return visit(url.pathname + url.search);
}

/** @param {1 | -1} step */
function turn(step) {
  const edge = shown?.pane.getBoundingClientRect().top ?? 0;
  const offset = (/** @type {Element} */ file) => file.getBoundingClientRect().top - edge;
  const beyond = findAll(".change").filter((file) => offset(file) * step > 2);
  const file = beyond.at(step > 0 ? 0 : -1);
  if (file) shown?.pane.scrollBy(0, offset(file));
}

const turning = { repeats: true, keyOnly: true, when: () => shown };

addCommands({
  diff: { keys: ["d"], help: "Show or hide the changes", when: () => find("#open-diff, .row[aria-current]"), run: toggle },
  diffSince: { keys: ["D"], label: "⇧D", help: "Changes since I last looked", when: () => find("#open-news"), run: () => follow("#open-news") },
  nextFile: { ...turning, keys: ["]"], help: "Next changed file", run: () => turn(1) },
  previousFile: { ...turning, keys: ["["], help: "Previous changed file", run: () => turn(-1) },
});
