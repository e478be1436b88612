//! Globals, structs and errors in the REPL.

use super::{executable, repl};
use crate::support::{Sandbox, assert_contains, checkout};

/// Each line of `session` is an input of its own, since a command ends the one before.
fn one_at_a_time(session: &str) -> String {
    session.replace('\n', "\n:save scratch.ks\n")
}

#[test]
fn programs_with_data_mean_what_their_files_do() {
    let sandbox = Sandbox::new();
    for name in ["numbers", "data", "errors", "nothing_reserved"] {
        let program = std::fs::read(checkout(&format!("tests/programs/{name}.ks"))).unwrap();
        let expected = executable(sandbox.write("a.ks", &program), &["a.ks"]);
        assert_eq!(repl(&sandbox, &["-w"], program), expected, "{name}");
    }
}

#[test]
fn a_global_keeps_its_value_between_inputs() {
    let session = "def var n: int = 2, row: double[n]
def bump() n = n + 1 : row[1] = n
bump() : print(n, row)
def var n: int = 10 * n
bump() : print(n, row)
def var row: int[1]
bump() : print(n, row)";
    let output = repl(&Sandbox::new(), &["--quiet-results"], one_at_a_time(session)).success();
    assert_eq!(output.stdout, "3[0, 3]\n31[0, 31]\n32[0]\n");
    assert_contains(&output.stderr, &["`bump` still uses the earlier `row`"]);
}

const REDEFINED: &str = "def struct P(x y)
def sum(p: P) p.x + p.y
def var old = P(1, 2), n: int = 1, label = \"a\"
def struct P(x y)
print(sum(P(3, 4)))
def struct P(x y z)
def var n: int = (n + 1), label: string
print(sum(old), old.y, P(1, 2, 3), n, label)
def twice: int (k: int, a: P[]) 0
def both: int () var none: P[0] in twice(n, none)
def twice: int (k: int, a: P[]) k * 2
print(both())";

#[test]
fn a_struct_can_be_defined_again() {
    let session = one_at_a_time(&format!(
        "{REDEFINED}\nsum(P(1, 2, 3))\ndef struct P(oops: Q)\nP(4, 5, 6).z"
    ));
    let output = repl(&Sandbox::new(), &[], session).expect_status(1);
    assert_eq!(output.stdout, "7\n32P(x: 1, y: 2, z: 3)2\n4\n");
    let messages = [
        "`sum` and 1 other still use the earlier `P`",
        "expected an earlier `P`, found `P`",
        "unknown type `Q`",
        "Evaluated to 6.000000",
    ];
    assert_contains(&output.stderr, &messages);
}

#[test]
fn a_saved_session_keeps_its_data() {
    let sandbox = Sandbox::new();
    repl(&sandbox, &[], one_at_a_time(&format!("{REDEFINED}\n"))).success();
    let saved = executable(&sandbox, &["scratch.ks"]).success();
    assert_eq!(saved.stdout, "32P(x: 1, y: 2, z: 3)2\n4\n");
}

#[test]
fn a_failure_ends_one_expression() {
    let session = "def var a: int[2]
def get(i) a[i]
try get(2) catch e in print(e)
raise(5)
try raise(6) catch e in print(e)
def var b: int[-len(a)]
print(b)";
    let output =
        repl(&Sandbox::new(), &["--quiet-results"], one_at_a_time(session)).expect_status(1);
    assert_eq!(output.stdout, "6\n[]\n");
    let messages = ["index 2 is out of range", "5 was raised", "cannot make an array of length -2"];
    assert_contains(&output.stderr, &messages);
}
