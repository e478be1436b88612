//! What the IR says about stops and scopes. Behaviour is tested against gcc in `tests/suite/c`.

use super::*;
use crate::ir::{Op, Origin};
use crate::source::SourceFile;

/// Translates `source`, and checks that any module keeps the IR's rules.
fn translated(source: &str) -> (Sources, Translation) {
    let mut sources = Sources::default();
    let file = sources.add(SourceFile::new("test.c".into(), source.into()));
    let options = Options::new(ir::Target::HOST);
    let translation =
        translate(&mut sources, file, &options, &|_| Err(std::io::ErrorKind::NotFound.into()));
    if let Some(module) = &translation.module {
        ir::validate(module, std::num::NonZeroUsize::MIN)
            .unwrap_or_else(|problem| panic!("{problem}\n{source}"));
    }
    (sources, translation)
}

/// The text of each reachable stop point, and after `|` the variables that are visible there.
#[track_caller]
fn check(body: &str, expected: &[&str]) {
    assert_eq!(stops(body), expected);
}

fn stops(body: &str) -> Vec<String> {
    let (sources, translation) = translated(&format!("void f(void) {{ {body} }}"));
    let module = translation.module.unwrap_or_else(|| panic!("{:?}", translation.diagnostics));
    let (_, _, body) = module.definitions().next().unwrap();
    let reachable = body.reachable();
    let blocks = body.blocks.iter().filter(|&(id, _)| reachable[id]);
    let stops = blocks.flat_map(|(_, block)| &block.operations).filter_map(|operation| {
        let (Op::Stop, Origin::Source { span, scope }) = (&operation.op, operation.origin) else {
            return None;
        };
        let variables = body.locals.values().filter_map(|local| local.variable.as_ref());
        let visible =
            variables.filter(|it| body.enclosing_scopes(scope).any(|open| open == it.scope));
        Some(visible.fold(sources.text(span).to_owned(), |text, it| text + "|" + &it.name))
    });
    stops.collect()
}

#[test]
fn a_variable_is_visible_after_its_initialiser() {
    check(
        "int a = 1, b = a; { int c; c = b; } a++;",
        &["a = 1", "b = a|a", "c = b;|a|b|c", "a++;|a|b", "}|a|b"],
    );
    check(
        "for (int i = 0; i < 2; i++) { int j = i; }",
        &["i = 0", "i < 2|i", "j = i|i", "i++|i", "}"],
    );
}

#[test]
fn what_does_nothing_is_no_stop() {
    check("int a; static int b = 1; typedef int T; ; {}", &["}|a"]);
}

#[test]
fn a_function_that_starts_with_a_loop_stops_on_its_brace() {
    check("for (;;) break;", &["{", "for", "break;", "}"]);
    check("again: goto again;", &["{", "goto again;"]);
}

#[test]
fn constant_conditions_stop_and_leave_the_other_branch_dead() {
    check("if (0) f(); else if (1) return; else f();", &["0", "1", "return;"]);
    check("switch (2) { case 1: f(); case 2: break; }", &["2", "break;", "}"]);
}

#[test]
fn one_use_of_a_macro_is_one_stop() {
    let swap = "\n#define SWAP(x, y) do { int t = x; x = y; y = t; } while (0)\n";
    check(
        &format!("{swap} int a = 1, b; SWAP(a, b); SWAP(b, a);"),
        &["a = 1", "SWAP(a, b)|a|b", "SWAP(b, a)|a|b", "}|a|b"],
    );
    // The step is reached from the body, which is written outside the macro.
    let each = "\n#define EACH(i) for (i = 0; i < 2; i++)\n";
    check(&format!("{each} int i; EACH(i) f();"), &["EACH(i)|i", "f();|i", "EACH(i)|i", "}|i"]);
}

#[test]
fn a_cleanup_makes_the_closing_brace_a_stop() {
    check("void g(int *); { int a __attribute__((cleanup(g))); } { int b; }", &["}|a", "}"]);
}

#[test]
fn constants_cost_no_operations() {
    let source = "int a[4]; int *f(void) { return 1 + 2 * 3 > 4.5 ? (int *)0 : &a[sizeof a / 8]; }";
    let module = translated(source).1.module.unwrap();
    assert_eq!(module.definitions().next().unwrap().2.operations().count(), 1);
}

/// Whatever is done to a program, it gives valid IR or an error, and never a panic.
#[test]
fn damaged_programs_give_a_module_or_an_error() {
    let programs = [
        include_str!("../../tests/c/programs/structs.c"),
        include_str!("../../tests/c/programs/statements.c"),
        include_str!("../../tests/c/programs/pointers.c"),
        include_str!("../../tests/c/programs/initializers.c"),
        include_str!("../../tests/c/programs/unions_and_bits.c"),
        include_str!("../../tests/c/programs/variable_arrays.c"),
        include_str!("../../tests/c/gnu/syntax.c"),
        include_str!("../../tests/c/gnu/attributes.c"),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for program in programs.into_iter().cycle().take(600) {
        let mut words: Vec<_> =
            program.split_inclusive(|it: char| it.is_ascii_punctuation() || it == ' ').collect();
        for _ in 0..rng.u8(1..4) {
            let here = rng.usize(..words.len());
            let there = rng.usize(..words.len());
            match rng.u8(..3) {
                0 => words[here] = "",
                1 => words.insert(here, words[there]),
                _ => words[here] = words[there],
            }
        }
        let translation = translated(&words.concat()).1;
        assert_ne!(
            translation.module.is_some(),
            translation.diagnostics.iter().any(Diagnostic::is_error)
        );
    }
}
