// The list of URLs, a page at a time.
import { SIGNS, byId, download, element, enable, number, onPress, verdictOf } from "./dom.js";
import { Listbox } from "./listbox.js";
import { PAGE, askAboutList, list, narrowing, openedIndex, rows } from "./questions.js";
import { state, update, view } from "./state.js";
import { complain } from "./work.js";

const LONGEST_URL = 240; // characters

const listbox = new Listbox(byId("rows"), open, move);
let wanted = null; // the position that the keys have moved to, while its page is on the way

// URLs of one site differ mostly at the end, so a very long one is cut in the middle.
function shortened(url) {
  const characters = [...url];
  if (characters.length <= LONGEST_URL) return url;
  return characters.toSpliced(LONGEST_URL / 2, characters.length - LONGEST_URL, "…").join("");
}

function row({ url, accepted, cause, changed, normalized }) {
  const verdict = verdictOf(accepted);
  const sign = Object.assign(element("b", verdict, SIGNS[verdict]), {
    role: "img",
    ariaLabel: verdict,
  });
  const node = element("div", "", sign, element("code", "url", shortened(url)));
  if (changed) node.append(element("mark", "", `newly ${verdict}`));
  node.append(element("small", "", cause));
  if (normalized) node.append(element("code", "normalized", `→ ${shortened(normalized)}`));
  node.title = `${url}\n${cause}`;
  return node;
}

function drawRows({ error, total = 0, offset = 0, rows: page = [] }) {
  listbox.fill(page.map(row));
  const range = `${number(offset + 1)}–${number(offset + page.length)} of ${number(total)}`;
  byId("range").textContent = error ?? (total ? range : "No URL fits.");
  enable(byId("previous"), offset > 0);
  enable(byId("next"), offset + PAGE < total);
  const at = wanted === null ? null : wanted - offset;
  wanted = null;
  if (at !== null && page.length) queueMicrotask(() => open(listbox.point(at)));
}

function markOpened(page = [], index) {
  for (const [at, node] of [...byId("rows").children].entries()) {
    node.ariaSelected = String(page[at].index === index);
  }
}

function open(at) {
  if (rows.answer)
    update({ opened: { list: list.answer.list, index: rows.answer.rows[at].index } });
}

function move(step) {
  if (!rows.last?.total || (!rows.answer && wanted === null)) return;
  const { offset, total } = rows.last;
  const position = Math.min(Math.max((wanted ?? offset + listbox.at) + step, 0), total - 1);
  const start = position - (position % PAGE);
  if (start === offset && rows.answer) return open(listbox.point(position - offset));
  wanted = position;
  update({ offset: start });
}

async function downloadUrls() {
  const narrow = narrowing();
  const { error, bytes } = await askAboutList("download", { narrow });
  if (error) complain(error);
  else download(bytes, `${narrow.verdict ?? "urls"}.txt`);
}

view(
  () => [state.narrow, state.offset, list.last],
  () => listbox.rewind(),
);
view(
  () => [rows.last],
  (answer) => drawRows(answer ?? {}),
);
view(() => [rows.last?.rows, openedIndex()], markOpened);
view(
  () => [rows.answer],
  (answer) => enable(byId("download-urls"), answer && !answer.error),
);
onPress(byId("previous"), () => update({ offset: rows.last.offset - PAGE }));
onPress(byId("next"), () => update({ offset: rows.last.offset + PAGE }));
onPress(byId("download-urls"), downloadUrls);
