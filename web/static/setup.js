// The choices under the compose box. It offers only the runtimes that the person's workers have,
// and only what the chosen one can do.

import { apiRoot, send } from "./api.js";
import { must } from "./dom.js";
import { keep, recall } from "./drafts.js";
import { readTime } from "./times.js";

/** @typedef {{name: string, models?: string[], efforts?: string[], plan?: boolean}} Runtime */
/** @typedef {{owner: string, shared: boolean, runtimes: string[], status: {runtimes?: Runtime[]}}} Worker */

const DRAFT = "compose-setup";
/** @type {Record<string, string>} The runtimes that auto chooses from, in order. */
const AGENTS = { claude: "Claude Code", codex: "Codex", acp: "ACP agent" };

/** @param {string} name */
const select = (name) => must(`#compose-${name}`, HTMLSelectElement);
/** @param {string} name */
const input = (name) => must(`#compose-${name}`, HTMLInputElement);
const [project, priority, start, runtime, effort] = ["project", "priority", "start", "runtime", "effort"].map(select);
const agent = select("agent");
const [at, model, plan] = ["at", "model", "plan"].map(input);

/** @type {Runtime[]} */
let runtimes = [];
/** @type {{name: string, runtime: string}[]} */
let agents = [];
let loading = Promise.resolve();

/** @returns {Record<string, string>} What the person has chosen, by field. */
const chosen = () => JSON.parse(recall(DRAFT) || "{}");

/**
 * @param {string} name
 * @param {string} value
 */
const remember = (name, value) => keep(DRAFT, JSON.stringify({ ...chosen(), [name]: value }));

/** @param {string} slug The project that the next task starts out in. */
export const preferProject = (slug) => remember("project", slug);

/** Keeps only the project and the runtime for the next task. */
export const forgetSetup = () => keep(DRAFT, JSON.stringify(chosen(), ["project", "runtime"]));

/**
 * @param {HTMLSelectElement} field
 * @param {string} fallback
 */
function restore(field, fallback) {
  const value = chosen()[field.name];
  field.value = [...field.options].some((option) => option.value === value) ? value : fallback;
}

export function showSetup() {
  project.replaceChildren(must("#project-choices", HTMLTemplateElement).content.cloneNode(true));
  const shown = project.querySelector("[selected]")?.getAttribute("value"); // the list is narrowed to it
  if (shown) preferProject(shown);
  restore(project, project.options[0].value);
  restore(priority, "medium");
  restore(start, "now");
  at.value = chosen().at ?? "";
  model.value = chosen().model ?? "";
  plan.checked = Boolean(chosen().plan);
  showRuntimes();
  loading = Promise.all([loadRuntimes(), loadAgents()]).then(showRuntimes, () => {}); // filing will say what is wrong
}

async function loadRuntimes() {
  /** @type {{workers: Worker[]}} */
  const { workers } = await send("GET", `${apiRoot}/workers`);
  runtimes = workers
    .filter(({ owner, shared }) => shared || owner === document.body.dataset.person)
    .flatMap((worker) => worker.runtimes.map((name) => worker.status.runtimes?.find((known) => known.name === name) ?? { name }));
}

async function loadAgents() {
  ({ agents } = await send("GET", `${apiRoot}/agents`));
}

function showRuntimes() {
  agent.replaceChildren(new Option("No named agent", ""), ...agents.map(({ name }) => new Option(`Agent: ${name}`, name)));
  restore(agent, "");
  agent.disabled = agents.length === 0;

  const names = [...new Set(runtimes.map(({ name }) => name))].filter((name) => name !== "example");
  runtime.replaceChildren(new Option("Auto runtime", "auto"), ...names.map((name) => new Option(AGENTS[name] ?? name, name)));
  restore(runtime, "auto");
  runtime.disabled = names.length === 0;

  // Under auto, any agent may get the task, so it is offered what they all can do.
  const role = agents.find(({ name }) => name === agent.value);
  const named = [runtime.value, role?.runtime, project.selectedOptions[0].dataset.runtime].find((name) => name && name !== "auto");
  const able = runtimes.filter(({ name }) => (named ? name === named : Object.hasOwn(AGENTS, name)));
  /** @param {"models" | "efforts"} what */
  const common = (what) => (able[0]?.[what] ?? []).filter((value) => able.every((each) => each[what]?.includes(value)));
  must("#compose-models", HTMLElement).replaceChildren(...common("models").map((name) => new Option(name)));
  effort.replaceChildren(new Option("Effort", ""), ...common("efforts").map((name) => new Option(`Effort: ${name}`, name)));
  restore(effort, "");
  model.disabled = common("models").length === 0;
  effort.disabled = common("efforts").length === 0;
  // A task that was meant to be read-only must not quietly stop being so.
  plan.disabled = !plan.checked && !(able.length > 0 && able.every((each) => each.plan));
  at.disabled = start.value !== "at";
}

/** Gives the fields of a new item. */
export async function readSetup() {
  await loading;
  return {
    project: project.value,
    priority: priority.value,
    agent: agent.value,
    runtime: runtime.value,
    model: model.disabled ? "" : model.value.trim(),
    effort: effort.value,
    plan: plan.checked,
    start: at.disabled ? start.value : undefined,
    not_before: at.disabled ? undefined : await readTime(apiRoot, at.value),
  };
}

must("#compose .chips", HTMLElement).addEventListener("input", ({ target }) => {
  if (target === plan) remember("plan", plan.checked ? "on" : "");
  else if (target instanceof HTMLInputElement) remember(target.name, target.value);
  else if (target instanceof HTMLSelectElement) {
    remember(target.name, target.value);
    showRuntimes();
    if (target === start) at.focus();
  }
});
