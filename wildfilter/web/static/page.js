// Starts the page. Each module that is imported for its effect draws one part from the state.
import "./conflicts.js";
import "./explanation.js";
import "./findings.js";
import "./notices.js";
import "./rows.js";
import "./sources.js";
import "./suggestions.js";
import "./translation.js";
import { watch } from "./disk.js";
import { byId, enable } from "./dom.js";
import { check, explanation, findings, rows, survey, translation } from "./questions.js";
import { state, view } from "./state.js";

// A pane is out of date while it has no answer for the state as it is now.
const PANES = {
  "counts-pane": check,
  "rows-pane": rows,
  "explanation-pane": explanation,
  "findings-pane": findings,
  "translation-pane": translation,
  "survey-pane": survey,
};

for (const [id, question] of Object.entries(PANES)) {
  view(
    () => [!question.answer],
    (isStale) => {
      byId(id).ariaBusy = String(isStale);
      for (const node of byId(id).querySelectorAll(".result")) enable(node, !isStale);
    },
  );
  byId(id).addEventListener("copy", (event) => {
    if (!question.answer && !event.target.matches?.("input")) event.preventDefault();
  });
}
view(
  () => [Boolean(check.last?.error)],
  (isBroken) => document.body.classList.toggle("broken", isBroken),
);
view(
  () => [state.opening.title],
  (title) => {
    document.title = `${title || "Test Filters"} · wildfilter`;
    byId("title").textContent = title;
    document.body.classList.add("ready");
  },
);
watch();
