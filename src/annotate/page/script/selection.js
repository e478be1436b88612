// Links the panes: what is selected, and how each row shows it.

/**
 * The subject (`site`, `function` or `spelling`), the pane that it was chosen in (`origin`), and
 * for each pane by name: how each site relates to it (`relations`), its instructions (`related`),
 * the row that stands for it or -1 (`rows`), and if it has no code there, the relations of what it
 * was merged into (`heirs`). `marks` are the spans to mark in the source.
 */
let selection = { relations: {}, related: {}, heirs: {}, rows: {}, marks: [] };
let isHeld = false;

function decorateCode(pane, index) {
  const { site, text } = pane.rows[index];
  const own = ["", "inside", "exact"][selection.relations[pane.name]?.[site]];
  return { emphasis: own || (selection.heirs[pane.name]?.[site] === EXACT ? "heir" : ""), pieces: [{ text }] };
}

function decorateSource(pane, index) {
  const { text } = pane.rows[index];
  const span = selection.marks.find(({ from, to }) => from[0] <= index && index <= to[0]);
  if (!span) return { pieces: [{ text }] };
  const characters = Array.from(text);
  const start = span.from[0] === index ? span.from[1] : Math.max(0, text.search(/\S/));
  const end = span.to[0] === index ? span.to[1] : characters.length;
  const piece = (...range) => characters.slice(...range).join("");
  const isOwn = span === selection.marks[0] && !span.isReturn;
  const marked = { text: piece(start, end), mark: isOwn ? "own" : "call" };
  return { pieces: [{ text: piece(0, start) }, marked, { text: piece(end) }] };
}

/** The indices of the instructions whose sites are related. */
function findRelated({ siteOfRow }, relations) {
  const found = [];
  for (let index = 0; index < siteOfRow.length; index++) {
    if (siteOfRow[index] >= 0 && relations[siteOfRow[index]]) found.push(index);
  }
  return found;
}

/** The first of `related` that is exactly the subject's, or else the first at all, or -1. */
const bestOf = (pane, related, relations) => related.find((index) => relations[pane.siteOfRow[index]] === EXACT) ?? related[0] ?? -1;

/** An instruction stands for its own inlined copy, but another build has other copies. */
function relateInPanes(origin, subject) {
  const byBuild = builds.map((build) =>
    relate(subject, { isEveryCopy: build !== origin.build, isEveryToken: origin === source }),
  );
  return Object.fromEntries(codePanes.map((pane) => [pane.name, byBuild[builds.indexOf(pane.build)]]));
}

/** Selects `subject`, which the reader reached at `row` of `origin`. */
function select(origin, row, subject) {
  const { site, spelling } = subject;
  const relations = relateInPanes(origin, subject);
  const rows = { source: origin === source ? row : (site?.from[0] ?? -1) };
  const related = {};
  const heirs = {};
  for (const pane of codePanes) {
    const { name, build, starts } = pane;
    const heading = starts[data.functions.indexOf(subject.function)];
    related[name] = findRelated(pane, relations[name]);
    rows[name] = pane === origin ? row : (heading ?? bestOf(pane, related[name], relations[name]));
    const heir = site && rows[name] < 0 && sites[lastFate(build, relations[name], INSIDE)?.heir];
    if (heir) heirs[name] = relateToSite(heir, { isEveryCopy: true });
  }
  const spelt = origin === source ? [] : spellingsOf(site);
  const marks = [spelling, ...trail(site), ...spelt].filter((span) => span?.from);
  selection = { ...subject, origin, relations, related, heirs, rows, marks };
  for (const pane of panes) {
    const heir = heirs[pane.name];
    const shown = heir ? bestOf(pane, findRelated(pane, heir), heir) : rows[pane.name];
    if (shown >= 0) {
      pane.current = shown;
      if (pane !== origin) pane.reveal(shown);
    }
    pane.draw();
  }
  if (origin !== source) source.revealSideways("mark");
  codePanes.forEach(showPlaces);
  showSummary();
  showVariables();
}

function selectRow(pane, row, column = -1) {
  const subject = pane === source ? subjectAt(row, column) : { site: sites[pane.rows[row].site] };
  const isSameSubject = ["site", "function", "spelling"].every((kind) => subject[kind] === selection[kind]);
  if (!isSameSubject || pane !== selection.origin || row !== selection.rows[pane.name]) select(pane, row, subject);
}

/** Keeps the selection while the pointer moves on, and puts it in the page's address. */
function hold() {
  isHeld = true;
  writeAddress();
}

function moveTo(pane, row, lead) {
  pane.reveal(row, lead);
  selectRow(pane, row);
  hold();
}

