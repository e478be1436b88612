//! Runs both builds with no debugger, and compares what they print and how they end.

use super::stage::{Build, Effects, Stage};
use super::{Builds, Error};
use crate::audit::output::{DIFF_LINES, comparable};
use crate::report::{Case, Finding, Version, diff};

const CASE: &str = "output";
/// Before the build under audit is blamed, the reference must agree with itself this often.
const REPETITIONS: usize = 4;

pub fn check(stage: &Stage, builds: &Builds, expected: &Effects) -> Result<Case, Error> {
    let seen = stage.run(Build::Subject, &builds.subject).map_err(Error::CannotRun)?;
    let findings = departures(expected, &seen);
    let repetitions = if findings.is_empty() { 1 } else { REPETITIONS };
    for _ in 0..repetitions {
        let again = stage.run(Build::Reference, &builds.reference).map_err(Error::CannotRun)?;
        if let Some(change) = departures(expected, &again).first() {
            let detail = change.detail.as_deref().unwrap_or_default();
            let what = &change.message;
            let reason =
                format!("the program does not repeat itself: {what} from run to run\n{detail}");
            return Ok(Case::new(CASE, Vec::new()).not_checked(reason));
        }
    }
    Ok(Case::new(CASE, findings))
}

fn departures(expected: &Effects, seen: &Effects) -> Vec<Finding> {
    let mut findings = Vec::new();
    let [should, does] = [expected, seen].map(|effects| match effects.status {
        Some(status) => status.to_string().replace(" (core dumped)", ""),
        None => "no end within the time limit".to_owned(),
    });
    if should != does {
        findings.push(Finding {
            detail: Some(format!("expected: {should}\nseen:     {does}\n")),
            ..Finding::error("wrong-exit", "the program's exit status differs")
        });
    }
    let streams =
        [("output", &expected.stdout, &seen.stdout), ("error", &expected.stderr, &seen.stderr)];
    for (name, expected, seen) in streams.into_iter().filter(|(_, expected, seen)| expected != seen)
    {
        let [expected, seen] = [expected, seen].map(|bytes| as_text(bytes));
        if expected != seen {
            let diff = diff(
                Version { heading: "expected", text: &near_change(&expected, &seen) },
                Version { heading: "seen", text: &near_change(&seen, &expected) },
            );
            findings.push(Finding {
                detail: Some(diff.split_inclusive('\n').take(DIFF_LINES).collect()),
                ..Finding::error("wrong-output", format!("the program's standard {name} differs"))
            });
        }
    }
    findings
}

/// Output that is not UTF-8 is escaped, so that no difference is lost.
fn as_text(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(_) => comparable(bytes),
        Err(_) => bytes.chunks(32).map(|row| format!("{}\n", row.escape_ascii())).collect(),
    }
}

/// The lines of `text` from just before the first that differs. A diff of all could take minutes.
fn near_change(text: &str, other: &str) -> String {
    let lines = || text.split_inclusive('\n');
    let same = lines().zip(other.split_inclusive('\n')).take_while(|(a, b)| a == b).count();
    lines().skip(same.saturating_sub(1)).take(DIFF_LINES).collect()
}
