// The thread's reply box.

import { apiRoot, send } from "./api.js";
import { addCommands } from "./commands.js";
import { find } from "./dom.js";
import { discardDraft } from "./drafts.js";
import { addSenders } from "./forms.js";
import { refresh } from "./page.js";
import { open } from "./selection.js";
import { say } from "./toast.js";
import { HOLD_MS, remember } from "./triage.js";

async function startReply() {
  await open();
  find(".reply textarea")?.focus();
}

/** @param {HTMLFormElement} form */
async function reply(form) {
  const id = form.dataset.item ?? "";
  const write = send("POST", `${apiRoot}/items/${id}/answers`, { text: new FormData(form).get("text"), hold_ms: HOLD_MS });
  remember(id, write);
  await write;
  discardDraft(form);
  find("main")?.focus({ preventScroll: true });
  say("Reply sent", { undoable: true });
  await refresh();
}

addCommands({ reply: { keys: ["r"], help: "Reply in words", run: startReply } });
addSenders({ reply });
