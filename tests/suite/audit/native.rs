//! `kaleidoc audit --native`: what it must pass, what it must say, and what it must catch.

use super::Audit;
use crate::support::{Output, Sandbox, assert_contains};

const PROGRAM: &str = include_str!("native/program.c");
const QUICK: [&str; 4] = ["--debugger", "gdb", "--mode", "breakpoints"];

#[track_caller]
fn audit(sandbox: &Sandbox, arguments: &[&[&str]]) -> Audit {
    Audit::run(sandbox, &[&["--native", "--stretches=2"], &arguments.concat()[..]].concat())
}

fn with_program(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", text);
    sandbox
}

/// The number of the line of [`PROGRAM`] that holds `text`.
fn line_of(text: &str) -> u64 {
    PROGRAM.lines().position(|line| line.contains(text)).unwrap() as u64 + 1
}

/// Audits clang's `-O0` build of `text` against the same, after `seed` has changed its IR.
fn audit_seeded(text: &str, options: &[&str], seed: impl FnOnce(&str) -> String) -> Audit {
    let sandbox = with_program(text);
    let ir =
        sandbox.run("clang-22", &["-g", "-S", "-emit-llvm", "a.c", "-o", "-"]).success().stdout;
    let seeded = seed(&ir);
    assert_ne!(seeded, ir);
    sandbox.write("good.ll", ir).write("bad.ll", seeded);
    for name in ["good", "bad"] {
        sandbox.run("clang-22", &["-g", &format!("{name}.ll"), "-o", name]).success();
    }
    audit(&sandbox, &[&["--strict", "--max-findings=1", "good", "bad"], options]).expect_status(1)
}

/// `ir` with `operations` applied to the location of the variable `name`.
fn displace(ir: &str, name: &str, operations: &str) -> String {
    let node = ir.lines().find(|it| it.contains(&format!("LocalVariable(name: \"{name}\"")));
    let declaration = format!(", {}, !DIExpression(", node.unwrap().split(' ').next().unwrap());
    ir.replace(&declaration, &format!("{declaration}{operations}"))
}

fn move_line(ir: &str, from: u64, to: u64) -> String {
    ir.replace(&format!("!DILocation(line: {from},"), &format!("!DILocation(line: {to},"))
}

impl Audit {
    /// The message and the detail of the first finding of `case`.
    #[track_caller]
    fn first_finding(&self, case: &str) -> String {
        let finding = &self.cases().find(|it| it["name"] == case).unwrap()["findings"][0];
        let parts = ["rule", "message", "detail"].map(|key| finding[key].as_str().unwrap());
        parts.join("\n")
    }
}

#[test]
fn our_build_passes_with_arguments_input_files_and_a_library() {
    let sandbox = with_program(include_str!("native/uses_its_world.c"));
    sandbox.write("twice.c", "int twice(int x) { return 2 * x; }");
    sandbox.run("gcc", &["-shared", "twice.c", "-o", "libtwice.so"]).success();
    sandbox.write("input", "7").write("data/number", "5");
    let library = ["-L.", "-ltwice", &format!("-Wl,-rpath,{}", sandbox.path("").display())];
    let world = ["--input=input", "--folder=data", "--", "two\nlines 'and' $more", ""];
    let audit = audit(&sandbox, &[&["-Og", "a.c"], &library, &world]).expect_clean();
    assert!(audit.cases().all(|case| case["status"] == "passed"), "{}", audit.report);
    // The last four lines run only if all of it arrived, and the file is as it was.
    for debugger in ["gdb", "lldb"] {
        let counts = &audit.suites()[0]["counts"][format!("{debugger} breakpoints")];
        assert_eq!(counts["lines_stopped_on"], 10, "{counts}");
    }
    assert_eq!(sandbox.read("data/number"), b"5");
}

