//! `kaleidoc audit`, and the promise that it holds kaleidoc to.

mod command;
mod interpreter;
mod native;
mod other_compilers;
mod promise;
mod seeded_faults;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Output, Sandbox, checkout};

/// The result of `kaleidoc audit --format json`.
struct Audit {
    status: Option<i32>,
    report: Value,
}

impl Audit {
    #[track_caller]
    fn run(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let Output { status, stdout, stderr } =
            sandbox.kaleidoc(&[&["audit", "--format", "json"], arguments].concat());
        let report = serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stdout}{stderr}"));
        Self { status, report }
    }

    fn suites(&self) -> &[Value] {
        self.report["suites"].as_array().unwrap()
    }

    fn cases(&self) -> impl Iterator<Item = &Value> {
        self.suites().iter().flat_map(|suite| suite["cases"].as_array().unwrap())
    }

    /// The rule and line of each finding of the cases whose name contains `case`.
    fn findings(&self, case: &str) -> BTreeSet<(&str, u64)> {
        let cases = self.cases().filter(|it| it["name"].as_str().unwrap().contains(case));
        let findings = cases.flat_map(|case| case["findings"].as_array().unwrap());
        let line = |finding: &Value| finding["location"]["line"].as_u64().unwrap_or(0);
        findings.map(|finding| (finding["rule"].as_str().unwrap(), line(finding))).collect()
    }

    /// The sum of one count over all programs, debuggers and modes.
    fn total(&self, count: &str) -> u64 {
        let tallies = self.suites().iter().filter_map(|suite| suite["counts"].as_object());
        tallies.flat_map(|it| it.values()).map(|tally| tally[count].as_u64().unwrap()).sum()
    }

    #[track_caller]
    fn expect_status(self, status: i32) -> Self {
        let unusual = self.cases().filter(|case| case["status"] != "passed");
        let unusual: String = unusual.map(|case| format!("{case}\n")).collect();
        assert_eq!(self.status, Some(status), "{unusual}");
        self
    }

    /// Requires a pass that compared something.
    #[track_caller]
    fn expect_clean(self) -> Self {
        let this = self.expect_status(0);
        assert!(this.total("lines_expected") > 0 && this.total("right") > 0);
        this
    }
}

/// Runs `scripts/generate.py` in the sandbox, and gives the programs' paths.
fn generate(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let mut command = sandbox.command("python3");
    command.arg("-B").arg(checkout("scripts/generate.py")).arg("generated").args(arguments);
    Output::of(&mut command).success();
    let entries = std::fs::read_dir(sandbox.path("generated")).unwrap();
    entries.map(|entry| format!("generated/{}", entry.unwrap().file_name().display())).collect()
}

/// `arguments`, then `files`.
fn with_files<'a>(arguments: &[&'a str], files: &'a [String]) -> Vec<&'a str> {
    arguments.iter().copied().chain(files.iter().map(String::as_str)).collect()
}
