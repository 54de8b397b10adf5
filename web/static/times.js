// Times in the reader's own zone. The server reads typed ones, and refuses what it would have to guess.

import { send } from "./api.js";
import { findAll } from "./dom.js";
import { onPaint } from "./page.js";

/** @param {string} at */
export function showTime(at) {
  const time = new Date(at);
  const year = time.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return time.toLocaleString([], { weekday: "short", day: "numeric", month: "short", year, hour: "numeric", minute: "2-digit" });
}

/**
 * @param {string} root A workspace's API.
 * @param {string} text Such as "2h" or "tomorrow 9".
 * @returns {Promise<string>}
 */
export async function readTime(root, text) {
  const query = new URLSearchParams({ text, zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  return (await send("GET", `${root}/time?${query}`)).at;
}

export function localizeTimes() {
  onPaint(() => {
    for (const time of findAll("time[data-local]")) time.textContent = showTime(time.getAttribute("datetime") ?? "");
  });
}
