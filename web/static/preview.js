// Starts and stops the preview of a thread's work.

import { apiRoot, explain, send } from "./api.js";
import { addCommands } from "./commands.js";
import { find } from "./dom.js";
import { refresh } from "./page.js";
import { say } from "./toast.js";

/** @param {"POST" | "DELETE"} method */
async function preview(method) {
  try {
    await send(method, `${apiRoot}/items/${find("#trying")?.dataset.item}/preview`);
    await refresh();
  } catch (error) {
    say(explain(error), { failed: true });
  }
}

addCommands({
  startPreview: { help: "Start a preview", when: () => find("#start-preview"), run: () => preview("POST") },
  stopPreview: { help: "Stop the preview", when: () => find("#stop-preview"), run: () => preview("DELETE") },
});
