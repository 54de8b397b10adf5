// Holds one connection to a stream of server-sent events.
//
// It reads the bytes itself, since EventSource hides the server's pings. Without them, a proxy
// that passes the headers and holds back the rest would look like a quiet workspace.

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;
const SILENCE_MS = 2.5 * Number(document.body.dataset.ping);

/**
 * The connection's state, and an event if there is one. With no items named, anything may have changed.
 * @typedef {{connected: boolean, event?: string, items?: string[]}} News
 */

/**
 * Keeps a connection until the signal ends it. Each one starts at the head, and
 * the page then reads itself afresh: that costs the same however much it missed.
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {(news: News) => void} tell
 */
export async function connect(url, signal, tell) {
  let delay = FIRST_RETRY_MS;
  while (!signal.aborted) {
    tell({ connected: false });
    let opened = false;
    await read(url, signal, (block) => {
      if (!opened) tell({ connected: true, event: "opened" });
      opened = true;
      const event = block.match(/^event: ?(.*)/m)?.[1];
      if (event) tell({ connected: true, event, items: itemsIn(block) });
    }).catch(() => {}); // however it ended, the remedy is another
    delay = opened ? FIRST_RETRY_MS : Math.min(2 * delay, LAST_RETRY_MS);
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}

/** @param {string} block */
function itemsIn(block) {
  const data = JSON.parse(block.match(/^data: ?([^\n]*)/m)?.[1] ?? "{}");
  if (Array.isArray(data)) return data.map((change) => change.item.id);
  return data.item ? [data.item] : undefined;
}

/**
 * Passes on each event or comment, until the stream ends or falls silent.
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {(block: string) => void} hear
 */
async function read(url, signal, hear) {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const response = await fetch(url, { cache: "no-store", signal: AbortSignal.any([signal, silence.signal]) });
    if (!response.ok || !response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { done, value } = await reader.read();
      if (done || signal.aborted) return;
      clearTimeout(watchdog);
      watchdog = watch();
      const blocks = (rest + value).split("\n\n");
      rest = blocks.pop() ?? "";
      blocks.forEach(hear);
    }
  } finally {
    clearTimeout(watchdog);
    silence.abort();
  }
}
