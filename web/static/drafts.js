// Keeps unsent text while the person looks at other pages.

import { onPaint } from "./page.js";

/** @type {Map<string, string>} By the id of the text box. */
const drafts = new Map();

export function keepDrafts() {
  document.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLTextAreaElement) drafts.set(target.id, target.value);
  });
  onPaint(({ arrived }) => {
    if (!arrived) return;
    for (const box of document.querySelectorAll("textarea")) box.value ||= drafts.get(box.id) ?? "";
  });
}

/** @param {HTMLFormElement} form One whose text has been sent. */
export function discardDraft(form) {
  for (const box of form.querySelectorAll("textarea")) {
    drafts.delete(box.id);
    box.value = "";
  }
}
