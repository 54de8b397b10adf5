// Starts the inbox. The server renders every page; these modules keep it current and make
// it answer to the keyboard. The page loads every module here, and each adds its own commands.

import { keepDrafts } from "./drafts.js";
import { sendForms } from "./forms.js";
import { takeInput } from "./input.js";
import { goLive } from "./live.js";
import { followLinks } from "./page.js";
import { trackSelection } from "./selection.js";
import { trackTicks } from "./ticks.js";
import { localizeTimes } from "./times.js";
import { watchOffers } from "./triage.js";

followLinks();
trackSelection();
trackTicks();
watchOffers();
localizeTimes();
keepDrafts();
takeInput();
sendForms();
goLive();
