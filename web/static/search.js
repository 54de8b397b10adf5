// Finds items as the person types.

import { apiRoot, home, send, workspace } from "./api.js";
import { addCommands } from "./commands.js";
import { find } from "./dom.js";
import { visit } from "./page.js";
import { choose } from "./palette.js";

/** @typedef {{id: string, title: string, kind: string, status: string, lane: string, project: string}} Row */

const GLANCE = 8;

/**
 * @param {string} root A workspace's API.
 * @param {string} q Without words, it gives the first of all items.
 * @returns {Promise<Row[]>}
 */
export const findItems = async (root, q) => (await send("GET", `${root}/items?${new URLSearchParams({ q })}`)).items;

/** @param {string} q */
export const showAll = (q) => ({
  label: `Search for “${q}”`,
  hint: "All results",
  run: () => visit(`${home}/search?${new URLSearchParams({ q })}`),
});

function search() {
  const before = (find("#words") && new URLSearchParams(location.search).get("q")) || "";
  /** @param {Row} row */
  const choice = ({ id, title, lane }) => ({
    label: title,
    hint: lane[0].toUpperCase() + lane.slice(1),
    run: () => visit(`${home}/items/${id}`),
  });
  const source = async (/** @type {string} */ text) =>
    text ? [showAll(text), ...(await findItems(apiRoot, text)).slice(0, GLANCE).map(choice)] : [];
  choose("Search", "Words in a title or a thread", source, before);
}

addCommands({ search: { keys: ["/"], help: "Search…", when: () => workspace, run: search } });
