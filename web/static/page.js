// Shows the server's pages without reloading. A visit replaces #app; a refresh
// patches it in place, so that focus, scrolling and drafts stay as they are.

import { locate } from "./api.js";
import { around, find, must } from "./dom.js";
import { say } from "./toast.js";

const TIMEOUT_MS = 20_000;
const FRAMED = /^\/(w\/|all$)/;

/** @typedef {{arrived: boolean, askedAt: number}} Paint A new page or a refresh, and when it was asked for. */

/** @type {((paint: Paint) => void)[]} */
const listeners = [];
let loading = new AbortController();
let shown = location.pathname + location.search;
/** @type {Promise<void> | null} */
let visiting = null;
let refreshing = Promise.resolve(true);
/** The browser is on its way to another page. A refresh that is refused must not cut that short. */
let departing = false;

/** @param {boolean} maybe Whether a form that is being sent may lead away, as one does that removes this page. */
export function mayDepart(maybe) {
  departing = maybe;
}

/** @param {(paint: Paint) => void} listener Called for the first page and after each change. */
export function onPaint(listener) {
  listeners.push(listener);
  listener({ arrived: true, askedAt: 0 });
}

export const isVisiting = () => visiting !== null;

/**
 * Goes to a page of any workspace.
 * @param {string} url
 * @param {{remember?: boolean}} [how] Whether it becomes an entry in the history.
 */
export function visit(url, { remember = true } = {}) {
  const trip = load(url, true, () => {
    if (remember && url !== shown) history.pushState(null, "", url);
    shown = url;
  })
    .catch(() => say("The server isn't answering. Try again in a moment.", { failed: true }))
    .finally(() => {
      if (visiting === trip) visiting = null;
    });
  visiting = trip;
  return trip;
}

/** Brings the page up to date, and reports whether the server could be reached. */
export async function refresh() {
  while (visiting) await visiting;
  refreshing = load(shown, false, () => {}).then(
    () => true,
    () => false,
  );
  // A later refresh cancels this one, and then it is the one to wait for.
  for (;;) {
    const latest = refreshing;
    const reached = await latest;
    if (latest === refreshing) return reached;
  }
}

/**
 * Only the latest load is painted.
 * @param {string} url
 * @param {boolean} arrived
 * @param {() => void} beforePaint
 */
async function load(url, arrived, beforePaint) {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  const askedAt = performance.now();
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) });
    const refused = [401, 403, 404, 422].includes(response.status);
    if (refused && (arrived || !departing)) {
      departing = true;
      return location.assign(url); // that page explains
    }
    if (!response.ok) throw new Error(response.statusText);
    const text = await response.text();
    beforePaint();
    await paint(text, { arrived, askedAt });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/**
 * @param {string} text
 * @param {Paint} news
 */
async function paint(text, news) {
  const swap = news.arrived ? "outerHTML settle:0ms" : "outerMorph settle:0ms";
  await htmx.swap({ text, select: "#app", target: must("#app", HTMLElement), sourceElement: document.body, swap });
  if (news.arrived) {
    locate();
    scrollTo(0, 0);
    find("main")?.focus({ preventScroll: true });
  }
  for (const listener of listeners) listener(news);
}

/**
 * Follows an address, without a reload if it is a workspace's.
 * @param {string} url
 */
export const go = (url) => (FRAMED.test(url) ? visit(url) : location.assign(url));

/** Takes over the links that lead to workspaces, and the Back button. */
export function followLinks() {
  document.addEventListener("click", (event) => {
    const link = around(event, "a[href]:not([target], [download])");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!(link instanceof HTMLAnchorElement) || modified || event.defaultPrevented) return;
    if (link.origin !== location.origin || link.hash || !FRAMED.test(link.pathname)) return;
    event.preventDefault();
    visit(link.pathname + link.search);
  });
  addEventListener("submit", (event) => {
    departing ||= !event.defaultPrevented;
  });
  addEventListener("pageshow", () => {
    departing = false;
  });
  addEventListener("popstate", () => visit(location.pathname + location.search, { remember: false }));
}
