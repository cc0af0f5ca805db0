// The counts by verdict, rule and host, and the narrowing of the list that they control.
import {
  SIGNS,
  button,
  byId,
  element,
  enable,
  number,
  onPress,
  redraw,
  setValue,
  verdictOf,
} from "./dom.js";
import { Listbox } from "./listbox.js";
import { counts, narrowing } from "./questions.js";
import { update, view } from "./state.js";

const VERDICTS = ["accepted", "rejected", "undecided", "newly_rejected", "newly_accepted"];
const ALWAYS_SHOWN = ["accepted", "rejected"];
const MOST_RULES = 500;

const ruleList = new Listbox(byId("rules"), (at) => toggleNarrow("rule", counts().rules[at].id));
const hostList = new Listbox(byId("hosts"), (at) => toggleNarrow("host", counts().hosts[at].host));

// The open row closes, since it may not be among the rows that are left.
export function narrowTo(narrow) {
  update({ narrow, offset: 0, opened: null });
}

export function toggleNarrow(name, value) {
  const { [name]: present, ...others } = narrowing();
  narrowTo(present === value ? others : { ...others, [name]: value });
}

function chip(name, value, label, className) {
  const node = button(label, () => toggleNarrow(name, value), {
    key: value,
    className: `chip ${className}`,
  });
  node.ariaPressed = String(narrowing()[name] === value);
  return node;
}

function verdictChip(verdict) {
  const label = `${number(counts()[verdict] ?? 0)} ${verdict.replace("_", " ")}`;
  const node = chip("verdict", verdict, label, verdict);
  if (verdict.startsWith("newly")) node.title = "Against the filter as it was last opened or saved";
  return node;
}

function option(label, isChosen, ...figures) {
  const node = element("div", "", element("code", "", label), ...figures);
  return Object.assign(node, { title: label, ariaSelected: String(isChosen) });
}

function figure(count, verdict) {
  return element("b", verdict, count ? `${SIGNS[verdict]} ${number(count)}` : "");
}

function drawCounts(counted, narrow) {
  const { total, compared, rules, hosts, host_count } = counted;
  const isShown = (each) => counted[each] || ALWAYS_SHOWN.includes(each) || narrow.verdict === each;
  const matching = narrow.matching
    ? [chip("matching", narrow.matching, narrow.matching, "matching")]
    : [];
  redraw(byId("verdicts"), [...VERDICTS.filter(isShown).map(verdictChip), ...matching]);

  const listed = rules.slice(0, MOST_RULES);
  ruleList.fill(
    listed.map(({ id, label, count, accepted }) => {
      return option(label, id === narrow.rule, figure(count, verdictOf(accepted)));
    }),
  );
  hostList.fill(
    hosts.map((each) => {
      const figures = Object.keys(SIGNS).map((verdict) => figure(each[verdict], verdict));
      return option(each.host || "(no host)", each.host === narrow.host, ...figures);
    }),
  );
  const some = (shown, all) => (shown < all ? `, the largest ${shown} of ${number(all)}` : "");
  byId("rules-title").textContent = `By rule${some(listed.length, rules.length)}`;
  byId("hosts-title").textContent = `By host${some(hosts.length, host_count)}`;

  const remark = compared
    ? ""
    : "Changes are not counted: the filter did not load as it was opened.";
  byId("summary").textContent = total ? remark : "Add some URLs to see their verdicts.";
  byId("verdicts-card").classList.toggle("empty", !total);
  setValue(byId("search"), narrow.search ?? "");
  enable(byId("widen"), Object.keys(narrow).length);
}

view(() => [counts(), narrowing()], drawCounts);
byId("search").addEventListener("input", ({ target }) => {
  const { search, ...others } = narrowing();
  narrowTo(target.value ? { ...others, search: target.value } : others);
});
onPress(byId("widen"), () => narrowTo({}));
