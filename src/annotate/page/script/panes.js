// The source pane, and a pane of IR and one of assembly for each build. Three are in view at once.

const TITLES = { ir: "LLVM IR", assembly: "Assembly" };

function addCodePane(build, language) {
  const name = build === builds[0] ? language : `${language}2`;
  const title = TITLES[language] + (isComparison ? ` at ${build.level}` : "");
  const section = byId("code-section").content.firstElementChild.cloneNode(true);
  Object.assign(section.querySelector(".title"), { id: `${name}-title`, textContent: title });
  section.querySelector(".places").id = `${name}-places`;
  section.querySelector(".pane").id = name;
  section.querySelector(".pane").setAttribute("aria-labelledby", `${name}-title`);
  document.querySelector("main").append(section);
  const noun = (language === "ir" ? "IR" : "assembly") + (isComparison ? ` at ${build.level}` : "");
  const siteOfRow = Int32Array.from(build[language].rows, (row) => (row.kind === "instruction" ? (row.site ?? -1) : -1));
  return Object.assign(new Pane(name, build[language], decorateCode), { build, language, noun, section, siteOfRow });
}

const source = Object.assign(new Pane("source", { rows: sourceRows }, decorateSource), { noun: "source" });
const allCodePanes = builds.flatMap((build) => ["ir", "assembly"].map((language) => addCodePane(build, language)));
const allPanes = [source, ...allCodePanes];

/** Those in view. */
let codePanes;
let panes;
let lastUsed = source;

/** A comparison shows one language at both levels. */
function showLanguage(language) {
  codePanes = allCodePanes.filter((pane) => !isComparison || pane.language === language);
  panes = [source, ...codePanes];
  for (const pane of allCodePanes) pane.section.hidden = !codePanes.includes(pane);
  if (!panes.includes(lastUsed)) lastUsed = source;
  byId("language").value = language;
  const headings = ["Variable in scope", ...codePanes.map(({ noun }) => `In ${noun} it is`)];
  byId("columns").replaceChildren(...headings.map((heading) => element("th", "", heading)));
}

/** The one pane in view that speaks for each build. */
const panesOfBuilds = () => (isComparison ? codePanes : codePanes.slice(1));

showLanguage("assembly");

