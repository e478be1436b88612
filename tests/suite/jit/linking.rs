//! Objects and libraries under the JIT.

use super::{executable, repl, values};
use crate::support::{Sandbox, assert_contains};

/// Has `twice` as an object, and in `lib/` as each kind of library.
fn with_libraries() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("twice.c", "double half(double); double twice(double x) { return 4 * half(x); }");
    sandbox.write("half.c", "double half(double x) { return x / 2; }");
    sandbox.write("unused.c", "double missing(void); double unused(void) { return missing(); }");
    sandbox.write("lib/libscript.so", "/* a script */ GROUP ( AS_NEEDED(libshared.so) -lm )");
    sandbox.write("a.ks", "extern twice(x); twice(21)");
    let script = "gcc -fPIC -c twice.c half.c unused.c \
        && gcc -shared twice.o half.o -o lib/libshared.so \
        && ar rc lib/libstatic.a half.o twice.o unused.o && ar rcT lib/libthin.a half.o twice.o";
    sandbox.run("sh", &["-c", script]).success();
    sandbox
}

#[test]
fn every_kind_of_input_serves_an_extern() {
    let sandbox = with_libraries();
    let ways = [
        "twice.o half.o",
        "twice.o lib/libstatic.a",
        "lib/libshared.so",
        "-Llib -lshared",
        "-Llib -lstatic -lm -lc -lpthread",
        "-Llib -lthin",
        "-Llib -lscript",
        "-Llib -l:libstatic.a",
    ];
    for way in ways {
        let way: Vec<_> = way.split(' ').collect();
        let output = sandbox.kaleidoc(&[&["run", "a.ks"], &way[..]].concat());
        assert_eq!(values(&output.success()), [42.0], "{way:?}");
        assert_eq!(values(&repl(&sandbox, &way, sandbox.read("a.ks")).success()), [42.0]);
    }
}

#[test]
fn bad_inputs_are_named() {
    let sandbox = with_libraries();
    sandbox.write("text.o", "hello").write("cut.o", &sandbox.read("half.o")[..100]);
    sandbox.write("lib/libloop.so", "INPUT(-lloop)").write("local.c", "__thread int counter;");
    sandbox.run("gcc", &["-c", "local.c"]).success();
    sandbox.kaleidoc(&["-c", "half.c", "--target", "riscv64-linux-gnu", "-o", "far.o"]).success();
    let cases = [
        ("-lnothing", 2, "cannot find the library `nothing`"),
        ("absent.o", 2, "cannot read absent.o"),
        ("text.o", 2, "text.o: it is not an object"),
        ("cut.o", 2, "cannot load cut.o"),
        ("far.o", 2, "not an object file for this machine"),
        ("local.o", 2, "`counter` is thread-local"),
        ("-Llib -lloop", 2, "without end"),
        ("twice.o", 1, "uses `half`"),
        ("twice.o half.o half.o", 1, "`half` is defined in two inputs"),
    ];
    for (inputs, status, message) in cases {
        let arguments: Vec<_> = ["run", "a.ks"].into_iter().chain(inputs.split(' ')).collect();
        assert_contains(&sandbox.kaleidoc(&arguments).expect_status(status).stderr, &[message]);
    }
    let output =
        repl(&sandbox, &["-Llib", "-lstatic"], "extern unused(); def f() 1; unused()\n:ast f\nf()");
    assert_contains(&output.stderr, &["uses `missing`"]);
    assert_eq!(values(&output.expect_status(1)), [1.0]);
}

#[test]
fn a_shared_library_calls_back_into_the_program() {
    let sandbox = with_libraries();
    sandbox.run("gcc", &["-shared", "twice.o", "-o", "libback.so"]).success();
    sandbox.write("b.ks", "extern twice(x); def half(x) x + 1; twice(1)");
    assert_eq!(values(&sandbox.kaleidoc(&["run", "b.ks", "-L.", "-lback"]).success()), [8.0]);
    let output = sandbox.kaleidoc(&["run", "a.ks", "-L.", "-lback"]).expect_status(1);
    assert_contains(&output.stderr, &["uses `half`"]);
}

#[test]
fn cpp_objects_have_their_statics_and_exceptions() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "extern caught(x); caught(2)").write(
        "a.cpp",
        "#include <cstdio>\n\
         static struct Last { ~Last() { std::fputs(\"last\\n\", stdout); } } last;\n\
         extern \"C\" double caught(double x) { try { throw x; } catch (double y) { return y; } }",
    );
    sandbox.run("g++", &["-fPIC", "-c", "a.cpp"]).success();
    let output = sandbox.kaleidoc(&["run", "a.ks", "a.o", "-lstdc++"]).success();
    assert_eq!((values(&output), &*output.stdout), (vec![2.0], "last\n"));
}

#[test]
fn constructors_and_exit_handlers_run_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "printd(3)").write(
        "life.c",
        "#include <stdio.h>\n#include <stdlib.h>\n\
         static void leave(void) { puts(\"4\"); }\n\
         __attribute__((constructor)) static void second(void) { puts(\"2\"); atexit(leave); }\n\
         __attribute__((constructor(200))) static void first(void) { fputs(\"1\\n\", stdout); }\n\
         __attribute__((destructor(200))) static void last(void) { puts(\"6\"); }\n\
         __attribute__((destructor)) static void later(void) { puts(\"5\"); }",
    );
    sandbox.run("gcc", &["-fPIC", "-c", "life.c"]).success();
    let expected = executable(&sandbox, &["a.ks", "life.o"]).success();
    assert_eq!(expected.stdout, "1\n2\n3.000000\n4\n5\n6\n");
    assert_eq!(sandbox.kaleidoc(&["run", "a.ks", "life.o"]), expected);
}
