//! The files of `tests/c/lints` have a mistake on each line with a comment, and near misses on the
//! others. `// all: parentheses` says what it takes to be told of it, and under which name.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Sandbox, assert_contains, files_in};

/// Each asks for all that the ones before it do.
const TIERS: [(&str, &[&str]); 4] = [
    ("shown", &[]),
    ("all", &["-Wall"]),
    ("extra", &["-Wall", "-Wextra"]),
    ("named", &["-Wall", "-Wextra", "-Wformat-security"]),
];

/// Lines and codes.
type Warnings = BTreeSet<(u64, String)>;

fn expected(path: &Path, tiers: &[(&str, &[&str])]) -> Warnings {
    let text = std::fs::read_to_string(path).unwrap();
    let marked = (1..).zip(text.lines()).filter_map(|(number, line)| {
        let (tier, code) = line.split_once("// ")?.1.split_once(": ")?;
        tiers.iter().any(|it| it.0 == tier).then(|| (number, code.to_owned()))
    });
    marked.collect()
}

fn reported(path: &Path, flags: &[&str]) -> Warnings {
    let command = ["check", "--format", "json", path.to_str().unwrap()];
    let output = Sandbox::new().kaleidoc(&[&command, flags].concat()).success();
    let report: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    let summary = |it: &serde_json::Value| {
        assert!(it["help"].is_string(), "{it} names no fix");
        (it["line"].as_u64().unwrap(), it["code"].as_str().unwrap().to_owned())
    };
    report["diagnostics"].as_array().unwrap().iter().map(summary).collect()
}

#[test]
fn each_lint_finds_its_mistakes_and_spares_the_near_misses() {
    for path in files_in("tests/c/lints", "c") {
        for (index, (_, flags)) in TIERS.into_iter().enumerate() {
            let wanted = expected(&path, &TIERS[..=index]);
            let found = reported(&path, flags);
            let differing: Vec<_> = wanted.symmetric_difference(&found).collect();
            assert!(differing.is_empty(), "{} with {flags:?}: {differing:?}", path.display());
        }
    }
}

#[test]
fn each_lint_is_switched_off_by_its_code() {
    for path in files_in("tests/c/lints", "c") {
        let all = expected(&path, &TIERS);
        let flags: BTreeSet<_> = all.iter().map(|(_, code)| format!("-Wno-{code}")).collect();
        let flags: Vec<_> = flags.iter().map(String::as_str).chain(["-Wall", "-Wextra"]).collect();
        assert_eq!(reported(&path, &flags), Warnings::new());
    }
}

/// Else a build that is kept clean for gcc with `-Werror` could fail.
#[test]
fn gcc_warns_on_the_same_lines_under_the_same_names() {
    for path in files_in("tests/c/lints", "c") {
        let flags = ["-c", "-O2", "-Wall", "-Wextra", "-Wformat-security"];
        let arguments = [&flags[..], &[path.to_str().unwrap()]].concat();
        let said = Sandbox::new().run("gcc", &arguments).success().stderr;
        for (line, code) in expected(&path, &TIERS) {
            // gcc finds these only by optimising, and so not all of them.
            if !["array-bounds", "return-local-addr"].contains(&code.as_str()) {
                assert_contains(&said, &[&format!("[-W{code}"), &format!(".c:{line}:")]);
            }
        }
    }
}

#[test]
fn a_lint_fails_only_a_build_that_asks_for_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int f(int n, int spare) { if (n = 3) return 1; return 0; }");
    let check = |flags: &[&str]| sandbox.kaleidoc(&[&["check", "a.c"], flags].concat());
    let spared = check(&["-Werror"]).success().stderr;
    assert_contains(&spared, &["warning: this condition is an assignment [-Wparentheses]"]);
    check(&["-Werror", "-Wextra"]).success();
    check(&["-Werror", "-Wall", "-Wno-error=parentheses"]).success();
    check(&["-Werror", "-Wall", "-Wextra", "-Wno-unused", "-Wno-parentheses"]).success();
    check(&["-Werror", "-Wall"]).expect_status(1);
    check(&["-Werror", "-Wunused-parameter"]).expect_status(1);
    check(&["-Werror=parentheses"]).expect_status(1);
}

#[test]
fn pragmas_and_system_headers_hide_lints() {
    let sandbox = Sandbox::new();
    sandbox.write("system/it.h", "#define ODD(n) n & 1 == 1\nstatic int f(int n) { n; return 0; }");
    let source = "#include <it.h>\n#pragma GCC diagnostic ignored \"-Wunused\"\n\
                  int g(int n) { int idle; n; return ODD(n); }";
    let output =
        sandbox.write("a.c", source).kaleidoc(&["check", "-Wall", "-isystem", "system", "a.c"]);
    assert_eq!(output.success().stderr, "");
}
