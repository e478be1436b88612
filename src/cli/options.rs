//! The options that every compiling subcommand shares.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Outcome, terminal};
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::{Recipe, SourceInput, is_for_linker};
use crate::ir::{Language, Target};
use crate::report::diagnostics;
use crate::source::Sources;

/// Rewrites the spellings that `cc` has and clap lacks, such as `-gdwarf-4` beside a bare `-g`.
pub fn normalise(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.collect();
    for index in
        1..arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len())
    {
        let level_follows = arguments
            .get(index + 1)
            .is_some_and(|next| ["0", "g", "1", "2", "3"].iter().any(|level| next == level));
        let Some(argument) = arguments[index].to_str() else { continue };
        arguments[index] = match argument {
            "-O" if !level_follows => "-O1".into(),
            "-MD" | "-MMD" | "-MP" | "-MF" => format!("-{argument}").into(),
            _ if argument.starts_with("-std=") => format!("-{argument}").into(),
            _ => match argument.strip_prefix("-g") {
                Some(form) if !form.is_empty() && !form.starts_with('=') => {
                    format!("-g={form}").into()
                }
                _ => continue,
            },
        };
    }
    arguments
}

/// The sources, and what decides their meaning.
#[derive(clap::Args)]
pub struct SourceOptions {
    /// Sources (.c and .dc are C, others Kaleidoscope, - is standard input), objects and libraries
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Read every source as this language
    #[arg(short = 'x', value_name = "LANGUAGE", help_heading = "Language")]
    language: Option<Language>,

    /// Look here for C's included files
    #[arg(short = 'I', value_name = "DIR", help_heading = "Language")]
    include_folders: Vec<PathBuf>,

    /// Define a C macro
    #[arg(short = 'D', value_name = "NAME[=TEXT]", help_heading = "Language")]
    definitions: Vec<String>,

    /// Do not report the value of each top-level Kaleidoscope expression
    #[arg(long, help_heading = "Language")]
    quiet_results: bool,

    /// The machine to compile for: x86_64-, aarch64- or riscv64-linux-gnu
    #[arg(long, value_name = "TRIPLE", help_heading = "Language")]
    target: Option<Target>,

    /// Accepted for Makefiles written for `cc`: Small C is part of each.
    #[arg(long = "std", hide = true, value_parser = ["c99", "c11", "c17", "c18", "gnu99", "gnu11", "gnu17"])]
    _standard: Option<String>,
}

impl SourceOptions {
    /// The recipe for the sources, without optimisation or debug information.
    pub fn recipe(&self) -> Recipe {
        let sources = self.files.iter().filter(|path| !is_for_linker(path));
        Recipe {
            target: self.target.unwrap_or(Target::HOST),
            quiet_results: self.quiet_results,
            include_folders: self.include_folders.clone(),
            definitions: self.definitions.clone(),
            ..Recipe::new(
                sources.map(|path| SourceInput::new(path.clone(), self.language)).collect(),
            )
        }
    }

    /// The objects and libraries among the files.
    pub fn linker_inputs(&self) -> Vec<PathBuf> {
        self.files.iter().filter(|path| is_for_linker(path)).cloned().collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum DiagnosticFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Warnings {
    Error,
    NoError,
    // Every warning is always on, so these are only accepted.
    #[value(hide = true, aliases = ["extra", "pedantic"])]
    All,
}

/// How mistakes in the source are reported.
#[derive(clap::Args, Default)]
pub struct DiagnosticOptions {
    /// Show no warnings
    #[arg(short = 'w', help_heading = "Diagnostics")]
    no_warnings: bool,

    /// -Werror makes warnings errors
    #[arg(
        short = 'W',
        value_name = "error",
        hide_possible_values = true,
        help_heading = "Diagnostics"
    )]
    warnings: Vec<Warnings>,

    /// How to write diagnostics: text to standard error, or JSON to standard output
    #[arg(long, value_enum, default_value_t, help_heading = "Diagnostics")]
    format: DiagnosticFormat,
}

impl DiagnosticOptions {
    /// Drops or promotes warnings as the options say.
    pub fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        if self.no_warnings {
            diagnostics.retain(Diagnostic::is_error);
        } else if self.warnings.iter().rfind(|&&warnings| warnings != Warnings::All)
            == Some(&Warnings::Error)
        {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
        }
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
