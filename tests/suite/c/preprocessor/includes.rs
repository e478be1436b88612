//! Where `#include` looks, and what comes before the main file.

use super::{assert_gives, preprocess};
use crate::support::{Sandbox, assert_contains};

#[test]
fn include_next_goes_through_the_folders_in_order() {
    let sandbox = Sandbox::new();
    for folder in ["quote", "one", "two", "system", "after"] {
        let next = "#if __has_include_next(<x.h>)\n#include_next <x.h>\n#endif\n";
        sandbox.write(format!("{folder}/x.h"), format!("{folder} __INCLUDE_LEVEL__\n{next}"));
    }
    sandbox.write("a.c", "#include \"x.h\"\n#define NAME(x) <x.h>\n#include NAME(x)\n");
    let flags =
        "-idirafter after -idirafter . -Isystem -isystem system -Ione -Itwo -Ione -iquote quote";
    let expected = "quote 1 one 2 two 3 system 4 after 5 one 1 two 2 system 3 after 4";
    assert_gives(&sandbox, &flags.split(' ').collect::<Vec<_>>(), expected);
}

#[test]
fn only_a_whole_file_in_an_ifndef_is_guarded() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "#include \"x.h\"\n#include \"x.h\"\n#undef X\n#include \"x.h\"\n");
    let cases = [
        ("#ifndef X\n#define X\nin\n#endif", "in in"),
        ("#ifndef X\n#define X\nin\n#endif\nafter", "in after after in after"),
        ("before\n#ifndef X\n#define X\n#endif", "before before before"),
        ("#ifndef X\n#define X\nin\n#else\nagain\n#endif", "in again in"),
        ("#pragma once\nin", "in"),
    ];
    for (header, expected) in cases {
        assert_gives(sandbox.write("x.h", header), &[], expected);
    }
}

#[test]
fn the_command_line_comes_first_and_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("macros.h", "dropped\n#define M A\n").write("lib/first.h", "first M\n");
    sandbox.write("second.h", "second\n").write("a.c", "A B F(2) __linux__\n");
    let flags = "-include first.h -include second.h -imacros macros.h -Ilib \
        -DA=1 -DB -UB -DF(x)=-x -U__linux__";
    assert_gives(
        &sandbox,
        &flags.split(' ').collect::<Vec<_>>(),
        "first 1 second 1 B -2 __linux__",
    );
    let missing = sandbox.kaleidoc(&["-E", "-include", "none.h", "a.c"]).expect_status(1);
    assert_contains(&missing.stderr, &["cannot find `none.h`"]);
}

#[test]
fn a_sysroot_stands_for_the_root() {
    let sandbox = Sandbox::new();
    sandbox.write("root/usr/include/stdc-predef.h", "#define EARLY early");
    sandbox
        .write("root/usr/include/aarch64-linux-gnu/x.h", "arm")
        .write("root/usr/include/x.h", "any");
    sandbox.write("a.c", "EARLY\n#include <x.h>\n#if __has_include(<unistd.h>)\nhost\n#endif");
    assert_eq!(
        preprocess(&sandbox, &["--sysroot=root", "--target=aarch64-linux-gnu"]),
        "early arm"
    );
    assert_eq!(preprocess(&sandbox, &["--sysroot=root", "-ffreestanding"]), "EARLY any");
}

#[test]
fn headers_that_are_not_there_are_named() {
    let sandbox = Sandbox::new();
    let error = |header: &str, flag| {
        sandbox.write("a.c", format!("#include <{header}>\n"));
        sandbox.kaleidoc(&["-E", flag, "a.c"]).expect_status(1).stderr
    };
    assert_contains(&error("immintrin.h", "-O0"), &["the intrinsics of `<immintrin.h>` are not"]);
    assert_contains(&error("stddef.h", "-nostdinc"), &["cannot find `stddef.h`"]);
    assert_contains(&error("none.h", "--target=riscv64-linux-gnu"), &["`--sysroot`"]);
}
