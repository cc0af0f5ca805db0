// All that the page asks the server, what each answer depends on, and when it is wanted.
import { Question, post, upload } from "./server.js";
import { derived, state } from "./state.js";
import { storedList } from "./storage.js";
import { diskText, fileNames, form, isBehind, setting, sourceKind } from "./work.js";

export const PAGE = 100; // rows
const FEW = 10; // the first of so few URLs is opened unasked
const NO_URLS = { list: "", total: 0 };

export const list = new Question({
  about() {
    const { opening, listsLost, source } = state;
    const kind = sourceKind();
    return [kind, source[kind], source.options, opening.run, listsLost];
  },
  async ask(kind, content, options) {
    if (kind === "served") return state.opening.urls;
    if (kind === "typed") return content.trim() ? upload(content, options) : NO_URLS;
    const bytes = await storedList(content.id);
    if (bytes) return upload(bytes, { name: content.name, ...options });
    return { error: "The browser no longer has this list. Open it again." };
  },
});

export const askAboutList = (route, values) => {
  return post(route, { ...form(), list: list.answer?.list ?? "", ...values });
};

export const check = new Question({
  about: () => [form(), list.answer],
  when: () => list.answer,
  ask: () => askAboutList("check"),
});

// The other questions wait for this, so that the counts have the server to themselves.
const loads = () => check.answer && !check.answer.error;
const hasUrls = () => loads() && check.answer.total > 0;

// The latest counts. They stay on screen while the filter has an error.
let counted = { total: 0, rules: [], passed: [], hosts: [] };
export function counts() {
  if (check.last && !check.last.error) counted = check.last;
  return counted;
}

// The user's conditions, without any for a rule or a host that is no longer there.
export const narrowing = derived(
  () => [state.narrow, counts()],
  ({ rule, host, ...others }, { rules, passed, hosts }) => ({
    ...others,
    ...([...rules, ...passed].some(({ id }) => id === rule) && { rule }),
    ...(hosts.some((each) => each.host === host) && { host }),
  }),
);

export const rows = new Question({
  about: () => [narrowing(), state.offset, form(), list.answer],
  when: hasUrls,
  ask: (narrow, offset) => askAboutList("rows", { narrow, offset, limit: PAGE }),
});

// The index in the whole list of the URL that is explained, or null.
export function openedIndex() {
  const { list: id, total } = list.last ?? NO_URLS;
  if (state.opened && state.opened.list === id) return state.opened.index;
  return total && total <= FEW && !Object.keys(narrowing()).length ? 0 : null;
}

export const explanation = new Question({
  about: () => [openedIndex(), form(), list.answer],
  when: () => hasUrls() && openedIndex() !== null,
  ask: (index) => askAboutList("explain", { index }),
});

export const findings = new Question({
  about: () => [form()],
  when: loads,
  ask: (filter) => post("lint", filter),
});

export const translation = new Question({
  about: () => [form(), setting("target"), setting("ignore_sizes")],
  when: loads,
  ask: (filter, target, ignore_sizes) => post("translate", { ...filter, target, ignore_sizes }),
});

export const survey = new Question({
  about: () => [form(), list.answer],
  when: () => loads() && state.isSurveying,
  ask: () => askAboutList("survey"),
});

// Files are merged with the disk one at a time.
export const merge = new Question({
  about() {
    const name = fileNames().find(isBehind);
    return [name, state.files.get(name), diskText(name)];
  },
  when: () => fileNames().some(isBehind),
  async ask(name, { base, text }, theirs) {
    return { name, ...(await post("merge", { base, mine: text, theirs })) };
  },
});

export const conflicts = () => merge.answer?.regions?.filter(({ merged }) => !merged) ?? [];
