// The controls beside the filter and the translation.
import { byId, setOptions, setValue } from "./dom.js";
import { check, counts } from "./questions.js";
import { state, updateTyping, view } from "./state.js";
import { formatNamed, setting } from "./work.js";

export const WITH_ERRORS = ["task", "kind", "size", "agent"];
const MENUS = ["format", "kind", "target"];
const FIELDS = ["size", "agent", "spider", "ignore_case", "normalize", "ignore_sizes"];

export function change(id, value) {
  updateTyping({ settings: { ...state.settings, [id]: value } });
}

// The tasks and the normalisers depend on the text, so they come with the counts.
function drawSettings(opening, settings, { tasks = [setting("task")], can_normalize }) {
  const { options, has_expressions } = formatNamed(setting("format"));
  for (const id of MENUS) setOptions(byId(id), opening.choices[id], setting(id));
  // A task that was edited away counts as none, on the server too.
  const task = tasks.includes(setting("task")) ? setting("task") : "";
  setOptions(byId("task"), [...new Set(["", ...tasks])], task);
  for (const id of FIELDS) setValue(byId(id), setting(id));
  for (const node of document.querySelectorAll("[data-option]")) {
    node.hidden = !options.includes(node.dataset.option);
  }
  byId("help").hidden = !has_expressions;
  byId("format").disabled = opening.is_folder;
  byId("normalize-label").hidden = !(can_normalize ?? opening.can_normalize);
}

function drawFieldError(error, field) {
  for (const id of WITH_ERRORS) {
    byId(`${id}-error`).textContent = id === field ? error : "";
    byId(id).ariaInvalid = String(id === field);
  }
}

view(() => [state.opening, state.settings, counts()], drawSettings);
view(() => [check.last?.error, check.last?.field], drawFieldError);
for (const id of [...MENUS, "task", ...FIELDS]) {
  const node = byId(id);
  node.addEventListener("input", () =>
    change(id, node.type === "checkbox" ? node.checked : node.value),
  );
}
