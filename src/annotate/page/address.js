// Keeps a held selection in the page's address, as in `#pane=ir&row=12&site=3`.

function writeAddress() {
  const { origin, site, rows } = selection;
  const fields = new URLSearchParams(isHeld && origin ? { pane: origin.name, row: rows[origin.name] } : {});
  if (isHeld && site) fields.set("site", sites.indexOf(site));
  history.replaceState(null, "", `#${fields}`);
}

/** An address that was made for another page may name what this one lacks. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const pane = panes.find(({ name }) => name === fields.get("pane"));
  const row = Number.parseInt(fields.get("row"));
  if (!pane?.rows[row]) return;
  isHeld = true;
  lastUsed = pane;
  pane.reveal(row);
  select(pane, row, sites[Number.parseInt(fields.get("site"))]);
}

addEventListener("hashchange", readAddress);
