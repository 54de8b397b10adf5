// Decides when the page refreshes, and says when it has lost the server.

import { find, must } from "./dom.js";
import { onPaint, refresh } from "./page.js";
import { listen } from "./stream.js";

// The least time from one refresh to the next, by what calls for it.
const CHANGE_MS = 200;
const ELSEWHERE_MS = 2000; // a change that can only touch the counts
const POLL_MS = 2000; // logs and workers, which the stream doesn't carry
const HIDDEN_MS = 30_000;
const IDLE_MS = 60_000; // ages, and a stream that died in silence

const GRACE_MS = 1500; // a shorter break isn't worth a word

let connected = false;
let lastAt = 0;
let dueAt = Infinity;
let running = false;
let timer = 0;
let graceTimer = 0;

export function goLive() {
  listen((news) => {
    showConnection(news.connected);
    const open = find(".thread")?.dataset.item;
    if (!news.connected) schedule(POLL_MS);
    else schedule(open && news.changed && !news.changed.includes(open) ? ELSEWHERE_MS : CHANGE_MS);
  });
  document.addEventListener("visibilitychange", () => schedule(CHANGE_MS));
  onPaint(() => running || schedule(pace()));
}

const pace = () => (!connected || find("[data-poll]") ? POLL_MS : IDLE_MS);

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
  schedule(reached ? pace() : POLL_MS);
}

/** @param {boolean} now */
function showConnection(now) {
  const notice = must("#reconnecting", HTMLElement);
  connected = now;
  document.body.toggleAttribute("data-live", now);
  if (now) {
    clearTimeout(graceTimer);
    graceTimer = 0;
    notice.hidden = true;
  } else {
    graceTimer ||= setTimeout(() => {
      notice.hidden = false;
    }, GRACE_MS);
  }
}
