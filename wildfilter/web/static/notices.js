// The notices. Each is shown for as long as the state makes it true.
import { openDraft } from "./disk.js";
import { button, byId, download, element, encoded, redraw } from "./dom.js";
import { state, update, view } from "./state.js";
import { discard, isOfThisPath } from "./storage.js";
import { canSave, diskText, fileNames, form } from "./work.js";

const UNSAVED = "filter"; // the server's name for a text that came from no file

function notice(text, isTrouble, ...actions) {
  const className = isTrouble ? "notice trouble" : "notice";
  return element("div", className, element("span", "", text), ...actions);
}

function presentReport() {
  return state.report?.text && state.report.about === form() ? state.report : null;
}

function drawNotices(outage, unkept, isBusy, report) {
  const notices = outage ? [notice(outage, true)] : [];
  for (const [what, why] of Object.entries(unkept)) {
    if (why) notices.push(notice(`This browser cannot keep ${what} over a reload: ${why}`, true));
  }
  const dismiss = button("Dismiss", () => update({ report: null }));
  if (isBusy) notices.push(notice("Working…", false));
  else if (report) notices.push(notice(report.text, report.isTrouble, dismiss));
  redraw(byId("notices"), notices);
}

// Gives the edits of another path's draft under this path's names, if they began as its texts.
function renamedEdits({ files }) {
  const renamed = files.map(([name, edit]) => {
    const isSource = (each) => canSave(each) && diskText(each) === edit.base;
    return [[name, ...fileNames()].find(isSource), edit];
  });
  const names = new Set(renamed.map(([name]) => name));
  return names.has(undefined) || names.size < files.length ? null : renamed;
}

function downloadEdits({ files, title }) {
  for (const [name, { text }] of files) {
    download(encoded(text), name === UNSAVED ? (title ?? name) : name.split("/").at(-1));
  }
}

// Gives the label and the action of the button that brings a draft's edits back.
function rescueOf(draft) {
  if (isOfThisPath(draft)) return ["Open them", () => openDraft(draft)];
  const files = renamedEdits(draft);
  if (!files) return ["Download them", () => downloadEdits(draft)];
  const move = () => {
    openDraft({ ...draft, files });
    discard(draft);
  };
  return ["Move them here", move];
}

// Gives an offer of a draft's edits, unless this tab or the disk has them too.
// Edits to another path are done with once they have been downloaded.
function offersOf(draft) {
  const here = fileNames().flatMap((name) => [state.files.get(name).text, diskText(name)]);
  const safe = isOfThisPath(draft) ? here : [...here, draft.downloaded?.text];
  const names = draft.files.filter(([, { text }]) => !safe.includes(text)).map(([name]) => name);
  if (!names.length) return [];
  const time = new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const what = draft.time ? `${draft.title}, from ${time}` : names.join(", ");
  const actions = [
    button(...rescueOf(draft), { title: "This tab's edits are kept too", once: true }),
    button("Discard them", () => discard(draft), { once: true }),
  ];
  return [notice(`This browser also keeps edits to ${what}.`, false, ...actions)];
}

view(() => [state.outage, state.unkept, state.isBusy, presentReport()], drawNotices, {
  isEarly: true,
});
view(
  () => [state.drafts, state.files],
  (drafts) => redraw(byId("drafts"), drafts.flatMap(offersOf)),
);
