// Users' text is set as text. The only HTML is what the server's one renderer has escaped.
const PAUSE_MS = 150;
const PATIENCE_MS = 15000;
const FIELDS = ["text", "format", "urls", "task", "kind", "size", "agent", "target"];
const VERDICTS = new Map([
  [true, ["✓ Accepted", "accepted"]],
  [false, ["✗ Rejected", "rejected"]],
  [null, ["? Too slow", "error"]],
]);

const byId = (id) => document.getElementById(id);
const opening = await (await fetch("/internal/opening")).json();
let selected = 0;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function form() {
  const values = Object.fromEntries(FIELDS.map((name) => [name, byId(name).value]));
  return { ...values, selected, ignore_sizes: byId("ignore_sizes").checked };
}

// One request at a time for each question, so fast typing cannot pile work up on the server.
function asker(question, show) {
  let busy = false, stale = false;
  return async function ask() {
    stale = busy;
    if (busy) return;
    busy = true;
    let answer;
    try {
      const response = await fetch(`/internal/${question}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(form()),
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      answer = await response.json();
    } catch (error) {
      const slow = error.name === "TimeoutError";
      answer = { error: slow ? "This takes too long." : "The server has stopped: run wildfilter serve." };
    }
    busy = false;
    if (stale) ask();
    else show(answer);
  };
}

function showVerdicts({ error, error_html, tasks, rows = [], unchecked }) {
  byId("text").setAttribute("aria-invalid", Boolean(error_html));
  if (error_html) byId("error").innerHTML = error_html;
  else byId("error").textContent = error ?? "";
  if (tasks) setTasks(tasks);
  const accepted = rows.filter((row) => row.accepted).length;
  const rest = unchecked ? `, ${unchecked} more not checked` : "";
  byId("summary").textContent = rows.length ? `${accepted} of ${rows.length} accepted${rest}` : "";
  const hadFocus = byId("rows").contains(document.activeElement);
  byId("rows").replaceChildren(...(rows.length > 1 ? rows.map(rowButton) : []));
  if (hadFocus) byId("rows").querySelector('[aria-pressed="true"]')?.focus();
  const row = rows.find((each) => each.selected);
  const instead = error ? "No verdicts until the error is mended." : "Type or paste a URL.";
  if (row?.html) byId("painted").innerHTML = row.html;
  else byId("painted").replaceChildren(element("p", row?.reason ?? instead, row ? "error" : "quiet"));
  for (const box of document.querySelectorAll(".wf-text")) {
    const mark = box.querySelector(".wf-decisive, .wf-fault");
    if (mark) box.scrollTop = mark.offsetTop - box.clientHeight / 2;
  }
}

function rowButton(row) {
  const button = element("button", "");
  button.append(element("b", ...VERDICTS.get(row.accepted)), element("code", row.url));
  button.append(element("small", row.reason));
  button.setAttribute("aria-pressed", row.selected);
  button.addEventListener("click", () => {
    selected = row.index;
    check();
  });
  return button;
}

function setTasks(tasks, chosen = byId("task").value) {
  const options = ["", ...tasks].map((name) => new Option(name || "(none)", name, false, name === chosen));
  const values = (list) => JSON.stringify([...list].map((option) => option.value));
  if (values(options) !== values(byId("task").options)) byId("task").replaceChildren(...options);
}

function showFindings({ error, error_html, findings = [], more }) {
  const items = findings.map((finding) => {
    const item = element("li", "");
    const file = finding.source === "filter" ? "" : `${finding.source}, `;
    item.append(element("b", `${finding.severity}, ${file}line ${finding.line}: `, finding.severity));
    item.append(`${finding.message} [${finding.code}]`, element("small", `Fix: ${finding.fix}`));
    if (finding.example) item.append(element("small", `Example: ${finding.example}`));
    return item;
  });
  if (more) items.push(element("li", `And ${more} more, which wildfilter lint lists.`, "quiet"));
  const instead = error_html ? "Not checked until the error is mended." : (error ?? "None.");
  byId("findings").replaceChildren(...(items.length ? items : [element("li", instead, "quiet")]));
}

function showTranslation({ error, error_html, text, notes = [] }) {
  byId("translation").textContent = text ?? (error_html ? "" : error);
  byId("translation").classList.toggle("refused", Boolean(error));
  byId("translation-notes").textContent = notes.join("\n");
  Object.assign(byId("copy"), { disabled: Boolean(error), textContent: "Copy" });
}

const check = asker("check", showVerdicts);
const lint = asker("lint", showFindings);
const translate = asker("translate", showTranslation);

function update() {
  const format = byId("format").value;
  for (const group of document.querySelectorAll("[data-for]")) group.hidden = group.dataset.for !== format;
  byId("help").hidden = !["wildfilter", "project"].includes(format);
  byId("text").disabled = format === opening.folder;
  byId("text").placeholder = byId("text").disabled ? "The conf folder, as it was when the server started" : "";
  check();
  lint();
  translate();
}

for (const [name, choices] of Object.entries(opening.choices)) {
  byId(name).append(...choices.map((choice) => new Option(choice)));
}
setTasks(opening.form.task ? [opening.form.task] : []);
for (const name of FIELDS) byId(name).value = opening.form[name];
let timer;
document.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE_MS);
});
byId("copy").addEventListener("click", async () => {
  const copied = navigator.clipboard.writeText(byId("translation").textContent);
  byId("copy").textContent = await copied.then(() => "Copied", () => "Select and copy it");
});
update();
