// A *site* is a piece of source in one chain of inlined calls. Each instruction has at most one.
// What the reader selects is a *subject*: a `site`, a `function`, or a `spelling` in a macro.

/** How a site relates to the subject. */
const [UNRELATED, INSIDE, EXACT] = [0, 1, 2];

const compare = (a, b) => a[0] - b[0] || a[1] - b[1];
const contains = (outer, inner) => compare(outer.from, inner.from) <= 0 && compare(inner.to, outer.to) <= 0;
const isSameSpan = (a, b) => contains(a, b) && contains(b, a);

/** A site, then the inlined call that it is in, and so on. */
function trail(site) {
  const frames = [];
  for (; site; site = sites[site.call]) frames.push(site);
  return frames;
}

/** Where a site's token was spelt, then where the macro with that spelling was named, and so on. */
function spellingsOf(site) {
  const chain = [];
  for (let at = spellings[tokens[site?.token]?.spelling]; at; at = spellings[at.outer]) chain.push(at);
  return chain;
}

// Each move of the pointer looks at every site, and SQLite has a quarter of a million. These arrays
// let it pass over most without touching their objects.
const firstRows = Int32Array.from(sites, (site) => site.from[0]);
const lastRows = Int32Array.from(sites, (site) => site.to[0]);
const calls = Int32Array.from(sites, (site) => site.call ?? -1);

/**
 * `judge` relates one site, and is asked only of those that start in the rows from `first` to `last`.
 * What is inlined for a related call is inside the subject too.
 */
function relateBy(judge, first = 0, last = sourceRows.length) {
  const relations = new Uint8Array(sites.length);
  // A call comes before the sites that are inlined for it.
  for (let index = 0; index < sites.length; index++) {
    if (first <= firstRows[index] && firstRows[index] <= last) relations[index] = judge(sites[index]);
    if (calls[index] >= 0 && relations[calls[index]] && !relations[index]) relations[index] = INSIDE;
  }
  return relations;
}

/** From the source, the whole use of a macro is meant; from an instruction, its own token. */
function relateToSite(chosen, { isEveryCopy, isEveryToken }) {
  const judge = (site) => {
    if (!contains(chosen, site) || !(isEveryCopy || site.call === chosen.call)) return UNRELATED;
    // A return has the span of its value, but is no part of that expression.
    if (site.isReturn || chosen.isReturn) return site.isReturn && chosen.isReturn ? EXACT : UNRELATED;
    return contains(site, chosen) && (isEveryToken || site.token === chosen.token) ? EXACT : INSIDE;
  };
  return relateBy(judge, chosen.from[0], chosen.to[0]);
}

function relateToSpelling(chosen) {
  // An outer spelling comes before those that it leads to.
  const bySpelling = [];
  for (const spelling of spellings) {
    const isChosen = spelling.from && isSameSpan(spelling, chosen);
    bySpelling.push(isChosen ? EXACT : bySpelling[spelling.outer] ? INSIDE : UNRELATED);
  }
  return relateBy(({ token }) => (token === undefined ? UNRELATED : (bySpelling[tokens[token].spelling] ?? UNRELATED)));
}

function relate(subject, reach) {
  if (subject.site) return relateToSite(subject.site, reach);
  if (subject.spelling) return relateToSpelling(subject.spelling);
  if (!subject.function) return new Uint8Array(sites.length);
  // A header's function is another in each file that includes it.
  const { name, row } = subject.function;
  const isChosen = data.functions.map((other) => other.name === name && other.row === row);
  return relateBy((site) => (isChosen[site.function] ? INSIDE : UNRELATED));
}

/** The sites that a row of the source offers. */
function sitesOn(row) {
  const found = [];
  for (let index = 0; index < sites.length; index++) {
    const isOnRow = firstRows[index] <= row && row <= lastRows[index];
    if (isOnRow && calls[index] < 0 && !sites[index].isReturn) found.push(sites[index]);
  }
  return found;
}

/** The distinct spans that start on a row of the source: by start, and the widest first. */
function spansOn(row) {
  const found = sitesOn(row).filter((site) => site.from[0] === row);
  found.sort((a, b) => compare(a.from, b.from) || compare(b.to, a.to));
  return found.filter((site, at) => at === 0 || !isSameSpan(site, found[at - 1]));
}

/** The smallest span around a character, or else the first thing on its row. */
function subjectAt(row, column) {
  const character = { from: [row, column], to: [row, column + 1] };
  let site;
  for (const other of column < 0 ? [] : sitesOn(row)) {
    if (contains(other, character) && !(site && contains(other, site))) site = other;
  }
  if (site) return { site };
  const named = data.functions.find((about) => about.row === row);
  const first = spansOn(row)[0];
  if (named && (!first || (column >= 0 && column < first.from[1]))) return { function: named };
  if (first) return { site: first };
  const onRow = spellings.filter(({ from, within }) => within && from?.[0] === row);
  return { spelling: onRow.find((spelling) => contains(spelling, character)) ?? onRow[0] };
}

/** Why the sites that relate at least so closely have no assembly in a build: the last of their fates. */
function lastFate(build, relations, least) {
  let last;
  for (let index = 0; index < relations.length; index++) {
    const fate = relations[index] >= least && build.fates[index];
    if (fate && !(last && last.time >= fate.time)) last = fate;
  }
  return last;
}

