// Keeps the work in the browser, apart for each served path.
// Each tab writes a draft of its own to web storage, which is done before a reload can begin, and
// never writes another tab's. A list of URLs is too large for that, and goes to IndexedDB.
import { state, update, view } from "./state.js";
import { downloadName } from "./work.js";

const PREFIX = "wildfilter-draft:";
const OLD_PREFIX = "wildfilter:"; // of release 0.1
const UNEDITED_MS = 30 * 24 * 3600 * 1000; // how long a draft with no edit in it is kept

const lists = new Map(); // id -> bytes, for the lists that this tab has used
let tab = crypto.randomUUID(); // new at each load, since a duplicated tab shares all else
let kept = { work: null, time: 0 }; // this tab's work as JSON, and when it last changed

const pathKey = (opening) => `${PREFIX}${opening.key}:`;
const ownKey = () => pathKey(state.opening) + tab;
const asJson = ({ files, settings, source }) => JSON.stringify({ files, settings, source });

function setUnkept(what, error) {
  if (state.unkept[what] === error?.message) return;
  // This may be called while the views are being drawn.
  queueMicrotask(() => update({ unkept: { ...state.unkept, [what]: error?.message } }));
}

// Runs an action on web storage, which may be full or turned off.
function guarded(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    setUnkept("your edits", error);
  }
}

// Gives the drafts whose keys start with the prefix, the latest first.
function draftsUnder(prefix) {
  const stored = guarded(() => Object.entries(localStorage)) ?? [];
  return stored
    .filter(([key]) => key.startsWith(prefix))
    .map(([key, json]) => ({ key, ...JSON.parse(json) }))
    .sort((one, other) => other.time - one.time);
}

// Release 0.1 kept no base for an edit, so it cannot be merged, but it can be downloaded.
function upgraded({ key, files }) {
  const edits = files.filter(({ edit }) => edit !== null);
  return { key, files: edits.map(({ name, edit }) => [name, { text: edit }]) };
}

export function otherDrafts() {
  const drafts = [...draftsUnder(PREFIX), ...draftsUnder(OLD_PREFIX).map(upgraded)];
  return drafts.filter(({ key }) => !key.endsWith(tab));
}

export const isOfThisPath = ({ key }) => key.startsWith(pathKey(state.opening));

// Gives the draft to start from: the tab's own after a reload, or else the latest.
export function startingDraft(opening) {
  const own = guarded(() => sessionStorage.getItem(pathKey(opening)));
  return own ? JSON.parse(own) : draftsUnder(pathKey(opening))[0];
}

// Goes on with a draft under a new key, so that the tab's present work stays as a draft too.
export function takeOver(draft, opening) {
  tab = crypto.randomUUID();
  kept = { work: asJson(draft), time: draft.time };
  for (const each of draftsUnder(pathKey(opening))) {
    const isExpired = !each.files.length && Date.now() - each.time > UNEDITED_MS;
    if (isExpired || asJson(each) === kept.work) localStorage.removeItem(each.key);
  }
}

export function discard(draft) {
  localStorage.removeItem(draft.key);
  update({ drafts: otherDrafts() });
}

function keepWork() {
  const { settings, source, downloaded, opening } = state;
  const files = [...state.files].filter(([, { text, base }]) => text !== base);
  const work = asJson({ files, settings, source });
  if (work !== kept.work) kept = { work, time: kept.work ? Date.now() : 0 };
  const title = opening.title || downloadName();
  const about = { title, run: opening.run, time: kept.time };
  const json = JSON.stringify({ files, settings, source, downloaded, ...about });
  guarded(() => {
    sessionStorage.setItem(pathKey(opening), json);
    localStorage.setItem(ownKey(), json);
    setUnkept("your edits", null);
  });
}

function inLists(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("wildfilter");
    opening.onupgradeneeded = () => opening.result.createObjectStore("lists");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("lists", mode);
      const request = act(transaction.objectStore("lists"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

// Stores a list and gives its id. The lists that no draft names any more make room for it.
export async function storeList(bytes) {
  const id = crypto.randomUUID();
  const named = new Set(draftsUnder(PREFIX).map(({ source }) => source.file?.id));
  lists.clear();
  lists.set(id, bytes);
  const written = inLists("readwrite", (store) => {
    store.getAllKeys().onsuccess = ({ target }) => {
      for (const old of target.result) if (!named.has(old)) store.delete(old);
    };
    return store.put(bytes, id);
  });
  setUnkept("the URLs", await written.then(() => null).catch((error) => error));
  return id;
}

export async function storedList(id) {
  const read = () => inLists("readonly", (store) => store.get(id));
  return lists.get(id) ?? read().catch((error) => setUnkept("the URLs", error));
}

view(() => [state.files, state.settings, state.source, state.downloaded], keepWork);
addEventListener("storage", () => update({ drafts: otherDrafts() }));
// A newer tab may have taken this one's draft over.
addEventListener("pagehide", () => state.opening && keepWork());
addEventListener("beforeunload", (event) => {
  if (Object.values(state.unkept).some(Boolean)) event.preventDefault();
});
