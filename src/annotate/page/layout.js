// The theme, the widths of the panes, and the menus of files and functions.

const THEME_KEY = "kaleidoc-theme";
const NARROWEST_PANE = 80;

/** A browser may refuse storage to a local file. The theme then lasts until the page is closed. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

document.documentElement.style.colorScheme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
});

/** Moves the border after the pane at `index` to `x`. */
function moveBorder(index, x) {
  const boxes = panes.map(({ view }) => view.parentElement.getBoundingClientRect());
  const widths = boxes.map(({ width }) => width);
  const shared = widths[index] + widths[index + 1];
  widths[index] = Math.max(NARROWEST_PANE, Math.min(shared - NARROWEST_PANE, x - boxes[index].left));
  widths[index + 1] = shared - widths[index];
  document.querySelector("main").style.setProperty("--columns", widths.map((width) => `minmax(0, ${width}fr)`).join(" "));
}

document.querySelectorAll(".border").forEach((border, index) => {
  border.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    border.setPointerCapture(event.pointerId);
  });
  border.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (border.hasPointerCapture(pointerId)) moveBorder(index, clientX);
  });
});

/** The row of each file's heading. */
const fileRows = source.rows.flatMap(({ kind }, index) => (kind === "heading" ? [index] : []));

/** Names the file of the current row if that is in view, and else the one at the top. */
function showFile() {
  const row = source.isInView(source.current) ? source.current : source.top;
  const heading = fileRows.findLast((start) => start <= row) ?? 0;
  byId("file").textContent = source.rows[heading]?.text ?? "";
  byId("files").value = heading;
}

fileRows.forEach((row) => byId("files").add(new Option(source.rows[row].text, row)));
byId("files").hidden = fileRows.length < 2;
byId("files").addEventListener("change", ({ target }) => moveTo(source, Number(target.value), 0));
source.afterDrawing = showFile;

function goToFunction(index) {
  const { row } = data.functions[index];
  if (row !== null) moveTo(source, row);
  for (const pane of codePanes.filter(({ starts }) => index in starts)) {
    pane.current = pane.starts[index];
    pane.view.scrollTop = pane.current * ROW_HEIGHT;
    pane.draw();
  }
}

data.functions.forEach(({ name }, index) => {
  if (index in data.ir.starts) byId("functions").add(new Option(name, index));
});
byId("functions").addEventListener("change", ({ target }) => target.value && goToFunction(target.value));
