// The buttons that act on the filter's files, and the line that says whether they are saved.
import { save } from "./disk.js";
import { button, byId, copy, download, enable, onPress } from "./dom.js";
import { shownFile } from "./editor.js";
import { rewrite } from "./history.js";
import { conflicts, merge } from "./questions.js";
import { post } from "./server.js";
import { state, update, view } from "./state.js";
import {
  canSave,
  complain,
  diskText,
  downloadName,
  fileNames,
  form,
  isBehind,
  isEdited,
  isOnDisk,
  isReadOnly,
  report,
  setting,
} from "./work.js";

// On a phone, scrolling to an edit would lose the user's place.
const IS_WIDE = matchMedia("(width > 56rem)");

// Has the server work out an edit, by `fix` or `add`, and makes it in the editor.
async function edit(route, values) {
  const before = form();
  update({ isBusy: true });
  const { error, files, notes } = await post(route, { ...before, ...values });
  update({ isBusy: false });
  if (error) return complain(error);
  if (form() !== before)
    return complain("The filter changed meanwhile, so that edit was not made.");
  const changes = Object.entries(files).map(([name, text]) => {
    return [name, { ...state.files.get(name), text }];
  });
  if (changes.length) rewrite(changes);
  if (changes.length && IS_WIDE.matches) byId("editor").scrollIntoView({ block: "nearest" });
  report(notes.join("\n"));
}

export function editButton(label, route, values, options) {
  return button(label, () => state.isBusy || edit(route, values), { ...options, once: true });
}

// Gives a sentence on whether the work is saved, and whether it asks something of the user.
function status() {
  const { can_write, is_blank, missing } = state.opening;
  const edited = fileNames().filter(isEdited);
  const stranded = edited.find((name) => !canSave(name));
  if (conflicts().length) {
    return [
      `${merge.answer.name} changed on disk where you have edited it. Choose what stays.`,
      true,
    ];
  }
  if (!isOnDisk()) {
    const name = downloadName();
    if (state.downloaded === form()) return [`Downloaded as ${name}.`, false];
    if (edited.length) return [`Unsaved. Download saves it as ${name}.`, true];
    const isAsOpened = setting("format") === state.opening.form.format;
    return [is_blank && isAsOpened ? "This filter accepts every URL." : "", false];
  }
  if (stranded) return [`${stranded} can no longer be saved from here. Download your edit.`, true];
  const how = can_write ? "Press Save or Ctrl-S." : "Download it, or restart with --write to save.";
  if (missing.length) return [`${missing.join(", ")} is no longer on disk. ${how}`, true];
  if (edited.length) return [`Unsaved changes in ${edited.join(", ")}. ${how}`, true];
  if (isReadOnly(shownFile()))
    return ["Read-only. Of a long file, the first lines are shown.", false];
  return [can_write ? "Saved: this is the text on disk." : "This is the text on disk.", false];
}

function canBeSaved() {
  const hasNews = fileNames().filter(canSave).some(isEdited) || state.opening.missing.length > 0;
  return hasNews && !fileNames().some(isBehind) && !state.isBusy;
}

function revert() {
  const { format, ...settings } = state.settings;
  const name = shownFile();
  rewrite([[name, { text: diskText(name), base: diskText(name) }]]);
  update({ settings });
}

// Gives a file's bytes from the server, which has the line ends and the rest of a long file.
// Without the server, an edit can still be rescued as it stands in the editor.
async function contentOf(name, values) {
  const { text } = state.files.get(name);
  const isStranded = isEdited(name) && !canSave(name);
  const answer = isStranded ? {} : await post("content", { ...form(), name, ...values });
  if (answer.bytes) return answer.bytes;
  if (answer.error && isReadOnly(name)) return complain(answer.error);
  if (isOnDisk()) complain("That is the editor's text, in UTF-8 and with LF line ends.");
  return new TextEncoder().encode(text);
}

async function downloadFile() {
  const name = shownFile();
  const downloaded = form();
  const bytes = await contentOf(name);
  if (!bytes) return;
  download(bytes, downloadName(name));
  update({ downloaded });
}

async function copyFile() {
  const name = shownFile();
  const bytes = await contentOf(name, { unpacked: true });
  if (!bytes) return;
  try {
    copy(new TextDecoder("utf-8", { fatal: true }).decode(bytes), byId("copy-filter"));
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    complain(`Not copied: ${name} is not UTF-8, so the clipboard would change it. Download it.`);
  }
}

view(status, (text, needsAction) => {
  byId("status").textContent = text;
  byId("status").classList.toggle("warning", needsAction);
});
view(
  () => [state.opening, canBeSaved(), state.files, state.settings, shownFile()],
  ({ can_write, form: served }, isSavable, files, { format = served.format }, name) => {
    byId("save").hidden = !can_write;
    enable(byId("save"), isSavable);
    enable(byId("revert"), name && (isEdited(name) || format !== served.format));
    for (const id of ["copy-filter", "download-filter"]) enable(byId(id), name);
    byId("download-filter").classList.toggle(
      "primary",
      !can_write && Boolean(name) && isEdited(name),
    );
  },
);
onPress(byId("save"), save);
onPress(byId("revert"), revert);
onPress(byId("copy-filter"), copyFile);
onPress(byId("download-filter"), downloadFile, { once: true });
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || !state.opening) return;
  event.preventDefault();
  byId(state.opening.can_write ? "save" : "download-filter").click();
});
