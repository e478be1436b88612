//! Runs the build with no debugger, and holds its output and exit status against the interpreter's.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::debugger::process::Child;
use crate::interpret::Exit;
use crate::report::{Case, Finding, Version, diff};

const CASE: &str = "output";
pub const DIFF_LINES: usize = 20;

pub fn check(program: &Path, expected: Option<&Exit>, time_limit: Duration) -> Case {
    let Some(expected) = expected else {
        return Case::new(CASE, Vec::new()).not_checked("only the start of the run was audited");
    };
    match findings(program, expected, time_limit) {
        Ok(findings) => Case::new(CASE, findings),
        Err(error) => Case::could_not_run(CASE, format!("cannot run the program: {error}")),
    }
}

fn findings(program: &Path, expected: &Exit, limit: Duration) -> std::io::Result<Vec<Finding>> {
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| program.with_extension(name));
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
    let Some(status) = Child::spawn(&mut command)?.finish(limit)? else {
        return Ok(vec![Finding::error(
            "wrong-exit",
            "the program does not end in the time limit",
        )]);
    };
    let mut findings = Vec::new();
    if status.code() != Some(expected.status.into()) {
        let message = format!("the program should exit with {}, but got {status}", expected.status);
        findings.push(Finding::error("wrong-exit", message));
    }
    for (name, expected, path) in
        [("output", &expected.stdout, stdout), ("error", &expected.stderr, stderr)]
    {
        let expected = comparable(expected);
        let seen = comparable(&std::fs::read(path)?);
        if expected != seen {
            let diff = diff(
                Version { heading: "interpreter", text: &expected },
                Version { heading: "program", text: &seen },
            );
            findings.push(Finding {
                detail: Some(diff.split_inclusive('\n').take(DIFF_LINES).collect()),
                ..Finding::error("wrong-output", format!("the program's standard {name} differs"))
            });
        }
    }
    Ok(findings)
}

/// The sign of a NaN depends on whether the compiler or the processor made it.
pub fn comparable(output: &[u8]) -> String {
    String::from_utf8_lossy(output).replace("-nan", "nan")
}
