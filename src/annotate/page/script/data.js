// The program, as the compiler wrote it into the page, with what it left out to save room.

const data = JSON.parse(byId("data").textContent);
const { builds, phrases, sites, spellings, tokens } = data;
const isComparison = builds.length > 1;

/** The rows of the source pane: each file under a heading. */
const sourceRows = [];
for (const { name, lines } of data.files) {
  sourceRows.push({ text: name, kind: "heading" });
  lines.forEach((text, index) => sourceRows.push({ text, line: index + 1, file: name }));
}

/** What to put before words that hold for one build only. */
const levelOf = (build) => (isComparison ? `${build.level}: ` : "");

function addNote(index, words) {
  const row = sourceRows[index];
  row.note = row.note ? `${row.note}; ${words}` : words;
}

for (const build of builds) {
  for (const row of build.ir.rows.concat(build.assembly.rows)) {
    row.kind ??= "instruction";
    if (row.site !== undefined) row.line = sourceRows[sites[row.site].from[0]].line;
    if (row.why !== undefined) row.why = phrases[row.why];
  }
  for (const [index, phrase] of Object.entries(build.silentRows)) {
    addNote(index, `${levelOf(build)}no code: ${phrases[phrase]}`);
    sourceRows[index].badge = "○";
  }
  for (const [index, remarks] of Object.entries(build.remarks)) {
    addNote(index, levelOf(build) + [...new Set(remarks.map(({ verdict }) => verdict))].join(", "));
    sourceRows[index].badge = "◆";
  }
}

