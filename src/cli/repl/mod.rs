//! `kaleidoc repl`.

mod commands;
mod editor;

use std::io::IsTerminal;
use std::ops::{ControlFlow, Range};

use super::diagnostic_options::DiagnosticOptions;
use super::{Outcome, terminal};
use crate::diagnostic::Diagnostic;
use crate::driver::invocation::Invocation;
use crate::driver::jit::repl::{Interrupt, Repl, Reporter};
use crate::driver::{Error, Recipe, read_source};
use crate::ir::DebugLevel;
use crate::kaleidoscope;
use crate::source::{Sources, Span};
use commands::{Command, Piece};
use editor::Editor;

/// Type Kaleidoscope, and see it run
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    diagnostics: DiagnosticOptions,
}

pub(super) fn run(Arguments { diagnostics }: Arguments, invocation: Invocation) -> super::Result {
    let Invocation { mut recipe, assembly, link, .. } = invocation;
    let sources = std::mem::take(&mut recipe.inputs).into_iter().map(|input| input.path);
    let files = sources.chain(assembly.into_iter().map(|input| input.path));
    let debug_level = recipe.debug_level;
    let is_typed = std::io::stdin().is_terminal();
    let interrupt = if is_typed { Interrupt::Input } else { Interrupt::Expression };
    let repl = Repl::new(recipe.clone(), &link, interrupt)?;
    // A file can call what it defines further on, so piped input is read to its end first.
    let piped = (!is_typed).then(|| read_source("-".as_ref())).transpose();
    let piped = piped.map_err(|error| Error::Read("standard input".into(), error))?;
    repl.catch_signals();
    let mut shell = Shell { repl, recipe, diagnostics, is_typed, has_failed: false };
    for file in files {
        shell.reporting(|repl, report| repl.load(&file, report))?;
    }
    match piped {
        Some(text) => shell.piped(text),
        None => shell.typed(debug_level != DebugLevel::None),
    }
}

struct Shell {
    repl: Repl,
    recipe: Recipe,
    diagnostics: DiagnosticOptions,
    is_typed: bool,
    has_failed: bool,
}

impl Shell {
    fn typed(&mut self, is_debugged: bool) -> super::Result {
        let version = env!("CARGO_PKG_VERSION");
        terminal::print_to_stderr(&format!("kaleidoc {version}. Type :help for help.\n"));
        let mut editor = Editor::new(is_debugged)?;
        let mut number = 0;
        while let Some(text) = editor.read(&mut self.repl)? {
            number += 1;
            let pieces = commands::split(&text);
            match self.repl.add_text(&format!("input-{number}"), text.into()) {
                Ok(text) if self.obey(text, pieces).is_break() => break,
                Ok(_) => {}
                Err(error) => terminal::print_error(&error),
            }
        }
        Ok(Outcome::Success)
    }

    fn piped(&mut self, bytes: Vec<u8>) -> super::Result {
        let start = self.repl.session().mark();
        let text = self.repl.add_text("stdin", bytes)?;
        let sources = self.repl.sources();
        let mut pieces = commands::split(sources.text(text));
        // In a sound program, a line such as `:save` goes on with a sequence.
        if pieces.len() > 1
            && !kaleidoscope::check(sources, &[text.file]).iter().any(Diagnostic::is_error)
        {
            pieces = vec![Piece::Code(text.range())];
        }
        if self.obey(text, pieces).is_continue() {
            self.reporting(|repl, report| repl.end_file(start, report))?;
        }
        Ok(if self.has_failed { Outcome::Findings } else { Outcome::Success })
    }

    /// Goes through the pieces of `text`, whatever fails, until one is `:quit`.
    fn obey(&mut self, text: Span, pieces: Vec<Piece>) -> ControlFlow<()> {
        let span =
            |part: Range<usize>| Span { start: part.start as u32, end: part.end as u32, ..text };
        for piece in pieces {
            let result = match piece {
                Piece::Command(Command::Quit, _) => return ControlFlow::Break(()),
                Piece::Command(command, argument) => self.command(command, span(argument)),
                Piece::Code(code) => self.reporting(|repl, report| repl.enter(span(code), report)),
                Piece::Mistake(message, name) => {
                    self.report(vec![Diagnostic::error("bad-command", span(name), message)])
                }
            };
            if let Err(trouble) = result {
                terminal::print_error(&trouble);
                self.has_failed = true;
            }
        }
        ControlFlow::Continue(())
    }

    fn command(&mut self, command: Command, argument: Span) -> super::Result<()> {
        let text = self.repl.sources().text(argument).to_owned();
        match command {
            Command::Help => terminal::print(&commands::help())?,
            Command::Load => {
                self.reporting(|repl, report| repl.load(&commands::path(&text), report))?
            }
            Command::Save => self.repl.save(&commands::path(&text))?,
            Command::Ir => terminal::print(&self.repl.annotated_ir(&text)?)?,
            Command::Ast => {
                let (tree, diagnostics) = self.repl.syntax_tree(argument);
                if !diagnostics.is_empty() {
                    return self.report(diagnostics);
                } else if tree.is_empty() {
                    return Err("there is nothing to show yet".into());
                }
                terminal::print(&tree)?;
            }
            Command::Quit => {}
        }
        Ok(())
    }

    fn report(&mut self, diagnostics: Vec<Diagnostic>) -> super::Result<()> {
        self.reporting(|repl, report| {
            report(repl.sources(), diagnostics);
            Ok(())
        })
    }

    fn reporting(
        &mut self,
        work: impl FnOnce(&mut Repl, Reporter) -> Result<(), Error>,
    ) -> super::Result<()> {
        let mut report = |sources: &Sources, mut diagnostics: Vec<Diagnostic>| {
            if self.is_typed && diagnostics.iter().any(|error| error.code == "interrupted") {
                // The terminal has just echoed `^C`.
                terminal::print_to_stderr("\n");
            }
            self.recipe.apply_warning_flags(&mut diagnostics);
            let outcome = self.diagnostics.print(sources, &diagnostics, &[], true);
            self.has_failed |= !matches!(outcome, Ok(Outcome::Success));
        };
        Ok(work(&mut self.repl, &mut report)?)
    }
}
