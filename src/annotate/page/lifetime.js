// Where one variable lives all through its function's assembly, in words.

/** What kind of place each of the compiler's descriptions is. The first that matches counts. */
const KINDS_OF_PLACE = [
  [/\(bytes /, (place) => `in pieces: ${place}`],
  [/^in (.*(?:%r[bs]p|\b(?:sp|x29|s0|fp))\b.*[)\]])$/, (_, slot) => `on the stack, at ${slot}`],
  [/^in (.*[)\]])$/, (_, slot) => `in memory, at ${slot}`],
  [/^in (\S+)$/, (_, register) => `in the register ${register}`],
  [/^(?:-?[\d.]|-?inf|nan).*/i, (constant) => `the constant ${constant}`],
];

function inWords(place) {
  if (place === undefined) return "gone: a debugger cannot show it";
  const [pattern, word] = KINDS_OF_PLACE.find(([pattern]) => pattern.test(place)) ?? [];
  return pattern ? word(...pattern.exec(place)) : place;
}

/** The runs of instructions over which a variable stays in one place, in the function around `row`. */
function lifetime(pane, homes, row) {
  const runs = [];
  const heading = pane.rows.findLastIndex(({ kind }, index) => kind === "heading" && index <= row);
  let number = 0;
  for (let index = heading + 1; index < pane.rows.length && pane.rows[index].kind !== "heading"; index++) {
    if (pane.rows[index].kind !== "instruction") continue;
    const place = homes.find(([first, last]) => first <= index && index <= last)?.[2];
    number++;
    if (runs.length > 0 && runs.at(-1).place === place) runs.at(-1).last = number;
    else runs.push({ first: number, last: number, place });
  }
  return runs;
}

function showLifetime(variable, depth) {
  const pane = codePanes.at(-1);
  const { name, symbol } = data.variables[variable];
  const owner = trail(selection.site)[depth].function;
  const hasInstruction = selection.rows[pane.name] >= 0;
  const row = hasInstruction ? selection.rows[pane.name] : pane.starts[owner];
  const homes = hasInstruction ? homesOf(pane, variable, depth) : (pane.homes[variable] ?? []);
  const describe = ({ first, last, place }) =>
    `${first === last ? `Instruction ${first}` : `Instructions ${first} to ${last}`}: ${inWords(place)}.`;
  let lines = ["Its function has no code of its own."];
  if (symbol) lines = [`It is always in ${symbol}.`];
  else if (row !== undefined) lines = lifetime(pane, homes, row).map(describe);
  const title = element("p", "", "Where ", element("code", "", name), " lives, counting from the function's first instruction:");
  byId("summary").replaceChildren(title, ...lines.map((line) => element("p", "", line)));
}