#[test]
fn piped_input_reaches_every_run() {
    let text = "int getchar(void);\nint main(void) {\n  if (getchar() != 'x')\n    return 1;\n  \
                int got = 1;\n  return got - 1;\n}\n";
    let sandbox = with_program(text);
    let command = format!("echo x | \"$0\" audit --native a.c {}", QUICK.join(" "));
    let output = sandbox.run("sh", &["-c", &command, crate::support::KALEIDOC]).success();
    assert_contains(&output.stdout, &["stops on 100% of 3 lines; variables 100% right"]);
}

/// The second build lays out its stack and its data differently, and leaves other rubbish.
#[test]
fn unset_values_and_addresses_are_told_apart() {
    let sandbox = with_program(PROGRAM);
    sandbox.write("shift.c", "char shift[77] = {1}; const char words[] = \"first\";");
    sandbox.run("gcc", &["-g", "a.c", "-o", "plain"]).success();
    let other = ["-g", "-ftrivial-auto-var-init=zero", "-no-pie", "shift.c", "a.c", "-o", "other"];
    sandbox.run("gcc", &other).success();
    let audit = audit(&sandbox, &[&["--mode=breakpoints", "--max-findings=99", "plain", "other"]]);
    let findings = audit.findings("");
    assert!(findings.iter().all(|(rule, _)| *rule != "wrong-value"), "{}", audit.report);
    assert_eq!(audit.total("wrong") + audit.total("unavailable"), 0);
    assert!(audit.total("right") > 300 && audit.total("not_comparable") > 50, "{}", audit.report);
}

#[test]
fn a_program_that_does_not_repeat_itself_is_said_not_to() {
    let sandbox = with_program(include_str!("native/random.c"));
    let audit = audit(&sandbox, &[&["a.c"], &QUICK]).expect_clean();
    for name in ["output", "gdb breakpoints"] {
        let case = audit.cases().find(|case| case["name"] == name).unwrap();
        assert_eq!(case["status"], "not-checked");
        assert_contains(case["reasons"][0].as_str().unwrap(), &["does not repeat itself"]);
    }
}

#[test]
fn the_id_of_the_parent_process_may_differ() {
    let text = "int getppid(void);\nint main(int count, char **words) {\n  \
                int parent = getppid();\n  return parent < count;\n}\n";
    audit(&with_program(text), &[&["a.c"], &QUICK]).expect_clean();
}

#[test]
fn a_displaced_variable_is_caught_by_both_debuggers_in_both_modes() {
    let audit = audit_seeded(PROGRAM, &[], |ir| displace(ir, "count", "DW_OP_plus_uconst, 1"));
    for case in ["gdb breakpoints", "gdb step", "lldb breakpoints", "lldb step"] {
        let parts = ["wrong-value", "`count`", " | ", "expected: 3\n", "seen: "];
        assert_contains(&audit.first_finding(case), &parts);
    }
}

#[test]
fn a_displaced_bit_field_is_caught() {
    let seed = |ir: &str| ir.replace("size: 5, offset: 131", "size: 5, offset: 132");
    let audit = audit_seeded(PROGRAM, &["--mode=breakpoints"], seed);
    for case in ["gdb breakpoints", "lldb breakpoints"] {
        assert_contains(&audit.first_finding(case), &["`record.high`", "expected: 9\n"]);
    }
}

#[test]
fn a_pointer_that_is_one_element_off_is_caught_wherever_it_points() {
    let one_off = "DW_OP_deref, DW_OP_plus_uconst, 4, DW_OP_stack_value";
    let targets = [
        ("on_stack", "&local"),
        ("on_heap", "[heap] + "),
        ("in_data", "&table"),
        ("literal", "\"hello, world\""),
    ];
    for (name, target) in targets {
        let audit = audit_seeded(PROGRAM, &QUICK, |ir| displace(ir, name, one_off));
        let parts = [&format!("`{name}`")[..], &format!("expected: {target}")];
        assert_contains(&audit.first_finding("gdb breakpoints"), &parts);
    }
}

