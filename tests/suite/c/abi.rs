//! Objects link with those of gcc and clang in both directions, and follow each target's rules.

use crate::support::{DIRECT, KALEIDOC, Sandbox, checkout};

#[test]
fn either_half_of_a_program_can_come_from_another_compiler() {
    let sandbox = Sandbox::new();
    // Optimised, clang relies on its caller to widen narrow arguments.
    let builds = [
        ("gcc", "-O2"),
        ("clang-22", "-O2"),
        (KALEIDOC, "-O0"),
        (KALEIDOC, "-O2"),
        (KALEIDOC, DIRECT),
    ];
    for (number, (compiler, level)) in builds.into_iter().enumerate() {
        for half in ["caller", "callee"] {
            let source = checkout(&format!("tests/c/abi/{half}.c"));
            let object = format!("{half}{number}.o");
            sandbox
                .run(compiler, &[level, "-c", source.to_str().unwrap(), "-o", &object])
                .success();
        }
    }
    let run = |caller, callee| {
        sandbox.run("gcc", &[&format!("caller{caller}.o"), &format!("callee{callee}.o")]).success();
        sandbox.run(sandbox.path("a.out"), &[]).success()
    };
    let expected = run(0, 0);
    for (theirs, ours) in [(0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4)] {
        assert_eq!(run(theirs, ours), expected, "{theirs} calls {ours}");
        assert_eq!(run(ours, theirs), expected, "{ours} calls {theirs}");
    }
}

#[test]
fn the_sign_of_char_follows_the_target() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.c",
        "#include <limits.h>\n\
         _Static_assert(((char)-1 < 0) == SIGNED && ('\\377' < 0) == SIGNED, \"values\");\n\
         #if (CHAR_MIN < 0) != SIGNED || ('\\377' < 0) != SIGNED\n#error limits\n#endif\n\
         int widen(char c) { return c; }\n",
    );
    let targets = [
        ("x86_64-linux-gnu", "-DSIGNED=1", "(i8 signext", "sext i8"),
        ("aarch64-linux-gnu", "-DSIGNED=0", "(i8 %", "zext i8"),
        ("riscv64-linux-gnu", "-DSIGNED=0", "(i8 zeroext", "zext i8"),
    ];
    for (target, definition, parameter, conversion) in targets {
        let ir = sandbox
            .kaleidoc(&["--target", target, definition, "--emit", "llvm-ir", "a.c"])
            .success()
            .stdout;
        assert!(ir.contains(parameter) && ir.contains(conversion), "{target}:\n{ir}");
    }
}

#[test]
fn a_packed_long_double_is_not_padded_on_the_stack_of_aarch64() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.c",
        "struct __attribute__((packed)) wide { long double value; };\n\
         struct four { double values[4]; } four;\n\
         int last(struct four a, struct four b, float c, struct wide d)\n\
         #ifdef CALLER\n; int main(void) { return last(four, four, 1, (struct wide){42}); }\n\
         #else\n{ return d.value; }\n#endif\n",
    );
    sandbox.kaleidoc(&["--target=aarch64-linux-gnu", "-fcommon", "-c", "a.c"]).success();
    sandbox.run("aarch64-linux-gnu-gcc", &["-static", "-DCALLER", "a.c", "a.o"]).success();
    sandbox.run("qemu-aarch64", &["a.out"]).expect_status(42);
}

#[test]
fn random_aggregates_and_variadic_arguments_pass_both_ways_on_every_target() {
    let script = checkout("scripts/abi");
    let said =
        Sandbox::new().run(script, &["1", "--levels", "direct", "0", "2", "--kaleidoc", KALEIDOC]);
    assert_eq!(said.success().stdout, "3 of 3 programs agree with gcc\n");
}
