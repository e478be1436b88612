//! The REPL with its input in a pipe.

use super::{executable, repl, values};
use crate::support::{LEVELS, Sandbox, assert_contains};

#[track_caller]
fn check(input: &str, status: i32, expected: &[f64]) -> String {
    let output = repl(&Sandbox::new(), &[], input).expect_status(status);
    assert_eq!(values(&output), expected, "{}", output.stderr);
    output.stderr + &output.stdout
}

#[test]
fn input_means_what_the_file_does() {
    let programs = [
        "def main() printd(1) : 2",
        "def main() 1; def other() main(); # called, but still the entry point",
        "def main() 1; 2",
        "1\n+ 2\n\n- 3\ndef f(x)\nx\n* 2\nf\n(4)",
        "extern later(x); later(1); def later(x) x + 1",
        "sin(0); def sin(x) 42; sin(0)",
        "extern odd(n); def even(n) if n then odd(n - 1) else 1\n\
         def odd(n) if n then even(n - 1) else 0; even(10); odd(10)",
        "def half(x) x / 2; def binary / 40 (a b) 7; half(1); 1 / 2",
        "extern binary : 1 (a b); def f() 1 : 2; f(); def binary : 1 (a b) a",
        "def f(save quit) printd(1)\n:save\n:quit\nf(2, 3)",
        "extern nowhere(); def unused() nowhere(); def printd(x) 5; printd(1)",
        "\u{feff}def f(x) # é\r\n x\rf(1)\r\n",
        "extern exit(x); putchard(65); def f() 0; sqrt(0 - 1) < 0",
    ];
    let sandbox = Sandbox::new();
    for program in programs {
        let expected = executable(sandbox.write("a.ks", program), &["a.ks"]);
        assert_eq!(repl(&sandbox, &["-w"], program), expected, "{program}");
    }
}

#[test]
fn nothing_but_the_program_prints() {
    let output = repl(&Sandbox::new(), &["--quiet-results"], "def f() 1; printd(f())").success();
    assert_eq!((&*output.stdout, &*output.stderr), ("1.000000\n", ""));
    assert_eq!(check("", 0, &[]), "");
}

#[test]
fn callers_call_the_latest_definition_at_every_level() {
    let input = "def f(x) x + 1; def g(x) f(x) * 2; def h(x) g(x); h(1);\n\
                 def f(x) x + 2; h(1);\n:help\n h(1); def f(x) x + 3;\n:help\n h(1)";
    for level in LEVELS {
        for debug in ["-g0", "-g"] {
            let output = repl(&Sandbox::new(), &[level, debug], input).success();
            assert_eq!(values(&output), [4.0, 6.0, 6.0, 8.0]);
        }
    }
}

#[test]
fn an_operator_changes_its_meaning_everywhere_and_its_precedence_from_then_on() {
    let input = "def binary % 50 (a b) a - b; def f() 9 % 1 * 2; f();\n\
                 def binary % 5 (a b) a + b; f(); 9 % 1 * 2";
    check(input, 0, &[16.0, 20.0, 11.0]);
    let sequence = "def binary $ 1 (a b) b; def f() 1 $ 2; f();\n\
                    def binary $ 1 (a b) a; f(); def binary $ 1 (a b) a + b; f()";
    check(sequence, 0, &[2.0, 1.0, 3.0]);
}

#[test]
fn other_parameters_make_another_function() {
    let text = check("def f(x) x; def g() f(1); def f(a b) a + b; g(); f(2, 3)", 0, &[1.0, 5.0]);
    assert_contains(&text, &["warning: `g` still calls the `f` that has 1 parameter"]);
    check("extern f(x); def f(a b) a; f(1, 2); sin(0); def sin() 3; sin()", 0, &[1.0, 0.0, 3.0]);
    check("def f(x) x; extern f(a b); f(1)", 1, &[1.0]);
    check("extern f(x); def g() f(1); def f(a b) 0; def f(x) x; g()", 1, &[1.0]);
}

