// Adds and edits projects.

import { apiRoot, send } from "./api.js";
import { addCommands } from "./commands.js";
import { preferProject } from "./compose.js";
import { must } from "./dom.js";
import { addSenders, showRefusal } from "./forms.js";
import { refresh } from "./page.js";
import { say } from "./toast.js";

const dialog = must("#project", HTMLDialogElement);
const slug = must("#project-slug", HTMLInputElement);
const repo = must("#project-repo", HTMLInputElement);
const base = must("#project-base", HTMLInputElement);

/** @param {DOMStringMap} project The one to edit; without a slug, a new one. */
export function editProject(project) {
  slug.value = project.slug ?? "";
  repo.value = project.repo ?? "";
  base.value = project.base ?? "";
  slug.disabled = slug.value !== "";
  must("#project-heading", HTMLElement).textContent = slug.disabled ? "Edit project" : "New project";
  showRefusal(must("#project form", HTMLFormElement), "");
  dialog.showModal();
  (slug.disabled ? repo : slug).focus();
}

export async function saveProject() {
  const name = slug.value.trim();
  const settings = { repo: repo.value.trim(), base: base.value.trim() };
  if (slug.disabled) {
    await send("PATCH", `${apiRoot}/projects/${name}`, settings);
  } else {
    await send("POST", `${apiRoot}/projects`, { slug: name, ...settings });
    preferProject(name);
  }
  await refresh(); // before the keys are back, so that a new task can choose it
  dialog.close();
  say(`Saved ${name}`);
}

addCommands({ project: { run: editProject } });
addSenders({ project: saveProject });
