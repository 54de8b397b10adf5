// Copies the command that resumes an observed session.

import { addCommands } from "./commands.js";
import { must } from "./dom.js";
import { say } from "./toast.js";

addCommands({
  copyResume: {
    async run({ terminal }) {
      const command = must(`#terminal-${terminal} code`, HTMLElement);
      try {
        await navigator.clipboard.writeText(command.textContent ?? "");
        say("Copied. Run it on that machine.");
      } catch {
        // Browsers keep the clipboard from a page that is served without TLS.
        getSelection()?.selectAllChildren(command);
        say("The command is selected. Copy it from there.");
      }
    },
  },
});
