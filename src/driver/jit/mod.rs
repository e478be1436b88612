//! Compiles a program in memory and runs it.

mod postmortem;
pub mod repl;

use std::ffi::CString;

use self::postmortem::Postmortem;
use super::build::Build;
use super::invocation::Invocation;
use super::link::{LinkErrors, Refusal};
use super::link_options::{LinkItem, LinkOptions};
use super::{Error, Program, Recipe, system_compiler};
use crate::crash::Crash;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::ir::Target;
use crate::llvm::jit::{Entry, Failure, Inputs, Jit, LinkError, Recovery, Search};
use crate::source::Span;

/// The flags for the linker that ask for what a program in memory has anyway.
const HARMLESS_LINK_FLAGS: [&str; 4] = ["-rdynamic", "-export-dynamic", "-pie", "-s"];

/// A JIT with the objects and libraries of a command line.
fn open(recovery: Recovery, recipe: &Recipe, link: &LinkOptions) -> Result<Jit, Error> {
    let target = recipe.target();
    if recipe.c.code.sanitizes_addresses {
        let message = "-fsanitize=address needs a process of its own, so build an executable";
        return Err(Error::Usage(message.into()));
    }
    if target != Target::HOST {
        return Err(Error::Usage(format!("this machine cannot run code for {}", target.triple())));
    }
    if let Some(flag) = link.words().find(|&it| !HARMLESS_LINK_FLAGS.iter().any(|ok| it == *ok)) {
        let flag = flag.display();
        return Err(Error::Usage(format!("`{flag}` needs the linker, so build an executable")));
    }
    let open_inputs = || {
        let compiler = &system_compiler::find(link);
        let search = Search { folders: &link.library_folders, compiler };
        let mut inputs = Inputs::default();
        link.items.iter().try_for_each(|item| match item {
            LinkItem::File(path) => inputs.add_file(path, &search),
            LinkItem::Library(name) => inputs.add_library(name, &search),
            LinkItem::Source(_) | LinkItem::Assembly(_) | LinkItem::Word(_) => Ok(()),
        })?;
        Ok(inputs)
    };
    Ok(Jit::new(recovery, open_inputs)?)
}

/// A program that is ready to run.
pub struct Loaded {
    jit: Jit,
    main: Entry,
    postmortem: Postmortem,
}

/// Compiles and links a program without errors. The inner result is the linker's verdict.
pub fn load(
    program: &Program,
    assembled: Vec<Vec<u8>>,
    invocation: &Invocation,
) -> Result<Result<Loaded, LinkErrors>, Error> {
    let Invocation { recipe, link, .. } = invocation;
    let mut jit = open(Recovery::Faults, recipe, link)?;
    let mut build = Build::new(program, recipe)?;
    postmortem::describe_for_backtraces(&mut build);
    build.options.iter_mut().for_each(|options| options.runs_in_memory = true);
    let mut objects = match build.objects_to_link(link) {
        Ok(objects) => objects,
        Err(error) => {
            return Ok(Err(LinkErrors {
                located: vec![error.into_diagnostic()?],
                other: Vec::new(),
            }));
        }
    };
    objects.extend(assembled);
    match Postmortem::link(&mut jit, recipe, objects, &["main"])? {
        Ok((postmortem, entries)) => Ok(Ok(Loaded { jit, main: entries[0], postmortem })),
        Err(LinkError::Load(error)) => Err(error.into()),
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
    /// A check failed and has said why. This is the backtrace.
    Checked(String),
    /// A signal that would have ended an executable, and all that there is to say of it.
    Crashed {
        signal: i32,
        report: String,
    },
}

impl Loaded {
    /// Runs `program`, from which this was loaded, and gives its exit status.
    pub fn run(mut self, program: &Program, arguments: &[CString]) -> Result<u8, Mishap> {
        self.jit.catch_signals();
        let failure = match self.jit.call(self.main, arguments) {
            Ok(status) => return Ok(status as u8),
            Err(failure) => failure,
        };
        let crash = postmortem::examine(&self.jit, &failure);
        let backtrace = crash.as_ref().map(Crash::backtrace).unwrap_or_default();
        let failure = self.postmortem.cause(&mut self.jit, failure);
        match failure {
            Failure::Checked => return Err(Mishap::Checked(backtrace)),
            Failure::Crashed(signal) => {
                let headline =
                    crash.map_or_else(|| format!("error: {failure}\n"), |it| it.headline());
                return Err(Mishap::Crashed { signal, report: headline + &backtrace });
            }
            _ => {}
        }
        let mut definitions = program.modules.iter().flat_map(|module| module.definitions());
        let culprit = failure.symbol().and_then(|symbol| {
            let (_, function, _) =
                definitions.find(|(_, function, _)| function.symbol == symbol)?;
            Some((function.name.as_str(), function.span?))
        });
        Err(match culprit {
            Some((_, span)) => {
                let backtrace = crash.map(|_| backtrace.into());
                Mishap::Located(
                    Diagnostic { backtrace, ..describe(&failure, span, culprit) }.into(),
                )
            }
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
        Failure::Checked => return Diagnostic::error("check-failed", span, message),
        // The program has said itself what went wrong.
        Failure::Crashed(libc::SIGTRAP) => {
            return Diagnostic::error("stopped", span, "this did not run to its end");
        }
        Failure::Crashed(_) => return Diagnostic::error("crashed", span, message),
    };
    let error = Diagnostic::error("stack-overflow", span, message).help(format!(
        "look for recursion that never ends; the stack has {stack_size} KiB (see `ulimit -s`)"
    ));
    let Some((name, definition)) = culprit else { return error };
    let note = format!("`{}` fills the stack", abbreviate(name));
    if definition == span { error.label(note) } else { error.related(definition, note) }
}
