//! How the commands that read sources report on them.

use super::{Outcome, terminal};
use crate::diagnostic::Diagnostic;
use crate::report::diagnostics;
use crate::source::Sources;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum DiagnosticFormat {
    #[default]
    Text,
    Json,
}

/// How mistakes in the source are reported.
#[derive(clap::Args, Default)]
pub struct DiagnosticOptions {
    /// How to write diagnostics: text to standard error, or JSON to standard output
    #[arg(long, value_enum, default_value_t)]
    format: DiagnosticFormat,
}

impl DiagnosticOptions {
    /// Whether the report goes to standard output.
    pub fn takes_output(&self) -> bool {
        self.format == DiagnosticFormat::Json
    }

    /// Prints all of a command's diagnostics, and the errors that have no place in a source.
    /// JSON goes to standard error if standard output `is_taken` by the product.
    pub(super) fn print(
        &self,
        sources: &Sources,
        located: &[Diagnostic],
        unlocated: &[String],
        is_taken: bool,
    ) -> super::Result {
        match self.format {
            DiagnosticFormat::Text => {
                terminal::print_to_stderr(&diagnostics::text(sources, located));
                unlocated.iter().for_each(|error| terminal::print_error(error));
            }
            DiagnosticFormat::Json if is_taken => {
                terminal::print_to_stderr(&diagnostics::json(sources, located, unlocated))
            }
            DiagnosticFormat::Json => {
                terminal::print_verbatim(diagnostics::json(sources, located, unlocated).as_bytes())?
            }
        }
        let is_clean = unlocated.is_empty() && !located.iter().any(Diagnostic::is_error);
        Ok(if is_clean { Outcome::Success } else { Outcome::Findings })
    }
}
