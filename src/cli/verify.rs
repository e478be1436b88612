//! `kaleidoc verify`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::report_options::{ReportOptions, protect};
use super::{Outcome, terminal};
use crate::diagnostic::closest;
use crate::report::Report;
use crate::support::write_atomically;
use crate::verify::{self, BadBaseline, Baseline, Library, Policy, Rule, SourceMap, Summary, Tier};

/// Check the DWARF in ELF files from any compiler
///
/// Rules hold the debug information against itself, against the source on disk and, for what
/// kaleidoc compiled, against everything that the source requires. The exit status is 1 if there
/// is an error, and 2 if a file cannot be read.
#[derive(clap::Args)]
pub struct Arguments {
    /// Executables, shared libraries, object files or archives
    #[arg(value_name = "BINARY", required_unless_present = "list_rules")]
    binaries: Vec<PathBuf>,

    /// Drop the findings of these rules (ids, tiers or `all`, separated by commas)
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rules)]
    allow: Vec<Rules>,

    /// Make the warnings of these rules errors
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rules)]
    deny: Vec<Rules>,

    /// Fail if these rules cannot be checked in full
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rules)]
    require: Vec<Rules>,

    /// List the rules and stop
    #[arg(long)]
    list_rules: bool,

    /// Look under NEW for sources that were compiled under OLD
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_mapping)]
    source_map: Vec<(PathBuf, PathBuf)>,

    /// Hold only the sources under DIR against the debug information; may be repeated
    #[arg(long, value_name = "DIR")]
    only_under: Vec<PathBuf>,

    /// Show line and variable coverage for each function and in total
    #[arg(long)]
    stats: bool,

    /// Fail if any coverage is worse than in FILE
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Write the coverage to FILE, for a later --baseline
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,

    #[command(flatten)]
    report: ReportOptions,
}

/// What one word of `--allow`, `--deny` or `--require` names.
#[derive(Clone)]
struct Rules(Vec<Rule>);

#[derive(Debug, thiserror::Error)]
enum NoSuchRule {
    #[error("there is no such rule; did you mean `{0}`?")]
    Misspelt(&'static str),
    #[error("there is no such rule; see --list-rules")]
    Unknown,
}

#[derive(Debug, thiserror::Error)]
enum BaselineError {
    #[error("cannot read {}: {}; --save-baseline makes one", .0.display(), .1)]
    Unreadable(PathBuf, std::io::Error),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Bad(PathBuf, BadBaseline),
    #[error("cannot write {}: {binary} has nothing to summarise", .path.display())]
    NoSummary { path: PathBuf, binary: String },
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, std::io::Error),
}

fn parse_rules(word: &str) -> Result<Rules, NoSuchRule> {
    Rule::named(word).map(Rules).ok_or_else(|| {
        let meant = closest(word, Rule::ALL.iter().flat_map(|rule| rule.names()));
        meant.map_or(NoSuchRule::Unknown, NoSuchRule::Misspelt)
    })
}

fn parse_mapping(text: &str) -> Result<(PathBuf, PathBuf), &'static str> {
    let (old, new) = text.split_once('=').ok_or("expected OLD=NEW")?;
    Ok((old.into(), new.into()))
}

pub(super) fn run(arguments: Arguments) -> super::Result {
    if arguments.list_rules {
        terminal::print(&rule_list())?;
        return Ok(Outcome::Success);
    }
    let binaries = || arguments.binaries.iter().map(PathBuf::as_path);
    arguments.report.protect(binaries().chain(arguments.baseline.as_deref()))?;
    protect(arguments.save_baseline.as_deref(), binaries())?;
    let flatten = |lists: Vec<Rules>| lists.into_iter().flat_map(|list| list.0).collect();
    let options = verify::Options {
        policy: Policy {
            allowed: flatten(arguments.allow),
            denied: flatten(arguments.deny),
            required: flatten(arguments.require),
        },
        source_map: SourceMap(arguments.source_map),
        requirements: crate::driver::requirements,
        shows_statistics: arguments.stats,
        summarizes: arguments.save_baseline.is_some(),
        baseline: arguments.baseline.as_deref().map(read_baseline).transpose()?,
        library: Library::only_under(&arguments.only_under),
    };
    let binaries = arguments.binaries.par_iter();
    let verdicts: Vec<_> = binaries.flat_map_iter(|path| verify::verify(path, &options)).collect();
    let (suites, summaries): (Vec<_>, Vec<_>) =
        verdicts.into_iter().map(|verdict| (verdict.suite, verdict.summary)).unzip();
    let report = Report { command: "verify", suites };
    let saved = arguments.save_baseline.map(|path| save_baseline(&path, &report, summaries));
    arguments.report.deliver_with(&report, saved.and_then(Result::err).map(|it| it.to_string()))
}

fn save_baseline(
    path: &Path,
    report: &Report,
    summaries: Vec<Option<Summary>>,
) -> Result<(), BaselineError> {
    let named = report.suites.iter().zip(summaries).map(|(suite, summary)| match summary {
        Some(summary) => Ok((suite.name.clone(), summary)),
        None => Err(BaselineError::NoSummary { path: path.into(), binary: suite.name.clone() }),
    });
    let baseline = Baseline::new(named.collect::<Result<_, _>>()?);
    write_atomically(path, baseline.to_json().as_bytes(), 0o666)
        .map_err(|error| BaselineError::Unwritable(path.into(), error))
}

fn read_baseline(path: &Path) -> Result<Baseline, BaselineError> {
    let bytes = crate::source::read(path);
    let bytes = bytes.map_err(|error| BaselineError::Unreadable(path.into(), error))?;
    Baseline::parse(&bytes).map_err(|error| BaselineError::Bad(path.into(), error))
}

fn rule_list() -> String {
    let mut list = String::new();
    for tier in [Tier::Structure, Tier::Source, Tier::Completeness, Tier::Baseline] {
        let _ = writeln!(list, "{}", tier.name());
        for rule in tier.rules() {
            let _ = writeln!(list, "  {:22}{}", rule.id(), rule.description());
        }
    }
    list
}
