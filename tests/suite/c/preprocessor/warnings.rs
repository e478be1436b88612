//! Which diagnostics are shown, and as what.

use crate::support::Sandbox;

/// `w3 e5` for a warning on line 3 and an error on line 5 of `a.c`.
#[track_caller]
fn outcome(sandbox: &Sandbox, flags: &str) -> String {
    let arguments = ["-c", "a.c"].into_iter().chain(flags.split_whitespace());
    let output = sandbox.kaleidoc(&arguments.collect::<Vec<_>>());
    let summary = |line: &str| {
        let [_file, number, _column, severity, ..] = line.split(':').collect::<Vec<_>>()[..] else {
            return None;
        };
        matches!(severity, " error" | " warning").then(|| format!("{}{number}", &severity[1..2]))
    };
    let summary = output.stderr.lines().filter_map(summary).collect::<Vec<_>>().join(" ");
    output.expect_status(summary.contains('e').into());
    summary
}

#[track_caller]
fn check(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    for (flags, expected) in cases {
        assert_eq!(outcome(sandbox, flags), *expected, "with `{flags}`");
    }
}

#[test]
fn options_hide_and_raise_warnings() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "#warning one\n#define N 1\n#define N 2\n#pragma message(\"N\")\nint n;");
    check(
        &sandbox,
        &[
            ("-Wunknown-to-us", "w1 w3 w4"),
            ("-w -Werror", ""),
            ("-Wno-cpp", "w3 w4"),
            ("-Wno-cpp -Wcpp -Wno-redefinition", "w1 w4"),
            ("-Werror", "e1 e3 w4"),
            ("-Wno-error=cpp -Werror", "w1 e3 w4"),
            ("-Werror -Wno-error", "w1 w3 w4"),
            ("-Wno-cpp -Werror=cpp", "e1 w3 w4"),
            ("-pedantic-errors", "w1 e3 w4"),
        ],
    );
}

#[test]
fn six_errors_can_be_lowered() {
    let sandbox = Sandbox::new();
    let source = "int one(void) { return undeclared(); }\nstatic two;\nint *three = 3;\n\
        long *four = &two;\nvoid five(void) { return 5; }\nint six(parameter);\n";
    sandbox.write("a.c", source);
    check(
        &sandbox,
        &[
            ("", "e1 e2 e3 e4 e5 e6"),
            ("-w", "e1 e2 e3 e4 e5 e6"),
            ("-Wno-implicit -Wno-error=int-conversion -Wno-return-mismatch", "w3 e4 e6"),
            ("-fpermissive", "w1 w2 w3 w4 w5 w6"),
            ("-fpermissive -w", ""),
            ("-fpermissive -Werror=incompatible-pointer-types", "w1 w2 w3 e4 w5 w6"),
            ("-std=gnu89", "w3 w4 w5 w6"),
            ("-std=gnu89 -Wall", "w1 w2 w3 w4 w5 w6"),
            ("-std=c89 -pedantic-errors", "e3 e4 e5 e6"),
        ],
    );
}

#[test]
fn some_warnings_show_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "const int c; int *p = &c;\nunsigned u; int *q = &u;");
    check(
        &sandbox,
        &[("", "w1"), ("-Wall", "w1 w2"), ("-pedantic", "w1 w2"), ("-pedantic-errors", "e1 e2")],
    );
}

#[test]
fn system_headers_and_their_macros_are_not_warned_of() {
    let sandbox = Sandbox::new();
    let header = "int a = 'ab';\n#define TWO 'ab'\n#define SAME(x) x\n";
    sandbox
        .write("lib/x.h", header)
        .write("own/x.h", format!("#pragma GCC system_header\n{header}"));
    sandbox.write("a.c", "#include <x.h>\nint b = TWO;\nint c = SAME('ab');");
    check(&sandbox, &[("-Ilib", "w1 w2 w3"), ("-isystem lib", "w3"), ("-Iown -Werror", "e3")]);

    sandbox.write("a.c", "#include <stddef.h>\nint n = NULL;");
    check(&sandbox, &[("", "e2"), ("-fpermissive", "w2")]);
}

#[test]
fn pragmas_apply_to_their_stretch_of_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write("x.h", "int h = 'ab';\n#pragma GCC diagnostic error \"-Wmulti-character\"\n");
    let source = r#"int a = 'ab';
        #pragma GCC diagnostic push
        #pragma GCC diagnostic ignored "-Wmulti-character"
        #include "x.h"
        int b = 'ab';
        #pragma GCC diagnostic warning "-Wmulti-character"
        int c = 'ab';
        #pragma GCC diagnostic pop
        #define DO(x) _Pragma(#x)
        #define QUIET(x) DO(GCC diagnostic push) DO(GCC diagnostic ignored "-Wmulti-character") x DO(GCC diagnostic pop)
        QUIET(int d = 'ab';)
        int e = 'ab';
    "#;
    sandbox.write("a.c", source);
    check(
        &sandbox,
        &[("", "w1 e5 w7 w12"), ("-Werror", "e1 e5 w7 e12"), ("-Wno-multi-character", "e5 w7")],
    );
}
