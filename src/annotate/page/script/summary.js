// The left of the footer: what the selection is, what became of it, and what its instructions do.

const MAX_REMARKS = 12;
const MAX_HOSTS = 8;
/** How many characters of a macro's expansion are shown on each side of the token. */
const CONTEXT = 70;

const code = (...children) => element("code", "", ...children);
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;

function quote({ from, to }) {
  const characters = Array.from(sourceRows[from[0]].text);
  const end = Math.min(to[0] === from[0] ? to[1] : Infinity, from[1] + 60);
  const isCut = to[0] !== from[0] || end < to[1];
  return code(characters.slice(from[1], end).join("") + (isCut ? "…" : ""));
}

/** A button that scrolls the source to a span, and keeps the selection. */
function linkTo({ from: [row] }) {
  const { file, line } = sourceRows[row];
  const isElsewhere = file !== sourceRows[selection.rows.source]?.file;
  const button = element("button", "link", isElsewhere ? `${file.split("/").at(-1)}:${line}` : `line ${line}`);
  button.addEventListener("click", () => {
    source.current = row;
    source.reveal(row);
    source.draw();
  });
  return button;
}

const placeOfSite = (site) => [` in ${data.functions[site.function].name}, `, linkTo(site)];

function relatedRows(pane, least) {
  const relations = selection.relations[pane.name];
  return selection.related[pane.name].map((index) => pane.rows[index]).filter((row) => relations[row.site] >= least);
}

function countInstructions() {
  const [first, second] = codePanes.map((pane) => relatedRows(pane, INSIDE).length);
  if (first + second === 0) return "no instruction of its own is left";
  return `${first} instruction${first === 1 ? "" : "s"} of ${codePanes[0].noun} and ${second} of ${codePanes[1].noun}`;
}

/** For each build, what took the selection's code away, or moved it. */
function* describeFates() {
  for (const pane of panesOfBuilds()) {
    const { build, name } = pane;
    const relations = selection.relations[name];
    const isGone = relatedRows(pane, INSIDE).length === 0;
    const own = relatedRows(pane, EXACT);
    const fate = own.length === 0 && lastFate(build, relations, isGone ? INSIDE : EXACT);
    if (fate) {
      const heir = fate.heir === undefined ? [] : [": see ", quote(sites[fate.heir])];
      yield [`${levelOf(build)}${isGone ? "It is" : "Its last step is"} ${phrases[fate.phrase]}`, ...heir, "."];
    }
    const moved = own.find((row) => row.moved);
    if (moved) {
      // Moves are listed under the site that the function has before it is inlined.
      const mover = Object.keys(build.moves).find((index) => isSameSpan(sites[index], sites[moved.site]));
      const blame = mover ? ` by ${phrases[build.moves[mover]]}` : "";
      yield [`${levelOf(build)}It is moved or shared${blame}, so a debugger shows another line there.`];
    }
  }
}

function* describeExpansion(site) {
  const token = tokens[site.token];
  if (!token) return;
  const text = phrases[token.text];
  if (selection.origin === source) {
    yield ["It expands to ", code(text), "."];
    return;
  }
  const from = Math.max(0, token.start - CONTEXT);
  const to = token.end + CONTEXT;
  const before = (from > 0 ? "…" : "") + text.slice(from, token.start);
  const after = text.slice(token.end, to) + (to < text.length ? "…" : "");
  yield ["Made by ", code(before, element("b", "token", text.slice(token.start, token.end)), after)];
  const step = (spelling, at) => [
    at === 0 ? "from " : ", from ",
    spelling.within ? code(spelling.within) : "an argument",
    ...(spelling.from ? [" at ", linkTo(spelling)] : []),
  ];
  yield [...spellingsOf(site).flatMap(step), "."];
}

function* describeSite(site) {
  yield [site.isReturn ? "The return of " : "", quote(site), ...placeOfSite(site), `: ${countInstructions()}.`];
  yield* describeFates();
  for (const call of trail(site).slice(1)) yield ["Inlined for ", quote(call), ...placeOfSite(call), "."];
  yield* describeExpansion(site);
}

function* describeFunction(about) {
  yield [code(about.name), `: ${countInstructions()}.`];
  yield* describeFates();
  for (const pane of panesOfBuilds()) {
    const hosts = new Set(relatedRows(pane, INSIDE).map((row) => data.functions[trail(sites[row.site]).at(-1).function].name));
    const others = [...hosts].filter((name) => name !== about.name);
    if (others.length === 0) continue;
    const more = others.length > MAX_HOSTS ? ` and ${others.length - MAX_HOSTS} more` : "";
    yield [`${levelOf(pane.build)}It is inlined into ${others.slice(0, MAX_HOSTS).join(", ")}${more}.`];
  }
}

function* describeSubject() {
  const { origin, site, spelling, rows } = selection;
  const row = origin?.rows[rows[origin.name]];
  if (site) yield* describeSite(site);
  else if (selection.function) yield* describeFunction(selection.function);
  else if (spelling) yield [quote(spelling), " in the macro ", code(spelling.within), `, in all its uses: ${countInstructions()}.`];
  else if (row?.kind === "constant") yield ["A constant that this function reads from memory."];
  else yield [row?.why ? sentence(row.why) : "Point at source or at an instruction."];
}

function* describeInstructions() {
  for (const pane of selection.function ? [] : codePanes) {
    const row = pane.rows[selection.rows[pane.name]];
    const entry = row?.kind === "instruction" && explain(pane.language, row.text);
    if (entry) yield [levelOf(pane.build), code(entry.name), ` ${entry.meaning}.`];
  }
}

function* describeRemarks() {
  for (const build of builds) {
    const remarks = build.remarks[selection.rows.source] ?? [];
    for (const { words } of remarks.slice(0, MAX_REMARKS)) yield [element("span", "badge", "◆ "), levelOf(build), words];
    if (remarks.length > MAX_REMARKS) yield [`And ${remarks.length - MAX_REMARKS} more remarks on this line.`];
  }
}

function showSummary() {
  const lines = [...describeSubject(), ...describeInstructions(), ...describeRemarks()];
  byId("summary").replaceChildren(...lines.map((parts) => element("p", "", ...parts)));
}

