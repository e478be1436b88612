//! kaleidoc's own builds keep the promise.

use super::{Audit, generate, with_files};
use crate::support::{DIRECT, Sandbox, checkout, files_in};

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
fn generated_programs_from_the_direct_back_end() {
    check_generated(DIRECT, "48");
}

#[test]
fn generated_programs_optimised_for_debugging() {
    check_generated("-Og", "24");
}

#[test]
fn generated_programs_in_the_rest_of_c() {
    let sandbox = Sandbox::new();
    let programs = generate(&sandbox, &["--full", "--count", "8", "--first-seed", "2"]);
    let (crashing, ending): (Vec<_>, _) = programs.into_iter().partition(|it| it.contains("crash"));
    for level in [DIRECT, "-O0", "-Og"] {
        check_exact(level, &ending, &sandbox);
    }
    for level in [DIRECT, "-Og"] {
        sandbox.kaleidoc(&["audit", "--native", level, &crashing[0]]).success();
    }
}

#[test]
fn generated_programs_with_data() {
    for (level, first_seed) in [("-O0", "0"), ("-Og", "8"), (DIRECT, "16")] {
        let sandbox = Sandbox::new();
        let programs = generate(&sandbox, &["--data", "--count", "8", "--first-seed", first_seed]);
        check_exact(level, &programs, &sandbox);
    }
}

/// Each of these once went wrong, as its first comment says.
#[test]
fn known_traps() {
    let files = ["ks", "c"].into_iter().flat_map(|it| files_in("tests/suite/audit/traps", it));
    let programs: Vec<_> = files.map(|path| path.display().to_string()).collect();
    for level in [DIRECT, "-O0", "-Og"] {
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

/// LLVM takes a line for the one before if it has the same number.
#[test]
fn lines_of_one_number_in_other_files_and_functions() {
    let sandbox = Sandbox::new();
    sandbox.write("one.ks", "printd(1);\n");
    sandbox.write("two.ks", "printd(2);\nvar x = (if 3 < sin(1)\n  then 1\n  else 2) in\n  x;\n");
    sandbox.write("inner.ks", "def inner(x)\n\n  printd(x * x);\n\ndef outer(x)\n  inner(x);\n");
    sandbox.write("after.ks", "def f(y)\n  outer(y + 1) :\n  printd(y);\nf(2)\n");
    sandbox.write("line.ks", "def square(x) x * x; square(3)\n");
    sandbox.write("next.h", "\nstatic int next(int x) {\n  return x + 1;\n}\n");
    sandbox.write("call.c", "#include \"next.h\"\nint main(void) {\n  return next(-1);\n}\n");
    sandbox.write("add.inc", "\nx += 2;\n\nx += 3;\n");
    let includer = "int main(void) {\n  int x = 1;\n#include \"add.inc\"\n  return x - 6;\n}\n";
    sandbox.write("includer.c", includer);
    let programs = ["one.ks two.ks", "inner.ks after.ks", "line.ks", "call.c", "includer.c"];
    for (level, files) in
        ["-O0", "-Og"].into_iter().flat_map(|it| programs.map(|files| (it, files)))
    {
        let arguments: Vec<_> = [level, "--together"].into_iter().chain(files.split(' ')).collect();
        Audit::run(&sandbox, &arguments).expect_clean();
    }
}

/// The fence before such a join can name only the compile unit's own file.
#[test]
fn a_join_that_shares_its_line_in_another_file() {
    let sandbox = Sandbox::new();
    let pick =
        "static int pick(int c) {\n  int x, y;\n  x = c ? 1\n    : 2; y = x;\n  return y;\n}\n";
    sandbox.write("pick.h", "\n".repeat(20) + pick);
    let main = "// Picks.\n#include \"pick.h\"\nint main(void) {\n  pick(0);\n  pick(1);\n}\n";
    sandbox.write("main.c", main);
    let pick = "def pick(c)\n  c = (if c then 1\n    else 2) : c + 1;\n";
    sandbox.write("pick.ks", "\n".repeat(20) + pick);
    sandbox.write("main.ks", "# Picks.\ndef twice(c)\n  pick(c) * 2;\ntwice(0);\ntwice(1);\n");
    for level in ["-O0", "-Og"] {
        for files in [&["main.c"][..], &["pick.ks", "main.ks"]] {
            Audit::run(&sandbox, &[&[level, "--together"], files].concat()).expect_clean();
            sandbox.kaleidoc(&[&[level, "-g"], files].concat()).success();
            sandbox.kaleidoc(&["verify", "a.out"]).success();
        }
    }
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
