//! What a bug in kaleidoc looks like. A build with debug assertions panics at one name.

use super::{listing, with_file};
use crate::support::{DIRECT, KALEIDOC, Output, assert_contains};

#[track_caller]
fn check(file: &str, source: &str, flags: &[&str], parts: &[&str]) {
    let sandbox = with_file(file, source);
    sandbox.write("a.out", "as it was");
    let mut command = sandbox.command(KALEIDOC);
    command.args(flags).arg(file).env("TMPDIR", sandbox.path("")).env_remove("RUST_BACKTRACE");
    let said = Output::of(&mut command).expect_status(2).stderr;
    assert!(said.starts_with("error: internal compiler error: "), "{said}");
    assert_eq!(said.lines().count(), 5, "{said}");
    let version = format!("version: kaleidoc {}", env!("CARGO_PKG_VERSION"));
    assert_contains(&said, &[&[&*version, flags[0], &format!(" {file}\n")], parts].concat());
    assert_eq!(sandbox.read("a.out"), b"as it was");
    assert_eq!(listing(&sandbox), ["a.out", file]);
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_names_the_function() {
    let function = "int __kaleidoc_panic(void) { return 0; }";
    check("bug.c", function, &["-g"], &["lowering `__kaleidoc_panic`"]);
    for level in ["-O2", DIRECT] {
        let program = "def __kaleidoc_panic(x) x; __kaleidoc_panic(1)";
        check("bug.ks", program, &[level], &["at the function `__kaleidoc_panic`"]);
    }
}

#[test]
fn a_fatal_error_in_llvm_looks_the_same() {
    let source = "__attribute__((target(\"no-64bit\"))) int main(void) { return 0; }";
    check("bug.c", source, &["-g"], &["LLVM gave up", "compiling `main`"]);
}
