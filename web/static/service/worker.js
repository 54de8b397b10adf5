// The service worker. It shows pushed notifications and opens their rows, and does nothing else.

/** @type {any} The pages' types don't know a service worker's scope. */
const worker = self;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, url, tag } = event.data.json();
  event.waitUntil(worker.registration.showNotification(title, { body, tag, data: url }));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(reveal(event.notification.data));
});

/** @param {string} url */
async function reveal(url) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = tabs.find((/** @type {{url: string}} */ tab) => tab.url === url);
  return showing ? showing.focus() : worker.clients.openWindow(url);
}
