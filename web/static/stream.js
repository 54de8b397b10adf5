// Listens to the workspace's stream on behalf of every tab.
//
// A browser opens at most six connections to a server over HTTP/1.1, so tabs
// can't each keep one. Hidden tabs don't listen. Of those in view, the one that
// holds a lock listens and tells the others.

import { apiRoot } from "./api.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

/** @typedef {{connected: boolean, changed?: string[]}} News Without the ids that changed, anything may have. */

/** @param {(news: News) => void} hear */
export function listen(hear) {
  const tabs = new BroadcastChannel(apiRoot);
  let turn = new AbortController();
  /** @type {News | null} The connection's state, while it is this tab's. */
  let state = null;

  /** @param {News} news */
  const tell = (news) => {
    state = { connected: news.connected };
    tabs.postMessage(news);
    hear(news);
  };
  const takeTurn = () => {
    turn.abort();
    if (document.hidden) return;
    turn = new AbortController();
    const { signal } = turn;
    const lead = async () => {
      await connect(signal, tell);
      state = null;
    };
    tabs.postMessage("joined");
    // Locks exist only on HTTPS and localhost. Elsewhere each tab in view listens for itself.
    if (navigator.locks) navigator.locks.request(apiRoot, { signal }, lead).catch(() => {});
    else lead();
  };

  tabs.onmessage = ({ data }) => {
    if (data !== "joined") hear(data);
    else if (state) tabs.postMessage(state);
  };
  document.addEventListener("visibilitychange", takeTurn);
  takeTurn();
}

/**
 * Keeps a connection until the signal ends it. Each one starts at the head, and
 * the page then reads itself afresh: that costs the same however much it missed.
 * @param {AbortSignal} signal
 * @param {(news: News) => void} tell
 */
async function connect(signal, tell) {
  let delay = FIRST_RETRY_MS;
  while (!signal.aborted) {
    tell({ connected: false });
    const source = new EventSource(`${apiRoot}/stream`);
    source.onopen = () => {
      delay = FIRST_RETRY_MS;
      tell({ connected: true });
    };
    source.addEventListener("changes", ({ data }) => {
      /** @type {{item: {id: string}}[]} */
      const changes = JSON.parse(data);
      tell({ connected: true, changed: changes.map((change) => change.item.id) });
    });
    await until(signal, (done) => source.addEventListener("error", done));
    source.close();
    await until(signal, (done) => setTimeout(done, delay));
    delay = Math.min(2 * delay, LAST_RETRY_MS);
  }
}

/**
 * Waits for something, or for the signal.
 * @param {AbortSignal} signal
 * @param {(done: () => void) => void} start
 * @returns {Promise<void>}
 */
function until(signal, start) {
  return new Promise((resolve) => {
    const done = () => {
      signal.removeEventListener("abort", done);
      resolve();
    };
    signal.addEventListener("abort", done);
    if (signal.aborted) done();
    else start(done);
  });
}
