//! Flat code can be any length. Nesting, includes and macros stop at their limits with one error.

use super::{diagnostics_of, run_with_kaleidoc};
use crate::support::Sandbox;

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// One program for each construct that nests, `depth` levels deep.
fn nested(depth: usize) -> Vec<String> {
    let wrap = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
    };
    let value = |value| {
        format!("struct s {{ struct s *n; }} *s; int f(int x, int *p) {{ return {value}; }}")
    };
    let body = |body| format!("void f(int x) {{ {body} }}");
    vec![
        value(wrap("(", "x", ")")),
        value(wrap("(x + ", "x", ")")),
        value(wrap("(x || ", "x", ")")),
        value(wrap("- ", "x", "")),
        value(wrap("(long)", "x", "")),
        value(wrap("x = ", "x", "")),
        value(wrap("x ? x : ", "x", "")),
        value(wrap("p[", "x", "]")),
        value(wrap("f(", "x", ", p)")),
        value(format!("!{}", wrap("", "s", "->n"))),
        body(wrap("{", "x++;", "}")),
        body(wrap("if (x) ", "x++;", "")),
        body(wrap("while (x) {", "x++;", "}")),
        format!("int {};", wrap("*", "p", "")),
        format!("int {};", wrap("(", "p", ")")),
        format!("int {} = {};", wrap("", "a", "[1]"), wrap("{", "1", "}")),
        wrap("struct { ", "int a;", " } a;"),
        format!("#if {}\n#endif", wrap("(", "1", ")")),
    ]
}

#[test]
fn nesting_is_accepted_up_to_the_limit() {
    let sandbox = Sandbox::new();
    for source in nested(19_990) {
        assert_eq!(diagnostics_of(sandbox.write("a.c", &source), "a.c"), [], "{}", &source[..90]);
    }
}

#[test]
fn nesting_past_the_limit_is_one_error() {
    let sandbox = Sandbox::new();
    for source in nested(100_000) {
        let expected = [(1, "error: nested more than 20000 levels deep".to_owned())];
        assert_eq!(
            diagnostics_of(sandbox.write("a.c", &source), "a.c"),
            expected,
            "{}",
            &source[..90]
        );
    }
}

#[test]
fn flat_code_is_not_nesting() {
    let sandbox = Sandbox::new();
    let count = 25_000;
    let bodies = [
        format!("return x{};", " + x".repeat(count)),
        format!("return x{};", " && x".repeat(count)),
        format!("return x{};", ", x++".repeat(count)),
        format!("{} return x;", numbered(count, |n| format!("int v{n} = x;"))),
        format!("{} return x;", numbered(count, |n| format!("if (x == {n}) x++; else "))),
        format!("switch (x) {{ {} x++; }} return x;", numbered(count, |n| format!("case {n}: "))),
        format!("{} return x;", numbered(count, |n| format!("l{n}: x++;"))),
    ];
    for body in bodies {
        sandbox.write("a.c", format!("int f(int x) {{ {body} }}"));
        let errors =
            diagnostics_of(&sandbox, "a.c").into_iter().filter(|it| it.1.starts_with("error"));
        assert_eq!(errors.count(), 0, "{}", &body[..60]);
    }
    sandbox.write(
        "a.c",
        format!("int main(void) {{ int x = 1; return x{} - {count}; }}", " + x".repeat(count)),
    );
    run_with_kaleidoc(&sandbox, "a.c", &["-g"]).expect_status(1);
}

#[track_caller]
fn assert_only_error(sandbox: &Sandbox, text: &str) {
    let diagnostics = diagnostics_of(sandbox, "a.c");
    assert!(
        matches!(&diagnostics[..], [(_, message)] if message.contains(text)),
        "{diagnostics:?}"
    );
}

#[test]
fn too_many_parameters_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.c",
        format!("void f({}int last) {{}}", numbered(10_000, |n| format!("int p{n}, "))),
    );
    assert_only_error(&sandbox, "at most 10000 parameters");
}

#[test]
fn errors_come_in_order_from_all_over_a_large_file() {
    let sandbox = Sandbox::new();
    let mistake = |n| match n % 1000 {
        0 => format!("+ missing{n}"),
        500 => "+".to_owned(),
        _ => String::new(),
    };
    sandbox.write(
        "a.c",
        numbered(5000, |n| format!("int f{n}(int x{n}) {{ return x{n} {}; }}\n", mistake(n))),
    );
    let expected = (0..5000).step_by(500).map(|n| match n % 1000 {
        0 => (n + 1, format!("error: undeclared name `missing{n}`")),
        _ => (n + 1, "error: expected an expression, found `;`".to_owned()),
    });
    assert_eq!(diagnostics_of(&sandbox, "a.c"), expected.collect::<Vec<_>>());
}

#[test]
fn includes_that_never_end_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "#include \"a.c\"\n#include \"a.c\"\n");
    assert_only_error(&sandbox, "nested more than 200 levels deep");

    sandbox.write("a.c", "#include \"0.h\"").write("40.h", "");
    for level in 0..40 {
        sandbox.write(format!("{level}.h"), format!("#include \"{}.h\"\n", level + 1).repeat(2));
    }
    assert_only_error(&sandbox, "included more than 100000 times");
}

#[test]
fn a_guarded_header_may_be_included_any_number_of_times() {
    let sandbox = Sandbox::new();
    sandbox.write("a.h", "// Guarded.\n#ifndef A_H\n#define A_H\nint a = 1;\n#endif // A_H\n");
    sandbox.write("a.c", "#include \"a.h\"\n".repeat(100_010));
    assert_eq!(diagnostics_of(&sandbox, "a.c"), []);
}

#[test]
fn macros_that_multiply_are_refused() {
    let sandbox = Sandbox::new();
    let copies = " x".repeat(1000);
    let macros = format!("#define COPY(x){copies}\n#define DROP(x)\n#define EAT(x) DROP(x)\n");
    sandbox.write("a.c", format!("{macros}int a COPY(COPY(DROP(COPY(1)) COPY(1)));"));
    assert_only_error(&sandbox, "this macro expands to more than 10000000 tokens");

    // Each byte of a token that `#` makes counts as a token.
    let macros = "#define TEXT(x) DROP(#x)\n#define DROP(x)\n#define USE(x) TEXT(x)\n";
    let long = format!("#define LONG {}\n", "x".repeat(100_000));
    sandbox.write("a.c", format!("{macros}{long}int a {};", "USE(LONG) ".repeat(1000)));
    assert_only_error(&sandbox, "macros expand to more than 50000000 tokens");
}

#[test]
fn long_and_deep_macros_are_accepted() {
    let sandbox = Sandbox::new();
    let chain = numbered(30_000, |n| format!("#define M{}(x) M{n}(x)\n", n + 1));
    let names = numbered(30_000, |n| format!("p{n},"));
    let sources = [
        format!("#define M0(x) x\n{chain}int a = M30000(1);"),
        format!("#define F({names}z) {{{names}z}}\nint a[] = F({}1);", "1,".repeat(30_000)),
        format!("#define F(x) x\nint a = {}1{};", "F(".repeat(1000), ")".repeat(1000)),
        format!("{}int a;\n{}", "#if 1\n".repeat(30_000), "#endif\n".repeat(30_000)),
    ];
    for source in sources {
        assert_eq!(diagnostics_of(sandbox.write("a.c", &source), "a.c"), [], "{}", &source[..30]);
    }
    sandbox.write("a.c", format!("#if {}\n#endif", "__has_builtin(".repeat(30_000)));
    assert_only_error(&sandbox, "nested more than 20000 levels deep");
}
