// Follows the server and the files on disk, and saves to them.
import { forgetHistory, rebaseHistory } from "./history.js";
import { get, post } from "./server.js";
import { state, update } from "./state.js";
import { otherDrafts, startingDraft, takeOver } from "./storage.js";
import { complain, fileNames, form, overDisk, report } from "./work.js";

const WATCH_MS = 1000;

// Gives the state for some work, on the files that the server has now. If the server has been
// started since that work was done, what its command line says wins.
function resumed({ files, settings, source, downloaded, run }, opening) {
  if (run !== opening.run) {
    const isKept = ([id]) => !opening.flags.includes(id);
    settings = Object.fromEntries(Object.entries(settings).filter(isKept));
    if (opening.urls) source = { ...source, kind: "served" };
  }
  return { opening, files: overDisk(files, opening), settings, source, downloaded };
}

export function openDraft(draft, opening = state.opening) {
  if (draft) takeOver(draft, opening);
  forgetHistory();
  update({ ...resumed(draft ?? state, opening), drafts: otherDrafts() });
}

function open(opening) {
  const earlier = state.opening;
  if (!earlier) {
    update({ isSurveying: opening.is_blank });
    return openDraft(startingDraft(opening), opening);
  }
  // Another filter is served now. The work on this one stays under its own key.
  if (opening.key !== earlier.key) return location.reload();
  const files = state.files;
  update(resumed({ ...state, run: earlier.run }, opening));
  const isNewText = (name) =>
    files.has(name) && files.get(name).text !== state.files.get(name).text;
  const changed = fileNames().filter(isNewText);
  if (changed.length) report(`${changed.join(", ")} changed on disk. This is the new text.`);
}

// Opens the files again if they or the server have changed.
async function look() {
  const known = state.opening;
  const asJson = ({ run, versions, names }) => JSON.stringify({ run, versions, names });
  let answer = await get("versions");
  const hasChanged = !answer.error && (!known || asJson(answer) !== asJson(known));
  if (hasChanged) answer = await get("opening");
  if (state.isBusy || state.opening !== known) return; // a save has overtaken this answer
  const outage = answer.error ?? null;
  if (hasChanged && !outage && JSON.stringify(answer) !== JSON.stringify(known)) open(answer);
  if (outage !== state.outage) update({ outage });
}

export async function watch() {
  try {
    if (!document.hidden || !state.opening) await look();
  } finally {
    setTimeout(watch, WATCH_MS);
  }
}

export async function save() {
  const sent = state.files;
  update({ isBusy: true });
  const { error, saved, opening } = await post("save", form());
  update({ isBusy: false });
  if (error) {
    await look();
    return complain(`Not saved: ${error}`);
  }
  const rebase = (files) => {
    const rebased = new Map(files);
    for (const name of saved.filter((each) => files.get(each)?.base === sent.get(each).base)) {
      rebased.set(name, { text: files.get(name).text, base: sent.get(name).text });
    }
    return rebased;
  };
  rebaseHistory(rebase);
  update({ opening, files: overDisk(rebase(state.files), opening) });
}
