// Uploads a skill.

import { apiRoot, home, send } from "./api.js";
import { addSenders } from "./forms.js";

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).split(",")[1] ?? ""));
    reader.addEventListener("error", () => reject(new Error("That can't be read. If it is a folder, pack it as a zip.")));
    reader.readAsDataURL(file);
  });

addSenders({
  async skill(form) {
    const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("archive"));
    const [file, limit] = [input.files?.[0] ?? new Blob(), Number(input.dataset.limit)];
    if (file.size > limit) throw new Error(`A skill may have at most ${limit >> 20} MiB. Leave out its large files.`);
    const ticked = new FormData(form).getAll("agent");
    const skill = await send("PUT", `${apiRoot}/skills`, { archive: await base64(file), agents: ticked.length > 0 ? ticked : null });
    location.assign(`${home}/skills/${skill.name}`);
  },
});
