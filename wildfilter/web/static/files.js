// The filter's files: those on disk, the edits to them, and saving.
import { button, byId, copy, dismiss, download, enable, notify, onPress } from "./dom.js";
import { rewrite, showFiles, shownFile } from "./editor.js";
import { ask } from "./server.js";
import { keepWork } from "./storage.js";
import { announce, fileNames, isEdited, on, work } from "./work.js";

// Lays earlier work, as [{name, version, edit}], over the files that the server has just read.
export function openFiles(earlier) {
  const { form, order, versions } = work.opening;
  work.form.files = { ...form.files };
  work.originals = new Map(order.map((name) => [name, { text: form.files[name], version: versions[name] }]));
  for (const { name, version, edit } of earlier) {
    const onDisk = work.originals.get(name);
    const hasChanged = Boolean(onDisk && version) && onDisk.version !== version;
    if (edit !== null && edit !== onDisk?.text) {
      work.form.files[name] = edit;
      // The old version stays until the user chooses, so that Save cannot overwrite the new text.
      work.originals.set(name, { text: onDisk?.text ?? null, version: version ?? onDisk?.version });
      if (hasChanged) offerChoice(name);
    } else if (hasChanged) notify(`disk:${name}`, `${name} changed on disk. This is its new text.`);
  }
  showFiles();
}

function offerChoice(name) {
  const choose = (takesDisk) => () => {
    work.originals.get(name).version = work.opening.versions[name];
    dismiss(`disk:${name}`);
    if (takesDisk) rewrite(name, work.originals.get(name).text);
    keepWork();
  };
  const actions = [button("Keep my edit", choose(false)), button("Take the disk's text", choose(true))];
  notify(`disk:${name}`, `${name} changed on disk, and you have edited it here.`, { actions, isTrouble: true });
}

// Adds the files that the text has come to name.
export function addFiles(files, versions = {}) {
  const added = Object.entries(files).filter(([name]) => !work.originals.has(name));
  for (const [name, text] of added) {
    work.form.files[name] = text;
    work.opening.versions[name] ??= versions[name];
    work.originals.set(name, { text, version: work.opening.versions[name] });
  }
  if (added.length) showFiles();
}

// Has the server work out an edit, by `fix` or `add`, and makes it in the editor.
export async function edit(route, extra) {
  const before = JSON.stringify(work.form);
  const { error, files, notes } = await ask(route, extra);
  if (error) return notify("edit", error, { isTrouble: true });
  if (JSON.stringify(work.form) !== before) {
    return notify("edit", "The filter changed meanwhile, so that edit was not made.", { isTrouble: true });
  }
  addFiles(files);
  for (const [name, text] of Object.entries(files)) rewrite(name, text);
  if (notes.length) notify("edit", notes.join("\n"));
  else dismiss("edit");
}

async function save() {
  const sent = { ...work.form.files };
  const known = [...work.originals].filter(([, { version }]) => version);
  const versions = Object.fromEntries(known.map(([name, { version }]) => [name, version]));
  work.saves += 1;
  const answer = await ask("save", { versions });
  work.saves += 1;
  if (answer.error) return notify("save", `Not saved: ${answer.error}`, { isTrouble: true });
  for (const name of answer.saved) {
    work.opening.versions[name] = answer.versions[name];
    work.originals.set(name, { text: sent[name], version: answer.versions[name] });
  }
  const outcome = answer.saved.length ? `Saved ${answer.saved.join(", ")}.` : "There was nothing to save.";
  notify("save", outcome);
  showFiles();
  announce("changed"); // what is new is now counted from the saved text
}

function revert() {
  const name = shownFile();
  const { text } = work.originals.get(name);
  if (text !== null) return rewrite(name, text);
  // The server no longer has this file: only the edit to it was left.
  work.originals.delete(name);
  delete work.form.files[name];
  showFiles();
  announce("changed");
}

on("shown", () => {
  const name = shownFile();
  byId("save").hidden = !work.opening.can_write;
  enable(byId("save"), fileNames().some(isEdited));
  enable(byId("revert"), name && isEdited(name));
});
onPress(byId("save"), save);
onPress(byId("revert"), revert);
onPress(byId("copy-filter"), () => copy(work.form.files[shownFile()], byId("copy-filter")));
onPress(byId("download-filter"), () => download(work.form.files[shownFile()], shownFile().split("/").at(-1)));
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || !work.opening?.can_write) return;
  event.preventDefault();
  byId("save").click();
});
