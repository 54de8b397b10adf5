// Writes go to the JSON API, under the page's cookie.

export const workspace = document.body.dataset.workspace ?? "";
export const home = `/w/${workspace}`;
export const apiRoot = `/api/v1${home}`;

const TIMEOUT_MS = 30_000;

/**
 * Sends a write and gives the reply. A failure's message is fit to show.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function send(method, url, body) {
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json", Accept: "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("The server didn't answer, so this may not have been saved.");
  });
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.detail ?? `The server answered ${response.status}.`);
  return reply;
}

/** @param {unknown} error */
export const explain = (error) => (error instanceof Error ? error.message : String(error));
