// Sends a plain form without leaving the page, so that a refusal loses nothing.

import { addSenders } from "./forms.js";
import { mayDepart, refresh } from "./page.js";
import { say } from "./toast.js";

addSenders({
  async post(form) {
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    mayDepart(true);
    const response = await fetch(form.action, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams(fields),
    }).finally(() => mayDepart(false));
    if (!response.ok) {
      const problem = await response.json().catch(() => ({}));
      throw new Error(problem.detail ?? `The server answered ${response.status}.`);
    }
    if (new URL(response.url).pathname !== location.pathname) {
      mayDepart(true);
      return location.assign(response.url);
    }
    await refresh();
    if (form.dataset.done) say(form.dataset.done);
  },
});
