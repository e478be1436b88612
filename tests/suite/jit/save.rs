//! `:save` writes a program that means what the session does.

use super::{executable, repl, values};
use crate::support::{Sandbox, assert_contains};

#[track_caller]
fn saved(session: &str) -> String {
    let sandbox = Sandbox::new();
    repl(&sandbox, &[], format!("{session}\n:save a.ks"));
    String::from_utf8(sandbox.read("a.ks")).unwrap()
}

#[test]
fn the_file_has_what_still_holds() {
    let session = "def f(x) 1;\r\n# Doubles.\r\ndef g(x)\r\n  f(x) * 2 # twice\r\ng(1); 5; oops;\n\
                   def f(y) 2; g(2); def broken( ; extern nowhere(); nowhere()";
    let expected = "extern f(y);\n\n# Doubles.\ndef g(x)\n  f(x) * 2;  # twice\n5;\n\
                    def f(y) 2;\ng(2);\nextern nowhere();\n";
    assert_eq!(saved(session), expected);
}

#[test]
fn main_stays_the_entry_point() {
    let sandbox = Sandbox::new();
    repl(sandbox.write("a.ks", "def main() 4"), &["a.ks"], ":save b.ks").success();
    assert_eq!(sandbox.read("b.ks"), b"def main() 4;\n");
}

#[test]
fn a_semicolon_can_be_an_operator() {
    let sandbox = Sandbox::new();
    let session =
        "def binary ; 1 (a b) a + b;\ndef f() 1; 2\n:help\n(f())\n:help\n(4; 5)\n:save a.ks";
    assert_eq!(values(&repl(&sandbox, &[], session).success()), [3.0, 9.0]);
    assert_eq!(values(&executable(&sandbox, &["a.ks"])), [3.0, 9.0]);
}

#[test]
fn an_empty_session_replaces_nothing() {
    let sandbox = Sandbox::new();
    let output = repl(sandbox.write("a.ks", "1"), &[], ":save a.ks").expect_status(1);
    assert_contains(&output.stderr, &["nothing to save"]);
    assert_eq!(sandbox.read("a.ks"), b"1");
}

/// In order of rank: each calls only those before it, so every call ends.
const NAMES: [&str; 8] = ["cos", "%", "f", "/", "<-", ":", "g", "h"];

/// Definitions that come again and again, with other bodies, parameters and precedences.
fn random_session(random: &mut fastrand::Rng) -> String {
    let mut session = String::new();
    for _ in 0..60 {
        let rank = random.usize(..NAMES.len());
        let name = NAMES[rank];
        let parameters = ["a", "a b"][usize::from(random.u8(..4) == 0)];
        let head = match (name.starts_with(char::is_alphabetic), random.u8(..4)) {
            (true, _) => format!("{name}({parameters})"),
            (false, 0) => format!("binary {name} (a b)"),
            (false, _) => format!("binary {name} {} (a b)", random.u8(3..60)),
        };
        session += &match random.u8(..8) {
            0 => format!("extern {head};\n"),
            1 => format!("def {head} a;\n"),
            2 => format!("var a = 3 in {};\n:help\n", random_expression(random, NAMES.len())),
            _ => format!("def {head} {};\n", random_expression(random, rank)),
        };
    }
    session
}

fn random_expression(random: &mut fastrand::Rng, rank: usize) -> String {
    let mut text = "a".to_owned();
    for _ in 0..3 {
        let name = random.choice(&NAMES[..rank]).unwrap_or(&"*");
        text += &match name.starts_with(char::is_alphabetic) {
            true => format!(" - {name}({})", ["a", "a", "a", "a, 2"][random.usize(..4)]),
            false => format!(" {name} {}", random.u8(1..9)),
        };
    }
    text
}

#[test]
fn random_sessions_mean_the_same_when_saved() {
    const MARKER: f64 = 123456.0;
    let sandbox = Sandbox::new();
    let mut compared = 0;
    for seed in 0..40 {
        let session = random_session(&mut fastrand::Rng::with_seed(seed));
        let probes = "cos(2); cos(2, 3); f(2); f(2, 3); g(2); g(2, 3); h(2); h(2, 3);\n\
                      1 + 2 % 3 * 4; 9 / 2 + 1; 5 <- 2 * 3; 1 + 2 : 3 * 4;";
        let input = format!("{session}\n:help\n{MARKER};\n{probes}\n:save a.ks");
        let in_session = values(&repl(&sandbox, &[], &input));
        let in_file = values(&sandbox.kaleidoc(&["run", "a.ks"]).success());
        let probed = |values: &[f64]| -> Vec<String> {
            values.iter().skip_while(|&&value| value != MARKER).map(f64::to_string).collect()
        };
        assert_eq!(probed(&in_file), probed(&in_session), "{input}");
        let mut all = in_session.iter().map(f64::to_string);
        assert!(in_file.iter().all(|value| all.any(|it| it == value.to_string())), "{input}");
        compared += probed(&in_file).len();
    }
    assert!(compared > 200, "{compared}");
}
