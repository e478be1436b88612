// Links the panes. A *site* is a piece of source in one chain of inlined calls; each instruction
// has at most one, and selecting anything comes down to choosing a site.

const data = JSON.parse(document.getElementById("data").textContent);
const { sites } = data;
const byId = (id) => document.getElementById(id);

/** How a site relates to the chosen one. */
const [UNRELATED, INSIDE, EXACT] = [0, 1, 2];
const MAX_VARIABLES = 200;

/** `site` may be undefined; `rows` has the instruction that stands for it in each pane, or -1. */
let selection = { relations: new Uint8Array(sites.length), rows: {} };
let isHeld = false;

const source = new Pane("source", { rows: data.source }, decorateSource);
const codePanes = ["ir", "assembly"].map((name) => new Pane(name, data[name], decorateCode));
const panes = [source, ...codePanes];
let lastUsed = source;

const compare = (a, b) => a[0] - b[0] || a[1] - b[1];
const contains = (outer, inner) => compare(outer.from, inner.from) <= 0 && compare(inner.to, outer.to) <= 0;
const isSameSpan = (a, b) => contains(a, b) && contains(b, a);

/** A site, then the inlined call that it is in, and so on. */
function trail(site) {
  const frames = [];
  for (; site; site = sites[site.call]) frames.push(site);
  return frames;
}

function decorateCode(pane, index) {
  const row = pane.rows[index];
  return { emphasis: ["", "inside", "exact"][selection.relations[row.site]], children: [row.text] };
}

function decorateSource(pane, index) {
  const { text } = pane.rows[index];
  const site = trail(selection.site).find(({ from, to }) => from[0] <= index && index <= to[0]);
  if (!site) return { children: [text] };
  const characters = Array.from(text);
  const start = site.from[0] === index ? site.from[1] : Math.max(0, text.search(/\S/));
  const end = site.to[0] === index ? site.to[1] : characters.length;
  const piece = (...range) => characters.slice(...range).join("");
  const mark = element("mark", site === selection.site ? "" : "call", piece(start, end));
  return { children: [piece(0, start), mark, piece(end)] };
}

/** From the source, every inlined copy of `chosen` counts; from an instruction, only its own. */
function relate(chosen, isEveryCopy) {
  const relations = new Uint8Array(sites.length);
  if (!chosen) return relations;
  // A call comes before the sites that are inlined for it.
  sites.forEach((site, index) => {
    if ((isEveryCopy || site.call === chosen.call) && contains(chosen, site)) {
      relations[index] = contains(site, chosen) ? EXACT : INSIDE;
    } else if (relations[site.call]) {
      relations[index] = INSIDE;
    }
  });
  return relations;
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
  showSummary();
  showVariables();
}

/** The distinct spans that start on a row of the source: by start, and the widest first. */
function spansOn(row) {
  const found = sites.filter((site) => site.from[0] === row && site.call === undefined);
  found.sort((a, b) => compare(a.from, b.from) || compare(b.to, a.to));
  return found.filter((site, at) => at === 0 || !isSameSpan(site, found[at - 1]));
}

/** The smallest span around a character, or else the first on its row. */
function siteAt(row, column) {
  const character = { from: [row, column], to: [row, column + 1] };
  let best;
  for (const site of column < 0 ? [] : sites) {
    if (site.call === undefined && contains(site, character) && !(best && contains(site, best))) best = site;
  }
  return best ?? spansOn(row)[0];
}

function selectRow(pane, row, column = -1) {
  const site = pane === source ? siteAt(row, column) : sites[pane.rows[row].site];
  const isSame = pane === selection.origin && row === selection.rows[pane.name] && site === selection.site;
  if (!isSame) select(pane, row, site);
}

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

