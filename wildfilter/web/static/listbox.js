// A list that is one tab stop. The focus stays on the list itself, so a redraw cannot move it.
const PAGE_KEYS = { PageUp: -10, PageDown: 10 };
const STEPS = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity, ...PAGE_KEYS };

export class Listbox {
  at = -1;

  // `choose(at)` is for a click, Enter or Space. `move(step)` may replace the usual movement.
  constructor(node, choose, move = (step) => this.point(this.at + step)) {
    this.node = node;
    node.addEventListener("click", (event) => {
      const at = [...node.children].indexOf(event.target.closest("[role=option]"));
      if (at < 0) return;
      this.point(at);
      choose(at);
    });
    node.addEventListener("keydown", (event) => {
      if (event.key in STEPS) move(STEPS[event.key]);
      else if (!["Enter", " "].includes(event.key)) return;
      else if (node.children.length) choose(this.point(this.at));
      event.preventDefault();
    });
  }

  fill(options, at = this.at) {
    for (const [index, option] of options.entries()) {
      Object.assign(option, { role: "option", id: `${this.node.id}-${index}` });
    }
    this.node.replaceChildren(...options);
    this.#mark(Math.min(at, options.length - 1));
  }

  rewind() {
    this.#mark(-1);
    this.node.scrollTop = 0;
  }

  point(at) {
    const { node } = this;
    const option = this.#mark(Math.min(Math.max(at, 0), node.children.length - 1));
    if (option) {
      const lowest = option.offsetTop + option.offsetHeight - node.clientHeight;
      node.scrollTop = Math.min(Math.max(node.scrollTop, lowest), option.offsetTop);
    }
    return this.at;
  }

  #mark(at) {
    this.at = at;
    const option = this.node.children[at];
    this.node.querySelector(".pointed")?.classList.remove("pointed");
    option?.classList.add("pointed");
    if (option) this.node.setAttribute("aria-activedescendant", option.id);
    else this.node.removeAttribute("aria-activedescendant");
    return option;
  }
}
