// The page's one state. Only `update` changes it, and all that is on screen is drawn from it.
// Its values are replaced and never altered, so that a change shows in their identity.
const PAUSE_MS = 120;

export const state = {
  // The user's work, which the browser keeps.
  files: new Map(), // name -> {text, base}: what is typed, and the disk's text that it began as
  settings: {}, // the controls that the user has changed, by id
  source: { kind: "typed", typed: "", file: null, options: {} }, // where the URLs come from
  downloaded: null, // {name, text}: the last edit that was downloaded

  // What the user is looking at.
  shown: null, // the name of the file in the editor
  narrow: {}, // the conditions that a listed URL must meet
  offset: 0, // of the first listed URL
  opened: null, // {list, index}: the row that is explained
  isSurveying: false,

  // What the page knows of the world.
  opening: null, // the server's last word on itself and the served files
  outage: null, // why the server cannot be asked
  listsLost: 0, // how often the server has had to be sent the URLs again
  drafts: [], // the work of other tabs, and on other paths
  unkept: {}, // what the browser could not store -> why
  report: null, // {text, isTrouble, about}: what the last action did, and the filter that it left
  isBusy: false, // an edit or a save is on its way
  isTyping: false,
};

const views = [];
const earlyViews = [];
let pause;

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const refresh of state.opening ? views : earlyViews) refresh();
}

// An update for a keystroke. The server is asked only once the typing pauses.
export function updateTyping(changes) {
  clearTimeout(pause);
  pause = setTimeout(() => update({ isTyping: false }), PAUSE_MS);
  update({ ...changes, isTyping: true });
}

export function areSame(values, others) {
  return values.length === others?.length && values.every((value, at) => value === others[at]);
}

// Gives a function that returns `compute(...select())`, computed anew only when a value changes.
export function derived(select, compute) {
  let inputs, result;
  return () => {
    const values = select();
    if (!areSame(values, inputs)) {
      inputs = values;
      result = compute(...values);
    }
    return result;
  };
}

// Calls `draw(...select())` after each update that changes one of the selected values.
// Only an early view is drawn before the server has first answered.
export function view(select, draw, { isEarly = false } = {}) {
  const refresh = derived(select, draw);
  views.push(refresh);
  if (isEarly) earlyViews.push(refresh);
}