#[test]
fn a_mistake_costs_no_definition() {
    let mistakes = [
        ("def f(x) x +;", "expected an expression"),
        ("def f(x) y;", "unknown variable `y`"),
        ("def f(a b) g();", "unknown function `g`"),
        ("def f(x x) 1;", "repeated"),
        ("def binary + 90 (a b) y;", "unknown variable `y`"),
        ("def binary * 1 (a);", "has 2 parameters"),
        ("def unary = (a) y;", "unknown variable `y`"),
        ("def g() y; g();", "unknown function `g`"),
        ("extern g(); def h() g(); h();", "`g` is declared but never defined"),
        ("def g(x) sin(g(x)); g(1);", "`g` fills the stack"),
        ("def g(x) putchard(10) : sin(g(x)); g(1);", "`g` fills the stack"),
        ("extern abort(); abort();", "crashed with SIGABRT"),
        (":laod x", "did you mean `:load`?"),
        (":load absent.ks", "cannot read absent.ks"),
        (":load a.c", "is not Kaleidoscope"),
        (":save", "write it as `:save FILE`"),
        (":save absent/a.ks", "cannot write absent/a.ks"),
        (":ir ff", "did you mean `f`?"),
        (":ast 1 +", "expected an expression"),
    ];
    for (mistake, message) in mistakes {
        let input = format!(
            "def f(x) x * 2 + 1 + (x <= 0);\nf(1);\n{mistake}\n{mistake}\nf(2) * 2 + (1<=0)"
        );
        assert_contains(&check(&input, 1, &[3.0, 10.0]), &[message]);
    }
}

#[test]
fn a_function_has_at_most_ten_thousand_parameters() {
    let declare =
        |count| format!("extern f({});", (0..count).map(|n| format!("a{n} ")).collect::<String>());
    check(&declare(10_000), 0, &[]);
    assert_contains(&check(&(declare(10_001) + "1"), 1, &[1.0]), &["at most 10000 parameters"]);
}

#[test]
fn messages_come_in_order_with_their_lines() {
    let text = check("1;\n:help\nx;\n2;\n(", 1, &[1.0, 2.0]);
    let places = ["to 1.0", "<stdin>:3:1: error", "to 2.0", "<stdin>:5:2: error"];
    assert!(places.map(|part| text.find(part).unwrap()).is_sorted(), "{text}");
}

#[test]
fn commands_show_a_function() {
    let text = check("def binary | 5 (a b)\n  a * b\n:ir |\n:ast\n:ast 1 | 2\n:quit\n3", 0, &[]);
    for part in [
        "@binary_pipe(double %a",
        "fmul double",
        "a * b",
        "def binary | prec",
        "    number 2 <5:10",
    ] {
        assert_contains(&text, &[part]);
    }
}

#[test]
fn a_loaded_file_is_a_program() {
    let sandbox = Sandbox::new();
    sandbox.write("my lib.ks", "def f(x) x + 1; oops; def main() f(1)").write("b.ks", "f(5)");
    let output = repl(&sandbox, &[], ":load my lib.ks\n:load 'b.ks'\nf(9)").expect_status(1);
    assert_eq!(values(&output), [2.0, 6.0, 10.0]);
    assert_contains(&output.stderr, &["my lib.ks:1:17: error"]);
    assert_eq!(values(&repl(&sandbox, &["my lib.ks", "b.ks"], "")), [2.0, 6.0]);
}

#[test]
fn ten_thousand_lines_run_in_order() {
    let step = |n| format!("def f{n}(x) f{}(x) + 1; def g() {n};\nf{n}(0) + g();\n", n - 1);
    let input = "def f0(x) x;".to_owned() + &(1..=5000).map(step).collect::<String>();
    check(&input, 0, &(1..=5000).map(|n| f64::from(2 * n)).collect::<Vec<_>>());
}
