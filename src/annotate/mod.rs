//! Source beside LLVM IR and assembly.
//!
//! A real build locates an instruction at its statement, or nowhere, since that is what makes
//! stepping exact. So the program is compiled a second time, as a *twin* with full debug
//! information, in which each "line" is the number of an operation of our IR and each "file" the
//! number of a module. Debug information does not change the code, except at `-Og`, so the two
//! texts have the same instructions, and the twin says where each came from.
//!
//! `catalog` turns the twin's numbers back into spans and variables. `llvm_ir` and `assembly` read
//! LLVM's text into a `listing`, and `history` says what the passes did to it. `text`, `cfg`,
//! `changes`, `compare` and `page` present these.

mod assembly;
mod catalog;
mod cfg;
mod changes;
mod compare;
mod excerpt;
mod history;
mod listing;
mod llvm_ir;
mod page;
mod text;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::backend::{self, Form, Job};
use crate::diagnostic;
use crate::ir::{DebugLevel, OptLevel};
use crate::llvm::inspect::Located;
use crate::llvm::{self, inspect};
use crate::source::FileId;
use crate::source::expansions::Expansions;
use catalog::{Catalog, FunctionKey};
use history::History;
use listing::{Code, Listing, Twin};
use text::Printer;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the program defines no function `{}`{}", .0, suggestion(.1.as_deref()))]
    NoSuchFunction(String, Option<String>),
    #[error(
        "--print-changes follows at most {limit} functions, and this would be {0}: choose some \
         with --function",
        limit = changes::MAX_FUNCTIONS
    )]
    TooManyFunctions(usize),
    #[error(transparent)]
    CodeGeneration(#[from] backend::Error),
    #[error("internal error in reading our own debug information: {0}")]
    Dwarf(#[from] gimli::Error),
    #[error("internal error in reading our own object file: {0}")]
    Object(#[from] object::Error),
}

fn suggestion(name: Option<&str>) -> String {
    name.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Show only the functions with these names or symbols; all if there are none.
    pub functions: Vec<String>,
    pub hide_metadata: bool,
    pub colour: bool,
}

/// What the preprocessor knows of one module.
#[derive(Default)]
pub struct Preprocessed<'a> {
    /// The program's own.
    pub headers: Vec<FileId>,
    pub expansions: Option<&'a Expansions>,
}

#[derive(Clone, Copy)]
pub enum Language {
    LlvmIr,
    Assembly,
}

/// Whether to work out where each variable is at each instruction of the IR.
#[derive(PartialEq)]
enum Places {
    Wanted,
    Unwanted,
}

/// One program, and the views of it.
pub struct Annotator<'a> {
    jobs: &'a [Job<'a>],
    catalog: Catalog<'a>,
    options: &'a Options,
    /// Empty if all are shown.
    chosen: BTreeSet<FunctionKey>,
    /// For each job.
    twin_options: Vec<backend::Options>,
}

impl<'a> Annotator<'a> {
    /// There is at least one job, and `preprocessed` has an entry for each, or none at all.
    pub fn new(
        jobs: &'a [Job<'a>],
        preprocessed: &[Preprocessed<'a>],
        options: &'a Options,
    ) -> Result<Self, Error> {
        let catalog = Catalog::new(jobs, preprocessed);
        let mut chosen = BTreeSet::new();
        for name in &options.functions {
            chosen.extend(find_functions(&catalog, name)?);
        }
        let twin = |(index, job): (usize, &Job)| {
            let path = |&file| job.sources.file(file).path().to_owned();
            let prefix_map =
                catalog.files.iter().map(|file| (path(file), index.to_string().into()));
            let debug = backend::DebugOptions {
                level: DebugLevel::Full,
                dwarf_version: 5,
                prefix_map: prefix_map.collect(),
                number_operations: true,
                adds_no_code: job.options.debug.level == DebugLevel::None,
                ..job.options.debug.clone()
            };
            backend::Options { debug, ..job.options.clone() }
        };
        let twin_options = jobs.iter().enumerate().map(twin).collect();
        Ok(Self { jobs, catalog, options, chosen, twin_options })
    }