#[test]
fn literals_are_told_apart_though_those_before_them_end_alike() {
    let text = "int main(void) {\n  const char *words[] = {\"ab\", \"cb\", \"db\"};\n  \
                const char *word = words[1];\n  return *word - 'c';\n}\n";
    let next = "DW_OP_deref, DW_OP_plus_uconst, 3, DW_OP_stack_value";
    let audit = audit_seeded(text, &QUICK, |ir| displace(ir, "word", next));
    assert_contains(&audit.first_finding("gdb breakpoints"), &["`word`", "seen:     \"db\""]);
}

#[test]
fn a_lost_variable_is_caught() {
    let audit = audit_seeded(PROGRAM, &QUICK, |ir| ir.replace("name: \"total\"", "name: \"t\""));
    assert!(audit.total("unavailable") > 0);
    assert_contains(&audit.first_finding("gdb breakpoints"), &["no such variable"]);
}

#[test]
fn wrong_lines_are_caught() {
    let [test, dead, call] = ["if (total", "total = -1", "total += leaf"].map(line_of);
    let options = ["--debugger=gdb", "--max-findings=9"];
    let seed = |ir: &str| move_line(&move_line(ir, test, dead), call, call + 1);
    let audit = audit_seeded(PROGRAM, &options, seed);
    let in_callee = ("wrong-backtrace", line_of("int set = 3"));
    let expectations = [("breakpoints", "false-stop"), ("step", "out-of-order")];
    for (mode, rule) in expectations {
        let findings = audit.findings(mode);
        for expected in [(rule, dead), ("missed-line", test), in_callee] {
            assert!(findings.contains(&expected), "{mode}: {findings:?}");
        }
    }
}

#[test]
fn a_stop_on_a_line_without_code_is_caught() {
    let text = "int main(void) {\n  int x = 1;\n\n  x--;\n  return x;\n}\n";
    let options = ["--mode=breakpoints", "--hits=1"];
    let audit = audit_seeded(text, &options, |ir| move_line(ir, 4, 3));
    for case in ["gdb breakpoints", "lldb breakpoints"] {
        assert_contains(&audit.first_finding(case), &["false-stop", "a stop at main:3"]);
    }
}

#[test]
fn a_miscompilation_is_caught() {
    let audit = audit_seeded(PROGRAM, &QUICK, |ir| ir.replace("mul nsw", "add nsw"));
    assert_contains(&audit.first_finding("output"), &["wrong-output"]);
}

#[test]
fn a_crash_is_compared_by_its_line_and_its_variables() {
    let text = "int share(int whole, int parts) {\n  int spare = whole + 1;\n  \
                return spare / parts;\n}\nint main(int count, char **words) {\n  \
                return share(100, count - 1);\n}\n";
    let options = ["--mode=breakpoints", "--hits=1"];
    let wrong_line = audit_seeded(text, &options, |ir| move_line(ir, 3, 2));
    let wrong_value =
        audit_seeded(text, &options, |ir| displace(ir, "count", "DW_OP_plus_uconst, 1"));
    for case in ["gdb end", "lldb end"] {
        let parts = ["wrong-crash", "SIGFPE", "expected: share:3 < main:6", "seen:     share:2"];
        assert_contains(&wrong_line.first_finding(case), &parts);
        assert_contains(&wrong_value.first_finding(case), &["`count`", "in a caller's frame"]);
    }
}

#[test]
fn labels_and_saved_registers_may_differ() {
    audit(&with_program(include_str!("native/jumps.c")), &[&["a.c"], &QUICK]).expect_clean();
}

#[test]
fn a_stack_may_overflow_anywhere() {
    let text = "int dive(int depth) {\n  char room[4000];\n  room[0] = depth;\n  \
                return dive(depth + 1) + room[0];\n}\nint main(void) {\n  return dive(0);\n}\n";
    let command = format!("ulimit -s 8192; \"$0\" audit --native a.c {}", QUICK.join(" "));
    let output = with_program(text).run("sh", &["-c", &command, crate::support::KALEIDOC]);
    assert_contains(&output.success().stdout, &["ok: 3 passed"]);
}

