//! What programs compute, at every level.

use proptest::prelude::*;

use super::{build_and_run, with_file};
use crate::support::BUILDS;
use crate::support::{Sandbox, files_in};

#[test]
fn programs_print_what_their_comments_say() {
    for path in files_in("tests/programs", "ks") {
        let source = std::fs::read_to_string(&path).unwrap();
        let expected: String = source
            .lines()
            .filter_map(|line| Some(format!("{}\n", line.split_once("#> ")?.1)))
            .collect();
        assert!(!expected.is_empty(), "{path:?} expects nothing");
        let sandbox = with_file("program.ks", source);
        for level in BUILDS {
            assert_eq!(
                build_and_run(&sandbox, &[level, "program.ks"]),
                expected,
                "{path:?} at {level}"
            );
        }
    }
}

#[test]
fn examples_print_the_same_at_every_level() {
    for path in files_in("examples", "ks")
        .iter()
        .filter(|path| path.parent().unwrap().ends_with("examples"))
    {
        let sandbox = Sandbox::new();
        let outputs = BUILDS
            .map(|level| build_and_run(&sandbox, &[level, "-Werror", path.to_str().unwrap()]));
        assert!(
            outputs[0].contains("Evaluated to")
                && outputs.iter().all(|output| *output == outputs[0]),
            "{outputs:?}"
        );
    }
}

#[test]
fn several_files_form_one_program() {
    let sandbox = with_file("first.kal", "def binary ^ 50 (a b) a - b;\nprintd(1);");
    sandbox.write("second.txt", "2 * 5 ^ 1");
    let expected = "1.000000\nEvaluated to 0.000000\nEvaluated to 8.000000\n";
    assert_eq!(build_and_run(&sandbox, &["first.kal", "second.txt"]), expected);
    assert_eq!(
        build_and_run(&sandbox, &["--quiet-results", "first.kal", "second.txt"]),
        "1.000000\n"
    );
    sandbox.kaleidoc(&["check", "second.txt", "first.kal"]).expect_status(1);

    sandbox.kaleidoc(&["-O2", "-c", "first.kal", "second.txt"]).success();
    sandbox.run("cc", &["first.o", "second.o", "-lm"]).success();
    assert_eq!(super::run_a_out(&sandbox), expected);
}

#[test]
fn output_goes_to_stdout_and_reports_to_stderr() {
    let sandbox = with_file("a.ks", "putchard(72) + printd(1.5) + 3");
    sandbox.kaleidoc(&["a.ks"]).success();
    let output = sandbox.run(sandbox.path("a.out"), &[]).success();
    assert_eq!((&*output.stdout, &*output.stderr), ("H1.500000\n", "Evaluated to 3.000000\n"));
}

/// An expression with only the parentheses that precedence needs, its precedence, and its value.
type Sample = (String, u8, f64);

fn sample() -> impl Strategy<Value = Sample> {
    type Meaning = fn(f64, f64) -> f64;
    const OPERATORS: [(&str, u8, Meaning); 9] = [
        (":", 1, |_, b| b),
        ("|", 5, |a, b| f64::from(a != 0.0 || b != 0.0)),
        ("&", 6, |a, b| f64::from(a != 0.0 && b != 0.0)),
        ("==", 9, |a, b| f64::from(a == b)),
        ("<", 10, |a, b| f64::from(a < b)),
        (">=", 10, |a, b| f64::from(a >= b)),
        ("-", 20, |a, b| a - b),
        ("%%", 30, |a, b| a + 2.0 * b),
        ("*", 40, |a, b| a * b),
    ];
    let operand = |(text, precedence, _): &Sample, needs: u8| {
        if *precedence < needs { format!("({text})") } else { text.clone() }
    };
    let leaf = (0..4u8).prop_map(|digit| (format!("id({digit})"), u8::MAX, f64::from(digit)));
    leaf.prop_recursive(5, 24, 3, move |inner| {
        prop_oneof![
            4 => (inner.clone(), 0..OPERATORS.len(), inner.clone()).prop_map(move |(a, index, b)| {
                let (spelling, precedence, meaning) = OPERATORS[index];
                (format!("{}{spelling}{}", operand(&a, precedence), operand(&b, precedence + 1)), precedence, meaning(a.2, b.2))
            }),
            1 => inner.clone().prop_map(move |a| (format!("-{}", operand(&a, u8::MAX)), u8::MAX, -a.2)),
            1 => (inner.clone(), inner.clone(), inner).prop_map(|(test, a, b)| {
                (format!("if {} then {} else {}", test.0, a.0, b.0), 0, if test.2 != 0.0 { a.2 } else { b.2 })
            }),
        ]
    })
}

#[test]
fn random_expressions_follow_the_precedence_table() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let samples: Vec<_> =
        (0..300).map(|_| sample().new_tree(&mut runner).unwrap().current()).collect();
    let body: String = samples.iter().map(|(text, ..)| format!("{text};\n")).collect();
    let sandbox =
        with_file("a.ks", format!("def id(x) x;\ndef binary %% (a b) a + 2 * b;\n{body}"));
    for level in ["-O0", "-Og", "-O2"] {
        let output = build_and_run(&sandbox, &[level, "a.ks"]);
        assert_eq!(output.lines().count(), samples.len());
        for (line, (text, _, value)) in output.lines().zip(&samples) {
            assert_eq!(line, format!("Evaluated to {value:.6}"), "{text} at {level}");
        }
    }
}

#[test]
fn merged_returns_come_last_at_og() {
    let source = "int g(int);\nint f(int x) {\n  if (x)\n    return g(x);\n  return 2;\n}\n";
    let ir = with_file("a.c", source).kaleidoc(&["-Og", "--emit", "llvm-ir", "a.c"]).success();
    let body = ir.stdout.lines().take_while(|&line| line != "}");
    assert!(body.last().unwrap().starts_with("  ret "), "{}", ir.stdout);
}
