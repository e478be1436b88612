//! The flags that say what a command makes.

use std::ffi::OsString;

use super::Effect::Action;
use super::{Flag, FlagError, FlagReader, flag, push, set};
use crate::c::MacroListing;
use crate::driver::dependencies::{Headers, escape_for_make};
use crate::driver::invocation::{Question, Stage};

pub const OUTPUT: &[Flag] = &[
    flag(
        &["-o[ ]<OUT>"],
        "Write to OUT, not to a.out or a file named after the input; - is standard output",
        Action(|reader, given| set(&mut reader.invocation.output, Some(given.path()))),
    ),
    flag(
        &["-c"],
        "Make object files, and do not link",
        Action(|reader, _| stop_at(reader, Stage::Object)),
    ),
    flag(&["-S"], "Make assembly files", Action(|reader, _| stop_at(reader, Stage::Assembly))),
    flag(
        &["-fsyntax-only"],
        "Only report mistakes",
        Action(|reader, _| stop_at(reader, Stage::Check)),
    ),
    flag(&["-E"], "Only preprocess C", Action(|reader, _| stop_at(reader, Stage::Preprocess))),
    flag(
        &["-P"],
        "With -E, leave out line markers",
        Action(|reader, _| set(&mut reader.invocation.text_style.omits_line_markers, true)),
    ),
    flag(
        &["-C", "-CC"],
        "With -E, keep comments",
        Action(|reader, _| set(&mut reader.invocation.text_style.keeps_comments, true)),
    ),
    flag(
        &["-dD"],
        "With -E, keep each #define and #undef",
        Action(|reader, _| set(&mut reader.invocation.text_style.macros, MacroListing::InPlace)),
    ),
    flag(
        &["-dM"],
        "With -E, write only the macros that are defined at the end",
        Action(|reader, _| set(&mut reader.invocation.text_style.macros, MacroListing::Only)),
    ),
];

pub const DEPENDENCIES: &[Flag] = &[
    flag(
        &["-M", "-MM"],
        "Only write a Makefile rule with the headers of each C file; -MM leaves out the system's",
        Action(|reader, given| {
            let headers = if given.name == "-M" { Headers::All } else { Headers::Own };
            reader.invocation.dependencies.headers = Some(headers);
            stop_at(reader, Stage::Dependencies)
        }),
    ),
    flag(
        &["-MD", "-MMD", "--MD", "--MMD"],
        "Compile, and write that rule to a .d file, as with -MP",
        Action(|reader, given| {
            let headers = if given.name.ends_with("MMD") { Headers::Own } else { Headers::All };
            reader.invocation.dependencies.headers = Some(headers);
            reader.imply(["-MP"])
        }),
    ),
    flag(
        &["-MF[ ]<FILE>", "--MF <FILE>", "--MF=<FILE>"],
        "Write the rule to FILE",
        Action(|reader, given| set(&mut reader.invocation.dependencies.file, Some(given.path()))),
    ),
    flag(
        &["-MT[ ]<TARGET>", "-MQ[ ]<TARGET>"],
        "Name a target of the rule; -MQ quotes it for make",
        Action(|reader, given| {
            let target = match given.name {
                "-MQ" => escape_for_make(given.value.as_ref()),
                _ => given.value.as_encoded_bytes().to_vec(),
            };
            push(&mut reader.invocation.dependencies.targets, target)
        }),
    ),
    flag(
        &["-MP", "--MP"],
        "Add an empty rule for each header, so that deleting one does not stop make",
        Action(|reader, _| {
            reader.invocation.dependencies.headers.get_or_insert(Headers::Own);
            set(&mut reader.invocation.dependencies.has_empty_rules, true)
        }),
    ),
    flag(
        &["-MG"],
        "With -M or -MM, take a missing header for one that make will generate",
        Action(|reader, _| set(&mut reader.invocation.text_style.allows_missing_headers, true)),
    ),
];

pub const QUESTIONS: &[Flag] = &[
    flag(
        &["-v", "--verbose"],
        "Print the version, where headers are looked for, and how the linker is run",
        Action(|reader, _| set(&mut reader.invocation.link.is_verbose, true)),
    ),
    flag(
        &["-dumpmachine", "-print-multiarch", "-print-target-triple"],
        "Print the target's triple",
        Action(|reader, _| ask(reader, Question::Machine)),
    ),
    flag(
        &["-dumpversion", "-dumpfullversion"],
        "Print the version of GNU C that __GNUC__ claims",
        Action(|reader, _| ask(reader, Question::GnuVersion)),
    ),
    flag(
        &["-print-<WHAT>", "--print-<WHAT>"],
        "Ask the C compiler that links, as in -print-search-dirs or -print-prog-name=ld",
        Action(|reader, given| {
            let word = OsString::from_iter(["-print-".as_ref(), given.value.as_os_str()]);
            ask(reader, Question::ForLinker(word))
        }),
    ),
];

/// Of several stages the earliest wins, whatever their order.
fn stop_at(reader: &mut FlagReader, stage: Stage) -> Result<(), FlagError> {
    let earliest = reader.invocation.stage.min(stage);
    set(&mut reader.invocation.stage, earliest)
}

fn ask(reader: &mut FlagReader, question: Question) -> Result<(), FlagError> {
    reader.invocation.question.get_or_insert(question);
    Ok(())
}
