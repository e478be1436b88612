//! Every flag, and what it does. `spelling` explains the patterns.
//!
//! A flag that is in no row is refused, so a row of refusals serves only to give a reason.

mod checks;
mod code;
mod link;
mod output;
mod passive;
mod source;

use super::spelling::Given;
use super::{FlagError, FlagReader};

type Setter = fn(&mut FlagReader, &Given) -> Result<(), FlagError>;

#[derive(Clone, Copy)]
pub(super) enum Effect {
    /// It may change what the front end makes of C, so `DW_AT_producer` records it.
    Meaning(Setter),
    /// It changes something else.
    Action(Setter),
    /// The linker gets it as it stands, in its place among the files.
    Link,
    /// It cannot change what a correct program does.
    Ignore,
    /// It would change the program, or ask for a file, in a way that we cannot.
    Refuse,
}

pub struct Flag {
    pub(super) patterns: &'static [&'static str],
    pub(super) effect: Effect,
    /// What it does, or why it is ignored or refused.
    pub help: &'static str,
}

/// Which commands a flag makes sense for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// All that read sources.
    Source,
    /// Those that make a whole program.
    Link,
    /// Only `kaleidoc` itself, which writes files.
    Output,
}

/// Flags that help lists together.
pub struct Group {
    pub heading: &'static str,
    pub topic: Topic,
    pub flags: &'static [Flag],
}

pub static GROUPS: [Group; 13] = [
    Group { heading: "Output", topic: Topic::Output, flags: output::OUTPUT },
    Group { heading: "Makefile rules", topic: Topic::Output, flags: output::DEPENDENCIES },
    Group { heading: "Questions", topic: Topic::Output, flags: output::QUESTIONS },
    Group { heading: "Language", topic: Topic::Source, flags: source::LANGUAGE },
    Group { heading: "Preprocessor", topic: Topic::Source, flags: source::PREPROCESSOR },
    Group { heading: "Messages", topic: Topic::Source, flags: source::MESSAGES },
    Group { heading: "Code", topic: Topic::Source, flags: code::CODE },
    Group { heading: "Run-time checks", topic: Topic::Source, flags: checks::CHECKS },
    Group { heading: "Processor", topic: Topic::Source, flags: code::PROCESSOR },
    Group { heading: "Debug information", topic: Topic::Source, flags: code::DEBUG },
    Group { heading: "Linking", topic: Topic::Link, flags: link::LINK },
    Group { heading: "Accepted and ignored", topic: Topic::Source, flags: passive::IGNORED },
    Group { heading: "Refused", topic: Topic::Source, flags: passive::REFUSED },
];

const fn flag(patterns: &'static [&'static str], help: &'static str, effect: Effect) -> Flag {
    Flag { patterns, effect, help }
}

/// The body of a setter that cannot fail.
fn set<T>(place: &mut T, value: T) -> Result<(), FlagError> {
    *place = value;
    Ok(())
}

fn push<T>(list: &mut Vec<T>, value: T) -> Result<(), FlagError> {
    list.push(value);
    Ok(())
}

impl FlagReader {
    fn c(&mut self) -> &mut crate::c::Options {
        &mut self.invocation.recipe.c
    }

    fn code(&mut self) -> &mut crate::ir::CodeSettings {
        &mut self.c().code
    }
}
