// The editor: a tab for each file, and one textarea over a painted copy of its text.
import { toggleNarrow } from "./counts.js";
import { button, byId, number, redraw } from "./dom.js";
import { redo, typeInto, undo } from "./history.js";
import { LINE_PX, paint, setLayer } from "./painter.js";
import { check, counts, findings } from "./questions.js";
import { derived, state, update, view } from "./state.js";
import { diskText, downloadName, fileNames, form, isEdited, isOnDisk, isReadOnly } from "./work.js";

const TAB_STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const HISTORY_INPUTS = { historyUndo: undo, historyRedo: redo };
const LONG_HEADING = 10; // lines
const LINES_ABOVE = 2;

const area = byId("text");
const places = new Map(); // name -> the text, caret and scroll with which the file was left
let inArea = null; // the name of the file that the textarea holds
let isInserting = false; // whether the present input has changed the text already

// In a conf folder the rules matter more than the XML that names them.
export function shownFile() {
  const names = fileNames();
  if (names.includes(state.shown)) return state.shown;
  return (state.opening.is_folder && names.find((name) => !name.endsWith(".xml"))) || names[0];
}

const shownText = () => state.files.get(shownFile())?.text ?? "";
const lines = derived(
  () => [shownText()],
  (text) => text.split("\n"),
);
const diskLines = derived(
  () => [diskText(shownFile())],
  (text) => new Set(text?.split("\n")),
);
const lineAt = (offset) => area.value.slice(0, offset).split("\n").length;

function repaint() {
  if (!state.opening) return;
  const current = document.activeElement === area ? lineAt(area.selectionStart) : null;
  paint(shownFile(), lines(), area, current, (line) => !diskLines().has(line));
}

function scrollToLine(line) {
  area.scrollTop = (line - 0.5) * LINE_PX - area.clientHeight / 2;
}

// Many files start with a licence that would fill the editor.
function firstPlace(text) {
  const comments = lines().findIndex((line) => !/^\s*(#|$)/.test(line));
  return { text, caret: 0, top: comments > LONG_HEADING ? (comments - LINES_ABOVE) * LINE_PX : 0 };
}

// Puts the caret at the end of what differs from the old text, and brings its start into view.
function showDifference(old, text) {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  area.setSelectionRange(text.length - tail, text.length - tail);
  scrollToLine(lineAt(head));
}

function drawText(name, text) {
  byId("editor").style.setProperty("--lines", lines().length);
  byId("editor").style.setProperty("--line-digits", String(lines().length).length);
  area.ariaLabel = `Text of ${name}`;
  if (name === inArea && area.value === text) return;
  places.set(inArea, { text: area.value, caret: area.selectionStart, top: area.scrollTop });
  const place = places.get(name) ?? firstPlace(text);
  inArea = name;
  area.value = text;
  area.setSelectionRange(place.caret, place.caret);
  area.scrollTop = place.top;
  if (place.text !== text) showDifference(place.text, text);
}

function tab(name, isShown) {
  const label = isOnDisk() ? name : downloadName(name);
  const className = isEdited(name) ? "edited" : "";
  const node = button(label, () => update({ shown: name }), { key: name, className });
  return Object.assign(node, {
    role: "tab",
    ariaSelected: String(isShown),
    tabIndex: isShown ? 0 : -1,
  });
}

function tokenMarks(tokens) {
  return Object.entries(tokens).flatMap(([file, list]) =>
    list.map(([line, column, length, kind]) => ({
      place: { file, line, column, end_line: line, end_column: column + length },
      style: `token-${kind}`,
    })),
  );
}

function mark(layer, marks) {
  setLayer(layer, marks, form().files);
  repaint();
}

function markChecked({ error, errors = [], tokens, total, rules, passed }) {
  if (tokens) mark("tokens", tokenMarks(tokens));
  const faults = errors.map((each) => ({ ...each, severity: "error", style: "fault-error" }));
  mark("errors", faults);
  if (error) mark("findings", []);
  else mark("rules", total ? [...rules, ...passed] : []);
}

function offsetOf(line, column) {
  const before = lines()
    .slice(0, line - 1)
    .reduce((sum, text) => sum + text.length + 1, 0);
  return before + [...(lines()[line - 1] ?? "")].slice(0, column - 1).join("").length;
}

export function goTo({ file, line, column, end_line, end_column }) {
  if (!state.files.has(file)) return;
  update({ shown: file });
  area.setSelectionRange(offsetOf(line, column), offsetOf(end_line, end_column));
  area.focus();
  scrollToLine(line);
}

// Scrolls to a place if it is in the file that is shown. The caret and the focus stay.
export function reveal(place) {
  if (place?.file === shownFile()) scrollToLine(place.line);
}

export function placeButton(place) {
  const label = state.files.size > 1 ? `${place.file}, line ${place.line}` : `Line ${place.line}`;
  return button(label, () => goTo(place), { className: "link", key: JSON.stringify(place) });
}

view(
  () => [shownFile(), form()],
  (shown) => {
    const tabs = fileNames().map((name) => tab(name, name === shown));
    redraw(byId("tabs"), tabs);
    area.readOnly = !shown || isReadOnly(shown);
    drawText(shown, shownText());
    repaint();
  },
);
view(
  () => [check.answer],
  (answer) => {
    byId("editor").classList.toggle("stale", !answer || Boolean(answer.error));
    const { total } = counts();
    const width = total ? `${number(total).length + 2}ch` : "0";
    byId("editor").style.setProperty("--count-width", width);
    if (answer) markChecked(answer);
  },
);
view(
  () => [findings.answer],
  (answer) => {
    const styled = (finding) => ({ ...finding, style: `fault-${finding.severity}` });
    if (answer) mark("findings", answer.findings?.map(styled) ?? []);
  },
);

area.addEventListener("input", ({ inputType }) => {
  typeInto(inArea, area.value, { inputType, continues: isInserting });
  isInserting = true;
});
area.addEventListener("beforeinput", (event) => {
  isInserting = false;
  if (!(event.inputType in HISTORY_INPUTS)) return;
  event.preventDefault();
  if (document.activeElement === area) HISTORY_INPUTS[event.inputType]();
});
// The keys work wherever the focus is, as on the button just pressed, but a field has its own undo.
document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const isInField =
    event.target !== area && event.target.matches("textarea, input:not([type=checkbox])");
  if (!(event.ctrlKey || event.metaKey) || event.altKey || isInField || !["y", "z"].includes(key))
    return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
});
byId("tabs").addEventListener("keydown", (event) => {
  if (!(event.key in TAB_STEPS)) return;
  const names = fileNames();
  update({ shown: names.at((names.indexOf(shownFile()) + TAB_STEPS[event.key]) % names.length) });
  byId("tabs").querySelector("[aria-selected=true]").focus();
});
// Not "click": pressing takes the focus from the text, which redraws the gutter under the pointer.
byId("gutter").addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (event.target.dataset.rule) toggleNarrow("rule", event.target.dataset.rule);
});
for (const event of ["scroll", "focus", "blur"]) area.addEventListener(event, repaint);
document.addEventListener("selectionchange", () => document.activeElement === area && repaint());
new ResizeObserver(repaint).observe(byId("sheet"));
