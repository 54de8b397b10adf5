// The forms of a project's page.

import { apiRoot, home, send } from "./api.js";
import { find } from "./dom.js";
import { addSenders } from "./forms.js";
import { onPaint, refresh, visit } from "./page.js";
import { preferProject } from "./setup.js";
import { say } from "./toast.js";

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function read({ value, dataset }) {
  if ("words" in dataset) return value.match(/[^\s,]+/g) ?? [];
  if ("lines" in dataset) return value.match(/\S(.*\S)?/g) ?? [];
  return value.trim();
}

/**
 * Gives only the fields that were edited, so that a teammate's change to another one stands.
 * @param {HTMLFormElement} form
 */
function edited(form) {
  /** @type {Record<string, string | string[] | boolean>} */
  const fields = {};
  for (const field of form.elements) {
    if (field instanceof HTMLSelectElement) {
      if (!field.selectedOptions[0].defaultSelected) fields[field.name] = field.value;
    } else if (field instanceof HTMLInputElement && field.type === "checkbox") {
      if (field.checked !== field.defaultChecked) fields[field.name] = field.checked;
    } else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
      if (field.value !== field.defaultValue) fields[field.name] = read(field);
    }
  }
  return fields;
}

/** @param {HTMLFormElement} form */
async function project(form) {
  let slug = form.dataset.slug;
  if (slug) {
    await send("PATCH", `${apiRoot}/projects/${slug}`, edited(form));
    await refresh();
    form.reset();
  } else {
    slug = String((await send("POST", `${apiRoot}/projects`, edited(form))).slug);
    preferProject(slug);
    await visit(home);
  }
  say(`Saved ${slug}`);
}

/** @param {HTMLFormElement} form */
async function archiveProject({ dataset }) {
  const archived = dataset.archived === undefined;
  await send("PATCH", `${apiRoot}/projects/${dataset.slug}`, { archived });
  say(`${archived ? "Archived" : "Restored"} ${dataset.slug}`);
  await refresh();
}

/** @param {HTMLFormElement} form */
async function revokeStanding({ dataset }) {
  await send("DELETE", `${apiRoot}/permissions/${dataset.id}`);
  say("Revoked. Agents will ask again.");
  await refresh();
}

// Not autofocus, which htmx would honour again after every refresh.
onPaint(({ arrived }) => arrived && find("#project-slug")?.focus());

addSenders({ project, archiveProject, revokeStanding });