    pub fn annotated_ir(&self) -> Result<String, Error> {
        Ok(self.print(&self.listing(Language::LlvmIr)?))
    }

    pub fn annotated_assembly(&self) -> Result<String, Error> {
        Ok(self.print(&self.listing(Language::Assembly)?))
    }

    pub fn cfg(&self) -> Result<String, Error> {
        let listing = self.listing(Language::LlvmIr)?;
        let vanished: String = self.vanished(&listing).into_iter().map(|it| it + "\n").collect();
        Ok(vanished + &cfg::text(&self.graphs(&listing)))
    }

    pub fn cfg_dot(&self) -> Result<String, Error> {
        Ok(cfg::dot(&self.graphs(&self.listing(Language::LlvmIr)?)))
    }

    pub fn changes(&self) -> Result<String, Error> {
        changes::write(self)
    }

    fn level(&self) -> OptLevel {
        self.jobs[0].options.opt_level
    }

    fn graphs(&self, listing: &Listing) -> Vec<cfg::Graph> {
        let shown = listing.functions().filter(|code| self.is_shown(code.function));
        shown.map(|code| cfg::Graph::new(&self.catalog, code)).collect()
    }

    fn twins(&self) -> Vec<Job<'_>> {
        let jobs = self.jobs.iter().zip(&self.twin_options);
        jobs.map(|(&job, options)| Job { options, ..job }).collect()
    }

    /// With no more than its text needs.
    fn listing(&self, language: Language) -> Result<Listing, Error> {
        match language {
            Language::LlvmIr => self.ir(self.twin_ir(Places::Unwanted)?),
            Language::Assembly if self.level() < OptLevel::O1 => self.assembly(&[]),
            Language::Assembly => self.assembly(&self.twin_ir(Places::Wanted)?.functions),
        }
    }

    fn twin_ir(&self, places: Places) -> Result<Twin, Error> {
        let catalog = &self.catalog;
        let Located { text, trace } = inspect::with_locations(&self.twins(), Form::LlvmIr)?;
        // Outside comments LLVM writes only ASCII.
        let text = String::from_utf8_lossy(&text);
        let metadata = llvm_ir::Metadata::read(&text);
        let mut functions = llvm_ir::read_twin(catalog, &text, &metadata);
        let history = History::new(catalog, trace, &functions);
        for code in functions.iter_mut().filter(|it| places == Places::Wanted && self.is_host(it)) {
            llvm_ir::find_homes(catalog, code, &metadata);
            if self.level() >= OptLevel::O1 {
                code.gaps = history.gaps(catalog, code, code);
            }
        }
        Ok(Twin { functions, history })
    }

    fn ir(&self, twin: Twin) -> Result<Listing, Error> {
        let text = llvm::whole(self.jobs, Form::LlvmIr)?;
        let mut listing = llvm_ir::read(&String::from_utf8_lossy(&text));
        listing.learn_from(twin);
        Ok(listing)
    }

    /// `twin_ir` tells which of a variable's gaps were there before code generation.
    fn assembly(&self, twin_ir: &[Code]) -> Result<Listing, Error> {
        let catalog = &self.catalog;
        let text = llvm::whole(self.jobs, Form::Assembly)?;
        let mut listing = assembly::read(self.jobs[0].options, &String::from_utf8_lossy(&text));
        let Located { text, trace } = inspect::with_locations(&self.twins(), Form::Assembly)?;
        let text = String::from_utf8_lossy(&text);
        let mut functions = assembly::read_twin(catalog, self.jobs[0], &text)?;
        let history = History::new(catalog, trace, &functions);
        let in_ir: FxHashMap<_, _> = twin_ir.iter().map(|code| (code.function, code)).collect();
        for code in
            functions.iter_mut().filter(|it| self.level() >= OptLevel::O1 && self.is_host(it))
        {
            if let Some(ir) = in_ir.get(&code.function) {
                code.gaps = history.gaps(catalog, code, ir);
            }
        }
        listing.learn_from(Twin { functions, history });
        listing.functions_mut().for_each(|code| assembly::name_slots(catalog, code));
        assembly::constants::attach(&mut listing);
        Ok(listing)
    }

    fn is_shown(&self, function: Option<FunctionKey>) -> bool {
        self.chosen.is_empty() || function.is_some_and(|key| self.chosen.contains(&key))
    }

    /// Whether `code` is that of a function that is shown, or has an inlined copy of one.
    fn is_host(&self, code: &Code) -> bool {
        self.chosen.is_empty() || !code.functions(&self.catalog).is_disjoint(&self.chosen)
    }

    /// A sentence for each function that was asked for, and has no code of its own.
    fn vanished(&self, listing: &Listing) -> Vec<String> {
        let hosts = listing.hosts(&self.catalog);
        let name = |key| excerpt::printable(self.catalog.functions[key].name);
        let sentence = |&key: &FunctionKey| {
            let hosts = hosts.get(&key).into_iter().flatten();
            let hosts: Vec<_> = hosts.filter_map(|code| code.function).collect();
            let names = hosts.iter().copied().map(name).collect::<Vec<_>>().join(", ");
            let reason = match hosts[..] {
                [] => "nothing calls it, or nothing is left of its inlined calls".to_owned(),
                _ => format!("it is inlined into {names}"),
            };
            (!hosts.contains(&key))
                .then(|| format!("{} has no code of its own: {reason}", name(key)))
        };
        self.chosen.iter().filter_map(sentence).collect()
    }

    fn print(&self, listing: &Listing) -> String {
        let mut printer =
            Printer::new(&self.catalog, &listing.history, listing.syntax, self.options);
        if self.chosen.is_empty() {
            printer.listing(listing);
            return printer.finish();
        }
        self.vanished(listing).iter().for_each(|sentence| printer.loss(sentence));
        let hosts = listing.hosts(&self.catalog);
        for &function in self.chosen.iter().filter(|key| !hosts.contains_key(key)) {
            printer.silent_lines(function, None, &BTreeSet::new());
        }
        for code in listing.functions().filter(|code| self.is_shown(code.function)) {
            printer.function(code);
            printer.constants(code);
        }
        for code in listing.functions().filter(|code| !self.is_shown(code.function)) {
            for &guest in code.functions(&self.catalog).intersection(&self.chosen) {
                printer.copies(code, guest);
            }
        }
        printer.finish()
    }
}

