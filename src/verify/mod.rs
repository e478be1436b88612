//! Checks the DWARF of any ELF file.
//!
//! `elf` and `dwarf` decode the file once. Three tiers of rules then read the result:
//!
//! 1. `structure`: units, references, strings, ranges, line programs, locations, members, stack
//!    slots, unwind tables, the name index and macros, against each other and the symbol table.
//! 2. `source`: checksums, lines, columns, names and parameters, against the text on disk.
//! 3. `completeness`: kaleidoc's own units, against what their source requires.
//!
//! A finding is an error only where no honest toolchain could have caused it.
//!
//! Not checked: the older name indexes (`.gdb_index`, `.debug_pubnames`, Apple's), and whether a
//! location holds the right value when the program runs, which is the job of `audit`.

// gimli spells its constants as the DWARF standard does.
#![allow(non_upper_case_globals)]

mod addresses;
mod baseline;
mod completeness;
mod dwarf;
mod elf;
mod findings;
mod help;
mod rows;
mod rules;
mod source;
mod statistics;
mod structure;

use std::borrow::Cow;
use std::path::Path;

pub use baseline::{BadBaseline, Baseline, Summary};
pub use completeness::requirements;
pub use dwarf::counts_characters;
use dwarf::{Program, SplitFiles};
use elf::Elf;
pub use elf::read_regular;
pub use findings::Policy;
use findings::{Findings, Site};
use object::read::archive::ArchiveFile;
use rayon::prelude::*;
pub use rules::{Rule, Tier};
pub use source::{Library, SourceMap};
use statistics::Statistics;

use crate::report::{Case, Suite};

pub struct Options {
    pub policy: Policy,
    pub source_map: SourceMap,
    pub requirements: requirements::FindRequirements,
    pub shows_statistics: bool,
    /// Whether each [`Verdict`] should have its summary.
    pub summarizes: bool,
    pub baseline: Option<Baseline>,
    pub library: Library,
}

/// What was found in one ELF file.
pub struct Verdict {
    pub suite: Suite,
    pub summary: Option<Summary>,
}

/// How LLVM's bitcode starts, bare and in its wrapper.
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// Verifies the file at `path`, or each member if it is an archive.
pub fn verify(path: &Path, options: &Options) -> Vec<Verdict> {
    match elf::read_regular(path) {
        Ok(bytes) => verify_bytes(path, bytes.into(), options),
        Err(error) => vec![unreadable(path.display().to_string(), error)],
    }
}

/// The same for a file that is not on disk. What it names is sought as if it lay at `path`.
pub fn verify_bytes(path: &Path, bytes: Cow<[u8]>, options: &Options) -> Vec<Verdict> {
    let name = path.display().to_string();
    let Ok(archive) = ArchiveFile::parse(&*bytes) else {
        return vec![verify_file(name, path, bytes, options)];
    };
    let verify_member = |member: object::read::archive::ArchiveMember| {
        let member_name = String::from_utf8_lossy(member.name());
        let contents = match member.is_thin() {
            true => elf::read_regular(&path.with_file_name("").join(&*member_name))
                .map(Cow::from)
                .map_err(|error| error.to_string()),
            false => member.data(&*bytes).map(Cow::from).map_err(|error| error.to_string()),
        };
        let full_name = format!("{name}({member_name})");
        let mut verdict = match contents {
            Ok(contents) => verify_file(full_name, path, contents, options),
            Err(why) => unreadable(full_name, why),
        };
        verdict.suite.archive = Some(name.clone());
        verdict
    };
    match archive.members().collect::<Result<Vec<_>, _>>() {
        Ok(members) if members.is_empty() => vec![unreadable(name, "the archive is empty")],
        Ok(members) => {
            // What rustc knows of a crate is no object, though it is wrapped as one.
            let objects = members.into_par_iter().filter(|it| !it.name().starts_with(b"lib.rmeta"));
            objects.map(verify_member).collect()
        }
        Err(error) => vec![unreadable(name, error)],
    }
}

