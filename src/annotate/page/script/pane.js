const ROW_HEIGHT = 20;
const SPARE_ROWS = 10;

const byId = (id) => document.getElementById(id);

/** Text goes in only as text, never as markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A scrolling list that has elements only for the rows in view. */
class Pane {
  /** `decorate(pane, index)` gives a row's extra class, and its text in pieces that may be marked. */
  constructor(name, { rows, starts, homes, gaps, comment }, decorate) {
    Object.assign(this, { name, rows, starts, homes, gaps, comment, decorate });
    this.view = byId(name);
    this.list = this.view.appendChild(element("div", "rows"));
    this.list.style.height = `${rows.length * ROW_HEIGHT}px`;
    const greatest = (measure) => rows.reduce((most, row) => Math.max(most, measure(row)), 0);
    this.view.style.setProperty("--gutter", `${String(greatest((row) => row.line ?? 0)).length + 1.5}ch`);
    // The width must not depend on which rows are in view, or a sideways scroll would be undone.
    this.view.style.setProperty("--longest", `${greatest((row) => row.text.length + (row.note?.length ?? 0))}ch`);
    /** The row that the keyboard moves from. */
    this.current = -1;
    /** What the search is for, as a pattern. */
    this.sought = null;
    /** By index: each drawn row's element, and what it was drawn from. */
    this.drawn = new Map();
    this.afterDrawing = () => {};
    this.view.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.view);
  }

  get pageSize() {
    return Math.max(1, Math.floor(this.view.clientHeight / ROW_HEIGHT));
  }

  get top() {
    return Math.floor(this.view.scrollTop / ROW_HEIGHT);
  }

  isInView(index) {
    const top = this.view.scrollTop / ROW_HEIGHT;
    return top <= index && index + 1 <= top + this.pageSize;
  }

  /** The rows in which the browser's text selection starts and ends, as far as they are here. */
  get selectedEnds() {
    const { anchorNode, focusNode } = getSelection();
    const rows = Array.from(this.drawn).filter(([, { row }]) => row.contains(anchorNode) || row.contains(focusNode));
    return rows.map(([index]) => index).sort((a, b) => a - b);
  }

  /** A row that has not changed keeps its element, and so any text that is selected in it. */
  draw() {
    const first = Math.max(0, this.top - SPARE_ROWS);
    const end = Math.min(this.rows.length, this.top + this.pageSize + SPARE_ROWS);
    const inView = Array.from({ length: Math.max(0, end - first) }, (_, at) => first + at);
    const wanted = new Set([...inView, ...this.selectedEnds].sort((a, b) => a - b));
    for (const [index, { row }] of this.drawn) {
      if (wanted.has(index)) continue;
      row.remove();
      this.drawn.delete(index);
    }
    let above = null;
    for (const index of wanted) above = this.update(index, above);
    if (wanted.has(this.current)) this.view.setAttribute("aria-activedescendant", `${this.name}-${this.current}`);
    else this.view.removeAttribute("aria-activedescendant");
    this.afterDrawing();
  }

  /** Gives the row's element, which follows the element `above`. */
  update(index, above) {
    const decoration = this.decorate(this, index);
    const key = JSON.stringify([decoration, index === this.current, this.sought?.source]);
    const before = this.drawn.get(index);
    if (before?.key === key) return before.row;
    const row = this.drawRow(index, decoration);
    before?.row.remove();
    if (above) above.after(row);
    else this.list.prepend(row);
    this.drawn.set(index, { row, key });
    return row;
  }

  drawRow(index, { emphasis, pieces }) {
    const row = this.rows[index];
    const isCurrent = index === this.current;
    const classes = ["row", row.kind, row.why && "unsourced", emphasis, isCurrent && "current"];
    const drawn = element(
      "div",
      classes.filter(Boolean).join(" "),
      element("span", row.badge ? "badge" : "dot", row.badge ?? (row.stop ? "●" : "")),
      element("span", "gutter", row.line ?? ""),
      element("span", "text", ...this.drawText(row.text, pieces)),
      element("span", "note", row.note ?? ""),
    );
    drawn.style.top = `${index * ROW_HEIGHT}px`;
    Object.assign(drawn, { id: `${this.name}-${index}`, role: "option", ariaSelected: isCurrent });
    return drawn;
  }

  /** A match of the search may reach from one piece into the next. */
  drawText(whole, pieces) {
    const matches = this.sought ? Array.from(whole.matchAll(this.sought)) : [];
    let start = 0;
    return pieces.flatMap(({ text, mark }) => {
      const end = start + text.length;
      const children = [];
      for (const match of matches) {
        const from = Math.max(start, match.index);
        const to = Math.min(end, match.index + match[0].length);
        if (from >= to) continue;
        children.push(whole.slice(start, from), element("span", "found", whole.slice(from, to)));
        start = to;
      }
      children.push(whole.slice(start, end));
      start = end;
      return mark ? [element("mark", mark, ...children)] : children;
    });
  }

  /** Scrolls, unless the row is in view. `lead` is how many rows to leave above it. */
  reveal(index, lead = Math.floor(this.pageSize / 3)) {
    if (!this.isInView(index)) this.view.scrollTop = (index - lead) * ROW_HEIGHT;
  }

  /** Scrolls to the start of the first element that `selector` finds, unless that is in view. */
  revealSideways(selector) {
    const start = this.view.querySelector(selector)?.getBoundingClientRect().left - this.view.getBoundingClientRect().left;
    if (start < 0 || start > this.view.clientWidth - ROW_HEIGHT) this.view.scrollLeft += start - this.view.clientWidth / 3;
  }

  /** The whole rows that a text selection over several reaches, drawn or not, as code. */
  selectedRowsAsText() {
    const [first, last] = this.selectedEnds;
    if (last === undefined) return "";
    const asCode = ({ kind, text, note }) => {
      // The source has no sign for a comment, and its notes are not its own.
      if (!this.comment) return text;
      return kind === "heading" ? `${this.comment} ${text}` : [text, note].filter(Boolean).join("  ");
    };
    return `${this.rows.slice(first, last + 1).map(asCode).join("\n")}\n`;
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

