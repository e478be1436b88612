// Links the panes: what is selected, and how each row shows it.

/** `site` may be undefined; `rows` has the instruction that stands for it in each pane, or -1. */
let selection = { relations: new Uint8Array(sites.length), rows: {} };
let isHeld = false;

const source = new Pane("source", { rows: data.source }, decorateSource);
const codePanes = ["ir", "assembly"].map((name) => new Pane(name, data[name], decorateCode));
const panes = [source, ...codePanes];
let lastUsed = source;

function decorateCode(pane, index) {
  const row = pane.rows[index];
  return { emphasis: ["", "inside", "exact"][selection.relations[row.site]], pieces: [{ text: row.text }] };
}

function decorateSource(pane, index) {
  const { text } = pane.rows[index];
  const site = trail(selection.site).find(({ from, to }) => from[0] <= index && index <= to[0]);
  if (!site) return { pieces: [{ text }] };
  const characters = Array.from(text);
  const start = site.from[0] === index ? site.from[1] : Math.max(0, text.search(/\S/));
  const end = site.to[0] === index ? site.to[1] : characters.length;
  const piece = (...range) => characters.slice(...range).join("");
  const marked = { text: piece(start, end), mark: site === selection.site ? "own" : "call" };
  return { pieces: [{ text: piece(0, start) }, marked, { text: piece(end) }] };
}

function firstRelated(pane, relations) {
  const first = (relation) => pane.rows.findIndex((row) => relations[row.site] === relation);
  const exact = first(EXACT);
  return exact >= 0 ? exact : first(INSIDE);
}

/** Selects `site`, which the reader reached at `row` of `origin`. */
function select(origin, row, site) {
  const relations = relate(site, origin === source);
  const rows = {};
  // The line that names a function has no site of its own, and leads to that function's heading.
  const named = origin === source && !site ? data.functions.findIndex((about) => about.row === row) : -1;
  for (const pane of codePanes) {
    rows[pane.name] = pane === origin ? row : (pane.starts[named] ?? firstRelated(pane, relations));
  }
  rows.source = origin === source ? row : (site?.from[0] ?? -1);
  selection = { origin, site, relations, rows };
  for (const pane of panes) {
    if (rows[pane.name] >= 0) {
      pane.current = rows[pane.name];
      if (pane !== origin) pane.reveal(pane.current);
    }
    pane.draw();
  }
  if (origin !== source) source.revealSideways("mark");
  codePanes.forEach(showPlaces);
  showSummary();
  showVariables();
}

function selectRow(pane, row, column = -1) {
  const site = pane === source ? siteAt(row, column) : sites[pane.rows[row].site];
  const isSame = pane === selection.origin && row === selection.rows[pane.name] && site === selection.site;
  if (!isSame) select(pane, row, site);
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
