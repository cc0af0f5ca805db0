// The layer under the editor's transparent text, and its gutter. Only lines in view are drawn.
import { byId, element, number, plural, verdictOf } from "./dom.js";

export const LINE_PX = 22; // as --line in editor.css
const LONGEST_PAINTED = 5000; // a longer line is drawn without colours

// layer -> file -> {lines, byLine}. `lines` is the text that the layer's marks were made for.
const layers = { tokens: new Map(), rules: new Map(), findings: new Map(), errors: new Map() };

// Each mark has a `place`, and is drawn on every line of it.
export function setLayer(name, marks, files) {
  const layer = (layers[name] = new Map());
  for (const mark of marks.filter((each) => each.place && each.place.file in files)) {
    const { file, line, end_line, end_column } = mark.place;
    if (!layer.has(file)) layer.set(file, { lines: files[file].split("\n"), byLine: new Map() });
    const { byLine } = layer.get(file);
    const last = Math.max(line, end_column === 1 ? end_line - 1 : end_line);
    for (let at = line; at <= last; at++) {
      if (!byLine.has(at)) byLine.set(at, []);
      byLine.get(at).push(mark);
    }
  }
}

// Until the next answer, a line keeps its marks if it is unchanged, counting from either end.
function marksOn(name, file, lines, line) {
  const made = layers[name].get(file);
  if (!made) return [];
  const fromEnd = line + made.lines.length - lines.length;
  const then = [line, fromEnd].find((at) => made.lines[at - 1] === lines[line - 1]);
  return (made.byLine.get(then) ?? []).map((mark) => ({
    ...mark,
    begins: mark.place.line === then,
    start: mark.place.line === then ? mark.place.column - 1 : 0,
    stop: mark.place.end_line === then ? mark.place.end_column - 1 : Infinity,
  }));
}

function paintedLine(text, marks) {
  if (text.length > LONGEST_PAINTED) return [text];
  const characters = [...text]; // columns count code points
  const edges = marks.flatMap((mark) => [mark.start, mark.stop]);
  const inside = edges.filter((edge) => edge < characters.length);
  const cuts = [...new Set([0, ...inside, characters.length])].sort((a, b) => a - b);
  return cuts.slice(1).map((stop, at) => {
    const covering = marks.filter((mark) => mark.start <= cuts[at] && stop <= mark.stop);
    const styles = covering.map((mark) => mark.style);
    return element("span", styles.join(" "), characters.slice(cuts[at], stop).join(""));
  });
}

// The server names only the rules that decide something. Any other is known by its sign.
function count(covering, tokens) {
  // A line that rejects may also begin the whole expression, which is what accepts.
  const beginning = covering.filter((rule) => rule.begins);
  const rejecting = beginning.filter((rule) => !rule.accepted);
  const rules = rejecting.length ? rejecting : beginning;
  const isRule = tokens.some(({ style }) => ["token-accept", "token-reject"].includes(style));
  const isIdle = isRule && !covering.length && layers.rules.size > 0;
  if (!rules.length) return element("span", "count", isIdle ? "0" : "");
  const total = rules.reduce((sum, rule) => sum + rule.count, 0);
  const node = element("span", `count ${verdictOf(rules[0].accepted)}`, number(total));
  node.title = rules.map((rule) => `${rule.label}: ${plural(rule.count, "URL")}`).join("\n");
  if (rules.length === 1) node.dataset.rule = rules[0].id;
  return node;
}

// `isNew(text)` tells whether a line is one that the disk does not have.
export function paint(file, lines, area, currentLine, isNew) {
  const first = Math.floor(area.scrollTop / LINE_PX);
  const last = Math.min(lines.length, first + Math.ceil(area.clientHeight / LINE_PX) + 1);
  const rows = [];
  const margins = [];
  for (let line = Math.max(first, 1); line <= last; line++) {
    const marks = (name) => marksOn(name, file, lines, line);
    const faults = [...marks("errors"), ...marks("findings")];
    const current = line === currentLine ? " current" : "";
    const pieces = paintedLine(lines[line - 1], [...marks("tokens"), ...faults]);
    const row = element("div", `line${current}`, element("span", "text", ...pieces));
    const label = element("span", "number", String(line));
    const fault = faults.find((each) => each.begins);
    if (fault) {
      row.append(element("span", `aside ${fault.severity}`, fault.message));
      label.classList.add("flagged", fault.severity);
      label.title = faults.map((each) => each.message).join("\n");
    }
    const margin = element("div", `line${current}`, count(marks("rules"), marks("tokens")), label);
    margin.classList.toggle("new", isNew(lines[line - 1]));
    margin.dataset.line = row.dataset.line = line;
    rows.push(row);
    margins.push(margin);
  }
  byId("paint").replaceChildren(...rows);
  byId("gutter").replaceChildren(...margins);
  const down = (Math.max(first, 1) - 1) * LINE_PX - area.scrollTop;
  byId("editor").style.setProperty("--down", `${down}px`);
  byId("editor").style.setProperty("--across", `${-area.scrollLeft}px`);
}
