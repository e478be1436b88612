//! kaleidoc's own builds keep the promise.

use super::{Audit, generate, with_files};
use crate::support::{Sandbox, checkout, files_in};

#[track_caller]
fn check_exact(level: &str, programs: &[String], sandbox: &Sandbox) {
    let audit = Audit::run(sandbox, &with_files(&[level], programs)).expect_clean();
    assert_eq!(audit.cases().count(), programs.len() * 5);
}

fn check_generated(level: &str, first_seed: &str) {
    let sandbox = Sandbox::new();
    let programs = generate(&sandbox, &["--count", "24", "--first-seed", first_seed]);
    check_exact(level, &programs, &sandbox);
}

#[test]
fn generated_programs_unoptimised() {
    check_generated("-O0", "0");
}

#[test]
fn generated_programs_optimised_for_debugging() {
    check_generated("-Og", "24");
}

/// Each of these once went wrong, as its first comment says.
#[test]
fn known_traps() {
    let files = ["ks", "c"].into_iter().flat_map(|it| files_in("tests/suite/audit/traps", it));
    let programs: Vec<_> = files.map(|path| path.display().to_string()).collect();
    for level in ["-O0", "-Og"] {
        check_exact(level, &programs, &Sandbox::new());
    }
}

#[test]
fn one_program_in_both_languages() {
    let sandbox = Sandbox::new();
    sandbox.write("twice.ks", "def twice(x)\n  x * 2;\n");
    sandbox.write("inc/limit.h", "static int limit(int n) {\n  return n < TOP ? n : TOP;\n}\n");
    let main = "#include \"limit.h\"\ndouble twice(double);\nint main(void) {\n  int n = twice(4);\n  return limit(n);\n}\n";
    sandbox.write("main.c", main);
    let arguments = ["--together", "-Og", "-I", "inc", "-DTOP=5", "main.c", "twice.ks"];
    assert_eq!(Audit::run(&sandbox, &arguments).expect_clean().total("lines_expected"), 4 * 4);
}

#[test]
fn debug_information_changes_no_machine_code() {
    let sandbox = Sandbox::new();
    let mut programs = generate(&sandbox, &["--count", "12"]);
    programs.push(checkout("tests/suite/audit/traps/static_hides.c").display().to_string());
    for program in programs {
        let [without, with] = ["-g0", "-g"].map(|debug| {
            sandbox.kaleidoc(&["-O2", "-w", debug, "-c", &program, "-o", "a.o"]).success();
            sandbox.run("llvm-objdump-22", &["-d", "a.o"]).success().stdout
        });
        assert_eq!(without, with, "{program}");
    }
}
