//! `--check`, the sanitizers, and what a crash prints.

mod c;
mod crashes;
mod kaleidoscope;
mod sanitizers;

use crate::support::{Sandbox, checkout};

/// A sandbox with a copy of one file of `tests/checks`.
fn sandbox_with(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, std::fs::read(checkout("tests/checks").join(name)).unwrap());
    sandbox
}

#[test]
fn the_interpreter_names_the_same_place_for_a_planted_fault() {
    let script = checkout("scripts/planted-faults");
    let arguments = ["--kaleidoc", crate::support::KALEIDOC, "--count", "16"];
    let said = Sandbox::new().run(script, &arguments).success().stdout;
    assert!(said.contains("16 agree") && !said.contains(" 0 at the planted"), "{said}");
}
