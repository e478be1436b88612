//! `--print-changes`: what each pass did to each function, and what that cost a debugger.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anstyle::{AnsiColor, Style as Paint};
use similar::{ChangeTag, TextDiff};

use super::catalog::{FunctionKey, VariableId};
use super::excerpt::{SourceLine, printable};
use super::history::History;
use super::listing::Code;
use super::llvm_ir::{self, Metadata};
use super::text::Printer;
use super::{Annotator, Error, Options};
use crate::ir::OptLevel;
use crate::llvm::inspect::{self, PassLog};

/// LLVM numbers the whole module for each dump of a function, so the time grows with the square.
pub const MAX_FUNCTIONS: usize = 100;

/// The banner that the result gets. At `-Og`, kaleidoc itself changes the code after the last pass.
const END: &str = "Result on [module]";

const HEADING: Paint = Paint::new().bold();
const LOSS: Paint = AnsiColor::Yellow.on_default();

pub fn write(annotator: &Annotator) -> Result<String, Error> {
    let functions = || {
        let all = annotator.catalog.functions.iter();
        all.filter(|&(key, it)| annotator.is_shown(Some(key)) && it.span.is_some())
    };
    if functions().count() > MAX_FUNCTIONS {
        return Err(Error::TooManyFunctions(functions().count()));
    }
    // This comes first, since LLVM cannot be told to stop logging.
    let assembly = annotator.assembly(&[])?;
    let symbols: Vec<_> = functions().map(|(_, function)| function.symbol).collect();
    let mut report = Report { annotator, text: String::new() };
    for (module, job) in annotator.twins().into_iter().enumerate() {
        if functions().any(|(_, function)| function.module == module) {
            for last in report.module(&inspect::log_passes(job, &symbols)?).values() {
                let machine =
                    assembly.functions().find(|code| code.function == Some(last.function));
                machine.into_iter().for_each(|code| report.code_generation(last, code));
            }
        }
    }
    if report.text.is_empty() {
        report.paint(HEADING, "No pass changed anything.");
    }
    Ok(report.text)
}

/// A function between two passes.
struct Snapshot {
    function: FunctionKey,
    /// Its annotated IR.
    text: String,
    lines: BTreeSet<SourceLine>,
    located: BTreeSet<VariableId>,
    interrupted: BTreeSet<VariableId>,
}

/// By symbol.
type Snapshots = BTreeMap<String, Snapshot>;

struct Report<'r> {
    annotator: &'r Annotator<'r>,
    text: String,
}

