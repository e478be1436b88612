// The footer: what the selection is, and where each variable is.

const MAX_VARIABLES = 200;

function quote({ from, to }) {
  const characters = Array.from(data.source[from[0]].text);
  const end = Math.min(to[0] === from[0] ? to[1] : Infinity, from[1] + 60);
  const isCut = to[0] !== from[0] || end < to[1];
  return element("code", "", characters.slice(from[1], end).join("") + (isCut ? "…" : ""));
}

function showSummary() {
  const { origin, site, relations, rows } = selection;
  const lines = [];
  const say = (...parts) => lines.push(element("p", "", ...parts));
  const place = (at) => ` in ${data.functions[at.function].name}, line ${data.source[at.from[0]].line}`;
  if (site) {
    const [ir, assembly] = codePanes.map((pane) => pane.rows.filter((row) => row.kind && relations[row.site]).length);
    const count = `${ir} instruction${ir === 1 ? "" : "s"} of IR and ${assembly} of assembly`;
    say(quote(site), `${place(site)}: ${ir + assembly > 0 ? count : "no instruction of its own is left"}.`);
    for (const call of trail(site).slice(1)) say("Inlined for ", quote(call), `${place(call)}.`);
  } else {
    const why = origin?.rows[rows[origin.name]].why;
    say(why ? `${why[0].toUpperCase()}${why.slice(1)}.` : "Point at source or at an instruction.");
  }
  for (const pane of codePanes) {
    const row = pane.rows[rows[pane.name]];
    const entry = row?.kind === "instruction" && explain(pane.name, row.text);
    if (entry) say(element("code", "", entry.name), ` ${entry.meaning}.`);
  }
  byId("summary").replaceChildren(...lines);
}

/** The homes of a variable of the frame at `depth`, in the copy that holds the selected instruction. */
function homesOf(pane, variable, depth) {
  // The instruction may be in a copy of the selection, or in a call inlined within it.
  const frames = trail(sites[pane.rows[selection.rows[pane.name]].site]);
  const chosen = frames.findIndex((frame) => contains(selection.site, frame) && frame.function === selection.site.function);
  const call = frames[Math.max(0, chosen) + depth]?.call;
  return pane.homes[call === undefined ? variable : `${variable}@${call}`] ?? [];
}

/** Where a variable is, just before the instruction that stands for the selection. */
function placeOf(pane, variable, depth) {
  const { symbol } = data.variables[variable];
  if (symbol) return `in ${pane.name === "ir" ? "@" : ""}${symbol}`;
  const row = selection.rows[pane.name];
  if (row < 0) return "no instruction is left to look at";
  return homesOf(pane, variable, depth).find(([first, last]) => first <= row && row <= last)?.[2] ?? "unavailable";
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
