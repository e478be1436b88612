//! `kaleidoc run` and `kaleidoc repl`.

mod data;
mod debuggers;
mod linking;
mod piped;
mod run;
mod save;
mod typed;

use std::fs::File;

use crate::support::{KALEIDOC, Output, Sandbox};

/// Gives `input` to the REPL on its standard input.
#[track_caller]
fn repl(sandbox: &Sandbox, options: &[&str], input: impl AsRef<[u8]>) -> Output {
    let input = File::open(sandbox.write("input", input).path("input")).unwrap();
    Output::of(sandbox.command(KALEIDOC).arg("repl").args(options).stdin(input))
}

/// What the executable that `arguments` build does.
#[track_caller]
fn executable(sandbox: &Sandbox, arguments: &[&str]) -> Output {
    sandbox.kaleidoc(&[&["-w", "-o", "program"], arguments].concat()).success();
    sandbox.run(sandbox.path("program"), &[])
}

/// The values that top-level expressions have reported.
fn values(output: &Output) -> Vec<f64> {
    let reports = output.stderr.lines().filter_map(|line| line.strip_prefix("Evaluated to "));
    reports.map(|value| value.parse().unwrap()).collect()
}
