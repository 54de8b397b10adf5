// The one table behind the keys, the buttons, the palette and the help. Each module adds its own commands.

/**
 * @typedef {object} Command
 * @property {(cause: DOMStringMap) => unknown} run Given the button's data, or the key as its option.
 * @property {string[]} [keys] Values of KeyboardEvent.key. Of the commands that apply, the one added last gets the key.
 * @property {string} [label] How the help writes the keys, if not as the first of them.
 * @property {string} [help] Its name in the help and the palette.
 * @property {() => unknown} [when] Whether it applies just now, if not always.
 * @property {boolean} [repeats] Holding the key runs it again.
 * @property {boolean} [keyOnly] It is left out of the palette.
 */

/** @type {Record<string, Command>} By the name that a button gives in data-do. */
export const commands = {};

/** @param {Record<string, Command>} more */
export const addCommands = (more) => Object.assign(commands, more);

/** @param {Command} command */
export const applies = ({ when }) => !when || Boolean(when());

/** What this machine calls the key that is Mod in the table. */
export const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
document.documentElement.style.setProperty("--mod", `"${MOD}"`);

/** @param {Command} command */
export const keyLabel = ({ keys, label }) => label ?? keys?.[0];
