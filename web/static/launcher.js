// The ways to every command and place: the palette's first page, and the help.

import { workspace } from "./api.js";
import { addCommands, applies, commands, keyLabel, MOD } from "./commands.js";
import { make, must } from "./dom.js";
import { go } from "./page.js";
import { choose, matching } from "./palette.js";
import { showAll } from "./search.js";
import { current } from "./selection.js";
import { nameOf, targets } from "./ticks.js";
import { say } from "./toast.js";

const YEAR_S = 365 * 24 * 60 * 60;

/** How the palette and the help begin: moving, deciding, editing, then the rest. */
const ORDER = `next previous open back pick reply comment later wake close undo stop retry start
  diff diffSince nextFile previousFile assign priority move startAt waitFor tick tickAll compose search goTo palette`.split(/\s+/);

const described = () => [...new Set([...ORDER, ...Object.keys(commands)])].map((name) => commands[name]).filter((command) => command?.help);

function destinations() {
  return [...must("#destinations", HTMLTemplateElement).content.querySelectorAll("a")].map((link) => ({
    label: link.textContent ?? "",
    hint: link.dataset.kind,
    run: () => go(link.getAttribute("href") ?? ""),
  }));
}

function showPalette() {
  const acting = () => JSON.stringify([current()?.dataset.item, targets("edit", "dismiss").map(({ id }) => id)]);
  const meant = acting();
  const items = targets("edit", "dismiss");
  const all = described()
    .filter((command) => !command.keyOnly && applies(command))
    .map((command) => ({
      label: command.help ?? "",
      key: keyLabel(command),
      run: () => (items.length === 0 || acting() === meant ? command.run({}) : say("The rows changed meanwhile, so nothing was done.")),
    }));
  const everything = [...all, ...destinations()];
  choose(items.length > 0 ? nameOf(items) : "Commands", "Type a command or a place", (text) => [
    ...matching(everything, text),
    ...(text && workspace ? [showAll(text)] : []),
  ]);
}

function chooseTheme() {
  const themes = Object.entries({ Light: "light", Dark: "dark", "Same as the system": "" }).map(([label, theme]) => ({
    label,
    run: () => {
      document.documentElement.dataset.theme = theme;
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
      document.cookie = `theme=${theme}; path=/; max-age=${YEAR_S}; samesite=lax`; // so that pages arrive in it
    },
  }));
  choose("Theme", "Light or dark", (text) => matching(themes, text));
}

function showHelp() {
  const listed = described().filter(({ keys }) => keys);
  const lines = listed.map((command) => make("div", make("dt", command.help ?? ""), make("dd", make("kbd", keyLabel(command) ?? ""))));
  must("#help dl", HTMLElement).replaceChildren(...lines);
  must("#help", HTMLDialogElement).showModal();
}

addCommands({
  goTo: { keys: ["g"], help: "Go to…", keyOnly: true, run: () => choose("Go to", "A lane, project or workspace", (text) => matching(destinations(), text)) },
  palette: { keys: ["Mod+k"], label: `${MOD} K`, help: "All commands", keyOnly: true, run: showPalette },
  theme: { help: "Change the theme…", run: chooseTheme },
  help: { keys: ["?"], help: "Show the keys", run: showHelp },
});
