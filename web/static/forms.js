// Sends forms: one at a time, with a refusal shown in the form and nothing lost.

import { explain } from "./api.js";
import { say } from "./toast.js";

/** @typedef {(form: HTMLFormElement, button: HTMLElement | null) => Promise<unknown>} Sender What it throws is shown. */

/** @type {Record<string, Sender>} By each form's data-send. */
const senders = {};

/** @param {Record<string, Sender>} more */
export const addSenders = (more) => Object.assign(senders, more);

export function sendForms() {
  /** @type {WeakSet<HTMLFormElement>} */
  const busy = new WeakSet();
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || !form.dataset.send) return;
    event.preventDefault();
    if (busy.has(form)) return;
    busy.add(form);
    showRefusal(form, "");
    try {
      await senders[form.dataset.send](form, event.submitter);
    } catch (error) {
      showRefusal(form, explain(error));
    }
    busy.delete(form);
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {string} text
 */
export function showRefusal(form, text) {
  const place = form.querySelector(".refusal");
  place?.replaceChildren(text);
  if (text && !place?.checkVisibility()) say(text, { failed: true });
}
