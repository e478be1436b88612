//! A crash explains itself.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::sandbox_with;
use crate::support::{KALEIDOC, Sandbox, assert_contains};

const ARGUMENTS: &str = r#"name="a\u{1b}b", size=2.5, colour=GREEN, flag=true, pair=...)"#;

/// How `crashes.c` is told to crash, the signal, and what must be said.
const CRASHES: [(&str, i32, &[&str]); 6] = [
    (
        "w",
        libc::SIGSEGV,
        &[
            "crashes.c:20: error: the program crashed with SIGSEGV, at address 0x100000",
            "20 |   case 'w'",
            "#0 crash(how='w', ",
            ARGUMENTS,
            ") at crashes.c:32\n",
        ],
    ),
    (
        "l",
        libc::SIGSEGV,
        &["crashes.c:21: error:", "on a null pointer", " in libc.so.6\n  #1 crash("],
    ),
    (
        "a",
        libc::SIGABRT,
        &[
            "crashes.c:13: error: the program crashed with SIGABRT",
            " abort in libc",
            " crash(how='a'",
        ],
    ),
    ("c", libc::SIGSEGV, &["#0 ?? at 0x10\n  #1 crash(how='c'"]),
    (
        "r",
        libc::SIGSEGV,
        &[
            "stack overflow in the program",
            " more calls of ",
            " odd(depth=1) at crashes.c:12\n",
            " even(depth=0) at crashes.c:11\n",
        ],
    ),
    ("t", libc::SIGSEGV, &["crashes.c:14: error:", "#0 follow(address=0x8) at crashes.c:14\n"]),
];

/// `start` is a shell command that ends in the program.
fn expect_explanations(sandbox: &Sandbox, start: &str) {
    for (how, signal, parts) in CRASHES {
        let script = format!("ulimit -s 1024; ulimit -c 0; exec {start} {how}");
        let output = sandbox.command("sh").args(["-c", &script, KALEIDOC]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_contains(&said, parts);
        assert!(said.lines().count() < 30, "{said}");
        assert_eq!(output.stdout, b"before\n");
        assert_eq!(
            output.status.signal().or(output.status.code().map(|it| it - 128)),
            Some(signal)
        );
    }
}

#[test]
fn in_an_executable_that_is_built_with_checks() {
    let sandbox = sandbox_with("crashes.c");
    for level in ["-O0", "-Og"] {
        sandbox.kaleidoc(&["--check", level, "crashes.c"]).success();
        expect_explanations(&sandbox, "./a.out");
    }
}

#[test]
fn under_run_with_no_flag() {
    expect_explanations(&sandbox_with("crashes.c"), "\"$0\" run crashes.c --");
}

#[test]
fn an_inlined_call_is_a_frame_too() {
    let sandbox = Sandbox::new();
    let source = "static int get(volatile int *p, int spare) { return *p; }\n\
                  int main(int n) { return get((int *)(long)n, 7) + 1; }";
    let said = sandbox.write("a.c", source).kaleidoc(&["run", "-O2", "a.c"]).stderr;
    assert_contains(&said, &["#0 get(p=", ", spare=", ") at a.c:1\n  #1 main(n="]);
}

#[test]
fn json_has_the_backtrace_of_an_overflow() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "def down(n) 1 + down(n + 1);\ndown(0)");
    let said = sandbox.kaleidoc(&["run", "--format", "json", "a.ks"]).expect_status(139).stderr;
    let documents = serde_json::Deserializer::from_str(&said).into_iter::<serde_json::Value>();
    let last = documents.map(Result::unwrap).last().unwrap();
    assert_contains(
        last["diagnostics"][0]["backtrace"].as_str().unwrap(),
        &["down(n=0) at a.ks:1"],
    );
}

#[test]
fn a_plain_build_carries_none_of_it() {
    let sandbox = sandbox_with("crashes.c");
    sandbox.kaleidoc(&["-g", "crashes.c"]).success();
    assert_eq!(sandbox.run(sandbox.path("a.out"), &["w"]).stderr, "");
    let symbols = sandbox.run("nm", &["a.out"]).success().stdout;
    assert!(!symbols.contains("kaleidoc") && !symbols.contains("sigaction"), "{symbols}");
}

#[test]
fn a_check_still_reports_where_there_is_no_kaleidoc() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int main(int n) { return 1 / (n - 1); }");
    // A link is quicker to make than a copy, and must be on the same file system.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let compiler = folder.path().join("kaleidoc");
    std::fs::hard_link(KALEIDOC, &compiler).unwrap();
    sandbox.run(&compiler, &["--check", "a.c"]).success();
    drop(folder);
    let run = |path: &std::path::Path| {
        let output = Command::new(sandbox.path("a.out")).env("PATH", path).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    assert_contains(&run(&sandbox.path("")), &["1 / 0", "note: a backtrace needs"]);
    assert_contains(&run(std::path::Path::new(KALEIDOC).parent().unwrap()), &["#0 main(n=1)"]);
}
