// Brings a change on disk into an edited file. Where the two overlap, the user chooses.
import { button, byId, element, enable, redraw } from "./dom.js";
import { rewrite } from "./history.js";
import { conflicts, merge } from "./questions.js";
import { state, update, view } from "./state.js";
import { fileNames, isBehind, report } from "./work.js";

// Gives the file with all that merges cleanly, and with these `lines` for the `chosen` conflict.
// Any other conflict keeps its old base, so it is found again.
function mergedFile(regions, chosen, lines) {
  const settled = (region) => (region === chosen ? lines : region.merged);
  const text = regions.flatMap((region) => settled(region) ?? region.mine);
  const base = regions.flatMap((region) => (settled(region) ? region.theirs : region.base));
  return { text: text.join("\n"), base: base.join("\n") };
}

function takeCleanMerge(answer) {
  if (answer !== merge.answer) return;
  update({ files: new Map(state.files).set(answer.name, mergedFile(answer.regions)) });
  report(`${answer.name} changed on disk. That change is merged with your edit.`);
}

function side(title, lines) {
  const text = element("pre", lines.length ? "" : "quiet", lines.join("\n") || "(nothing)");
  return element("div", "", element("h3", "", title), text);
}

function conflict({ name, regions }, region) {
  const before = regions.slice(0, regions.indexOf(region)).flatMap(({ mine }) => mine);
  const choice = (label, lines) => {
    const choose = () => rewrite([[name, mergedFile(regions, region, lines)]]);
    return button(label, choose, { once: true });
  };
  const choices = [
    choice("Keep mine", region.mine),
    choice("Take the disk's", region.theirs),
    choice("Keep both", [...region.mine, ...region.theirs]),
  ];
  const sides = [
    side(`Yours, line ${before.length + 1}`, region.mine),
    side("On disk", region.theirs),
  ];
  return element("div", "conflict", ...sides, element("div", "chips", ...choices));
}

// While the user types in a file that is in conflict, its last conflicts stay in view.
view(
  () => [merge.answer, merge.last, fileNames().some(isBehind)],
  (answer, last, isPending) => {
    if (answer?.regions && !conflicts().length) queueMicrotask(() => takeCleanMerge(answer));
    const shown = answer ?? (isPending ? last : null);
    const unsettled = shown?.regions?.filter(({ merged }) => !merged) ?? [];
    const error = answer?.error ? [element("p", "error", answer.error)] : [];
    redraw(byId("conflicts"), [...error, ...unsettled.map((region) => conflict(shown, region))]);
    enable(byId("conflicts"), answer);
  },
);
