// The page of notifications: switches push on for this browser, sends tests, and suggests a time zone.

import { apiRoot, send } from "./api.js";
import { findAll } from "./dom.js";
import { addSenders } from "./forms.js";
import { onPaint, refresh } from "./page.js";
import { say } from "./toast.js";

async function push() {
  if (!("PushManager" in window && "serviceWorker" in navigator)) {
    throw new Error("This browser has no push here. It needs HTTPS, and on an iPhone, Intray on the Home Screen.");
  }
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("The browser blocks notifications from this site. Allow them in its settings.");
  }
  const { key } = await send("GET", `${apiRoot}/notifications/push-key`);
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscribe = () => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  // A subscription under another key, from an earlier installation, is in the way until it is ended.
  const subscription = await subscribe().catch(async (error) => {
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return subscribe();
  });
  const { endpoint, keys } = subscription.toJSON();
  await send("POST", `${apiRoot}/channels`, { kind: "push", url: endpoint, keys });
  await refresh();
}

/** @param {HTMLFormElement} form */
async function testChannel(form) {
  const { state, detail } = await send("POST", `${apiRoot}/channels/${form.dataset.channel}/test`);
  await refresh();
  say(state === "sent" ? "Sent" : `Not sent: ${detail}`, { failed: state !== "sent" });
}

addSenders({ push, testChannel });

onPaint(() => {
  for (const input of findAll("input[data-own-zone]")) {
    if (input instanceof HTMLInputElement) input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
});
