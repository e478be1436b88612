//! The command line and the reports.

use super::Audit;
use crate::support::Sandbox;

const QUICK: [&str; 4] = ["--debugger", "gdb", "--mode", "step"];

#[test]
fn a_disagreement_shows_source_expected_and_seen() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int main(void) {\n  int n = N;\n  /* sign */ return n < 0;\n}\n");
    // The compiler is told another N than the interpreter is.
    let build = r#"sh -c 'gcc -g -DN=8 a.c -o "$0"' {output} {source}"#;
    let arguments = [&["audit", "--cc", build, "-DN=7", "a.c"], &QUICK[..]].concat();
    let expected = "\
a.c:3: error[wrong-value]: `n` is shown with a wrong value (gdb step, in `main`)
    3 | /* sign */ return n < 0;
    expected: 7
    seen:     8
...
a.c: FAILED: 1 passed, 1 failed; 1 error, 0 warnings
";
    snapbox::assert_data_eq!(sandbox.kaleidoc(&arguments).expect_status(1).stdout, expected);

    let xml = sandbox.kaleidoc(&[&arguments[..], &["--format", "junit"]].concat()).expect_status(1);
    let document = roxmltree::Document::parse(&xml.stdout).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains("3 | /* sign */ return n < 0;"));
}

#[test]
fn files_as_people_save_them() {
    let sandbox = Sandbox::new();
    let files = ["my 日本 'x'.ks", "-dash.ks"];
    sandbox.write(files[0], b"\xef\xbb\xbf# caf\xe9\r\ndef f(x)\r\n  x + 1;\r\nf(1);");
    sandbox.write(files[1], "# old Mac\rdef f(x)\r  x + 1;\rf(1);\r");
    let audit = Audit::run(&sandbox, &["--", files[0], files[1]]).expect_clean();
    assert_eq!(audit.total("lines_expected"), 2 * 4 * 2);
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong.ks", "def f(x) y;\n").write("library.ks", "def f(x) x;\n");
    sandbox.write("good.ks", "def f(x) x;\nf(1);\n");
    let files = ["missing.ks", "wrong.ks", "library.ks", "lib.o", "good.ks"];
    let audit = Audit::run(&sandbox, &[&QUICK[..], &files].concat()).expect_status(2);
    let first_case = |suite: &serde_json::Value| suite["cases"][0]["status"].clone();
    let statuses: Vec<_> = audit.suites().iter().map(first_case).collect();
    assert_eq!(statuses, ["error", "failed", "error", "error", "passed"]);
}

#[test]
fn a_compiler_that_fails_is_trouble() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int main(void) { return 0; }\n");
    let said =
        sandbox.kaleidoc(&["audit", "--cc", "gcc --nonsense", "a.c"]).expect_status(2).stdout;
    assert!(said.contains("cannot build it") && said.contains("--nonsense"), "{said}");
}

#[test]
fn the_start_of_an_endless_run_can_be_audited() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "for i = 0, 1 in\n  printd(i);\n");
    let audit = Audit::run(&sandbox, &["--first", "21", "--mode", "step", "a.ks"]).expect_clean();
    assert_eq!(audit.total("lines_expected"), 2 * 21);
    sandbox.kaleidoc(&["audit", "--first", "21", "-O2", "a.ks"]).expect_status(2);
}
