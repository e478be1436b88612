// The theme, the widths of the panes, and the menus of files, functions and languages.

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

for (const pane of allCodePanes) {
  const border = pane.section.querySelector(".border");
  border.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    border.setPointerCapture(event.pointerId);
  });
  border.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (border.hasPointerCapture(pointerId)) moveBorder(codePanes.indexOf(pane), clientX);
  });
}

/** The row of each file's heading. */
const fileRows = source.rows.flatMap(({ kind }, index) => (kind === "heading" ? [index] : []));

/** A file's name before its folder, which is the part to lose where room is short. */
function fileLabel(row) {
  const [, folder, name] = /^(?:(.*)\/)?(.*)$/s.exec(source.rows[row].text);
  return folder ? `${name} (${folder})` : name;
}

/** Names the file of the current row if that is in view, and else the one at the top. */
function showFile() {
  const row = source.isInView(source.current) ? source.current : source.top;
  const heading = fileRows.findLast((start) => start <= row) ?? 0;
  byId("file").textContent = fileLabel(heading);
  byId("files").value = heading;
}

fileRows.forEach((row) => byId("files").add(new Option(fileLabel(row), row)));
byId("files").hidden = fileRows.length < 2;
byId("files").addEventListener("change", ({ target }) => moveTo(source, Number(target.value), 0));
source.afterDrawing = showFile;

/** Selects all of a function's code, with its inlined copies. */
function goToFunction(index) {
  const about = data.functions[index];
  if (about.row !== null) {
    source.reveal(about.row);
    select(source, about.row, { function: about });
  }
  for (const pane of codePanes.filter(({ starts }) => index in starts)) {
    pane.current = pane.starts[index];
    pane.view.scrollTop = pane.current * ROW_HEIGHT;
    pane.draw();
  }
}

const hasSite = new Set(sites.map((site) => site.function));
data.functions.forEach(({ name }, index) => {
  if (hasSite.has(index) || index in builds[0].ir.starts) byId("functions").add(new Option(name, index));
});
byId("functions").addEventListener("change", ({ target }) => {
  if (!target.value) return;
  goToFunction(target.value);
  hold();
});

byId("language").hidden = !isComparison;
byId("language").addEventListener("change", ({ target }) => {
  showLanguage(target.value);
  search(byId("find").value);
  const { site, function: about, spelling, rows } = selection;
  select(source, rows.source ?? -1, { site, function: about, spelling });
  writeAddress();
});

