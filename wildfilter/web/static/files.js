// The buttons that act on the filter's files, and the line that says whether they are saved.
import { save } from "./disk.js";
import { button, byId, copy, download, enable, encoded, onPress } from "./dom.js";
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
  formatNamed,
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
  if (form() !== before) return complain("The filter changed meanwhile, so that was not done.");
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

// Gives a button that blocks some expressions, or none if the format has no way to.
export function blockButtons(label, values, options) {
  return formatNamed(setting("format")).can_block
    ? [editButton(label, "add", values, options)]
    : [];
}

function isDownloaded() {
  const { name, text } = state.downloaded ?? {};
  return name === downloadName(shownFile()) && text === state.files.get(shownFile()).text;
}

// Says what is unsaved and how to save it, or gives null.
function unsavedWork() {
  const { can_write, missing } = state.opening;
  const edited = fileNames().filter(isEdited);
  if (!isOnDisk()) {
    const isSafe = !edited.length || isDownloaded();
    return isSafe ? null : `Unsaved. Download saves it as ${downloadName()}.`;
  }
  if (conflicts().length) {
    return `${merge.answer.name} changed on disk where you have edited it. Choose what stays.`;
  }
  const stranded = edited.find((name) => !canSave(name));
  if (stranded) return `${stranded} can no longer be saved from here. Download your edit.`;
  const how = can_write ? "Press Save or Ctrl-S." : "Download it, or restart with --write to save.";
  if (missing.length) return `${missing.join(", ")} is no longer on disk. ${how}`;
  return edited.length ? `Unsaved changes in ${edited.join(", ")}. ${how}` : null;
}

// Says what the editor holds, when nothing is unsaved.
function restingStatus() {
  const { can_write, is_blank, form: served } = state.opening;
  if (isReadOnly(shownFile())) return "Read-only. Of a long file, the first lines are shown.";
  if (state.outage || !shownFile()) return "";
  if (isOnDisk()) return `${can_write ? "Saved: this" : "This"} is the text on disk.`;
  if (isDownloaded()) return `Downloaded as ${downloadName()}.`;
  return is_blank && setting("format") === served.format ? "This filter accepts every URL." : "";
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
  if (answer.error && (isReadOnly(name) || !answer.isOutage)) return complain(answer.error);
  if (isOnDisk()) complain("That is the editor's text, with LF line ends and no BOM.");
  return encoded(text).arrayBuffer();
}

async function downloadFile() {
  const name = shownFile();
  const downloaded = { name: downloadName(name), text: state.files.get(name).text };
  const bytes = await contentOf(name);
  if (!bytes) return;
  download(bytes, downloaded.name);
  if (isEdited(name) || !isOnDisk()) update({ downloaded });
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

function drawStatus(unsaved, resting) {
  byId("status").textContent = unsaved ?? resting;
  byId("status").classList.toggle("warning", Boolean(unsaved));
  byId("download-filter").classList.toggle("primary", Boolean(unsaved) && !state.opening.can_write);
}

function drawButtons(name, isSavable) {
  const hasOtherFormat = setting("format") !== state.opening.form.format;
  byId("save").hidden = !state.opening.can_write;
  enable(byId("save"), isSavable);
  enable(byId("revert"), name && (isEdited(name) || hasOtherFormat));
  for (const id of ["copy-filter", "download-filter"]) enable(byId(id), name);
}

view(() => [unsavedWork(), restingStatus()], drawStatus);
view(() => [shownFile(), canBeSaved(), form()], drawButtons);
onPress(byId("save"), save);
onPress(byId("revert"), revert);
onPress(byId("copy-filter"), copyFile);
onPress(byId("download-filter"), downloadFile, { once: true });
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || !state.opening) return;
  event.preventDefault();
  byId(state.opening.can_write ? "save" : "download-filter").click();
});
