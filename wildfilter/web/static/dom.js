// Small helpers for the document. Users' text enters it only as text.
const FLASH_MS = 1500;
const VERDICTS = new Map([
  [true, "accepted"],
  [false, "rejected"],
  [null, "undecided"],
]);
export const SIGNS = { accepted: "✓", rejected: "✗", undecided: "?" };

export const byId = (id) => document.getElementById(id);
export const number = (count) => count.toLocaleString("en");
export const verdictOf = (accepted) => VERDICTS.get(accepted);
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// `key` names the button across redraws, for `redraw`.
export function button(label, action, { key = label, className = "", title = "", once } = {}) {
  const node = Object.assign(element("button", className, label), { type: "button", title });
  node.dataset.key = key;
  onPress(node, action, { once });
  return node;
}

// With `once`, a double click is one press: its second half may land on the button that came next.
export function onPress(node, action, { once = false } = {}) {
  node.addEventListener("click", (event) => {
    const isResting = node.closest("[aria-disabled=true]");
    if (!isResting && !(once && event.detail > 1)) action();
  });
}

// A button with the `disabled` attribute would drop the focus.
export function enable(node, isEnabled) {
  node.ariaDisabled = String(!isEnabled);
}

// Replaces the children, and leaves the focus on the same control or else on the container.
export function redraw(container, children) {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  container.replaceChildren(...children);
  if (!focused) return;
  const keyed = [...container.querySelectorAll("[data-key]")];
  const same = keyed.find((node) => node.dataset.key === focused.dataset.key);
  (same ?? container).focus({ preventScroll: true });
}

export function setOptions(select, values, chosen, nameOfNone = "(none)") {
  const present = [...select.options].map((option) => option.value);
  if (JSON.stringify(present) !== JSON.stringify(values)) {
    select.replaceChildren(...values.map((value) => new Option(value || nameOfNone, value)));
  }
  setValue(select, chosen);
}

export async function copy(text, pressed) {
  const written = navigator.clipboard.writeText(text);
  pressed.textContent = await written.then(
    () => "Copied",
    () => "Select and copy it",
  );
  setTimeout(() => (pressed.textContent = "Copy"), FLASH_MS);
}

// Encodes a text as the server does: a lone surrogate stands for a byte that is not UTF-8.
export function encoded(text) {
  const parts = text.split(/([\udc80-\udcff])/u);
  return new Blob(parts.map((part, at) => (at % 2 ? Uint8Array.of(part.charCodeAt(0)) : part)));
}

export function download(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), FLASH_MS);
}

// Sets a control's value, unless it has that value: setting it would move the caret.
export function setValue(node, value) {
  const property = node.type === "checkbox" ? "checked" : "value";
  if (node[property] !== value) node[property] = value;
}
