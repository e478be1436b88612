//! The checks on C.

use super::sandbox_with;
use crate::support::{DIRECT, Output, Sandbox, assert_contains, files_in};

/// A line of `tests/checks/faults.c`.
struct Case {
    line: String,
    kind: String,
    label: String,
}

fn cases(sandbox: &Sandbox) -> Vec<Case> {
    let text = String::from_utf8(sandbox.read("faults.c")).unwrap();
    let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains("case __LINE__"));
    let case = |(number, line): (u32, &str)| {
        let (kind, label) = line.split_once("// ").unwrap().1.split_once(": ").unwrap();
        Case { line: number.to_string(), kind: kind.to_owned(), label: label.to_owned() }
    };
    lines.map(case).collect()
}

/// Builds `faults.c`, with a function that it calls in an object of its own.
fn build(flags: &[&str]) -> Sandbox {
    let sandbox = sandbox_with("faults.c");
    sandbox.write("other.c", "int elsewhere(int gives) { if (gives) return 1; }");
    sandbox.kaleidoc(&[flags, &["-w", "-c", "other.c"]].concat()).success();
    sandbox.kaleidoc(&[flags, &["-w", "faults.c", "other.o"]].concat()).success();
    sandbox
}

#[track_caller]
fn expect_report(output: Output, Case { line, kind, label }: &Case) {
    let output = output.expect_status(1);
    assert_eq!(output.stdout, "before\n");
    assert!(output.stderr.starts_with(&format!("faults.c:{line}:")), "{}", output.stderr);
    let parts =
        [format!("[--check={kind}]\n"), format!("^ {label}"), format!(") at faults.c:{line}\n")];
    assert_contains(&output.stderr, &parts.each_ref().map(String::as_str));
}

#[test]
fn each_check_fires_on_its_fault_and_not_on_the_near_miss() {
    for level in [DIRECT, "-O0", "-Og", "-O2"] {
        let sandbox = build(&["--check=all", level]);
        let run = |line: &str, bad| sandbox.run(sandbox.path("a.out"), &[line, bad]);
        for case in cases(&sandbox) {
            println!("{level}, line {}", case.line);
            assert_eq!(run(&case.line, "0").success().stdout, "before\nafter\n");
            expect_report(run(&case.line, "1"), &case);
        }
        assert_eq!(run("0", "1").success().stderr, "");
    }
}

#[test]
fn the_other_targets_report_the_same() {
    for machine in ["aarch64", "riscv64"] {
        let target = format!("{machine}-linux-gnu");
        let sandbox =
            build(&["--check", "--target", &target, "--linker", &format!("{target}-gcc")]);
        let is_sampled =
            |case: &Case| case.label.contains("128 bits") || case.label.contains("809");
        for case in cases(&sandbox).into_iter().filter(is_sampled) {
            let arguments = ["-L", &format!("/usr/{target}"), "a.out", &case.line, "1"];
            let output = sandbox.run(format!("qemu-{machine}"), &arguments);
            assert_contains(&output.stderr, &["bad=1)", "#1 main(count=3, "]);
            expect_report(output, &case);
        }
    }
}

