//! Compiles a program in memory and runs it.

pub mod repl;

use std::ffi::CString;

use super::build::{Build, BuildOptions};
use super::link::Refusal;
use super::link::{LinkErrors, LinkOptions};
use super::{Error, Program, Recipe};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::Target;
use crate::llvm::jit::{Entry, Failure, Inputs, Jit, LinkError, Recovery, Search};
use crate::source::Span;

/// A JIT with the objects and libraries of a command line.
fn open(recovery: Recovery, link: &LinkOptions) -> Result<Jit, Error> {
    let open_inputs = || {
        let search = Search { folders: &link.library_folders, compiler: &link.linker };
        let mut inputs = Inputs::default();
        link.inputs.iter().try_for_each(|path| inputs.add_file(path, &search))?;
        link.libraries.iter().try_for_each(|name| inputs.add_library(name, &search))?;
        Ok(inputs)
    };
    Jit::new(recovery, open_inputs).map_err(Error::Usage)
}

/// A program that is ready to run.
pub struct Loaded {
    jit: Jit,
    main: Entry,
}

/// Compiles and links a program without errors. The inner result is the linker's verdict.
pub fn load(
    program: &Program,
    recipe: &Recipe,
    (options, link): (&BuildOptions, &LinkOptions),
) -> Result<Result<Loaded, LinkErrors>, Error> {
    if recipe.target != Target::HOST {
        let triple = recipe.target.triple();
        return Err(Error::Usage(format!("this machine cannot run code for {triple}")));
    }
    let objects = Build::new(program, recipe, options)?.objects_to_link(link)?;
    let mut jit = open(Recovery::StackOverflow, link)?;
    match jit.link(objects, &["main"]) {
        Ok(entries) => Ok(Ok(Loaded { jit, main: entries[0] })),
        Err(LinkError::Other(message)) => Err(Error::Usage(message)),
        Err(LinkError::Symbols { undefined, defined_twice }) => Ok(Err(super::link::explain(
            program,
            Refusal { undefined, defined_twice, ..Refusal::default() },
        ))),
    }
}

/// Why a program stopped short.
pub enum Mishap {
    Located(Box<Diagnostic>),
    Unlocated(String),
}

impl Loaded {
    /// Runs `program`, from which this was loaded, and gives its exit status.
    pub fn run(mut self, program: &Program, arguments: &[CString]) -> Result<u8, Mishap> {
        self.jit.catch_signals();
        let failure = match self.jit.call(self.main, arguments) {
            Ok(status) => return Ok(status as u8),
            Err(failure) => failure,
        };
        let mut definitions = program.modules.iter().flat_map(|module| module.definitions());
        let culprit = failure.symbol().and_then(|symbol| {
            let (_, function, _) =
                definitions.find(|(_, function, _)| function.symbol == symbol)?;
            Some((function.name.as_str(), function.span?))
        });
        Err(match culprit {
            Some((_, span)) => Mishap::Located(describe(&failure, span, culprit).into()),
            None => Mishap::Unlocated(failure.to_string()),
        })
    }
}

/// The error for a `failure` of the code at `span`, with the function that is to blame.
fn describe(failure: &Failure, span: Span, culprit: Option<(&str, Span)>) -> Diagnostic {
    let message = failure.to_string();
    let stack_size = match failure {
        Failure::StackOverflow { stack_size, .. } => stack_size >> 10,
        Failure::Interrupted => return Diagnostic::error("interrupted", span, message),
        Failure::Crashed(_) => return Diagnostic::error("crashed", span, message),
    };
    let error = Diagnostic::error("stack-overflow", span, message).help(format!(
        "look for recursion that never ends; the stack has {stack_size} KiB (see `ulimit -s`)"
    ));
    let Some((name, definition)) = culprit else { return error };
    let note = format!("`{}` fills the stack", abbreviate(name));
    if definition == span { error.label(note) } else { error.related(definition, note) }
}
