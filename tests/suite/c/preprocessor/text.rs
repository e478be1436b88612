//! The text that `-E` writes.

use std::collections::BTreeMap;

use super::assert_gives;
use crate::c::run_with_kaleidoc;
use crate::support::{Sandbox, assert_contains};

/// Each word that starts with `at`, with the file and the line that the markers give it.
fn places(text: &str) -> Vec<String> {
    let mut places = Vec::new();
    let mut file = "";
    let mut number = 0;
    for line in text.lines() {
        if let Some(marker) = line.strip_prefix("# ") {
            let mut parts = marker.split('"');
            number = parts.next().unwrap().trim().parse().unwrap();
            file = parts.next().unwrap();
            continue;
        }
        let words = line.split(' ').filter(|word| word.starts_with("at"));
        places.extend(words.map(|word| format!("{word} {file}:{number}")));
        number += 1;
    }
    places
}

#[test]
fn line_markers_place_each_token_where_gcc_does() {
    let sandbox = Sandbox::new();
    let gap = "\n".repeat(20);
    sandbox.write("x.h", "\nat1\n#pragma at2\n").write("sys/y.h", "at3");
    let source = format!(
        "#define F(x) x\nat4 /*\n*/ at5\n#include \"x.h\"\nF(\nat6) at7{gap}at8 _Pragma(\"p\") at9\n\
        #include <y.h>\n#line 90 \"other.y\"\nat10\n#if 0\n\n#endif\nat11"
    );
    sandbox.write("a.c", source);
    let expected = sandbox.run("gcc", &["-E", "-isystem", "sys", "a.c"]).success().stdout;
    for flag in ["-E", "-C", "-dD"] {
        let text = sandbox.kaleidoc(&["-E", flag, "-isystem", "sys", "a.c"]).success().stdout;
        let text = text.split_once("stdc-predef.h\" 1").unwrap().1;
        let text = &text[text.find("# 1 \"a.c\" 2").unwrap()..];
        assert_eq!(places(text), places(&expected), "{text}");
        assert_contains(text, &["# 1 \"x.h\" 1\n", "# 5 \"a.c\" 2\n", "# 1 \"sys/y.h\" 1 3 4\n"]);
    }
}

#[test]
fn tokens_that_meet_are_kept_apart() {
    let sandbox = Sandbox::new();
    let source = "#define E\n#define I(x) x\n-E- +I(+) I(a)b I(1)I(2) I(<)<= /I(*) I(/)/ I(%):";
    assert_gives(sandbox.write("a.c", source), &[], "- - + + a b 1 2 < <= / * / / % :");
    sandbox.write("a.c", "#define I(x) x\nI(L)\"s\" I(1). I(.)I(.). I(1e)+ I(a)+(b)");
    let text = sandbox.kaleidoc(&["-E", "-P", "a.c"]).success().stdout;
    assert_eq!(text, "L \"s\" 1 . . . . 1e + a+(b)\n");
}

#[test]
fn comments_and_definitions_can_be_kept() {
    let sandbox = Sandbox::new();
    let source =
        "#define F(a, ...) a  + 1 // gone\nF /* one */ x // two\nF(y)\n#undef F\n#define G";
    sandbox.write("a.c", source);
    let text = |flag| sandbox.kaleidoc(&["-E", "-P", "-nostdinc", flag, "a.c"]).success().stdout;
    assert_eq!(text("-C"), "F /* one */ x // two\ny + 1\n");
    assert!(text("-dD").ends_with("#define F(a,...) a + 1\nF x\ny + 1\n#undef F\n#define G \n"));
    let defined = text("-dM");
    assert_contains(&defined, &["#define __GNUC__ 4\n", "#define G \n"]);
    assert!(
        !defined.contains("#define F(") && defined.lines().all(|it| it.starts_with("#define "))
    );
}

#[test]
fn the_text_compiles_to_the_same_program() {
    let sandbox = Sandbox::new();
    let source = "#include <stdio.h>\nint n = 4;\n#define n (n + 1)\n\
        int main(void) { printf(\"%d %s %d\", n, __FILE__, __LINE__); }";
    sandbox.write("a.c", source);
    for flag in ["-E", "-P", "-dD", "-C"] {
        sandbox.kaleidoc(&["-E", flag, "a.c", "-o", "b.i"]).success();
        assert_eq!(run_with_kaleidoc(&sandbox, "b.i", &["-Werror"]).stdout, "5 a.c 4", "{flag}");
    }
}

fn definitions(text: &str) -> BTreeMap<&str, String> {
    let definitions =
        text.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let plain = |value: &str| match value {
        "short int" => "short".to_owned(),
        "short unsigned int" => "unsignedshort".to_owned(),
        _ => value.replace(' ', "").replace("0xE", "14"),
    };
    definitions.map(|(name, value)| (name, plain(value))).collect()
}

#[test]
fn predefined_macros_agree_with_clang() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "");
    let options: [&[&str]; 4] = [
        &[],
        &["-O2", "-fPIC", "-std=c99", "-funsigned-char"],
        &["-Os", "-fno-pie", "-std=gnu89", "-fstack-protector"],
        &["-std=c23", "-ffreestanding", "-fsigned-char"],
    ];
    let of_options = "__OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ __PIC__ __PIE__ __STRICT_ANSI__ \
        __STDC_VERSION__ __CHAR_UNSIGNED__ __GNUC_GNU_INLINE__ __SSP__ linux __BYTE_ORDER__";
    for target in ["x86_64", "aarch64", "riscv64"] {
        for flags in options {
            let target = format!("--target={target}-linux-gnu");
            let arguments = [&["-E", "-dM", "-nostdinc", &target, "a.c"], flags].concat();
            let ours = sandbox.kaleidoc(&arguments).success().stdout;
            let theirs = sandbox.run("clang-22", &arguments).success().stdout;
            let ours = definitions(&ours);
            let theirs = definitions(&theirs);
            // The fast types are glibc's, as in gcc.
            let shared = ours.keys().copied().filter(|name| {
                theirs.contains_key(name) && !name.contains("_FAST") && *name != "__VERSION__"
            });
            let shared: Vec<_> = shared.collect();
            assert!(shared.len() > 190, "{}", shared.len());
            for name in shared.into_iter().chain(of_options.split(' ')) {
                assert_eq!(ours.get(name), theirs.get(name), "{name} with {arguments:?}");
            }
            for name in ["__clang__", "__SSE2__", "__ARM_NEON", "__STDC_NO_ATOMICS__"] {
                assert!(!ours.contains_key(name), "{name}");
            }
        }
    }
}
