//! `--emit html`: one page with source, IR and assembly side by side.
//!
//! The program is in the page as JSON, and its script draws only the rows in view. `files` has the
//! text of the source, `sites` what points into it, and `pane` the code.

mod files;
mod pane;
mod sites;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Annotator;
use super::excerpt::{self, printable};
use super::listing::Listing;
use files::{File, Files};
use pane::Pane;
use sites::{Linker, Tables};

/// The page is made in one piece, so this changes only with its script.
const DATA_VERSION: u32 = 2;

/// Each part may use those before it as the page loads, and any other later.
const SCRIPT: [&str; 14] = [
    include_str!("script/glossary.js"),
    include_str!("script/pane.js"),
    include_str!("script/data.js"),
    include_str!("script/sites.js"),
    include_str!("script/panes.js"),
    include_str!("script/selection.js"),
    include_str!("script/summary.js"),
    include_str!("script/variables.js"),
    include_str!("script/lifetime.js"),
    include_str!("script/places.js"),
    include_str!("script/search.js"),
    include_str!("script/address.js"),
    include_str!("script/layout.js"),
    include_str!("script/page.js"),
];

/// The program at one level.
pub struct Build<'b> {
    pub annotator: &'b Annotator<'b>,
    pub ir: Listing,
    pub assembly: Listing,
}

#[derive(Serialize)]
struct Data {
    version: u32,
    title: String,
    target: &'static str,
    files: Vec<File>,
    builds: Vec<BuildData>,
    /// The functions that `--function` names.
    chosen: BTreeSet<usize>,
    #[serde(flatten)]
    tables: Tables,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BuildData {
    level: &'static str,
    ir: Pane,
    assembly: Pane,
    /// By site, for those that have no assembly.
    fates: BTreeMap<usize, Fate>,
    /// By site, the pass that moved an instruction of it, as a phrase.
    moves: BTreeMap<usize, usize>,
    /// By row of the source, why its statements have no assembly, as a phrase.
    silent_rows: BTreeMap<usize, usize>,
    /// By row of the source.
    remarks: BTreeMap<usize, Vec<Remark>>,
}

#[derive(Serialize)]
struct Fate {
    time: u64,
    phrase: usize,
    /// The site whose code does its work.
    #[serde(skip_serializing_if = "Option::is_none")]
    heir: Option<usize>,
}

#[derive(Serialize)]
struct Remark {
    verdict: &'static str,
    words: String,
    #[serde(skip)]
    is_of_copy: bool,
}

/// There is at least one build.
pub fn write(builds: &[Build]) -> String {
    let json = serde_json::to_string(&data(builds)).expect("every key is a string or a number");
    // Nothing but `<` can end a script element, or start a comment in it.
    let json = json.replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = SCRIPT.concat(),
        data = json,
    )
}

fn data(builds: &[Build]) -> Data {
    let first = builds[0].annotator;
    let mut files = Files::default();
    let mut tables = Tables::default();
    let mut chosen = BTreeSet::new();
    let build_data = |build: &Build| {
        let catalog = &build.annotator.catalog;
        let mut linker = Linker::new(catalog, files.add(catalog), &mut tables);
        chosen.extend(build.annotator.chosen.iter().map(|&key| linker.function(key)));
        BuildData::new(build, &mut linker)
    };
    let builds = builds.iter().map(build_data).collect();
    let inputs = first.jobs.iter().flat_map(|job| &job.module.files);
    let names: Vec<_> = inputs.map(|&it| excerpt::file_name(first.catalog.sources, it)).collect();
    Data {
        version: DATA_VERSION,
        title: names.join(", "),
        target: first.jobs[0].options.target.triple(),
        files: files.list,
        builds,
        chosen,
        tables,
    }
}

impl BuildData {
    fn new(build: &Build, linker: &mut Linker) -> Self {
        let Build { annotator, ir, assembly } = build;
        let mut this = Self {
            level: annotator.level().flag(),
            ir: Pane::new(annotator, ir, linker),
            assembly: Pane::new(annotator, assembly, linker),
            fates: BTreeMap::new(),
            moves: BTreeMap::new(),
            silent_rows: BTreeMap::new(),
            remarks: BTreeMap::new(),
        };
        this.add_losses(build, linker);
        this.add_remarks(build, linker);
        this
    }

    fn add_losses(&mut self, Build { annotator, assembly, .. }: &Build, linker: &mut Linker) {
        let catalog = &annotator.catalog;
        let history = &assembly.history;
        let instructions = assembly.functions().flat_map(|code| code.instructions());
        let survivors: BTreeSet<_> = instructions.flat_map(|line| line.source.trail()).collect();
        let with_code = survivors.iter().map(|&&id| catalog.line(catalog.span(id))).collect();
        let hosts = assembly.functions().filter(|code| annotator.is_host(code));
        let mut shown: BTreeSet<_> = hosts.flat_map(|code| code.functions(catalog)).collect();
        shown.extend(catalog.functions.ids().filter(|&key| annotator.is_shown(Some(key))));
        for function in shown {
            for (line, words) in history.silent_lines(catalog, function, None, &with_code) {
                self.silent_rows.insert(linker.row(line), linker.phrase(&words));
            }
            let written = |&id: &_| catalog.operations[id].span().is_some();
            for id in catalog.operations_of(function).filter(written) {
                // Source that left no instruction can still be pointed at.
                let site = linker.site(id, None);
                self.moves.extend(history.moves.get(&id).map(|pass| (site, linker.phrase(pass))));
                if !survivors.contains(&id)
                    && let Some(fate) = history.fate(catalog, id, None)
                    && self.fates.get(&site).is_none_or(|known| known.time < fate.time)
                {
                    let heir = fate.heir.map(|heir| linker.site(heir, None));
                    let phrase = linker.phrase(&fate.words);
                    self.fates.insert(site, Fate { time: fate.time, phrase, heir });
                }
            }
        }
    }

    fn add_remarks(&mut self, Build { annotator, assembly, .. }: &Build, linker: &Linker) {
        let catalog = &annotator.catalog;
        for (&host, remarks) in &assembly.history.remarks {
            for remark in remarks {
                let owner = catalog.operations[remark.operation].function;
                if !annotator.is_shown(Some(host)) && !annotator.is_shown(Some(owner)) {
                    continue;
                }
                let mut words = remark.words.clone();
                if owner != host {
                    words +=
                        &format!(", in the copy in {}", printable(catalog.functions[host].name));
                }
                let row = linker.row(catalog.line(catalog.span(remark.operation)));
                let remark = Remark { verdict: remark.verdict, words, is_of_copy: owner != host };
                self.remarks.entry(row).or_default().push(remark);
            }
        }
        self.remarks.values_mut().for_each(|all| all.sort_by_key(|remark| remark.is_of_copy));
    }
}
