//! Reports for people.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Case, Finding, Location, Report, Severity, Status, Suite, Summary};
use crate::diagnostic::count;
pub use crate::support::printable;

const RED: Style = AnsiColor::BrightRed.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();

/// One mistake in a compiler can repeat in every function. The other formats hold them all.
const SHOWN_PER_CASE: usize = 20;

impl Suite {
    /// The suite's part of the text form.
    fn text(&self) -> String {
        let mut out = String::new();
        for case in &self.cases {
            let mut findings: Vec<_> = case.findings.iter().collect();
            findings.sort_by_key(|finding| finding.severity != Severity::Error);
            for finding in findings.iter().take(SHOWN_PER_CASE) {
                let case = (finding.rule != case.name).then_some(case.name.as_str());
                out += &finding_text(finding, &self.name, case);
            }
            if findings.len() > SHOWN_PER_CASE {
                let more = findings.len() - SHOWN_PER_CASE;
                let case = printable(&case.name);
                let _ = writeln!(out, "... and {more} more from {case}; --format json lists all");
            }
        }
        out += &self.reasons_text();
        out += &self.appendix;
        let summary = Summary::of(&self.cases);
        let _ = writeln!(out, "{}: {}", printable(&self.name), summary_text(&summary));
        out
    }

    /// Each reason once, with the cases that share it.
    fn reasons_text(&self) -> String {
        let mut groups: Vec<((bool, &str), Vec<&str>)> = Vec::new();
        for case in &self.cases {
            for reason in &case.reasons {
                let key = (case.status == Status::Error, reason.as_str());
                match groups.iter_mut().find(|group| group.0 == key) {
                    Some((_, cases)) => cases.push(&case.name),
                    None => groups.push((key, vec![&case.name])),
                }
            }
        }
        let mut out = String::new();
        for ((is_trouble, reason), cases) in groups {
            let (style, label) =
                if is_trouble { (RED, "could not run") } else { (YELLOW, "not checked") };
            let name = printable(&self.name);
            let cases = printable(&cases.join(", "));
            let (first, rest) = reason.split_once('\n').unwrap_or((reason, ""));
            let _ =
                writeln!(out, "{name}: {style}{label}{style:#}: {} [{cases}]", printable(first));
            out += &detail_text(rest);
        }
        out
    }
}

impl Report {
    /// It holds ANSI colours, which `cli::terminal` strips.
    pub fn text(&self) -> String {
        let is_fellow =
            |one: &Suite, next: &Suite| one.archive.is_some() && one.archive == next.archive;
        let files: Vec<_> = self.suites.chunk_by(is_fellow).collect();
        let text = |suites: &&[Suite]| match &suites[0].archive {
            Some(archive) => archive_text(archive, suites),
            None => suites[0].text(),
        };
        let mut out: String = files.iter().map(text).collect();
        // A single file's own line says it all.
        if files.len() != 1 {
            let _ = writeln!(out, "total: {}", summary_text(&Summary::of(self.cases())));
        }
        out
    }
}

/// The members that have something to show, and one summary for them all.
fn archive_text(archive: &str, members: &[Suite]) -> String {
    let is_quiet = |member: &&Suite| {
        let is_quiet = |case: &Case| case.findings.is_empty() && case.status != Status::Error;
        member.appendix.is_empty() && member.cases.iter().all(is_quiet)
    };
    let (quiet, others): (Vec<_>, Vec<_>) = members.iter().partition(is_quiet);
    let mut out: String = others.into_iter().map(Suite::text).collect();
    // For each reason, less the examples that follow it, the members and the cases that have it.
    let mut gaps: BTreeMap<&str, (BTreeSet<usize>, BTreeSet<&str>)> = BTreeMap::new();
    for (index, member) in quiet.iter().enumerate() {
        for case in &member.cases {
            for reason in &case.reasons {
                let gap = gaps.entry(reason.split(": ").next().unwrap_or_default()).or_default();
                gap.0.insert(index);
                gap.1.insert(&case.name);
            }
        }
    }
    let archive = printable(archive);
    for (reason, (members, cases)) in gaps {
        let members = count(members.len(), "member");
        let cases = Vec::from_iter(cases).join(", ");
        let _ = writeln!(
            out,
            "{archive}: {YELLOW}not checked{YELLOW:#} in {members}: {reason} [{cases}]"
        );
    }
    let summary = summary_text(&Summary::of(members.iter().flat_map(|member| &member.cases)));
    let _ = writeln!(out, "{archive}: {summary} ({})", count(members.len(), "member"));
    out
}

/// A finding in the form that editors and CI logs recognise: `path:line:column: error: ...`.
pub(super) fn finding_text(finding: &Finding, suite: &str, case: Option<&str>) -> String {
    let (style, label) = match finding.severity {
        Severity::Error => (RED, "error"),
        Severity::Warning => (YELLOW, "warning"),
    };
    let place = finding.location.as_ref().map_or(suite.to_owned(), location_text);
    let context = [
        case.map(str::to_owned),
        finding.function.as_ref().map(|function| format!("in `{function}`")),
        finding.die.map(|offset| format!("DIE {offset:#010x}")),
    ];
    let context: Vec<_> = context.into_iter().flatten().collect();
    let mut message = finding.message.clone();
    if !context.is_empty() {
        let _ = write!(message, " ({})", context.join(", "));
    }
    let place = printable(&place);
    let rule = finding.rule;
    let message = printable(&message);
    let detail = detail_text(finding.detail.as_deref().unwrap_or_default());
    format!("{place}: {style}{label}[{rule}]{style:#}: {message}\n{detail}")
}

fn location_text(location: &Location) -> String {
    let numbers = [location.line, location.column].into_iter().map_while(|number| number);
    numbers.fold(location.path.clone(), |text, number| format!("{text}:{number}"))
}

fn detail_text(detail: &str) -> String {
    let mut out = String::new();
    for line in detail.lines() {
        let style = match line.as_bytes().first() {
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        let _ = writeln!(out, "    {style}{}{style:#}", printable(line));
    }
    out
}

fn summary_text(summary: &Summary) -> String {
    let is_good = summary.failed + summary.could_not_run == 0;
    let (style, verdict) = if is_good { (GREEN, "ok") } else { (RED, "FAILED") };
    let mut text = format!("{style}{verdict}{style:#}: {} passed", summary.passed);
    let others = [
        (summary.failed, "failed"),
        (summary.could_not_run, "could not run"),
        (summary.not_checked, "not checked"),
    ];
    for (number, what) in others.into_iter().filter(|&(number, _)| number > 0) {
        let _ = write!(text, ", {number} {what}");
    }
    if summary.errors + summary.warnings > 0 {
        let errors = count(summary.errors, "error");
        let warnings = count(summary.warnings, "warning");
        let _ = write!(text, "; {errors}, {warnings}");
    }
    text
}