#[test]
fn an_optimiser_s_gaps_are_counted_and_forgiven() {
    let text = "int main(int count, char **words) {\n  int unused = count * 3;\n  \
                int other = unused + 1;\n  return count - 1;\n}\n";
    let audit = audit(&with_program(text), &[&["--cc=clang-22 -g", "-O2", "a.c"], &QUICK]);
    let audit = audit.expect_status(0);
    assert_eq!((audit.total("lines_run"), audit.total("lines_stopped_on")), (3, 1));
}

#[test]
fn what_cannot_be_audited_is_explained() {
    let sandbox = with_program("int main(void) { return 0; }");
    sandbox.write("endless.c", "int main(void) { for (;;) {} }").write("wrong.c", "int x = ;");
    for (flags, name) in [("-g", "plain"), ("-g0", "bare"), ("-O2", "fast")] {
        sandbox.run("gcc", &["-g", flags, "a.c", "-o", name]).success();
    }
    sandbox.run("gcc", &["-g", "endless.c", "-o", "endless"]).success();
    let cases: [(&[&str], i32, &str); 7] = [
        (&["plain"], 2, "give two executables"),
        (&["fast", "plain"], 2, "must be built at -O0"),
        (&["bare", "plain"], 2, "no debug information"),
        (&["plain", "bare"], 1, "is -g missing?"),
        (&["endless", "plain", "--timeout=1"], 2, "does not end within the time limit"),
        (&["wrong.c"], 2, "wrong.c:1:9"),
        (&["a.c", "--input=gone"], 2, "cannot read gone"),
    ];
    for (arguments, status, words) in cases {
        let output = sandbox.kaleidoc(&[&["audit", "--native"], arguments].concat());
        let Output { stdout, stderr, .. } = output.expect_status(status);
        assert_contains(&(stdout + &stderr), &[words]);
    }
}

#[test]
fn a_line_with_two_scopes_fires_as_often_as_in_the_reference() {
    let sandbox = with_program(include_str!("native/two_scopes_on_a_line.c"));
    audit(&sandbox, &[&["-Og", "a.c", "--mode=breakpoints"]]).expect_clean();
}

/// gdb reads the length in whichever frame is selected. With a wrong one, `words` would seem to
/// point into the array.
#[test]
fn a_variable_length_array_in_a_caller_has_its_own_length() {
    let text = "static int half(int x) {\n  return x / 2;\n}\n\
                int main(int count, char **words) {\n  int row[count + 1];\n  \
                row[0] = row[1] = 4;\n  return half(row[1]) - 2;\n}\n";
    let audit = audit(&with_program(text), &[&["-Og", "a.c", "--debugger=gdb"]]).expect_clean();
    assert!(audit.cases().all(|case| case["status"] == "passed"), "{}", audit.report);
    assert_eq!(audit.total("not_repeated"), 0, "{}", audit.report);
}

/// Nothing paints it, so a difference may be rubbish that each build left there.
#[test]
fn a_difference_in_a_variable_length_array_is_not_comparable() {
    let text = "int main(int count, char **words) {\n  int row[count + 1];\n  \
                row[0] = row[1] = LEFT;\n  return 0;\n}\n";
    let sandbox = with_program(text);
    for (name, left) in [("one", "-DLEFT=1"), ("two", "-DLEFT=2")] {
        sandbox.kaleidoc(&["-g", left, "a.c", "-o", name]).success();
    }
    let audit = audit(&sandbox, &[&["one", "two", "--mode=breakpoints"]]).expect_clean();
    for debugger in ["gdb", "lldb"] {
        let counts = &audit.suites()[0]["counts"][format!("{debugger} breakpoints")];
        assert_ne!(counts["not_comparable"], 0, "{counts}");
    }
}
