// The rules that survey suggests. They are asked for only while their pane is unfolded.
import { narrowTo } from "./counts.js";
import { button, byId, element, plural, redraw } from "./dom.js";
import { blockButtons } from "./files.js";
import { counts, survey } from "./questions.js";
import { state, update, view } from "./state.js";

const MOST_FAMILIES = 8;

const pane = byId("survey-pane");

function item({ expression, commented, count, why, examples }) {
  const show = () => {
    narrowTo({ matching: expression, ...(counts().rejected && { verdict: "accepted" }) });
    byId("rows").scrollIntoView({ block: "nearest" });
  };
  const options = { className: "link", key: `show ${expression}`, title: "List these URLs" };
  const link = button(plural(count, "URL"), show, options);
  const heading = [link, " ", element("code", "", expression)];
  const details = [why, examples[0]].map((text) => element("small", "", text));
  const block = blockButtons("Block", { block: [commented] }, { key: expression });
  return element("li", "", element("div", "", ...heading, ...details), ...block);
}

function blockAll(suggestions, blocked) {
  const block = suggestions.map(({ commented }) => commented);
  const text = `${plural(suggestions.length, "rule")} would block ${plural(blocked, "URL")}.`;
  return element("li", "", text, ...blockButtons("Block all", { block }, { className: "primary" }));
}

// The largest families of the other URLs, among which a user may know a trap that survey does not.
function others(families) {
  const lines = families.slice(0, MOST_FAMILIES).map(({ name, count }) => {
    return element("small", "", `${plural(count, "URL")} `, element("code", "", name));
  });
  return element("li", "", element("div", "", "No rule explains these:", ...lines));
}

function drawSuggestions(answer) {
  const { error, total, blocked, suggestions = [], notes = [], unexplained = [] } = answer;
  let instead = `No trap was found among ${plural(total ?? 0, "accepted URL")}.`;
  if (!total) instead = "The filter accepts none of these URLs, so there is nothing to survey.";
  if (!counts().total) instead = "Open a crawl's log, or a list of its URLs.";
  const remarks = suggestions.length ? notes : [error ?? instead, ...notes];
  redraw(byId("suggestions"), [
    ...(suggestions.length > 1 ? [blockAll(suggestions, blocked)] : []),
    ...suggestions.map(item),
    ...remarks.map((text) => element("li", "quiet", text)),
    ...(unexplained.length ? [others(unexplained)] : []),
  ]);
}

view(
  () => [survey.last],
  (answer) => answer && drawSuggestions(answer),
);
view(
  () => [state.isSurveying],
  (isOpen) => (pane.open = isOpen),
);
pane.addEventListener("toggle", () => update({ isSurveying: pane.open }));
