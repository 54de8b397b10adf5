// Shares a stream among the browser's tabs.
//
// A browser opens at most six connections to a server over HTTP/1.1, so tabs can't each keep
// one. Hidden tabs don't listen. Of those in view, one leads: it connects, and tells the others
// what it hears. A tab that hears no leader leads, and of two leaders the older stays. Web Locks
// would be simpler, but plain HTTP doesn't have them.

import { connect } from "./stream.js";

const BEAT_MS = 1000;
const SILENCE_MS = 3 * BEAT_MS;
const ANSWER_MS = 30; // for a leader to answer, if there is one

/** @typedef {import("./stream.js").News} News */

/**
 * Gives the function that stops listening.
 * @param {string} url
 * @param {(news: News) => void} hear
 */
export function listen(url, hear) {
  const tabs = new BroadcastChannel(url);
  const me = Date.now() + Math.random();
  /** @type {AbortController | null} */
  let leading = null;
  let connected = false;
  let timer = 0;

  /** @param {News} news */
  const post = (news) => {
    tabs.postMessage({ from: me, news });
    clearTimeout(timer);
    timer = setTimeout(() => post({ connected }), BEAT_MS);
  };
  const lead = () => {
    leading = new AbortController();
    connect(url, leading.signal, (news) => {
      connected = news.connected;
      post(news);
      hear(news);
    });
  };
  /** @param {number} patience How long to wait for a leader. */
  const follow = (patience) => {
    leading?.abort();
    leading = null;
    clearTimeout(timer);
    timer = setTimeout(lead, patience * (1 + Math.random()));
  };

  tabs.onmessage = ({ data }) => {
    if (leading && !(data.from < me)) return post({ connected });
    if (data === "left") follow(ANSWER_MS);
    if (!data.news) return;
    follow(SILENCE_MS);
    hear(data.news);
  };
  tabs.postMessage("joined");
  follow(ANSWER_MS);

  return () => {
    if (leading) tabs.postMessage("left");
    leading?.abort();
    clearTimeout(timer);
    tabs.close();
  };
}
