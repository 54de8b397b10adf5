// Tells the server that the person is using the page, so that it holds their notifications.
// Only input is reported, so a tab that is left open says nothing, and the hold runs out.

const REPORT_EVERY_MS = 30_000;

let reportedAt = 0;

/** @param {boolean} active */
function report(active) {
  reportedAt = active ? Date.now() : 0;
  const body = new URLSearchParams({ active: String(active) });
  fetch("/presence", { method: "POST", body, keepalive: true }).catch(() => {}); // at worst, one notification too many
}

function notice() {
  if (!document.hidden && Date.now() - reportedAt > REPORT_EVERY_MS) report(true);
}

for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  addEventListener(type, notice, { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => {
  if (document.hidden && reportedAt) report(false);
});
