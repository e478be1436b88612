//! The hard cases of macro replacement, conditions and tokens.

use super::{assert_gives, preprocess, tokens};
use crate::c::diagnostics_of;
use crate::support::{Sandbox, assert_contains};

const PRELUDE: &str = "#define STR(...) #__VA_ARGS__\n#define SHOW(...) STR(__VA_ARGS__)\n\
    #define CAT(a, b) a ## b\n#define ID(x) x\n#define NONE\n";

#[track_caller]
fn check(flags: &[&str], cases: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    for (source, expected) in cases {
        assert_gives(sandbox.write("a.c", format!("{PRELUDE}{source}\n")), flags, expected);
    }
}

#[test]
fn a_macro_is_not_replaced_inside_itself() {
    check(
        &[],
        &[
            ("#define up down + 1\n#define down up - 1\nup down", "up - 1 + 1 down + 1 - 1"),
            ("#define n n[0]\nID(ID(n))", "n[0]"),
            ("ID(ID)(1) ID(ID(2))", "ID(1) 2"),
            ("#define odd(x) x even\n#define even(x) x odd\nodd(1)(2)(3)", "1 2 3 even"),
            ("#define open ID(open\nopen)", "open"),
            ("#define again CAT(ag, ain)\nagain", "again"),
            ("#define late ID NONE (1)\n#define SAME(x) x\nlate SAME(late)", "ID (1) 1"),
            ("#define LEFT (\nID LEFT 1) ID\n\n(2) ID", "ID (1) 2 ID"),
        ],
    );
}

