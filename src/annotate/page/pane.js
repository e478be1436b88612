const ROW_HEIGHT = 20;
const SPARE_ROWS = 10;

/** Text goes in only as text, never as markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A scrolling list that has elements only for the rows in view. */
class Pane {
  /** `decorate(pane, index)` gives a row's extra class, and the children of its text. */
  constructor(name, { rows, starts, homes }, decorate) {
    Object.assign(this, { name, rows, starts, homes, decorate });
    this.view = document.getElementById(name);
    this.list = this.view.appendChild(element("div", "rows"));
    this.list.style.height = `${rows.length * ROW_HEIGHT}px`;
    const lastLine = rows.reduce((last, row) => Math.max(last, row.line ?? 0), 0);
    this.view.style.setProperty("--gutter", `${String(lastLine).length + 1.5}ch`);
    /** The row that the keyboard moves from. */
    this.current = -1;
    this.view.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.view);
  }

  get pageSize() {
    return Math.max(1, Math.floor(this.view.clientHeight / ROW_HEIGHT));
  }

  draw() {
    const top = Math.floor(this.view.scrollTop / ROW_HEIGHT);
    const first = Math.max(0, top - SPARE_ROWS);
    const end = Math.min(this.rows.length, top + this.pageSize + SPARE_ROWS);
    const drawn = Array.from({ length: Math.max(0, end - first) }, (_, at) => this.drawRow(first + at));
    this.list.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.list.replaceChildren(...drawn);
    if (this.current < first || this.current >= end) this.view.removeAttribute("aria-activedescendant");
    else this.view.setAttribute("aria-activedescendant", `${this.name}-${this.current}`);
  }

  drawRow(index) {
    const row = this.rows[index];
    const isCurrent = index === this.current;
    const { emphasis, children } = this.decorate(this, index);
    const classes = ["row", row.kind, row.why && "unsourced", emphasis, isCurrent && "current"];
    const drawn = element(
      "div",
      classes.filter(Boolean).join(" "),
      element("span", "dot", row.stop ? "●" : ""),
      element("span", "gutter", row.line ?? ""),
      element("span", "text", ...children),
      element("span", "note", row.note ?? ""),
    );
    Object.assign(drawn, { id: `${this.name}-${index}`, role: "option", ariaSelected: isCurrent });
    return drawn;
  }

  /** Scrolls, unless the row is in view. `lead` is how many rows to leave above it. */
  reveal(index, lead = Math.floor(this.pageSize / 3)) {
    const top = this.view.scrollTop / ROW_HEIGHT;
    if (index < top || index + 1 > top + this.pageSize) this.view.scrollTop = (index - lead) * ROW_HEIGHT;
  }

  /** The row and the character under the pointer; the character is -1 outside the text. */
  locate({ clientX, clientY }) {
    const row = Math.floor((clientY - this.list.getBoundingClientRect().top) / ROW_HEIGHT);
    const text = document.querySelector(`#${this.name}-${row} .text`);
    if (!text) return null;
    const range = document.createRange();
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    let before = "";
    while (walker.nextNode() && clientX >= text.getBoundingClientRect().left) {
      const node = walker.currentNode;
      const reaches = (length) => {
        range.setStart(node, 0);
        range.setEnd(node, length);
        return range.getBoundingClientRect().right > clientX;
      };
      if (node.length > 0 && reaches(node.length)) {
        let [short, long] = [0, node.length];
        while (short + 1 < long) {
          const middle = (short + long) >> 1;
          if (reaches(middle)) long = middle;
          else short = middle;
        }
        return { row, column: Array.from(before + node.data.slice(0, short)).length };
      }
      before += node.data;
    }
    return { row, column: -1 };
  }
}

