// Keeps a held selection in the page's address, as in `#pane=ir&row=12&site=3`.

/** Where each kind of subject is listed. */
const SUBJECTS = { site: sites, function: data.functions, spelling: spellings };

function writeAddress() {
  const { origin, rows } = selection;
  const fields = new URLSearchParams(isHeld && origin ? { pane: origin.name, row: rows[origin.name] } : {});
  for (const [kind, list] of Object.entries(SUBJECTS)) {
    if (isHeld && selection[kind]) fields.set(kind, list.indexOf(selection[kind]));
  }
  if (isHeld && isComparison) fields.set("language", codePanes[0].language);
  history.replaceState(null, "", `#${fields}`);
}

/** An address that was made for another page may name what this one lacks. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (Object.hasOwn(TITLES, fields.get("language"))) showLanguage(fields.get("language"));
  const pane = panes.find(({ name }) => name === fields.get("pane"));
  const row = Number.parseInt(fields.get("row"));
  if (!pane?.rows[row]) return;
  isHeld = true;
  lastUsed = pane;
  pane.reveal(row);
  const named = Object.entries(SUBJECTS).map(([kind, list]) => [kind, list[Number.parseInt(fields.get(kind))]]);
  select(pane, row, Object.fromEntries(named));
}

addEventListener("hashchange", readAddress);
