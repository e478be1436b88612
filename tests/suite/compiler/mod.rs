//! Tests of the compile command, on Kaleidoscope.

mod architecture;
mod bad_input;
mod cc_flags;
mod cc_projects;
mod code;
mod command_line;
mod data;
mod debug_values;
mod debuggable_code;
mod diagnostics;
mod direct;
mod docs;
mod dwarf;
mod internal_errors;
mod ir;
mod linking;
mod lints;
mod programs;
mod units;

use crate::support::{Output, Sandbox, checkout};

/// What `./a.out` writes, with both its streams in one pipe.
#[track_caller]
fn run_a_out(sandbox: &Sandbox) -> String {
    sandbox.run("sh", &["-c", "./a.out 2>&1"]).success().stdout
}

/// Builds `a.out` with `-g`, verifies it, and gives what it writes.
#[track_caller]
fn build_and_run(sandbox: &Sandbox, arguments: &[&str]) -> String {
    sandbox.kaleidoc(&[&["-g"], arguments].concat()).success();
    sandbox.kaleidoc(&["verify", "a.out"]).success();
    run_a_out(sandbox)
}

/// A sandbox with one file in it.
fn with_file(name: &str, contents: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, contents);
    sandbox
}

/// Writes `pair.ks` and `pair.c`, the benchmark's program with this many functions.
fn write_pair(sandbox: &Sandbox, functions: usize) {
    let script = checkout("scripts/benchmark/pair.py");
    Output::of(sandbox.command("python3").arg(script).arg(functions.to_string()).arg("pair"))
        .success();
}

/// The names in the sandbox, sorted.
fn listing(sandbox: &Sandbox) -> Vec<String> {
    let entries = walkdir::WalkDir::new(sandbox.path("")).min_depth(1).sort_by_file_name();
    entries
        .into_iter()
        .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
        .collect()
}
