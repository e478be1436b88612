//! What a check found, as data.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use super::Error;
use crate::report as inner;

/// Everything that one call found. It displays as the text that the command prints.
#[derive(Clone, Debug)]
#[must_use = "a report with errors is still `Ok`: ask it whether it `passed`"]
pub struct Report {
    cases: Vec<Case>,
    text: String,
}

/// One way in which one file was examined.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The binary, archive member or fixture.
    pub file: String,
    /// A rule's id, or a debugger and its settings.
    pub name: String,
    /// How it came out.
    pub status: Status,
    /// Why it could not run, or what part of it was not checked.
    pub reasons: Vec<String>,
    /// Its errors and warnings.
    pub findings: Vec<Finding>,
    /// The whole of a debugger session that failed.
    pub transcript: Option<String>,
}

/// How a [`Case`] came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It ran in full and found no error. It may have warnings.
    Passed,
    /// All or part of it could not apply, and the rest found no error.
    NotChecked,
    /// It found an error.
    Failed,
    /// It could not be run. Only an [`Error::Incomplete`] has such a case.
    CouldNotRun,
}

/// One thing that is wrong. It displays as `path:line:column: error[rule]: message`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Whether it fails its case.
    pub severity: Severity,
    /// A stable name for this kind of finding.
    pub rule: String,
    /// What is wrong, in one line.
    pub message: String,
    /// More lines, such as a diff.
    pub detail: Option<String>,
    /// Where it is in the source.
    pub location: Option<Location>,
    /// The function that it is in.
    pub function: Option<String>,
    /// The offset of the debugging information entry that it is about.
    pub die: Option<u64>,
}

/// How grave a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It fails its case.
    Error,
    /// It does not.
    Warning,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// It may be relative to the working directory.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: Option<u64>,
    /// Counted from 1.
    pub column: Option<u64>,
}

impl Report {
    /// Whether no case failed or could not run. Some may be [`Status::NotChecked`].
    pub fn passed(&self) -> bool {
        self.cases.iter().all(|case| matches!(case.status, Status::Passed | Status::NotChecked))
    }

    /// Every case of every file.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The errors and warnings of every case.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.cases.iter().flat_map(|case| &case.findings)
    }

    pub(super) fn of(report: inner::Report) -> Result<Self, Error> {
        let text = anstream::adapter::strip_str(&report.text()).to_string();
        let is_complete = report.status() != inner::Status::Error;
        let cases = report
            .suites
            .into_iter()
            .flat_map(|suite| suite.cases.into_iter().map(move |case| Case::of(&suite.name, case)));
        let report = Self { cases: cases.collect(), text };
        if is_complete { Ok(report) } else { Err(Error::Incomplete(report)) }
    }
}

impl Case {
    fn of(file: &str, case: inner::Case) -> Self {
        Self {
            file: file.to_owned(),
            name: case.name,
            status: match case.status {
                inner::Status::Passed => Status::Passed,
                inner::Status::NotChecked => Status::NotChecked,
                inner::Status::Failed => Status::Failed,
                inner::Status::Error => Status::CouldNotRun,
            },
            reasons: case.reasons,
            findings: case.findings.into_iter().map(Finding::of).collect(),
            transcript: case.transcript,
        }
    }
}

impl Finding {
    pub(super) fn of(finding: inner::Finding) -> Self {
        let location = |it: inner::Location| Location {
            path: it.path.into(),
            line: it.line,
            column: it.column,
        };
        Self {
            severity: match finding.severity {
                inner::Severity::Error => Severity::Error,
                inner::Severity::Warning => Severity::Warning,
            },
            rule: finding.rule.to_owned(),
            message: finding.message,
            detail: finding.detail,
            location: finding.location.map(location),
            function: finding.function,
            die: finding.die,
        }
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(self.text.trim_end())
    }
}

impl Display for Finding {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if let Some(Location { path, line, column }) = &self.location {
            write!(out, "{}:", path.display())?;
            line.iter().chain(column).try_for_each(|number| write!(out, "{number}:"))?;
            out.write_str(" ")?;
        }
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(out, "{severity}[{}]: {}", self.rule, self.message)
    }
}
