// Calls to the JSON API, under the page's cookie.

/** The workspace on screen, or empty among them all. These three change as the person moves about. */
export let workspace = "";
export let home = "";
export let apiRoot = "";

/** Reads which workspace the page shows. */
export function locate() {
  workspace = document.getElementById("app")?.dataset.workspace ?? "";
  home = workspace ? `/w/${workspace}` : "/all";
  apiRoot = workspace ? `/api/v1${home}` : "/api/v1";
}
locate();

const TIMEOUT_MS = 30_000;

/** A write this short outlives its tab. Browsers refuse such requests once 64 KiB of them are under way. */
const KEEPALIVE_CHARS = 1000;

/**
 * Makes a call and gives the reply. A failure's message is fit to show.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} url
 * @param {object} [body] Sent as JSON, unless it is a file, which may take as long as it needs.
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function send(method, url, body, headers) {
  const isFile = body instanceof Blob;
  const json = JSON.stringify(body);
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json", Accept: "application/json", ...headers },
    body: isFile ? body : json,
    keepalive: method !== "GET" && !isFile && (json ?? "").length < KEEPALIVE_CHARS,
    signal: isFile ? null : AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error(`The server didn't answer${method === "GET" ? "" : ", so this may not have been saved"}.`);
  });
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.detail ?? `The server answered ${response.status}.`);
  return reply;
}

/** @param {unknown} error */
export const explain = (error) => (error instanceof Error ? error.message : String(error));
