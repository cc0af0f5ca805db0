// What is wrong with the filter: the errors that stop it from loading, and lint's findings.
import { button, byId, element, number, redraw } from "./dom.js";
import { goTo, placeButton, shownFile } from "./editor.js";
import { editButton } from "./files.js";
import { check, findings } from "./questions.js";
import { WITH_ERRORS, change } from "./settings.js";
import { view } from "./state.js";

const FIX_LABELS = { safe: "Fix", unsafe: "Fix (may change verdicts)" };

function item({ id, code, severity, message, fix, example, place, fixable }) {
  const text = element("div", "", element("b", severity, severity), " ");
  if (place) text.append(placeButton(place), " ");
  text.append(message, " ", element("code", "quiet", code));
  if (fix) text.append(element("small", "", `Fix: ${fix}`));
  if (example) text.append(element("small", "", `Example: ${example}`));
  text.addEventListener("click", () => {
    if (place && findings.answer && getSelection().isCollapsed) goTo(place);
  });
  const node = element("li", place ? "placed" : "", text);
  if (fixable) node.append(editButton(FIX_LABELS[fixable], "fix", { finding: id }, { key: id }));
  return node;
}

function drawFindings({ error, findings = [], more }) {
  const items = findings.map(item);
  if (more)
    items.push(element("li", "quiet", `And ${number(more)} more, which wildfilter lint lists.`));
  if (!items.length) items.push(element("li", error ? "error" : "quiet", error ?? "None."));
  redraw(byId("findings"), items);
}

function drawErrors({ error, field, errors = [], likely_format: likely }) {
  const items = (likely ? errors.slice(0, 1) : errors).map(({ place, message, hint }) => {
    const node = element("p", "", ...(place ? [placeButton(place), " "] : []), message);
    // A hint for this format would damage a text that is in another.
    if (hint && !likely) node.append(element("small", "", `Hint: ${hint}`));
    return node;
  });
  if (error && !items.length && !WITH_ERRORS.includes(field)) items.push(element("p", "", error));
  if (likely) {
    const offer = button(`Switch to ${likely}`, () => change("format", likely), {
      className: "primary",
    });
    items.unshift(element("p", "offer", `This looks like the format ${likely}. `, offer));
  }
  redraw(byId("error"), items);
}

view(
  () => [findings.last],
  (answer) => answer && drawFindings(answer),
);
view(
  () => [check.last],
  (answer) => answer && drawErrors(answer),
);

// A flag in the editor's gutter leads to its finding: to the Fix button, if there is one.
byId("gutter").addEventListener("mousedown", ({ target }) => {
  if (!target.matches(".flagged")) return;
  const line = Number(target.closest(".line").dataset.line);
  const isHere = ({ place }) => place?.file === shownFile() && place.line === line;
  const node = byId("findings").children[findings.answer?.findings?.findIndex(isHere)];
  if (node) [...node.querySelectorAll("button")].at(-1).focus();
});
