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
  const [pattern, word] = KINDS_OF_PLACE.find(([pattern]) => pattern.test(place)) ?? [];
  return pattern ? word(...pattern.exec(place)) : place;
}

/** The runs of instructions over which a variable stays in one place, in the function around `row`. */
function lifetime(pane, key, row) {
  const runs = [];
  const heading = pane.rows.findLastIndex(({ kind }, index) => kind === "heading" && index <= row);
  let number = 0;
  for (let index = heading + 1; index < pane.rows.length && pane.rows[index].kind !== "heading"; index++) {
    if (pane.rows[index].kind !== "instruction") continue;
    const place = wordsAt(pane.homes[key], index);
    number++;
    if (runs.length === 0 || runs.at(-1).place !== place) runs.push({ first: number, place, reasons: new Set() });
    runs.at(-1).last = number;
    const reason = wordsAt(pane.gaps[key], index);
    if (reason) runs.at(-1).reasons.add(reason);
  }
  return runs;
}

function describeRun({ first, last, place, reasons }) {
  const range = first === last ? `Instruction ${first}` : `Instructions ${first} to ${last}`;
  return `${range}: ${place ? inWords(place) : `gone: ${[...reasons].join("; ") || "a debugger cannot show it"}`}.`;
}

function* describeLifetime(pane, variable, depth) {
  const { name, symbol } = data.variables[variable];
  const owner = trail(selection.site)[depth].function;
  const selected = selection.rows[pane.name];
  // Another build may have a call where this one has inlined it.
  const isInFrame = selected >= 0 && trail(sites[pane.rows[selected].site]).some((frame) => frame.function === owner);
  const row = isInFrame ? selected : pane.starts[owner];
  yield [levelOf(pane.build), "Where ", code(name), " lives, counting from the function's first instruction:"];
  if (symbol) yield [`It is always in ${symbol}.`];
  else if (row === undefined) yield ["Its function has no code of its own."];
  else for (const run of lifetime(pane, isInFrame ? keyOf(pane, variable, depth) : variable, row)) yield [describeRun(run)];
}

function showLifetime(variable, depth) {
  const lines = panesOfBuilds().flatMap((pane) => [...describeLifetime(pane, variable, depth)]);
  byId("summary").replaceChildren(...lines.map((parts) => element("p", "", ...parts)));
}

