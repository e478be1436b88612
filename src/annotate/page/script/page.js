// The pointer, the keyboard and the clipboard, and what happens when the page opens.

/** Steps through the sub-expressions of the source's current row. */
function moveAlong(step) {
  const spans = spansOn(source.current);
  const at = spans.findIndex((span) => selection.site && isSameSpan(span, selection.site));
  if (!spans[at + step]) return;
  select(source, source.current, { site: spans[at + step] });
  source.revealSideways("mark");
  hold();
}

function onKey(pane, event) {
  const { current, pageSize, rows } = pane;
  const distance = { ArrowUp: -1, ArrowDown: 1, PageUp: -pageSize, PageDown: pageSize, Home: -Infinity, End: Infinity }[event.key];
  const step = pane === source && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const places = { n: 1, p: -1 }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || rows.length === 0 || !(distance || step || places)) return;
  event.preventDefault();
  if (places) (pane === source ? codePanes : [pane]).forEach((code) => goToPlace(code, places));
  else if (step) moveAlong(step);
  else moveTo(pane, Math.max(0, Math.min(rows.length - 1, current + distance)), distance < 0 ? 0 : pageSize - 1);
}

for (const pane of allPanes) {
  const point = (event) => {
    const at = pane.locate(event);
    if (at) selectRow(pane, at.row, at.column);
  };
  // Text that is selected, or being selected, must stay as it is until it is copied.
  pane.list.addEventListener("mousemove", (event) => {
    if (!isHeld && !event.buttons && getSelection().isCollapsed) point(event);
  });
  pane.list.addEventListener("click", (event) => {
    if (!getSelection().isCollapsed) return;
    point(event);
    hold();
  });
  pane.view.addEventListener("keydown", (event) => onKey(pane, event));
  pane.view.addEventListener("focus", () => (lastUsed = pane));
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    isHeld = false;
    writeAddress();
    lastUsed.view.focus();
  } else if (event.key === "/" && event.target !== byId("find")) {
    event.preventDefault();
    byId("find").focus();
    byId("find").select();
  }
});

document.addEventListener("copy", (event) => {
  const text = panes.map((pane) => pane.selectedRowsAsText()).find(Boolean);
  if (!text) return;
  event.clipboardData.setData("text/plain", text);
  event.preventDefault();
});

document.title = `${data.title} – kaleidoc`;
byId("title").textContent = data.title;
byId("settings").textContent = `${builds.map(({ level }) => level).join(" and ")} ${data.target}`;
panes.forEach((pane) => pane.draw());
showSummary();
readAddress();
if (!selection.origin && data.chosen.length > 0) goToFunction(data.chosen[0]);
