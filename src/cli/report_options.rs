//! `--format` and `-o`, for the subcommands that make a [`Report`].

use std::path::{Path, PathBuf};

use crate::cli::{self, Outcome, terminal};
use crate::driver::Error;
use crate::report::{Format, Report, Status};
use crate::support::{is_one_of, write_atomically};

#[derive(clap::Args)]
pub struct ReportOptions {
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// Write the report to FILE, and its text form to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

/// Refuses an `output` that is one of `inputs`.
pub fn protect<'a>(
    output: Option<&Path>,
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<(), Error> {
    match output {
        Some(output) if is_one_of(output, inputs) => Err(Error::OutputIsInput(output.to_owned())),
        _ => Ok(()),
    }
}

impl ReportOptions {
    /// Refuses a report that would replace one of `inputs`.
    pub fn protect<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<(), Error> {
        protect(self.output.as_deref(), inputs)
    }

    /// Writes `report` where the user asked, and gives the exit status that it calls for.
    pub(super) fn deliver(&self, report: &Report) -> cli::Result {
        let rendered = report.render(self.format);
        match &self.output {
            Some(path) if path.as_os_str() != "-" => {
                terminal::print(&report.render(Format::Text))?;
                let plain = match self.format {
                    Format::Text => anstream::adapter::strip_str(&rendered).to_string(),
                    _ => rendered,
                };
                write_atomically(path, plain.as_bytes(), 0o666)
                    .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
            }
            _ if self.format == Format::Text => terminal::print(&rendered)?,
            _ => terminal::print_verbatim(rendered.as_bytes())?,
        }
        Ok(match report.status() {
            Status::Passed | Status::NotChecked => Outcome::Success,
            Status::Failed => Outcome::Findings,
            Status::Error => Outcome::Trouble,
        })
    }
}
