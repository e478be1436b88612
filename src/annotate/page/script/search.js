// Finds text in all the panes. The browser's own search sees only the rows in view.

/** Each row that has the text, in the order of the panes. */
let foundRows = [];

function search(text) {
  const pattern = text ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi") : null;
  foundRows = [];
  const counts = panes.map((pane) => {
    let count = 0;
    pane.rows.forEach((row, index) => {
      const matches = (pattern && row.text.match(pattern)?.length) ?? 0;
      if (matches > 0) foundRows.push({ pane, index });
      count += matches;
    });
    pane.sought = pattern;
    pane.draw();
    return `${count} in ${pane.noun}`;
  });
  byId("found").textContent = pattern ? counts.join(", ") : "";
  byId("find").ariaInvalid = Boolean(pattern) && foundRows.length === 0;
}

/** Goes on from the current row of the pane last used, and round through the others. */
function goToMatch(step) {
  const order = ({ pane, index }) => panes.indexOf(pane) - panes.indexOf(lastUsed) || index - lastUsed.current;
  const next =
    step > 0
      ? (foundRows.find((row) => order(row) > 0) ?? foundRows[0])
      : (foundRows.findLast((row) => order(row) < 0) ?? foundRows.at(-1));
  if (!next) return;
  lastUsed = next.pane;
  moveTo(next.pane, next.index);
  next.pane.revealSideways(".current .found");
}

byId("find").addEventListener("input", ({ target }) => search(target.value));
byId("find").addEventListener("keydown", ({ key, shiftKey }) => key === "Enter" && goToMatch(shiftKey ? -1 : 1));
