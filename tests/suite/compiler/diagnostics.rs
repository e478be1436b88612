//! What mistakes look like. `SNAPSHOTS=overwrite cargo test` renews the snapshots.

use serde_json::{Value, json};
use snapbox::{Assert, Data};

use super::{listing, with_file};
use crate::support::{Output, files_in};

#[test]
fn snapshots() {
    for path in files_in("tests/diagnostics", "ks") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let sandbox = with_file(name, std::fs::read(&path).unwrap());
        let output = sandbox.kaleidoc(&[name]).expect_status(1);
        let snapshot = Data::read_from(&path.with_extension("stderr"), None).raw();
        Assert::new().action_env("SNAPSHOTS").eq(output.stderr, snapshot);
        assert_eq!(listing(&sandbox), [name]);
    }
}

#[test]
fn json_has_every_place() {
    let sandbox = with_file("a \"b\".ks", "def f(value value)\n  valeu");
    let output = sandbox.kaleidoc(&["check", "--format", "json", "a \"b\".ks"]).expect_status(1);
    let file = "a \"b\".ks";
    let expected = json!({ "version": 1, "diagnostics": [
        {
            "severity": "error", "code": "repeated-parameter", "message": "the parameter `value` is repeated", "help": null,
            "file": file, "line": 1, "column": 13, "end_line": 1, "end_column": 18,
            "related": [{ "message": "first named here", "file": file, "line": 1, "column": 7, "end_line": 1, "end_column": 12 }],
        },
        {
            "severity": "error", "code": "unknown-variable", "message": "unknown variable `valeu`", "help": "did you mean `value`?",
            "file": file, "line": 2, "column": 3, "end_line": 2, "end_column": 8, "related": [],
        },
    ]});
    assert_eq!(serde_json::from_str::<Value>(&output.stdout).unwrap(), expected);
    assert_eq!(output.stderr, "");
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let sandbox = with_file("a.ks", "def binary = 9 (a b) 0; 1");
    assert!(
        sandbox
            .kaleidoc(&["-Werror", "a.ks"])
            .expect_status(1)
            .stderr
            .starts_with("a.ks:1:12: error")
    );
    assert_eq!(listing(&sandbox), ["a.ks"]);
    assert!(
        sandbox.kaleidoc(&["-Wall", "a.ks"]).success().stderr.starts_with("a.ks:1:12: warning")
    );
    assert_eq!(sandbox.kaleidoc(&["-w", "a.ks"]).success().stderr, "");
}

#[test]
fn colour_is_for_terminals() {
    let sandbox = with_file("a.ks", "x # \x1b[31m");
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = sandbox.command("script");
        command.args(["-qec", &format!("'{}' check a.ks", crate::support::KALEIDOC), "/dev/null"]);
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR")
            .env("TERM", "xterm")
            .envs(variables.iter().copied());
        Output::of(&mut command).expect_status(1).stdout.contains('\x1b')
    };
    assert!(has_colour(&[]));
    assert!(!has_colour(&[("NO_COLOR", "1")]));
    assert!(!sandbox.kaleidoc(&["check", "a.ks"]).stderr.contains('\x1b'));
}
