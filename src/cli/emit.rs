//! `--emit` and the options that go with it.

use std::path::Path;

use super::build_options::ProgramOptions;
use super::terminal;
use crate::driver::Program;
use crate::driver::emit::{self, Emit};

#[derive(clap::Args)]
pub struct EmitOptions {
    /// Write this form of the program; text goes to standard output unless -o is given
    #[arg(long, value_name = "FORM")]
    emit: Option<Emit>,
}

impl EmitOptions {
    pub fn is_given(&self) -> bool {
        self.emit.is_some()
    }

    /// The program and, unless it has errors, its text. `None` if no text form was asked for.
    pub(super) fn text(
        &self,
        options: &ProgramOptions,
        _output: Option<&Path>,
    ) -> super::Result<Option<(Program, Option<Vec<u8>>)>> {
        let Some(form) = self.emit.filter(|&form| form != Emit::LlvmBc) else { return Ok(None) };
        Ok(Some(emit::text(form, &options.recipe(), &options.code.build_options())?))
    }

    /// Writes any product whose destination is standard output.
    pub fn print(&self, contents: &[u8]) -> std::io::Result<()> {
        terminal::print_verbatim(contents)
    }
}
