// Where the URLs come from: typed, opened from a file, or served. Using one loses no other.
import { button, byId, onPress, plural, redraw, setOptions, setValue } from "./dom.js";
import { list } from "./questions.js";
import { state, updateTyping, view } from "./state.js";
import { storeList } from "./storage.js";
import { sourceKind } from "./work.js";

const LONGEST_TYPED = 200_000; // a textarea with more is slow, so such a paste is held as a file
const LIST_OPTIONS = ["input", "column", "field"];

const box = byId("urls");

function changeSource(change) {
  updateTyping({ source: { ...state.source, ...change }, offset: 0 });
}

async function openFile(name, blob) {
  const id = await storeList(await blob.arrayBuffer());
  changeSource({ kind: "file", file: { id, name }, options: {} });
}

// Gives the name of each list that is at hand, by its kind.
function listNames() {
  const { typed, file } = state.source;
  return {
    typed: typed.trim() && "the typed URLs",
    file: file?.name,
    served: state.opening.urls?.name,
  };
}

function drawSource(kind, { typed, options }, { choices }) {
  setValue(box, typed);
  box.hidden = kind !== "typed" && typed.trim() !== ""; // or they would pass for the URLs in use
  box.rows = kind === "typed" ? 3 : 1;
  setOptions(byId("input"), ["", ...choices.input], options.input ?? "", "(detect)");
  for (const id of LIST_OPTIONS) setValue(byId(id), options[id] ?? "");
  const others = Object.entries(listNames()).filter(([each, name]) => name && each !== kind);
  const use = ([each, name]) =>
    button(`Use ${name}`, () => changeSource({ kind: each, options: {} }));
  redraw(byId("other-lists"), others.map(use));
}

function drawList(kind, answer, last, options) {
  const { error, total, skipped, problems = [] } = last ?? {};
  const name = listNames()[kind];
  const read = error ? name : `${name}: ${plural(total ?? 0, "URL")}`;
  byId("list-name").textContent = kind === "typed" ? "" : answer ? read : `Reading ${name}…`;
  const remarks = error ? [error] : problems;
  const summary = skipped ? [`${plural(skipped, "line")} skipped.`] : [];
  byId("list-problems").textContent = [...summary, ...remarks].join("\n");
  byId("list-problems").classList.toggle("error", Boolean(error));
  const mayHelp = remarks.length > 0 || Object.keys(options).length > 0;
  byId("list-options").hidden = kind === "served" || !mayHelp;
}

view(() => [sourceKind(), state.source, state.opening], drawSource);
view(() => [sourceKind(), list.answer, list.last, state.source.options], drawList);

box.addEventListener("input", () => {
  const isSwitch = sourceKind() !== "typed" && box.value.trim() !== "";
  changeSource({ typed: box.value, ...(isSwitch && { kind: "typed", options: {} }) });
});
box.addEventListener("paste", (event) => {
  const [before, after] = [
    box.value.slice(0, box.selectionStart),
    box.value.slice(box.selectionEnd),
  ];
  const text = before + event.clipboardData.getData("text") + after;
  if (text.length <= LONGEST_TYPED) return;
  event.preventDefault();
  byId("open").focus();
  openFile("Pasted URLs", new Blob([text]));
});
byId("file").addEventListener("change", async () => {
  const [chosen] = byId("file").files;
  if (chosen) await openFile(chosen.name, chosen);
  byId("file").value = "";
});
// A file may be dropped anywhere. The browser would otherwise leave the page to show it.
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const [dropped] = event.dataTransfer.files;
  if (!dropped) return;
  event.preventDefault();
  openFile(dropped.name, dropped);
});
for (const id of LIST_OPTIONS) {
  byId(id).addEventListener("input", () => {
    changeSource({ options: { ...state.source.options, [id]: byId(id).value } });
  });
}
onPress(byId("open"), () => byId("file").click());
