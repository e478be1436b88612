// The code of one selection may lie in several places. Each pane counts them, and steps through them.

/** The first row of each run of the selection's instructions. A label does not end a run. */
function placesIn(pane) {
  const endsRun = (index) => ["instruction", "heading"].includes(pane.rows[index].kind);
  return (selection.related[pane.name] ?? []).filter((index, at, related) => {
    let above = index - 1;
    while (!endsRun(above)) above--;
    return above !== related[at - 1];
  });
}

const currentPlace = (pane, starts) => Math.max(0, starts.findLastIndex((start) => start <= pane.current));

function showPlaces(pane) {
  const starts = placesIn(pane);
  const control = byId(`${pane.name}-places`);
  control.hidden = starts.length < 2;
  control.querySelector("output").textContent = `place ${currentPlace(pane, starts) + 1} of ${starts.length}`;
}

function goToPlace(pane, step) {
  const starts = placesIn(pane);
  if (starts.length === 0) return;
  pane.current = starts.at((currentPlace(pane, starts) + step) % starts.length);
  selection.rows[pane.name] = pane.current;
  pane.reveal(pane.current);
  pane.draw();
  hold();
  showPlaces(pane);
  showSummary();
  showVariables();
}

for (const pane of allCodePanes) {
  for (const button of byId(`${pane.name}-places`).querySelectorAll("button")) {
    button.addEventListener("click", () => goToPlace(pane, Number(button.value)));
  }
}
