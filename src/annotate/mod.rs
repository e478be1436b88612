//! Source beside LLVM IR and assembly.
//!
//! A real build locates an instruction at its statement, or nowhere, since that is what makes
//! stepping exact. So the program is compiled a second time, as a *twin* with full debug
//! information, in which each "line" is the number of an operation of our IR and each "file" the
//! number of a module. Debug information does not change the code, except at `-Og`, so the two
//! texts have the same instructions, and the twin says where each came from.
//!
//! `catalog` turns the twin's numbers back into spans and variables. `llvm_ir` and `assembly` read
//! LLVM's text into a `listing`, which `text`, `cfg`, `changes` and `page` present.

mod assembly;
mod catalog;
mod cfg;
mod changes;
mod excerpt;
mod listing;
mod llvm_ir;
mod page;
mod text;

use std::collections::BTreeSet;

use crate::diagnostic;
use crate::ir::DebugLevel;
use crate::llvm::{self, Form, Job, inspect};
use catalog::{Catalog, FunctionKey};
use listing::Listing;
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
    CodeGeneration(#[from] llvm::Error),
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

/// Whether to work out where each variable is at each instruction of the IR.
#[derive(PartialEq)]
enum Homes {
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
    twin_options: Vec<llvm::Options>,
}

impl<'a> Annotator<'a> {
    /// There is at least one job.
    pub fn new(jobs: &'a [Job<'a>], options: &'a Options) -> Result<Self, Error> {
        let catalog = Catalog::new(jobs);
        let mut chosen = BTreeSet::new();
        for name in &options.functions {
            chosen.extend(find_functions(&catalog, name)?);
        }
        let twin = |(index, job): (usize, &Job)| {
            let path = |&file| job.sources.file(file).path().to_owned();
            let prefix_map =
                catalog.files.iter().map(|file| (path(file), index.to_string().into()));
            let debug = llvm::DebugOptions {
                level: DebugLevel::Full,
                dwarf_version: 5,
                prefix_map: prefix_map.collect(),
                number_operations: true,
                adds_no_code: job.options.debug.level == DebugLevel::None,
                ..job.options.debug.clone()
            };
            llvm::Options { debug, ..job.options.clone() }
        };
        let twin_options = jobs.iter().enumerate().map(twin).collect();
        Ok(Self { jobs, catalog, options, chosen, twin_options })
    }

    pub fn annotated_ir(&self) -> Result<String, Error> {
        Ok(self.print(&self.ir(Homes::Unwanted)?))
    }

    pub fn annotated_assembly(&self) -> Result<String, Error> {
        Ok(self.print(&self.assembly()?))
    }

    pub fn cfg(&self) -> Result<String, Error> {
        let listing = self.ir(Homes::Unwanted)?;
        Ok(self.vanished(&listing).map(|line| line + "\n").collect::<String>()
            + &cfg::text(&self.graphs(&listing)))
    }

    pub fn cfg_dot(&self) -> Result<String, Error> {
        Ok(cfg::dot(&self.graphs(&self.ir(Homes::Unwanted)?)))
    }

    pub fn html(&self) -> Result<String, Error> {
        Ok(page::write(self, &self.ir(Homes::Wanted)?, &self.assembly()?))
    }

    pub fn changes(&self) -> Result<String, Error> {
        changes::write(self)
    }

    fn graphs(&self, listing: &Listing) -> Vec<cfg::Graph> {
        self.shown(listing).map(|code| cfg::Graph::new(&self.catalog, code)).collect()
    }

    fn twins(&self) -> Vec<Job<'_>> {
        let jobs = self.jobs.iter().zip(&self.twin_options);
        jobs.map(|(&job, options)| Job { options, ..job }).collect()
    }

    /// The real text and the twin's.
    fn compile(&self, form: Form) -> Result<[String; 2], Error> {
        let texts =
            [llvm::whole(self.jobs, form)?, inspect::with_locations(&self.twins(), form)?.text];
        // Outside comments LLVM writes only ASCII.
        Ok(texts.map(|text| String::from_utf8_lossy(&text).into_owned()))
    }

    fn ir(&self, homes: Homes) -> Result<Listing, Error> {
        let [real, twin] = self.compile(Form::LlvmIr)?;
        let mut listing = llvm_ir::read(&real);
        let metadata = llvm_ir::Metadata::read(&twin);
        let mut twins = llvm_ir::read_twin(&self.catalog, &twin, &metadata);
        if homes == Homes::Wanted {
            twins.iter_mut().for_each(|code| llvm_ir::find_homes(&self.catalog, code, &metadata));
        }
        listing.learn_from(twins);
        Ok(listing)
    }

    fn assembly(&self) -> Result<Listing, Error> {
        let [real, twin] = self.compile(Form::Assembly)?;
        let options = self.jobs[0].options;
        let mut listing = assembly::read(options, &real);
        listing.learn_from(assembly::read_twin(&self.catalog, self.jobs[0], &twin)?);
        listing.functions_mut().for_each(|code| assembly::name_slots(&self.catalog, code));
        Ok(listing)
    }

    fn is_shown(&self, function: Option<FunctionKey>) -> bool {
        self.chosen.is_empty() || function.is_some_and(|key| self.chosen.contains(&key))
    }

    fn shown<'l>(&self, listing: &'l Listing) -> impl Iterator<Item = &'l listing::Code> {
        listing.functions().filter(|code| self.is_shown(code.function))
    }

    /// A sentence for each function that was asked for, and has no code of its own.
    fn vanished(&self, listing: &Listing) -> impl Iterator<Item = String> {
        let is_gone =
            |&&key: &&FunctionKey| listing.functions().all(|code| code.function != Some(key));
        self.chosen.iter().filter(is_gone).map(|&key| {
            let name = excerpt::printable(self.catalog.functions[key].name);
            format!("{name} is gone: nothing calls it, or every call was inlined")
        })
    }

    fn print(&self, listing: &Listing) -> String {
        let mut printer = Printer::new(&self.catalog, listing.syntax, self.options);
        if self.chosen.is_empty() {
            printer.listing(listing);
        } else {
            self.vanished(listing).for_each(|sentence| printer.loss(&sentence));
            self.shown(listing).for_each(|code| printer.function(code));
        }
        printer.finish()
    }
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