/// The page for one build of a program, or for two side by side.
pub fn html(builds: &[Annotator]) -> Result<String, Error> {
    let mut listed = Vec::new();
    for annotator in builds {
        inspect::start_level(annotator.level());
        let twin = annotator.twin_ir(Places::Wanted)?;
        let assembly = annotator.assembly(&twin.functions)?;
        listed.push(page::Build { annotator, ir: annotator.ir(twin)?, assembly });
    }
    Ok(page::write(&listed))
}

/// Two builds of a program side by side, as text.
pub fn comparison(builds: [&Annotator; 2], language: Language) -> Result<String, Error> {
    let side = |annotator: &Annotator| {
        inspect::start_level(annotator.level());
        match language {
            Language::LlvmIr => annotator.listing(language),
            Language::Assembly => annotator.assembly(&[]),
        }
    };
    let [left, right] = builds;
    Ok(compare::write(&[
        compare::Side { annotator: left, listing: side(left)? },
        compare::Side { annotator: right, listing: side(right)? },
    ]))
}

/// Several files may each have a `static` function of one name.
fn find_functions(catalog: &Catalog, name: &str) -> Result<Vec<FunctionKey>, Error> {
    let matches = catalog.functions.iter().filter(|(_, it)| it.name == name || it.symbol == name);
    let keys: Vec<_> = matches.map(|(key, _)| key).collect();
    if keys.is_empty() {
        let closest = diagnostic::closest(name, catalog.functions.values().map(|it| it.name));
        return Err(Error::NoSuchFunction(excerpt::printable(name), closest.map(str::to_owned)));
    }
    Ok(keys)
}
