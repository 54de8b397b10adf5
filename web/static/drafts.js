// Keeps unsent text across pages and reloads, in this browser, until the person signs out.

import { workspace } from "./api.js";
import { onPaint } from "./page.js";

const PREFIX = `draft/${document.body.dataset.person}/`;

/** @type {Map<string, string>} What the browser would not store, being full or forbidden to. */
const unstored = new Map();

/** @param {string} name */
export function recall(name) {
  const key = `${PREFIX}${workspace}/${name}`;
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} text Empty to forget it.
 */
export function keep(name, text) {
  const key = `${PREFIX}${workspace}/${name}`;
  try {
    localStorage.removeItem(key);
    if (text) localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
}

/** Keeps the text of every box that has an id and data-draft. */
export function keepDrafts() {
  document.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLTextAreaElement && "draft" in target.dataset) keep(target.id, target.value);
  });
  document.addEventListener("submit", ({ target }) => {
    if (!(target instanceof HTMLFormElement) || target.id !== "sign-out") return;
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  });
  onPaint(({ arrived }) => {
    if (!arrived) return;
    for (const box of document.querySelectorAll("textarea")) if ("draft" in box.dataset) box.value = recall(box.id);
  });
}

/**
 * Takes a text that has been sent out of its box, and gives what has been typed there since.
 * @param {string} id The box's, which may be off the screen by now.
 * @param {string} sent
 */
export function discardDraft(id, sent) {
  const box = document.querySelector(`textarea[id="${id}"]`);
  const draft = box instanceof HTMLTextAreaElement ? box.value : recall(id);
  const rest = draft.startsWith(sent) ? draft.slice(sent.length).trimStart() : draft;
  keep(id, rest);
  if (box instanceof HTMLTextAreaElement) box.value = rest;
  return rest;
}
