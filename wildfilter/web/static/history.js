// Undo and redo, for all files together. The browser's own history cannot span them, and forgets
// a text that a button has changed.
import { state, update, updateTyping } from "./state.js";
import { overDisk } from "./work.js";

const MOST_STEPS = 200;
const BURST_MS = 700; // keystrokes that are this close together are undone together

// A step is the files as they were. It keeps their bases, so going back to before a change on disk
// merges that change again, and cannot erase it.
let past = [];
let future = [];
let lastKeystroke = null;

function remember() {
  past = [...past.slice(-MOST_STEPS), state.files];
  future = [];
}

// `continues` marks a further part of one insertion: Chromium reports each of its lines apart.
export function typeInto(name, text, { inputType, continues }) {
  const now = performance.now();
  const isSameKind = lastKeystroke?.name === name && lastKeystroke.inputType === inputType;
  const isKey = Math.abs(text.length - state.files.get(name).text.length) <= 1;
  const isInBurst = isSameKind && isKey && now - lastKeystroke.time < BURST_MS;
  if (!isInBurst && !continues) remember();
  lastKeystroke = isKey ? { name, inputType, time: now } : null;
  updateTyping({ files: new Map(state.files).set(name, { ...state.files.get(name), text }) });
}

// Takes the new files, and shows the first one that differs.
function showChange(files) {
  const differs = ([name, { text }]) => text !== state.files.get(name)?.text;
  const [shown] = [...files].find(differs) ?? [state.shown];
  lastKeystroke = null;
  update({ files, shown });
}

// Replaces some files, given as [name, {text, base}], in one step.
export function rewrite(changes) {
  remember();
  showChange(overDisk(new Map([...state.files, ...changes]), state.opening));
}

function travel(from, to) {
  if (!from.length) return;
  to.push(state.files);
  showChange(overDisk(from.pop(), state.opening));
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

// After a save, the steps that began as the file's old text count as edits of its new one.
export function rebaseHistory(rebase) {
  [past, future] = [past.map(rebase), future.map(rebase)];
  lastKeystroke = null;
}

export function forgetHistory() {
  [past, future] = [[], []];
}
