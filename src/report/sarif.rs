//! Reports as SARIF 2.1.0.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde_sarif::sarif::{
    self, ArtifactLocation, Invocation, LogicalLocation, Message, MultiformatMessageString,
    Notification, PhysicalLocation, Region, ReportingDescriptor, ResultLevel, Run, Sarif,
    ToolComponent,
};

use super::{Finding, Report, Rule, Severity, Status, Suite};

/// GitHub rejects a run that has more.
const MAX_RESULTS: usize = 25_000;

impl Report {
    /// `trouble` is why the job could not be finished.
    pub fn sarif(&self, rules: &[Rule], trouble: Option<&str>) -> String {
        let findings = self.suites.iter().flat_map(|suite| {
            suite.cases.iter().flat_map(|case| &case.findings).map(move |it| (suite, it))
        });
        let mut findings: Vec<_> = findings.collect();
        let mut news: Vec<_> = self.suites.iter().flat_map(notifications).collect();
        news.extend(trouble.map(|trouble| notification("error", trouble.to_owned())));
        if findings.len() > MAX_RESULTS {
            let text = format!("results left out: {}", findings.len() - MAX_RESULTS);
            news.push(notification("warning", text));
            findings.sort_by_key(|(_, finding)| finding.severity != Severity::Error);
            findings.truncate(MAX_RESULTS);
        }
        // The program that `audit` is given may have mistakes, which have codes of their own.
        let ids = findings.iter().map(|(_, finding)| finding.rule);
        let others: BTreeSet<_> = ids.filter(|&id| rules.iter().all(|it| it.id != id)).collect();
        let others = others.into_iter().map(|id| Rule {
            id,
            summary: "The program cannot be examined as it is",
            help: "The message says what is wrong.",
        });
        let driver = ToolComponent::builder()
            .name("kaleidoc")
            .version(env!("CARGO_PKG_VERSION"))
            .rules(rules.iter().copied().chain(others).map(descriptor).collect::<Vec<_>>())
            .build();
        let invocation = Invocation::builder()
            .execution_successful(self.status() != Status::Error && trouble.is_none())
            .tool_execution_notifications(news)
            .build();
        let here = std::env::current_dir().unwrap_or_default();
        let results = findings.into_iter().map(|(suite, finding)| result(suite, finding, &here));
        let run = Run::builder()
            .tool(driver)
            .invocations(vec![invocation])
            .column_kind("unicodeCodePoints")
            .results(results.collect::<Vec<_>>())
            .build();
        let version = sarif::Version::V2_1_0.to_string();
        let log = Sarif::builder().schema(sarif::SCHEMA_URL).version(version).runs(vec![run]);
        super::pretty_json(&log.build())
    }
}

fn descriptor(Rule { id, summary, help }: Rule) -> ReportingDescriptor {
    let text = |text: &str| MultiformatMessageString::builder().text(text).build();
    ReportingDescriptor::builder()
        .id(id)
        .short_description(text(summary))
        .full_description(text(&format!("{summary}. {help}")))
        .help(text(help))
        .build()
}

fn notification(level: &str, text: String) -> Notification {
    Notification::builder().level(level).message(message(text)).build()
}

/// What was not checked is news about the run, not a fault in the source.
fn notifications(suite: &Suite) -> impl Iterator<Item = Notification> {
    suite.cases.iter().flat_map(move |case| {
        let (level, label) = match case.status {
            Status::Error => ("error", "could not run"),
            _ => ("note", "not checked"),
        };
        case.reasons.iter().map(move |reason| {
            let text = format!("{}: {} {label}: {reason}", suite.name, case.name);
            notification(level, text)
        })
    })
}

fn result(suite: &Suite, finding: &Finding, here: &Path) -> sarif::Result {
    let place = finding.location.as_ref();
    let path = place.map_or(suite.archive.as_ref().unwrap_or(&suite.name), |place| &place.path);
    let artifact = ArtifactLocation::builder().uri(uri(path, here)).build();
    let mut physical = PhysicalLocation::builder().artifact_location(artifact).build();
    let positive = |number: Option<u64>| i64::try_from(number?).ok().filter(|&number| number > 0);
    // GitHub shows a result only at a line, so one about a whole file goes on its first.
    let line = place.and_then(|place| positive(place.line));
    let mut region = Region::builder().start_line(line.unwrap_or(1)).build();
    region.start_column = line.and(place).and_then(|place| positive(place.column));
    physical.region = Some(region);
    let mut location = sarif::Location::builder().physical_location(physical).build();
    location.logical_locations = (finding.function.as_ref())
        .map(|name| vec![LogicalLocation::builder().name(name).kind("function").build()]);

    let mut text = finding.message.clone();
    text.extend(finding.die.map(|offset| format!(" (DIE {offset:#010x} of {})", suite.name)));
    text.extend(finding.detail.iter().map(|detail| format!("\n{detail}")));
    let level = match finding.severity {
        Severity::Error => ResultLevel::Error,
        Severity::Warning => ResultLevel::Warning,
    };
    let result = sarif::Result::builder().rule_id(finding.rule).level(level);
    result.message(message(text)).locations(vec![location]).build()
}

fn message(text: String) -> Message {
    Message::builder().text(text).build()
}

/// Relative to `here` if it lies there, and with no `.` or `..`, which GitHub does not resolve.
fn uri(path: &str, here: &Path) -> String {
    let mut whole = PathBuf::new();
    for component in here.join(path).components() {
        match component {
            Component::ParentDir => drop(whole.pop()),
            _ => whole.push(component),
        }
    }
    let path = whole.strip_prefix(here).unwrap_or(&whole).to_string_lossy();
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let escaped = path.bytes().map(|byte| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    std::iter::once(scheme.to_owned()).chain(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Case;

    #[test]
    fn a_file_has_one_uri() {
        for path in ["a b.c", "./a b.c", "build/../a b.c", "/top//a b.c", "../top/a b.c"] {
            assert_eq!(uri(path, "/top".as_ref()), "a%20b.c");
        }
        assert_eq!(uri("../usr/x.h", "/top".as_ref()), "file:///usr/x.h");
    }

    #[test]
    fn errors_are_kept_when_there_are_too_many_results() {
        let warning = Finding { severity: Severity::Warning, ..Finding::error("doubt", "") };
        let mut findings = vec![warning; MAX_RESULTS];
        findings.push(Finding::error("fault", ""));
        let suites = vec![Suite::new("a.out", vec![Case::new("case", findings)])];
        let log = Report { command: "verify", suites }.sarif(&[], None);
        assert_eq!(log.matches("\"ruleId\"").count(), MAX_RESULTS);
        assert!(log.contains("\"ruleId\": \"fault\"") && log.contains("left out: 1"));
    }
}
