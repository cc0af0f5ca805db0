// What follows from the state: which files are edited or behind the disk, and what is asked about.
import { derived, state, update } from "./state.js";

const READ_OPTIONS = ["task", "kind", "size", "agent", "spider", "ignore_case", "normalize"];
const FILTER_SETTINGS = ["format", ...READ_OPTIONS];

export const fileNames = () => [...state.files.keys()];
export const isOnDisk = () => state.opening.title !== ""; // else the filter is only in the page
export const isReadOnly = (name) => state.opening.read_only.includes(name);
export const canSave = (name) => state.opening.order.includes(name) && !isReadOnly(name);
export const diskText = (name) => state.opening.form.files[name];
export const isEdited = (name) => state.files.get(name).text !== diskText(name);
export const isBehind = (name) => canSave(name) && state.files.get(name).base !== diskText(name);

// A control that the user has not touched follows the server.
export function setting(id) {
  const { form, choices } = state.opening;
  const target = choices.target.find((name) => name !== form.format);
  return state.settings[id] ?? { ...form, target, ignore_sizes: false }[id];
}

export const formatNamed = (name) => state.opening.formats[name];

export function downloadName(name) {
  return isOnDisk() ? name.split("/").at(-1) : formatNamed(setting("format")).file_name;
}

// Lays the edited ones of these files over the disk's. One that is behind is merged later.
export function overDisk(files, { order, form }) {
  const fresh = order.map((name) => [name, { text: form.files[name], base: form.files[name] }]);
  const edits = [...files].filter(([name, { text, base }]) => {
    return text !== base && text !== form.files[name];
  });
  return new Map([...fresh, ...edits]);
}

// The filter as it is typed. This is a new object whenever an answer about it could differ.
export const form = derived(
  () => [state.opening, state.files, ...FILTER_SETTINGS.map(setting)],
  (opening, files) => ({
    ...Object.fromEntries(FILTER_SETTINGS.map((id) => [id, setting(id)])),
    files: Object.fromEntries(
      fileNames()
        .filter(canSave)
        .map((name) => [name, files.get(name).text]),
    ),
    versions: opening.versions,
  }),
);

// Says what an action did. That is shown only for as long as the filter stays as it is now.
export function report(text, { isTrouble = false } = {}) {
  update({ report: { text, isTrouble, about: form() } });
}

export const complain = (text) => report(text, { isTrouble: true });

// The list in use: "typed", "file" or "served". A blank box never displaces a list.
export function sourceKind() {
  const { kind, typed, file } = state.source;
  const isThere = { typed: typed.trim(), file, served: state.opening.urls };
  return [kind, "file", "served"].find((each) => isThere[each]) ?? "typed";
}