#[test]
fn a_string_keeps_the_spelling_and_single_spaces() {
    check(
        &[],
        &[
            ("STR(  a  +\n b/**/c  ) STR() STR(,)", r#""a + b c" "" ",""#),
            (r#"STR("q\n" '"' \n <:%>)"#, r#""\"q\\n\" '\"' \n <:%>""#),
            (
                "STR(NONE) SHOW(NONE) SHOW(a NONE+NONE b) SHOW(-ID( x )-)",
                r#""NONE" "" "a + b" "-x-""#,
            ),
            ("#define W(x) [ x]\nSHOW(W() W(1))", r#""[ ] [ 1]""#),
        ],
    );
}

#[test]
fn pasting_joins_tokens_and_passes_over_empty_arguments() {
    check(
        &[],
        &[
            ("CAT(1, 2) CAT(, b) CAT(a,) CAT(,) CAT(<, <=) CAT(a b, c d)", "12 b a <<= a bc d"),
            ("#define THREE(a, b, c) a ## b ## c\nTHREE(x,,z) THREE(,,z) THREE(1,e,+)", "xz z 1e+"),
            ("CAT(NO, NE) CAT(NONE, 1) CAT(I, D)(3)", "NONE1 3"),
            ("#define HASHES # ## #\nSHOW(a HASHES b)", r#""a ## b""#),
            ("#define WIDE(x) L ## #x\nWIDE(a)", r#"L"a""#),
        ],
    );
}

#[test]
fn variable_arguments_may_be_absent() {
    let gnu = "#define F(a, ...) f(a, ## __VA_ARGS__)\n#define G(rest...) g(0, ##rest)\n";
    check(
        &[],
        &[
            (
                &format!("{gnu}F(1) F(1,) F(1, 2, (3, 4)) G() G(ID(1))"),
                "f(1) f(1,) f(1,2,(3,4)) g(0) g(0,1)",
            ),
            (
                "#define O(a, ...) a __VA_OPT__(: (a))\nO(1) O(2, NONE) O(3, x) O(4,,)",
                "1 2 3:(3) 4:(4)",
            ),
            ("#define O(a, ...) x ## __VA_OPT__(a y) ## z\nO(1) O(1, 2)", "xz x1 yz"),
            ("#define O(a, ...) __VA_OPT__(x a ## a) ## z\nO(, 1)", "x z"),
            ("#define O(a, ...) #__VA_OPT__(a  a##1)\nO(ID(p)) O(p, 1)", r#""" "p p1""#),
        ],
    );
    check(&["-std=c11"], &[(&format!("{gnu}F(1) G()"), "f(1) g(0,)")]);
}

#[test]
fn directives_work_inside_arguments() {
    check(
        &[],
        &[
            ("CAT(a,\n#ifdef NONE\nb\n#else\nc)\n#endif\n)", "ab"),
            ("ID(\n#undef ID\n#define ID 2\nID)", "2"),
            ("NONE # define X 1\nX", "# define X 1 X"),
        ],
    );
}

#[test]
fn conditions_follow_the_standard_and_gcc() {
    let holds = [
        "HAS_NONE && !defined HAS && defined(__has_include) && defined __FILE__",
        "ID(2) * CAT(1, 0) == 0x14 && 0b101 == 05 && (0, 1)",
        r"'\377' < 0 && 'ab' == 0x6162 && L'é' == 233 && u'\xffff' > 0 && '\e' == 27",
        "-1 >> 70 == -1 && 1 << 64 == 0 && 4 << -1 == 2 && -1 > 0u",
        "__has_attribute(__packed__) && !__has_attribute(none) && __has_attribute(gnu::aligned)",
        "__has_builtin(__builtin_expect) && !__has_builtin(ID(none)) && __has_c_attribute(nodiscard)",
        "linux && defined unix && !true",
        "__has_include(<stdio.h>) && __has_include(\"a.c\") && !__has_include(<no//such.h>)",
        "__has_include(HEADER) && __has_include(SHOW(a.c))",
    ];
    let macros = "#define HAS_NONE defined(NONE)\n#define HEADER <stdio.h>";
    for condition in holds {
        check(&[], &[(&format!("{macros}\n#if {condition}\nyes\n#endif"), "yes")]);
    }
    check(
        &[],
        &[
            ("#if 0\n#elifdef NO\n#elifndef NO\nyes\n#elif 1/0\n#endif", "yes"),
            ("#if 0\n\"/*\" don't /*\nx /*\n#else\n*/ # else\n/**/ %: else\nyes\n#endif", "yes"),
        ],
    );
}

#[test]
fn pragmas_save_and_restore_macros() {
    let source = "#define N 1\n#pragma push_macro(\"N\")\n#undef N\n_Pragma(\"push_macro(\\\"N\\\")\")\n\
        #define N 2\nN\n#pragma pop_macro(\"N\")\nN\n#pragma pop_macro(\"N\")\nN";
    check(
        &[],
        &[
            (source, "2 N 1"),
            ("#define DO(x) _Pragma(#x)\nID(a DO(mine \"s\") b)", "a #pragma mine \"s\" b"),
        ],
    );
}

#[test]
fn built_in_macros_know_where_they_are() {
    check(
        &[],
        &[
            ("__COUNTER__ STR(__COUNTER__) ID(__COUNTER__) __COUNTER__", r#"0 "__COUNTER__" 1 2"#),
            ("#define AT(x) __LINE__ x\nAT(\n__LINE__\nAT())", "7 8 9"),
            (
                "#line 50 \"d/x.y\"\n__LINE__ __FILE__ __FILE_NAME__ __BASE_FILE__",
                r#"50 "d/x.y" "x.y" "a.c""#,
            ),
            ("# 9 \"m.c\"\n__LINE__ __FILE__ __INCLUDE_LEVEL__", r#"9 "m.c" 0"#),
        ],
    );
    check(
        &["-ffile-prefix-map=/src/=", "-ffile-prefix-map=/src/lib=L"],
        &[(
            "#line 1 \"/src/a.c\"\n__FILE__\n#line 1 \"/src/lib/b.c\"\n__FILE__",
            r#""a.c" "L/b.c""#,
        )],
    );
}

#[test]
fn the_time_is_fixed_unless_the_environment_gives_one() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "__DATE__ __TIME__ __TIMESTAMP__");
    let at = |seconds: Option<&str>| {
        let mut command = sandbox.command(crate::support::KALEIDOC);
        command.args(["-E", "-P", "a.c"]).env_remove("SOURCE_DATE_EPOCH");
        command.envs(seconds.map(|it| ("SOURCE_DATE_EPOCH", it)));
        tokens(&crate::support::Output::of(&mut command).success().stdout)
    };
    assert_eq!(at(None), r#""Jan  1 1970" "00:00:00" "Thu Jan  1 00:00:00 1970""#);
    assert_eq!(at(Some("951827696")), r#""Feb 29 2000" "12:34:56" "Tue Feb 29 12:34:56 2000""#);
}

#[test]
fn the_dialect_decides_what_a_token_is() {
    let trigraphs = "??=define T(x) x??(0??) ??/\n + 1\nT(a) \"???!\"";
    check(&["-std=c99"], &[(trigraphs, "a[0] + 1 \"?|\""), ("#define u 1\nu\"s\"", "1 \"s\"")]);
    check(&[], &[("\"??!\"", "\"??!\""), ("#define caf\\u00e9 1\n#define a$ 2\ncafé a$", "1 2")]);
    check(&["-std=c89"], &[("8 //**/ 2", "8 / 2")]);
    check(&["-std=c2x"], &[("#define u8 no\n#if 1'0 == 10 && u8'a' == 97\nyes\n#endif", "yes")]);

    let sandbox = Sandbox::new();
    sandbox.write("a.c", "#include <stddef.h>\nint a; // one\nint b; // two\n");
    let errors = sandbox.kaleidoc(&["-std=c89", "-c", "a.c"]).expect_status(1).stderr;
    assert_eq!(errors.matches("error: C89 has no `//` comments").count(), 1, "{errors}");
    sandbox.kaleidoc(&["-std=gnu89", "-c", "a.c"]).success();
}

#[test]
fn the_names_of_the_system_are_macros_only_in_conditions() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "#if linux && unix\nint linux, unix;\n#endif\n#define unix 2\nunix");
    assert_eq!(preprocess(&sandbox, &["-Werror"]), "int linux , unix ; 2");
    assert_eq!(preprocess(&sandbox, &["-std=c17"]), "2");
}

#[test]
fn each_mistake_in_a_macro_is_one_error() {
    let sandbox = Sandbox::new();
    let cases = [
        ("#define F(a, a)", "two parameters are named `a`"),
        ("#define F(a b)", "expected `,` or `)`"),
        ("#define F(a,)", "expected the name of a parameter"),
        ("#define F(..., a)", "expected `)` after `...`"),
        ("#define F(a) #b", "`#` needs a parameter after it"),
        ("#define F(...) __VA_OPT__(a", "`__VA_OPT__` needs its tokens in parentheses"),
        ("#define F(...) __VA_OPT__(__VA_OPT__())", "one `__VA_OPT__` cannot hold another"),
        ("#define F(...) __VA_OPT__(## a)", "`##` needs a token on each side"),
        ("int a = CAT(1);", "macro `CAT` takes 2 arguments, but is given 1"),
        ("int a = ID(1, 2);", "macro `ID` takes 1 argument, but is given 2"),
        ("int a = ID(1;", "the arguments of macro `ID` are never closed"),
        ("int a = 1 CAT(/, /);", "`##` gives `//`, which is not a single token"),
        ("char *s = STR(\\);", "`#` makes a string that ends in a lone backslash"),
        ("#if defined\u{a0}ID\n#endif", "stray U+00A0"),
        ("#include\u{a0}<stdio.h>", "stray U+00A0"),
        ("#if MISSING(1)\n#endif", "`MISSING` is not a function-like macro"),
        ("#if __has_builtin(1)\n#endif", "expected a name for `__has_builtin`"),
        ("#pragma GCC poison gets\nint gets;", "`gets` is poisoned"),
        ("#pragma GCC error \"too \" \"old\"", "too old"),
        ("#embed \"a.c\"", "`#embed` is not supported"),
        (
            "#pragma scalar_storage_order big-endian",
            "`#pragma scalar_storage_order` with big-endian",
        ),
        ("#pragma GCC optimize(\"O2\", \"wrapv\")", "`#pragma GCC optimize` with `wrapv` is not"),
    ];
    for (source, message) in cases {
        let found = diagnostics_of(sandbox.write("a.c", format!("{PRELUDE}{source}\n")), "a.c");
        let expected = format!("error: {message}");
        assert!(found.first().is_some_and(|it| it.1.starts_with(&expected)), "{source}: {found:?}");
        assert!(found.len() == 1 || source.contains("CAT(/"), "{source}: {found:?}");
    }
}

#[test]
fn a_message_shows_the_macros_that_led_to_it() {
    let sandbox = Sandbox::new();
    let macros = "#define INNER(x) (x + missing)\n#define OUTER(x) INNER(x)\n";
    sandbox.write("a.c", format!("{macros}int f(void) {{ return OUTER(\n  1 + absent); }}\n"));
    let report = sandbox.kaleidoc(&["check", "--format", "json", "a.c"]).expect_status(1).stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let describe =
        |it: &serde_json::Value| format!("{}:{} {}", it["line"], it["column"], it["message"]);
    let labels = report["diagnostics"].as_array().unwrap().iter().flat_map(|diagnostic| {
        [diagnostic].into_iter().chain(diagnostic["related"].as_array().unwrap()).map(describe)
    });
    let expected = [
        r#"4:7 "undeclared name `absent`""#,
        r#"3:22 "in an argument of macro `OUTER`""#,
        r#"3:22 "undeclared name `missing`""#,
        r#"2:18 "expanded from macro `OUTER`""#,
        r#"1:23 "expanded from macro `INNER`""#,
    ];
    assert_eq!(labels.collect::<Vec<_>>(), expected);

    let chain: String = (0..50).map(|n| format!("#define M{} M{n}\n", n + 1)).collect();
    sandbox.write("a.c", chain + "int a = M50;");
    let text = sandbox.kaleidoc(&["check", "a.c"]).expect_status(1).stderr;
    assert_contains(&text, &["from macro `M50`", "from macro `M1`"]);
    assert_eq!(text.matches("expanded from").count(), 6);
}