impl Report<'_> {
    /// Reports one module's passes, and gives what they left.
    fn module(&mut self, log: &PassLog) -> Snapshots {
        let mut latest = Snapshots::new();
        let mut metadata = Metadata::default();
        // After a pass deletes its loop LLVM dumps nothing, so the change shows in a later dump.
        let mut undumped: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let mut subject = "";
        let mut previous_pass = "";
        let level = self.annotator.jobs[0].options.opt_level;
        let end = format!("*** IR {END} ***\n{}", log.result);
        for (banner, dump) in sections(&log.dumps).chain(sections(&end)) {
            if let Some(pass) =
                banner.strip_prefix("Pass ").and_then(|it| it.strip_suffix(" invalidated"))
            {
                if !pass.contains("PassManager") && !pass.contains("Adaptor") {
                    undumped.entry(subject).or_default().push(pass);
                }
                continue;
            }
            let (action, unit) = banner.split_once(" on ").unwrap_or((banner, "[module]"));
            let unit = unit.rsplit_once(" in function ").map_or(unit, |(_, function)| function);
            subject = unit.split(' ').next().unwrap_or_default().trim_matches(['(', ')', ',']);
            if dump.trim().is_empty() {
                continue;
            }
            let defined = Metadata::read(dump);
            if !defined.is_empty() {
                metadata = defined;
            }
            let now = self.snapshots(dump, &metadata);
            let pass = action.strip_prefix("Dump After ");
            let mut culprit = |symbol: &str| match (pass, undumped.remove(symbol)) {
                (Some(pass), _) => pass.to_owned(),
                (None, Some(mut passes)) => {
                    passes.dedup();
                    passes.join(" and ")
                }
                (None, None) if banner == END && level == OptLevel::Og => {
                    "keeping lines exact".to_owned()
                }
                // A pass over some functions may also rewrite their callers.
                (None, None) => previous_pass.to_owned(),
            };
            if subject == "[module]" {
                for (_, before) in latest.extract_if(.., |symbol, _| !now.contains_key(symbol)) {
                    // The inliner erases what it has made unused only after the passes around it.
                    self.heading(pass.unwrap_or("InlinerPass"), before.function);
                    self.paint(LOSS, "removed the function: nothing calls it any more");
                }
            }
            for (symbol, after) in now {
                let culprit = culprit(&symbol);
                if let Some(before) = latest.get(&symbol).filter(|before| before.text != after.text)
                {
                    self.change(&culprit, before, &after);
                }
                latest.insert(symbol, after);
            }
            previous_pass = pass.unwrap_or(previous_pass);
        }
        latest
    }

    fn snapshots(&self, dump: &str, metadata: &Metadata) -> Snapshots {
        let catalog = &self.annotator.catalog;
        let options = Options { hide_metadata: true, ..Options::default() };
        let history = History::default();
        let snapshot = |mut code: Code| {
            let function = code.function.filter(|&key| catalog.functions[key].span.is_some())?;
            code.lines.iter_mut().for_each(llvm_ir::remove_attribute_numbers);
            let mut printer = Printer::new(catalog, &history, llvm_ir::SYNTAX, &options);
            printer.function(&code);
            let text = printer.finish();
            let lines = code.source_lines(catalog);
            let located = code.located?;
            let interrupted = code.interrupted;
            Some((code.symbol, Snapshot { function, text, lines, located, interrupted }))
        };
        let functions = llvm_ir::read_twin(catalog, dump, metadata).into_iter();
        functions
            .filter(|code| self.annotator.is_shown(code.function))
            .filter_map(snapshot)
            .collect()
    }

    fn change(&mut self, pass: &str, before: &Snapshot, after: &Snapshot) {
        self.heading(pass, after.function);
        self.losses(before, &after.lines, &after.located);
        let newly_interrupted = &after.interrupted - &before.interrupted;
        self.variables(
            "made unavailable in places",
            &newly_interrupted & &after.located,
            after.function,
        );
        let diff = TextDiff::from_lines(&before.text, &after.text);
        for hunk in diff.unified_diff().iter_hunks() {
            self.paint(AnsiColor::Cyan.on_default(), &hunk.header().to_string());
            for change in hunk.iter_changes() {
                let paint = match change.tag() {
                    ChangeTag::Delete => AnsiColor::Red.on_default(),
                    ChangeTag::Insert => AnsiColor::Green.on_default(),
                    ChangeTag::Equal => Paint::new(),
                };
                self.paint(paint, format!("{}{}", change.tag(), change.value()).trim_end());
            }
        }
    }

    /// The back end drops lines and variables too, though it leaves no IR to compare.
    fn code_generation(&mut self, before: &Snapshot, code: &Code) {
        let lines = code.source_lines(&self.annotator.catalog);
        let located = code.located.as_ref().unwrap_or(&before.located);
        if !before.lines.is_subset(&lines) || !before.located.is_subset(located) {
            self.heading("code generation", before.function);
            self.losses(before, &lines, located);
        }
    }

    fn losses(
        &mut self,
        before: &Snapshot,
        lines: &BTreeSet<SourceLine>,
        located: &BTreeSet<VariableId>,
    ) {
        let sources = self.annotator.catalog.sources;
        for line in before.lines.difference(lines) {
            let place = line.gutter(sources, None);
            self.paint(LOSS, &format!("dropped line {place}: {}", line.text(sources)));
        }
        self.variables("dropped variable", &before.located - located, before.function);
    }

    fn variables(&mut self, what: &str, variables: BTreeSet<VariableId>, within: FunctionKey) {
        for variable in variables {
            let name = self.annotator.catalog.variable_name(variable, Some(within));
            self.paint(LOSS, &format!("{what}: {name}"));
        }
    }

    fn heading(&mut self, pass: &str, function: FunctionKey) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        let name = self.annotator.catalog.functions[function].name;
        self.paint(HEADING, &format!("=== {pass} on {name} ==="));
    }

    fn paint(&mut self, paint: Paint, line: &str) {
        let paint = if self.annotator.options.colour { paint } else { Paint::new() };
        let _ = writeln!(self.text, "{paint}{}{paint:#}", printable(line));
    }
}

/// Each `*** IR BANNER ***` of a log, with the text under it.
fn sections(log: &str) -> impl Iterator<Item = (&str, &str)> {
    let log = log.strip_prefix("*** IR ").unwrap_or(log);
    log.split("\n*** IR ").filter_map(|section| section.split_once(" ***"))
}
