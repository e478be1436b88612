// A *site* is a piece of source in one chain of inlined calls. Each instruction has at most one, and
// selecting anything comes down to choosing a site.

const data = JSON.parse(document.getElementById("data").textContent);
const { sites } = data;

/** How a site relates to the chosen one. */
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
