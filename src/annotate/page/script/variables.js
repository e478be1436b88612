// The right of the footer: where each variable in scope is.

const MAX_VARIABLES = 200;

/** Under what the panes list a variable of the frame at `depth`, in the copy that holds the selected instruction. */
function keyOf(pane, variable, depth) {
  // The instruction may be in a copy of the selection, or in a call inlined within it.
  const frames = trail(sites[pane.rows[selection.rows[pane.name]]?.site]);
  const chosen = frames.findIndex((frame) => contains(selection.site, frame) && frame.function === selection.site.function);
  const call = frames[Math.max(0, chosen) + depth]?.call;
  return call === undefined ? variable : `${variable}@${call}`;
}

/** The words of the range that holds a row. */
const wordsAt = (ranges, row) => phrases[ranges?.find(([first, last]) => first <= row && row <= last)?.[2]];

/** Where a variable is, just before the instruction that stands for the selection. */
function placeOf(pane, variable, depth) {
  const { symbol } = data.variables[variable];
  if (symbol) return `in ${pane.language === "ir" ? "@" : ""}${symbol}`;
  const row = selection.rows[pane.name];
  if (row < 0) return "no instruction is left to look at";
  // Another build may have a call where this one has inlined it.
  if (depth > 0 && sites[pane.rows[row].site]?.call === undefined) return "in the caller's frame";
  const key = keyOf(pane, variable, depth);
  const reason = wordsAt(pane.gaps[key], row);
  return wordsAt(pane.homes[key], row) ?? element("span", "gone", reason ? `unavailable: ${reason}` : "unavailable");
}

function showVariables() {
  const lines = [];
  trail(selection.site).forEach((frame, depth) => {
    const seen = new Set();
    for (let id = frame.variable; id != null && lines.length < MAX_VARIABLES; id = data.variables[id].outer) {
      const { name, line } = data.variables[id];
      const owner = depth > 0 ? ` of ${data.functions[frame.function].name}` : "";
      const about = element("small", "", `${owner} line ${line}${seen.has(name) ? ", hidden" : ""}`);
      const places = codePanes.map((pane) => element("td", "", placeOf(pane, id, depth)));
      const button = element("button", "", name);
      button.addEventListener("click", () => showLifetime(id, depth));
      lines.push(element("tr", "", element("td", "", button, about), ...places));
      seen.add(name);
    }
  });
  byId("variables").replaceChildren(...lines);
}
