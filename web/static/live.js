// Decides when the page refreshes, and says when it has lost the server.

import { apiRoot, workspace } from "./api.js";
import { find, must } from "./dom.js";
import { onPaint, refresh } from "./page.js";
import { listen } from "./tabs.js";

// The least time from one refresh to the next, by what calls for it.
const CHANGE_MS = 200;
const ACTIVITY_MS = 1000; // what agents and workers are doing
const ELSEWHERE_MS = 2000; // a change that can only touch the counts
const OFFLINE_MS = 2000;
const HIDDEN_MS = 30_000; // the count in the title
const IDLE_MS = 60_000; // ages

const GRACE_MS = 1500; // a shorter break isn't worth a word

let connected = false;
let lastAt = 0;
let dueAt = Infinity;
let running = false;
let timer = 0;
let graceTimer = 0;
let stream = { url: "", stop: () => {} };

export function goLive() {
  document.addEventListener("visibilitychange", () => {
    tune();
    schedule(CHANGE_MS);
  });
  onPaint(() => {
    tune();
    if (!running) schedule(pace());
  });
}

/** Listens to the stream of what is on screen, while it is. */
function tune() {
  const url = document.hidden ? "" : `${apiRoot}/${workspace ? "stream" : "news"}`;
  if (url === stream.url) return;
  stream.stop();
  stream = { url, stop: url ? listen(url, hear) : () => {} };
  showConnection(false);
}

/** @param {import("./stream.js").News} news */
function hear(news) {
  if (news.connected !== connected) schedule(news.connected ? CHANGE_MS : OFFLINE_MS);
  showConnection(news.connected);
  if (!news.event) return;
  const shown = news.items?.some((id) => find(`[data-item="${id}"]`)) ?? true;
  if (news.event !== "activity") schedule(find(".thread") && !shown ? ELSEWHERE_MS : CHANGE_MS);
  else if (shown) schedule(find(".thread") ? CHANGE_MS : ACTIVITY_MS);
}

/** Asks for a refresh that a run of quick keys can share. */
export const refreshSoon = () => schedule(CHANGE_MS);

const pace = () => (connected ? IDLE_MS : OFFLINE_MS);

/**
 * Asks for a refresh at most this long after the last. One runs at a time, so a
 * busy workspace or a slow server is never asked faster than it answers.
 * @param {number} gap
 */
function schedule(gap) {
  dueAt = Math.min(dueAt, lastAt + (document.hidden ? Math.max(gap, HIDDEN_MS) : gap));
  clearTimeout(timer);
  if (!running) timer = setTimeout(run, dueAt - performance.now());
}

async function run() {
  running = true;
  lastAt = performance.now();
  dueAt = Infinity;
  const reached = await refresh();
  running = false;
  schedule(reached ? pace() : OFFLINE_MS);
}

/** @param {boolean} now */
function showConnection(now) {
  const notice = must("#reconnecting", HTMLElement);
  connected = now;
  document.body.toggleAttribute("data-live", now);
  if (now || document.hidden) {
    clearTimeout(graceTimer);
    graceTimer = 0;
    notice.hidden = true;
  } else {
    graceTimer ||= setTimeout(() => {
      notice.hidden = false;
    }, GRACE_MS);
  }
}
