//! `--cc`. gcc shares no code with the interpreter, so its passing shows that the expectations are
//! those of C and not only of our front end.

use super::{Audit, generate, with_files};
use crate::support::{Sandbox, files_in};

const LATE_SHADOW: &str = "\
int main(void) {
  int s = 0;
  int x = 12345;
  {
    s += x;
    int x = 2;
    s += x;
  }
  return s != 12347;
}
";

#[test]
fn clang_shows_a_variable_before_its_declaration_and_we_do_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", LATE_SHADOW);
    let clang = Audit::run(&sandbox, &["--cc", "clang-22 -g -O0", "a.c"]).expect_status(1);
    for debugger in ["gdb", "lldb"] {
        assert_eq!(clang.findings(debugger), [("wrong-value", 5), ("wrong-value", 6)].into());
    }
    Audit::run(&sandbox, &["a.c"]).expect_clean();
}

#[test]
fn gcc_passes_on_plain_programs() {
    let sandbox = Sandbox::new();
    let programs = generate(&sandbox, &["--plain", "--count", "8"]);
    Audit::run(&sandbox, &with_files(&["--cc", "gcc -g -O0"], &programs)).expect_clean();
}

#[test]
fn c_leaves_the_order_of_arguments_open() {
    let sandbox = Sandbox::new();
    let program = "int twice(int n) {\n  return 2 * n;\n}\nint add(int a, int b) {\n  return a + b;\n}\n\
                   int main(void) {\n  return add(twice(1), twice(2));\n}\n";
    sandbox.write("a.c", program);
    Audit::run(&sandbox, &["--cc", "gcc -g", "--debugger", "gdb", "a.c"]).expect_clean();
}

#[test]
fn any_part_of_a_statement_may_have_any_of_its_lines() {
    let sandbox = Sandbox::new();
    let program = "\
int same(int v) {
  return v;
}
int add(int a, int b) {
  return a + b;
}
int main(void) {
  int s = 2;
  while (same(s) > 0
         && same(1))
    s--;
  for (int i = 0; i < 4; i++)
    s += i < 2 ?
      i + 1 :
      9;
  return add(
    same(s),
    same(s + 1));
}
";
    sandbox.write("a.c", program);
    for compiler in ["gcc -g", "clang-22 -g"] {
        Audit::run(&sandbox, &["--cc", compiler, "a.c"]).expect_status(0);
    }
}

#[test]
fn a_build_with_no_debug_information_fails_at_any_level() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", LATE_SHADOW);
    let audit = Audit::run(&sandbox, &["--cc", "gcc -O2", "a.c"]).expect_status(1);
    assert_eq!(audit.findings(""), [("no-stops", 0)].into());
}

#[test]
fn values_that_cannot_be_right_are_unavailable() {
    let files = files_in("tests/suite/audit/withdrawn", "c");
    let programs: Vec<_> = files.iter().map(|path| path.display().to_string()).collect();
    for (build, status) in [(&["-O2"][..], 0), (&["--cc", "clang-22 -g -O2"], 1)] {
        let arguments = [build, &["--mode", "step"]].concat();
        Audit::run(&Sandbox::new(), &with_files(&arguments, &programs)).expect_status(status);
    }
}

/// `docs/optimised-code.md` lists these as LLVM's. If one is mended, it must leave the list.
#[test]
fn the_wrong_values_left_in_optimised_code_are_clang_s_too() {
    let files = files_in("tests/suite/audit/optimiser", "c");
    let programs: Vec<_> = files.iter().map(|path| path.display().to_string()).collect();
    for build in [&["-O2"][..], &["--cc", "clang-22 -g -O2"]] {
        let arguments = [build, &["--mode", "step"]].concat();
        let audit =
            Audit::run(&Sandbox::new(), &with_files(&arguments, &programs)).expect_status(1);
        for suite in audit.suites() {
            let wrong = |case: &str| suite["counts"][case]["wrong"].as_u64().unwrap();
            assert!(wrong("gdb step") + wrong("lldb step") > 0, "{build:?} {}", suite["name"]);
        }
    }
}