/** Where a variable of `frame` is, just before the instruction that stands for the selection. */
function placeOf(pane, variable, depth) {
  const { symbol } = data.variables[variable];
  if (symbol) return `in ${pane.name === "ir" ? "@" : ""}${symbol}`;
  const row = selection.rows[pane.name];
  if (row < 0) return "–";
  // The instruction may be in a copy of the selection, or in a call inlined within it.
  const frames = trail(sites[pane.rows[row].site]);
  const chosen = frames.findIndex((frame) => contains(selection.site, frame) && frame.function === selection.site.function);
  const call = frames[Math.max(0, chosen) + depth]?.call;
  const homes = pane.homes[call === undefined ? variable : `${variable}@${call}`] ?? [];
  return homes.find(([first, last]) => first <= row && row <= last)?.[2] ?? "unavailable";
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
      lines.push(element("tr", "", element("td", "", name, about), ...places));
      seen.add(name);
    }
  });
  byId("variables").replaceChildren(...lines);
}

function moveTo(pane, row, lead) {
  isHeld = true;
  pane.reveal(row, lead);
  selectRow(pane, row);
}

/** Steps through the sub-expressions of the source's current row. */
function moveAlong(step) {
  const spans = spansOn(source.current);
  const at = spans.findIndex((span) => selection.site && isSameSpan(span, selection.site));
  if (!spans[at + step]) return;
  isHeld = true;
  select(source, source.current, spans[at + step]);
  source.view.querySelector("mark")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function onKey(pane, event) {
  const { current, pageSize, rows } = pane;
  const distance = { ArrowUp: -1, ArrowDown: 1, PageUp: -pageSize, PageDown: pageSize, Home: -Infinity, End: Infinity }[event.key];
  const step = pane === source && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || rows.length === 0 || !(distance || step)) return;
  event.preventDefault();
  if (step) moveAlong(step);
  else moveTo(pane, Math.max(0, Math.min(rows.length - 1, current + distance)), distance < 0 ? 0 : pageSize - 1);
}

/** The browser's own search sees only the rows in view. */
function find(text, step) {
  const { rows, current } = lastUsed;
  for (let count = 1; count <= rows.length; count++) {
    const row = (current + step * count + 2 * rows.length) % rows.length;
    if (rows[row].text.toLowerCase().includes(text.toLowerCase())) {
      moveTo(lastUsed, row);
      return true;
    }
  }
  return false;
}

function goToFunction(index) {
  const { row } = data.functions[index];
  if (row !== null) moveTo(source, row);
  for (const pane of codePanes.filter(({ starts }) => index in starts)) {
    pane.current = pane.starts[index];
    pane.view.scrollTop = pane.current * ROW_HEIGHT;
    pane.draw();
  }
}

for (const pane of panes) {
  const point = (event) => {
    const at = pane.locate(event);
    if (at) selectRow(pane, at.row, at.column);
  };
  // With a button down the reader is selecting text, which drawing again would undo.
  pane.list.addEventListener("mousemove", (event) => isHeld || event.buttons || point(event));
  pane.list.addEventListener("click", (event) => {
    if (!getSelection().isCollapsed) return;
    isHeld = true;
    point(event);
  });
  pane.view.addEventListener("keydown", (event) => onKey(pane, event));
  pane.view.addEventListener("focus", () => (lastUsed = pane));
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    isHeld = false;
    lastUsed.view.focus();
  } else if (event.key === "/" && event.target !== byId("find")) {
    event.preventDefault();
    byId("find").focus();
    byId("find").select();
  }
});

byId("find").addEventListener("keydown", ({ key, shiftKey, target }) => {
  target.ariaInvalid = key === "Enter" && !find(target.value, shiftKey ? -1 : 1);
});

byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

data.functions.forEach(({ name }, index) => {
  if (index in data.ir.starts) byId("functions").add(new Option(name, index));
});
byId("functions").addEventListener("change", ({ target }) => target.value && goToFunction(target.value));

document.title = `${data.title} – kaleidoc`;
byId("title").textContent = data.title;
byId("settings").textContent = data.settings;
panes.forEach((pane) => pane.draw());
showSummary();
