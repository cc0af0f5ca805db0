// The controls beside the filter and the translation. One that the user has not touched follows the server.
import { byId, setOptions } from "./dom.js";
import { announce, work } from "./work.js";

const OF_FILTER = ["format", "task", "kind", "size", "agent", "ignore_case", "normalize"];
const OF_TRANSLATION = { target: "nutch-regex", ignore_sizes: false };
const WITH_ERRORS = ["task", "kind", "size", "agent"];
const UNSET = { size: "", agent: "*", ignore_case: false };

const property = (id) => (byId(id).type === "checkbox" ? "checked" : "value");
export const setting = (id) => work.settings[id] ?? work.opening.form[id] ?? OF_TRANSLATION[id] ?? "";

export function showSettings() {
  const { choices, can_normalize, is_folder } = work.opening;
  for (const id of ["format", "kind", "target"]) {
    if (!choices[id].includes(work.settings[id])) delete work.settings[id];
    setOptions(byId(id), choices[id], setting(id));
  }
  if (!byId("task").options.length) setOptions(byId("task"), [...new Set(["", setting("task")])], setting("task"));
  for (const id of [...OF_FILTER, ...Object.keys(OF_TRANSLATION)]) {
    if (byId(id)[property(id)] !== setting(id)) byId(id)[property(id)] = setting(id);
  }
  for (const id of OF_FILTER) work.form[id] = setting(id);
  for (const group of document.querySelectorAll("[data-formats]")) {
    const id = group.querySelector("input")?.id;
    const isInUse = id in UNSET && (setting(id) !== UNSET[id] || group.contains(document.activeElement));
    group.hidden = !isInUse && !group.dataset.formats.split(" ").includes(work.form.format);
  }
  byId("format").disabled = is_folder;
  byId("normalize-label").hidden = !can_normalize;
}

export function change(id, value) {
  work.settings[id] = value;
  showSettings();
  announce(id in OF_TRANSLATION ? "target-changed" : "changed");
}

// The tasks and the normalisers depend on the text.
export function showOffered({ tasks, can_normalize }) {
  work.opening.can_normalize = can_normalize;
  showSettings();
  const chosen = work.form.task;
  setOptions(byId("task"), ["", ...tasks], chosen);
  if (chosen && !tasks.includes(chosen)) change("task", "");
}

// Returns whether the error, if any, has a field to stand at.
export function showFieldError({ error, field }) {
  for (const id of WITH_ERRORS) {
    byId(`${id}-error`).textContent = id === field ? error : "";
    byId(id).ariaInvalid = String(id === field);
    if (id === field) byId(id).closest("label").hidden = false;
  }
  return WITH_ERRORS.includes(field);
}

for (const id of [...OF_FILTER, ...Object.keys(OF_TRANSLATION)]) {
  byId(id).addEventListener("input", () => change(id, byId(id)[property(id)]));
}