#[test]
fn only_the_kinds_that_are_asked_for_are_checked() {
    let sandbox = Sandbox::new();
    let source = "int main(int n) { int a[2] = {0}; volatile double x = 0.0 / (n - 1);\n\
                  volatile int sum = 2147483647 + n; return a[0] + !&a[n + 2]; }";
    sandbox.write("a.c", source);
    let fired = |flags: &[&str]| {
        let said = sandbox.kaleidoc(&[&["run", "a.c"], flags].concat()).stderr;
        said.split_once("[--check=").map(|(_, rest)| rest[..rest.find(']').unwrap()].to_owned())
    };
    assert_eq!(fired(&[]), None);
    assert_eq!(fired(&["--check"]).unwrap(), "overflow");
    assert_eq!(fired(&["--check", "--check=nan"]).unwrap(), "nan");
    assert_eq!(fired(&["--check=null,bounds"]).unwrap(), "bounds");
    assert_eq!(fired(&["--check", "-fwrapv"]).unwrap(), "bounds");
    assert_eq!(fired(&["-fsanitize=undefined"]).unwrap(), "overflow");
    assert_eq!(
        fired(&["-fsanitize=undefined", "-fno-sanitize=signed-integer-overflow"]).unwrap(),
        "bounds"
    );
    assert_eq!(fired(&["-fsanitize=undefined", "-fno-sanitize=all"]), None);
    let refusal = sandbox.kaleidoc(&["--check=overfow", "a.c"]).expect_status(2).stderr;
    assert_contains(&refusal, &["the kinds are overflow, division"]);
}

#[test]
fn correct_programs_run_as_they_do_unchecked() {
    let sandbox = Sandbox::new();
    let folders = ["tests/c/programs", "tests/c/gnu", "tests/c/headers"];
    for path in folders.into_iter().flat_map(|folder| files_in(folder, "c")) {
        let [plain, checked] = ["-g", "--check"].map(|flag| {
            sandbox.kaleidoc(&["-w", flag, path.to_str().unwrap(), "-latomic"]).success();
            sandbox.run(sandbox.path("a.out"), &[])
        });
        assert_eq!(checked, plain, "{}", path.display());
    }
}

#[test]
fn checks_leave_debugging_exact() {
    let sandbox = Sandbox::new();
    let program = crate::support::checkout("tests/suite/audit/language.c");
    sandbox.kaleidoc(&["-w", "--check", program.to_str().unwrap()]).success();
    sandbox.kaleidoc(&["verify", "a.out"]).success();
    let generator = crate::support::checkout("scripts/generate.py");
    sandbox.run(generator, &[".", "--count", "2"]).success();
    sandbox.kaleidoc(&["audit", "--check", "-Og", "p0.ks", "p1.c"]).success();
}

#[test]
fn a_report_shows_source_as_text() {
    let sandbox = Sandbox::new();
    let padding = "1, ".repeat(500);
    let source = format!(
        "int main(int n) {{ int a[] = {{{padding}}};\r\n\t/* 日本 %s \x1b */ return 1 % (n - 1); }}\r\n"
    );
    sandbox.write("100%d.c", &source).write("long.c", source.replace("\r\n", ""));
    let said = sandbox.kaleidoc(&["run", "--check", "100%d.c"]).expect_status(1).stderr;
    let expected = "100%d.c:2:23: error: division by zero [--check=division]\n  |\n\
                    2 |     /* 日本 %s \\u{1b} */ return 1 % (n - 1); }\n";
    assert!(said.starts_with(expected), "{said}");
    assert_contains(&said, &[&format!("\n  | {}^^^^^^^^^^^ 1 % 0\n", " ".repeat(32))]);
    let said = sandbox.kaleidoc(&["run", "--check", "long.c"]).expect_status(1).stderr;
    assert!(said.len() < 500 && said.contains("1 | ..."), "{said}");
}

#[test]
fn an_object_carries_all_that_it_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("share.c", "int share(int parts) { return 12 / parts; }");
    sandbox.write("main.c", "int share(int); int main(int n) { return share(n - 1) + n; }");
    sandbox.kaleidoc(&["--check", "-fPIC", "-c", "share.c", "main.c"]).success();
    sandbox.run("gcc", &["-shared", "share.o", "-o", "libshare.so"]).success();
    for inputs in [["main.o", "share.o"], ["main.o", "./libshare.so"]] {
        sandbox.run("gcc", &inputs).success();
        let said = sandbox.run(sandbox.path("a.out"), &[]).expect_status(1).stderr;
        assert_contains(&said, &["12 / 0", "#0 share(parts=0) at share.c:1", "#1 main(n=1)"]);
    }
}
