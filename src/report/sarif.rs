//! Reports as SARIF 2.1.0.

use std::collections::BTreeMap;

use serde_sarif::sarif::{
    self, ArtifactLocation, Invocation, LogicalLocation, Message, MultiformatMessageString,
    Notification, PhysicalLocation, Region, ReportingDescriptor, ResultLevel, Run, Sarif,
    ToolComponent,
};

use super::{Finding, Report, Severity, Status, Suite};

pub(super) fn render(report: &Report) -> String {
    let driver = ToolComponent::builder()
        .name("kaleidoc")
        .version(env!("CARGO_PKG_VERSION"))
        .rules(rules(report))
        .build();
    let invocation = Invocation::builder()
        .execution_successful(report.status() != Status::Error)
        .tool_execution_notifications(
            report.suites.iter().flat_map(notifications).collect::<Vec<_>>(),
        )
        .build();
    let results = report.suites.iter().flat_map(|suite| {
        let findings = suite.cases.iter().flat_map(|case| &case.findings);
        findings.map(move |finding| result(suite, finding))
    });
    let run = Run::builder()
        .tool(driver)
        .invocations(vec![invocation])
        .results(results.collect::<Vec<_>>())
        .build();
    let version = sarif::Version::V2_1_0.to_string();
    let log = Sarif::builder().schema(sarif::SCHEMA_URL).version(version).runs(vec![run]).build();
    super::pretty_json(&log)
}

fn rules(report: &Report) -> Vec<ReportingDescriptor> {
    let described =
        report.cases().filter_map(|case| Some((&case.name, case.description.as_ref()?)));
    let descriptor = |(id, text): (&String, &String)| {
        let description = MultiformatMessageString::builder().text(text).build();
        ReportingDescriptor::builder().id(id).short_description(description).build()
    };
    described.collect::<BTreeMap<_, _>>().into_iter().map(descriptor).collect()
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
            Notification::builder().level(level).message(message(text)).build()
        })
    })
}

fn result(suite: &Suite, finding: &Finding) -> sarif::Result {
    let place = finding.location.as_ref();
    let path = place.map_or(&suite.name, |place| &place.path);
    let artifact = ArtifactLocation::builder().uri(uri(path)).build();
    let mut physical = PhysicalLocation::builder().artifact_location(artifact).build();
    let positive = |number: Option<u64>| i64::try_from(number?).ok().filter(|&number| number > 0);
    physical.region = place.and_then(|place| {
        let mut region = Region::builder().start_line(positive(place.line)?).build();
        region.start_column = positive(place.column);
        Some(region)
    });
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

fn uri(path: &str) -> String {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let escaped = path.bytes().map(|byte| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    std::iter::once(scheme.to_owned()).chain(escaped).collect()
}
