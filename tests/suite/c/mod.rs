//! C, held against gcc for what programs do and against clang for what debuggers show.

mod abi;
mod debug_types;
mod diagnostics;
mod generator;
mod headers;
mod input;
mod limits;
mod lints;
mod preprocessor;
mod programs;

use crate::support::{Output, Sandbox};

/// What `source` does when gcc builds it. It must be strictly valid C17.
#[track_caller]
fn run_with_gcc(sandbox: &Sandbox, source: &str, flags: &[&str]) -> Output {
    let arguments =
        ["-std=c17", "-pedantic-errors", "-w", source, "-o", "by-gcc", "-lm", "-latomic"];
    sandbox.run("gcc", &[&arguments, flags].concat()).success();
    sandbox.run(sandbox.path("by-gcc"), &[])
}

#[track_caller]
fn run_with_kaleidoc(sandbox: &Sandbox, source: &str, flags: &[&str]) -> Output {
    sandbox.kaleidoc(&[&[source, "-o", "by-kaleidoc"], flags].concat()).success();
    sandbox.run(sandbox.path("by-kaleidoc"), &[])
}

/// The line and the `severity: message` of each diagnostic of `source`.
#[track_caller]
fn diagnostics_of(sandbox: &Sandbox, source: &str) -> Vec<(u64, String)> {
    let output = sandbox.kaleidoc(&["check", "--format", "json", source]);
    let report: serde_json::Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    let diagnostics = report["diagnostics"].as_array().unwrap();
    let has_error = diagnostics.iter().any(|it| it["severity"] == "error");
    output.expect_status(has_error.into());
    let text = |it: &serde_json::Value, key| it[key].as_str().unwrap().to_owned();
    let summary = |it| format!("{}: {}", text(it, "severity"), text(it, "message"));
    diagnostics.iter().map(|it| (it["line"].as_u64().unwrap(), summary(it))).collect()
}
