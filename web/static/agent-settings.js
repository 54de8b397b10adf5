// The form of the page of agents' settings.

import { apiRoot, send } from "./api.js";
import { must } from "./dom.js";
import { addSenders } from "./forms.js";
import { refresh } from "./page.js";
import { say } from "./toast.js";

const guide = () => must("#guide", HTMLTextAreaElement);

/** @param {HTMLFormElement} form */
async function agentSettings(form) {
  await send("PATCH", `${apiRoot}/settings`, {
    escalate_minutes: Number(new FormData(form).get("minutes")),
    advice_off: [...form.querySelectorAll("input:not(:checked)")].map((rule) => rule.getAttribute("name")),
    // Intray's own wording goes on following new versions until somebody edits it.
    guide: guide().value === guide().defaultValue ? undefined : guide().value.trim(),
  });
  await refresh();
  form.reset();
  say("Saved");
}

addSenders({ agentSettings });
