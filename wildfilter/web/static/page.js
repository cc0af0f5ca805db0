// Starts the page, asks again after each change, and watches the server and the files on disk.
import { showCounts } from "./counts.js";
import { byId, dismiss, notify, number } from "./dom.js";
import { mark } from "./editor.js";
import { addFiles, openFiles } from "./files.js";
import { findingsPane, showErrors } from "./findings.js";
import { Pane } from "./pane.js";
import { explanationPane, refreshRows, rewind, rowsPane } from "./rows.js";
import { get } from "./server.js";
import { showOffered, showSettings } from "./settings.js";
import { openSource, sendList } from "./sources.js";
import { fileStates, keepWork, keptWork } from "./storage.js";
import { refreshSuggestions, surveyPane } from "./suggestions.js";
import { translationPane } from "./translation.js";
import { on, work } from "./work.js";

const PAUSE_MS = 120;
const WATCH_MS = 1000;

const countsPane = new Pane("counts-pane", "check", showCheck);
const panes = [countsPane, rowsPane, explanationPane, findingsPane, translationPane, surveyPane];
const loads = () => countsPane.answer && !countsPane.answer.error;
let timer;
let mustOpen = true;

function outdate() {
  clearTimeout(timer);
  for (const pane of panes) pane.outdate();
  byId("editor").classList.add("stale");
}

function changed() {
  dismiss("edit"); // what was proved of a button's edit says nothing of the next one
  outdate();
  keepWork();
  const mine = setTimeout(async () => (await sendList()) && mine === timer && countsPane.refresh(), PAUSE_MS);
  timer = mine;
}

function tokenMarks(tokens) {
  return Object.entries(tokens).flatMap(([file, list]) =>
    list.map(([line, column, length, kind]) => ({
      place: { file, line, column, end_line: line, end_column: column + length },
      style: `token-${kind}`,
    })));
}

// The other questions wait for this answer, so that the counts have the server to themselves.
function showCheck(answer) {
  addFiles(answer.new_files ?? {}, answer.new_versions);
  showErrors(answer);
  document.body.classList.toggle("broken", Boolean(answer.error));
  if (answer.tokens) mark("tokens", tokenMarks(answer.tokens));
  if (answer.error) return;
  mark("rules", answer.total ? answer.rules : []);
  byId("editor").style.setProperty("--count-width", answer.total ? `${number(answer.total).length + 2}ch` : "0");
  byId("editor").classList.remove("stale");
  showCounts(answer);
  refreshRows(answer.total);
  findingsPane.refresh();
  translationPane.refresh();
  refreshSuggestions();
  showOffered(answer);
}

function lose({ unreachable, error }) {
  mustOpen = true;
  outdate();
  const text = unreachable ? "The server has stopped. Start wildfilter serve again, and open the address that it prints. Your work is kept." : error;
  if (!byId("notices").textContent.includes(text)) notify("server", text, { isTrouble: true });
}

async function open() {
  const opening = await get("opening");
  if (opening.error) return lose(opening);
  const isSame = opening.key === work.opening?.key;
  const present = isSame ? { files: fileStates(), settings: work.settings, source: work.source } : null;
  // Another filter is served now. The work on this one is kept under its own key.
  if (work.opening && !isSame) return location.reload();
  work.opening = opening;
  const earlier = present ?? keptWork();
  work.settings = earlier?.settings ?? {};
  document.title = `${opening.title || "Test Filters"} · wildfilter`;
  byId("title").textContent = opening.title;
  showSettings();
  openFiles(earlier?.files ?? []);
  await openSource(earlier?.source);
  mustOpen = false;
  dismiss("server");
  document.body.classList.add("ready");
  document.body.classList.toggle("folder", opening.is_folder);
  changed();
}

async function look() {
  const { saves } = work;
  const answer = await get("versions");
  if (answer.error) return lose(answer);
  const isOwnDoing = saves % 2 === 1 || saves !== work.saves;
  const differs = ([name, version]) => version !== work.opening.versions[name];
  if (mustOpen || (!isOwnDoing && Object.entries(answer.versions).some(differs))) await open();
}

async function watch() {
  try {
    if (!document.hidden || mustOpen) await look();
  } finally {
    setTimeout(watch, WATCH_MS);
  }
}

on("changed", changed);
on("unreachable", () => lose({ unreachable: true }));
on("list-lost", () => (mustOpen = true));
on("narrowed", () => {
  rewind();
  if (loads()) rowsPane.refresh();
});
on("target-changed", () => {
  keepWork();
  if (loads()) translationPane.refresh();
});
surveyPane.node.addEventListener("toggle", () => loads() && refreshSuggestions());
watch();
