//! Results as text, JSON, JUnit and SARIF.
//!
//! A [`Report`] holds a [`Suite`] for each thing examined (a binary, a fixture), and that holds a
//! [`Case`] for each way it was examined (a rule, a debugger). Nothing here knows who fills them.

pub mod diagnostics;
mod junit;
mod sarif;
mod text;

use std::time::Duration;

use serde::Serialize;

pub use crate::diagnostic::Severity;
pub use text::printable;

/// The `version` of the JSON output. Fields may be added without changing it.
const JSON_VERSION: u32 = 1;

/// How to write a [`Report`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// JUnit XML, for a CI system's test view
    Junit,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

/// Everything that one command found.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The subcommand: `verify`, `test` or `audit`.
    pub command: &'static str,
    pub suites: Vec<Suite>,
}

/// One thing that was examined.
#[derive(Debug, Default, Serialize)]
pub struct Suite {
    /// Its path, as the user gave it.
    pub name: String,
    /// The path of the archive that it is a member of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archive: Option<String>,
    pub cases: Vec<Case>,
    /// More fields for the suite's JSON object, such as statistics.
    #[serde(flatten)]
    pub data: serde_json::Map<String, serde_json::Value>,
    /// The same for people: lines that the text and JUnit forms show after the findings.
    #[serde(rename = "detail", serialize_with = "as_plain_text")]
    pub appendix: String,
}

/// One way in which it was examined.
#[derive(Debug, Serialize)]
pub struct Case {
    pub name: String,
    pub status: Status,
    /// What the case checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Why it is [`Status::Error`] or [`Status::NotChecked`], or what part of it was not checked.
    pub reasons: Vec<String>,
    pub findings: Vec<Finding>,
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<Duration>,
    /// What a tool printed. JSON and JUnit hold it; the text form leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
}

/// How a [`Case`] came out, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It ran in full and found no error. It may have warnings.
    Passed,
    /// All or part of it could not apply, and the rest found no error.
    NotChecked,
    /// It found an error: exit status 1.
    Failed,
    /// It could not be run: exit status 2.
    Error,
}

/// One thing that is wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub severity: Severity,
    /// A stable name for this kind of finding.
    pub rule: &'static str,
    pub message: String,
    pub location: Option<Location>,
    pub function: Option<String>,
    /// The offset of a debugging information entry.
    pub die: Option<u64>,
    /// Lines to show under the message, such as a [`diff`].
    pub detail: Option<String>,
}

/// What one kind of [`Finding`] means.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub id: &'static str,
    /// One sentence, with no full stop.
    pub summary: &'static str,
    pub help: &'static str,
}

/// A place in a file. Lines and columns count from 1.
#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub path: String,
    pub line: Option<u64>,
    pub column: Option<u64>,
}

/// How many cases have each status, and how many findings each severity.
#[derive(Debug, Default, Serialize)]
struct Summary {
    passed: usize,
    not_checked: usize,
    failed: usize,
    could_not_run: usize,
    errors: usize,
    warnings: usize,
}

impl Report {
    /// The worst status of any case.
    pub fn status(&self) -> Status {
        self.cases().map(|case| case.status).max().unwrap_or(Status::NotChecked)
    }

    fn cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    /// `trouble` is why the job could not be finished.
    pub fn json(&self, trouble: Option<&str>) -> String {
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            summary: Summary,
            error: Option<&'a str>,
            #[serde(flatten)]
            report: &'a Report,
        }
        let summary = Summary::of(self.cases());
        pretty_json(&Document { version: JSON_VERSION, summary, error: trouble, report: self })
    }
}

impl Suite {
    pub fn new(name: impl Into<String>, cases: Vec<Case>) -> Self {
        Self { name: name.into(), cases, ..Self::default() }
    }
}

impl Case {
    /// A case that ran. It failed if any of `findings` is an error.
    pub fn new(name: impl Into<String>, findings: Vec<Finding>) -> Self {
        let failed = findings.iter().any(|finding| finding.severity == Severity::Error);
        Self {
            name: name.into(),
            status: if failed { Status::Failed } else { Status::Passed },
            description: None,
            reasons: Vec::new(),
            findings,
            duration: None,
            transcript: None,
        }
    }

    /// A case that set-up trouble kept from running.
    pub fn could_not_run(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { status: Status::Error, reasons: vec![reason.into()], ..Self::new(name, Vec::new()) }
    }

    /// Records that all or part of the case was not checked, so that it cannot count as passed.
    pub fn not_checked(mut self, reason: impl Into<String>) -> Self {
        self.status = self.status.max(Status::NotChecked);
        self.reasons.push(reason.into());
        self
    }
}

impl Finding {
    /// An error with no place yet. Set the other fields with `Finding { .., ..Finding::error(..) }`.
    pub fn error(rule: &'static str, message: impl Into<String>) -> Self {
        let (location, function, die, detail) = Default::default();
        let message = message.into();
        Self { severity: Severity::Error, rule, message, location, function, die, detail }
    }
}

impl Summary {
    fn of<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let mut summary = Self::default();
        for case in cases {
            *match case.status {
                Status::Passed => &mut summary.passed,
                Status::NotChecked => &mut summary.not_checked,
                Status::Failed => &mut summary.failed,
                Status::Error => &mut summary.could_not_run,
            } += 1;
            for finding in &case.findings {
                *match finding.severity {
                    Severity::Error => &mut summary.errors,
                    Severity::Warning => &mut summary.warnings,
                } += 1;
            }
        }
        summary
    }
}

/// One side of a [`diff`].
pub struct Version<'a> {
    pub heading: &'a str,
    pub text: &'a str,
}

/// In the unified format.
pub fn diff(old: Version, new: Version) -> String {
    let lines = similar::TextDiff::from_lines(old.text, new.text);
    lines.unified_diff().missing_newline_hint(false).header(old.heading, new.heading).to_string()
}

pub fn pretty_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}

fn as_plain_text<S: serde::Serializer>(text: &str, out: S) -> Result<S::Ok, S::Error> {
    (!text.is_empty()).then(|| anstream::adapter::strip_str(text).to_string()).serialize(out)
}

fn as_seconds<S: serde::Serializer>(time: &Option<Duration>, out: S) -> Result<S::Ok, S::Error> {
    time.map(|time| time.as_secs_f64()).serialize(out)
}
