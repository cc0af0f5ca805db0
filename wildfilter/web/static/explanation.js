// Why the open row got its verdict, and the buttons that block its site or its folder.
import { byId, element, onPress, redraw } from "./dom.js";
import { goTo, placeButton, reveal } from "./editor.js";
import { blockButtons } from "./files.js";
import { explanation, list, openedIndex } from "./questions.js";
import { derived, state, update, view } from "./state.js";

const pane = byId("explanation-pane");
const painted = byId("painted");

function drawExplanation({ error, html, place, block = [] }) {
  const blocks = block.flatMap(({ name, expression, narrower }) => {
    return blockButtons(`Block ${name}`, { block: [expression], narrower }, { title: expression });
  });
  redraw(byId("row-place"), place ? [placeButton(place)] : []);
  redraw(byId("row-actions"), blocks);
  const hadFocus = painted.contains(document.activeElement);
  // The page's only HTML from outside: the server's one renderer has escaped it.
  if (html) painted.innerHTML = html;
  else painted.replaceChildren(element("p", "error", error));
  if (hadFocus) byId("row-actions").focus({ preventScroll: true });
  painted.classList.toggle("placed", Boolean(place));
  for (const box of painted.querySelectorAll(".wf-text")) {
    const decisive = box.querySelector(".wf-decisive");
    if (decisive)
      box.scrollTop = decisive.offsetTop + (decisive.offsetHeight - box.clientHeight) / 2;
  }
}

// Scrolls once for each row that the user opens, and not as an edit changes its explanation.
const bringIntoView = derived(
  () => [state.opened],
  (opened) => {
    if (!opened) return;
    reveal(explanation.answer.place);
    pane.scrollIntoView({ block: "nearest" });
    painted.querySelector(".wf-decisive")?.scrollIntoView({ block: "nearest" });
  },
);

view(
  () => [explanation.last, openedIndex() !== null],
  (answer, isOpen) => {
    pane.hidden = !isOpen;
    if (isOpen && answer) drawExplanation(answer);
  },
);
view(
  () => [explanation.answer, state.opened],
  (answer) => answer && bringIntoView(),
);

painted.addEventListener("click", ({ target }) => {
  const place = explanation.answer?.place;
  if (place && getSelection().isCollapsed && target.closest(".wf-reason, .wf-decisive"))
    goTo(place);
});
onPress(byId("close"), () => {
  update({ opened: { list: list.last.list, index: null } });
  byId("rows").focus();
});