fn verify_file(name: String, path: &Path, bytes: Cow<[u8]>, options: &Options) -> Verdict {
    if BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
        return unchecked(name, "it is LLVM bitcode, which gets its DWARF when linked", options);
    }
    let binary = Elf::parse(&bytes);
    drop(bytes);
    match binary {
        Ok(binary) if binary.has_dwarf() => verify_elf(name, path, binary, options),
        Ok(binary) if binary.has_intermediate_code && binary.code.is_empty() => {
            unchecked(name, "it is GCC's LTO code, which gets its DWARF when linked", options)
        }
        Ok(binary) if binary.is_hollow() => unchecked(name, "it has no code or data", options),
        Ok(binary) => verify_elf(name, path, binary, options),
        Err(why) => unreadable(name, why),
    }
}

/// The verdict on a file that has no DWARF, and rightly.
fn unchecked(name: String, reason: &'static str, options: &Options) -> Verdict {
    let mut findings = Findings::default();
    findings.skip(Rule::ALL.iter().copied(), reason, "");
    Verdict { suite: suite(name, findings, options), summary: Some(Summary::default()) }
}

fn suite(name: String, findings: Findings, options: &Options) -> Suite {
    let applies = |rule: &Rule| rule.tier() != Tier::Baseline || options.baseline.is_some();
    let rules = Rule::ALL.iter().copied().filter(applies);
    Suite::new(name, findings.into_cases(rules, &options.policy))
}

fn unreadable(name: String, why: impl std::fmt::Display) -> Verdict {
    let case = Case::could_not_run("read", format!("cannot read the file: {why}"));
    Verdict { suite: Suite::new(name, vec![case]), summary: None }
}

fn verify_elf(name: String, path: &Path, binary: Elf, options: &Options) -> Verdict {
    let separate = (!binary.has_dwarf()).then(|| elf::separate::find(path, &binary));
    let debug_file = separate.as_ref().map_or(Ok(&binary), Result::as_ref);
    let mut findings = Findings::default();
    for fault in &debug_file.unwrap_or(&binary).faults {
        findings.error(Rule::Section, Site::default(), fault.clone());
    }
    let statistics = match debug_file {
        Ok(debug_file) => check(path, &binary, debug_file, options, &mut findings),
        Err(advice) => {
            findings.error(
                Rule::NoDwarf,
                Site::default(),
                format!("the file has no DWARF: {advice}"),
            );
            findings.skip(Rule::ALL[1..].iter().copied(), "the file has no DWARF", "");
            None
        }
    };
    let needs_summary = options.summarizes || options.baseline.is_some();
    let summary = statistics.as_ref().filter(|_| needs_summary).map(Summary::of);
    if let (Some(baseline), Some(summary)) = (&options.baseline, &summary) {
        baseline.check(&name, summary, &mut findings);
    }

    let mut suite = suite(name, findings, options);
    if let Some(statistics) = statistics.filter(|_| options.shows_statistics) {
        suite.appendix = statistics.table();
        suite.data.insert("statistics".to_owned(), serde_json::json!(statistics));
    }
    Verdict { suite, summary }
}

/// Runs the three tiers, and gives the statistics if anything needs them.
fn check(
    path: &Path,
    binary: &Elf,
    debug_file: &Elf,
    options: &Options,
    findings: &mut Findings,
) -> Option<Statistics> {
    let split_files = SplitFiles::beside(path, debug_file, findings);
    let first_tiers = || {
        let program = Program::decode(debug_file, &split_files, &options.source_map, findings);
        // The source tier starts first, since reading and hashing a file cannot be shared out.
        let (source, structure) = rayon::join(
            || source::check(&program, &options.library),
            || structure::check(&program, binary),
        );
        (program, structure, source)
    };
    let (prepared, (program, structure, source)) =
        rayon::join(|| completeness::prepare(debug_file, options), first_tiers);
    let completeness = completeness::check(&program, &prepared, options);
    rayon::spawn(|| drop(prepared));
    *findings = std::mem::take(findings).merge(structure).merge(source).merge(completeness);
    source::count_characters(&program, &options.library, findings);

    if let Some(kind) = &debug_file.unknown_relocation {
        findings.skip([Rule::Section], "a relocation is unknown", kind);
    }
    // Code at address zero, as in firmware, cannot be told from what the linker discarded.
    let starts_at_zero = debug_file.code.first().is_some_and(|code| code.begin == 0);
    if starts_at_zero || debug_file.unknown_relocation.is_some() {
        findings.doubt(Rule::ON_ADDRESSES);
    }
    let needs_statistics =
        options.shows_statistics || options.summarizes || options.baseline.is_some();
    needs_statistics.then(|| Statistics::of(&program))
}
