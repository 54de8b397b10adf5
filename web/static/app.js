// Starts the inbox. The server renders every page; these modules keep it
// current and make it answer to the keyboard.

import { file, trySample } from "./compose.js";
import { keepDrafts } from "./drafts.js";
import { sendForms } from "./forms.js";
import { takeInput } from "./input.js";
import { goLive } from "./live.js";
import { followLinks } from "./page.js";
import { saveProject } from "./projects.js";
import { trackSelection } from "./selection.js";
import { reply } from "./triage.js";

followLinks();
trackSelection();
keepDrafts();
takeInput();
sendForms({ task: file, sample: trySample, project: saveProject, reply });
goLive();
