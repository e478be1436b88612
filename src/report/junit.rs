//! Reports as JUnit XML.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::text::{finding_text, printable};
use super::{Case, Report, Severity, Status};

impl Report {
    pub fn junit(&self) -> String {
        render(self)
    }
}

fn render(report: &Report) -> String {
    let mut junit = quick_junit::Report::new(format!("kaleidoc {}", report.command));
    for suite in &report.suites {
        let mut tests = TestSuite::new(printable(&suite.name));
        tests.add_test_cases(suite.cases.iter().map(|case| test_case(&suite.name, case)));
        if !suite.appendix.is_empty() {
            tests.set_system_out(&suite.appendix);
        }
        junit.add_test_suite(tests);
    }
    junit.to_string().expect("writing to memory cannot fail")
}

fn test_case(suite: &str, case: &Case) -> TestCase {
    let mut status = match case.status {
        Status::Passed => TestCaseStatus::success(),
        Status::NotChecked => TestCaseStatus::skipped(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let findings: String =
        case.findings.iter().map(|finding| finding_text(finding, suite, None)).collect();
    let error = case.findings.iter().find(|finding| finding.severity == Severity::Error);
    match error {
        Some(error) => {
            status.set_type(error.rule).set_message(printable(&error.message));
            status.set_description(&findings)
        }
        None => status.set_message(printable(&case.reasons.join("; "))),
    };
    let mut test = TestCase::new(printable(&case.name), status);
    test.set_classname(printable(suite));
    test.time = case.duration;
    if error.is_none() && !findings.is_empty() {
        test.set_system_err(findings);
    }
    if let Some(transcript) = &case.transcript {
        test.set_system_out(
            transcript.lines().map(|line| printable(line) + "\n").collect::<String>(),
        );
    }
    test
}
