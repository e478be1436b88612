//! `--format` and `-o`, for the subcommands that make a [`Report`].

use std::path::{Path, PathBuf};

use crate::cli::{self, Outcome, rules, terminal};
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

/// Gives `trouble` as a report too, if the command line asks for JSON. It may be the command line
/// itself that is wrong, so its words are read here and not by clap.
pub(super) fn report_trouble(trouble: &dyn std::fmt::Display) {
    let words: Vec<_> = std::env::args_os().skip(1).take_while(|word| word != "--").collect();
    let wants_json = words.iter().any(|word| word == "--format=json")
        || words.array_windows().any(|[option, value]| option == "--format" && value == "json");
    let is_given = |command: &&str| words.first().is_some_and(|word| word == command);
    if let Some(command) = ["verify", "test", "audit"].into_iter().find(is_given)
        && wants_json
    {
        let json = Report { command, suites: Vec::new() }.json(Some(&trouble.to_string()));
        // The same words go to standard error, whatever comes of this.
        let _ = terminal::print_verbatim(json.as_bytes());
    }
}

/// Ends the process as clap does after help or a mistake.
pub(super) fn exit_with(error: clap::Error) -> ! {
    if error.use_stderr() {
        let text = error.to_string();
        let first = text.split("\n\n").next().unwrap_or_default();
        report_trouble(&first.trim_start_matches("error: "));
    }
    error.exit()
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
        self.deliver_with(report, None)
    }

    /// The same, when `trouble` kept the job from being finished.
    pub(super) fn deliver_with(&self, report: &Report, trouble: Option<String>) -> cli::Result {
        let rendered = match self.format {
            Format::Text => report.text(),
            Format::Json => report.json(trouble.as_deref()),
            Format::Junit => report.junit(),
            Format::Sarif => report.sarif(&rules::of_command(report.command), trouble.as_deref()),
        };
        match &self.output {
            Some(path) if path.as_os_str() != "-" => {
                terminal::print(&report.text())?;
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
        if let Some(trouble) = trouble {
            terminal::print_error(&trouble);
            return Ok(Outcome::Trouble);
        }
        Ok(match report.status() {
            Status::Passed | Status::NotChecked => Outcome::Success,
            Status::Failed => Outcome::Findings,
            Status::Error => Outcome::Trouble,
        })
    }
}
