// The notices. Each is shown for as long as the state makes it true.
import { openDraft } from "./disk.js";
import { button, byId, element, redraw } from "./dom.js";
import { state, update, view } from "./state.js";
import { discard } from "./storage.js";
import { diskText, form } from "./work.js";

function notice(text, isTrouble, ...actions) {
  return element(
    "div",
    isTrouble ? "notice trouble" : "notice",
    element("span", "", text),
    ...actions,
  );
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

// Gives an offer of another tab's edits, unless this tab or the disk has them too.
function offersOf(draft) {
  const isElsewhere = ([name, { text }]) =>
    text === state.files.get(name)?.text || text === diskText(name);
  const names = draft.files.filter((file) => !isElsewhere(file)).map(([name]) => name);
  if (!names.length) return [];
  const time = new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const text = `Another tab has unsaved edits to ${names.join(", ")}, from ${time}.`;
  const actions = [
    button("Open them", () => openDraft(draft), {
      title: "This tab's edits are kept too",
      once: true,
    }),
    button("Discard them", () => discard(draft), { once: true }),
  ];
  return [notice(text, false, ...actions)];
}

view(() => [state.outage, state.unkept, state.isBusy, presentReport()], drawNotices, {
  isEarly: true,
});
view(
  () => [state.drafts, state.files],
  (drafts) => redraw(byId("drafts"), drafts.flatMap(offersOf)),
);
