//! Each file of `tests/c/diagnostics` gets the messages that its comments name, and no others.

use super::diagnostics_of;
use crate::support::{Sandbox, files_in};

/// `// error: TEXT` expects an error on that line whose message contains `TEXT`.
fn expectation(line: &str) -> Option<(&str, &str)> {
    let (severity, text) = line.rsplit_once("// ")?.1.split_once(": ")?;
    matches!(severity, "error" | "warning").then_some((severity, text))
}

#[test]
fn each_mistake_is_reported_once_on_its_line() {
    let sandbox = Sandbox::new();
    let mut problems = Vec::new();
    for path in files_in("tests/c/diagnostics", "c") {
        let mut reported = diagnostics_of(&sandbox, path.to_str().unwrap());
        let name = path.file_name().unwrap().display();
        for (number, line) in (1..).zip(std::fs::read_to_string(&path).unwrap().lines()) {
            let Some((severity, text)) = expectation(line) else { continue };
            let is_expected = |(at, message): &(u64, String)| {
                *at == number && message.starts_with(severity) && message.contains(text)
            };
            match reported.iter().position(is_expected) {
                Some(found) => drop(reported.remove(found)),
                None => problems.push(format!("{name}:{number}: missing {severity}: {text}")),
            }
        }
        problems
            .extend(reported.iter().map(|(at, message)| format!("{name}:{at}: extra {message}")));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn help_names_the_likely_fix() {
    let sandbox = Sandbox::new();
    let cases = [
        ("int count; int f(void) { return cuont; }", "did you mean `count`?"),
        ("struct s { int width; } s; int *p = &s.widht;", "did you mean `width`?"),
        ("void f(void) { done: goto dnoe; }", "did you mean `done`?"),
        ("unsigend n;", "did you mean `unsigned`?"),
        ("#inlcude <stdio.h>", "did you mean `include`?"),
        ("int main(void) { printf(\"a\"); }", "it is declared in `<stdio.h>`"),
        ("void *p = NULL;", "it is declared in `<stddef.h>`"),
        ("uint8_t byte;", "it is declared in `<stdint.h>`"),
        ("struct s { int a; } *p; int f(void) { return p.a; }", "use `->`"),
    ];
    for (source, help) in cases {
        let output = sandbox.write("a.c", source).kaleidoc(&["check", "a.c"]).expect_status(1);
        assert!(output.stderr.contains(help), "{source}\n{}", output.stderr);
    }
}

#[test]
fn pedantic_names_what_the_standard_lacks() {
    let sandbox = Sandbox::new();
    let cases = [
        ("c17", "int f(void) { return ({ 1; }); }", "statement expressions"),
        ("c17", "int none[0];", "arrays of length zero"),
        ("c17", "int n = 0b1;", "binary constants"),
        ("c17", "void *f(void *p) { return p + 1; }", "sizes of `void`"),
        ("c89", "int f(int n) { n++; { int a[n]; return sizeof a; } }", "variable-length arrays"),
        ("c89", "int f(int n) { n++; int m = n; return m; }", "declarations after statements"),
    ];
    for (standard, source, constructs) in cases {
        let standard = format!("-std={standard}");
        let check = |source: &str, flag| {
            sandbox.write("a.c", source).kaleidoc(&["check", &standard, flag, "a.c"])
        };
        check(source, "-Werror").success();
        assert!(check(source, "-pedantic-errors").expect_status(1).stderr.contains(constructs));
        check(&format!("__extension__ {source}"), "-pedantic-errors").success();
    }
}

#[test]
fn a_build_kept_clean_for_gcc_is_not_failed_by_what_only_we_warn_of() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int f(int c) { int n; if (c) n = 1; return c ? n : 0; return 0; }");
    sandbox.kaleidoc(&["-c", "-Werror", "a.c"]).expect_status(1);
    let output = sandbox.kaleidoc(&["-c", "-Wall", "-Werror", "a.c"]).success();
    assert_eq!(output.stderr.matches(": warning: ").count(), 2, "{output:?}");
    sandbox.kaleidoc(&["-c", "-Wall", "-Werror=unreachable-code", "a.c"]).expect_status(1);
}
