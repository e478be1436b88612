//! Objects that link with C and C++, in both directions.

use object::{Object, ObjectSymbol};

use super::{build_and_run, run_a_out, with_file};
use crate::support::KALEIDOC;

const LIBRARY: &str =
    "extern half(x);\ndef binary |> 5 (a b) a + b;\ndef mean(a b) printd(a) : half(a |> b);\n";

#[test]
fn c_calls_kaleidoscope_and_is_called_back() {
    let sandbox = with_file("lib.ks", LIBRARY);
    sandbox.write("other.ks", "def shout(x) printd(x * 100)").write(
        "main.c",
        "int printf(const char *, ...); double mean(double, double), binary_pipe_greater(double, double), shout(double);
         double half(double x) { return x / 2; }
         int main(void) { shout(binary_pipe_greater(1, 2)); printf(\"%g\\n\", mean(2, 4)); }",
    );
    for level in ["-O0", "-O2"] {
        sandbox.kaleidoc(&[level, "-g", "-c", "lib.ks"]).success();
        sandbox.kaleidoc(&[level, "-g", "-c", "other.ks"]).success();
        assert_eq!(sandbox.run("cc", &["main.c", "lib.o", "other.o", "-lm"]).success().stderr, "");
        assert_eq!(run_a_out(&sandbox), "300.000000\n2.000000\n3\n");
    }
}

#[test]
fn kaleidoscope_links_objects_archives_and_shared_libraries() {
    let sandbox = with_file("a.ks", format!("{LIBRARY}mean(2, 4)"));
    sandbox.write("half.cc", "extern \"C\" double half(double x) { return x / 2; }");
    sandbox.run("g++", &["-g", "-fPIC", "-c", "half.cc"]).success();
    sandbox.run("ar", &["rcs", "libstatic.a", "half.o"]).success();
    sandbox.run("g++", &["-shared", "half.o", "-o", "libshared.so.1"]).success();
    for inputs in [&["half.o"][..], &["libstatic.a"], &["-L.", "-lstatic"], &["libshared.so.1"]] {
        assert_eq!(
            build_and_run(&sandbox, &[&["a.ks"], inputs].concat()),
            "2.000000\nEvaluated to 3.000000\n"
        );
    }
}

#[test]
fn libm_needs_no_flag() {
    let sandbox = with_file("sine.ks", "def f(x) sin(x); f(0)");
    sandbox
        .write("foreign.ks", "extern wave(x); wave(0)")
        .write("wave.c", "double cos(double); double wave(double x) { return cos(x); }");
    sandbox.run("cc", &["-c", "wave.c"]).success();
    // A folder of libraries leaves the link to `cc`.
    for linker in [&[][..], &["-L."]] {
        for (inputs, value) in [
            (&["sine.ks"][..], 0.0),
            (&["foreign.ks", "wave.c"], 1.0),
            (&["foreign.ks", "wave.o"], 1.0),
        ] {
            let printed = build_and_run(&sandbox, &[linker, inputs].concat());
            assert_eq!(printed, format!("Evaluated to {value:.6}\n"));
        }
    }
}

#[test]
fn a_program_may_bring_its_own_runtime() {
    let sandbox = with_file("a.ks", "printd(1)");
    sandbox
        .write("own.c", "double printd(double x) { return x + 41; }")
        .run("cc", &["-c", "own.c"])
        .success();
    assert_eq!(build_and_run(&sandbox, &["a.ks", "own.o"]), "Evaluated to 42.000000\n");
}

#[test]
fn an_object_exports_its_functions_and_no_name_that_c_needs() {
    let sandbox =
        with_file("lib.ks", "def abs(x) x; def unary ~ (x) x; def main(x) x; def malloc(x) x;");
    let warning = sandbox.kaleidoc(&["-c", "lib.ks"]).success().stderr;
    assert!(
        warning.starts_with("lib.ks:1:53: warning: `malloc` is exported as `ks.malloc`"),
        "{warning}"
    );
    let bytes = sandbox.read("lib.o");
    let file = object::File::parse(&*bytes).unwrap();
    let exported: Vec<_> = file
        .symbols()
        .filter(|symbol| symbol.is_global())
        .map(|symbol| symbol.name().unwrap())
        .collect();
    assert_eq!(exported, ["abs", "unary_tilde", "ks.main", "ks.malloc"]);
}

#[test]
fn the_linker_s_complaints_become_ours() {
    let sandbox = with_file("a.ks", "def twice(x) x; 1");
    sandbox
        .write("b.c", "void gone(void); void twice(void) { gone(); }")
        .run("cc", &["-c", "b.c"])
        .success();
    let expected = "error: an object or library uses `gone`, which nothing defines\nerror: `twice` is defined in two inputs\n";
    assert_eq!(sandbox.kaleidoc(&["a.ks", "b.o"]).expect_status(1).stderr, expected);
    let of_objects = sandbox.kaleidoc(&["b.o"]).expect_status(1).stderr;
    assert!(of_objects.contains("b.o: in function `twice'"), "{of_objects}");
}

#[test]
fn a_missing_function_is_located_though_it_is_never_called() {
    let source = "void gone(void);\nvoid (*kept)(void) = gone;\n\
                  int start(void) { return 0; }\nint main(void) __attribute__((alias(\"start\")));";
    let sandbox = with_file("a.c", source);
    let error = sandbox.kaleidoc(&["a.c"]).expect_status(1).stderr;
    assert!(error.starts_with("a.c:1:6: error: `gone` is declared but never defined"), "{error}");
    sandbox.write("b.c", "void gone(void) {}").kaleidoc(&["a.c", "b.c"]).success();
}

#[test]
fn the_example_makefile_builds_and_then_has_nothing_to_do() {
    let sandbox = crate::support::Sandbox::new();
    sandbox
        .run("cp", &["-r", crate::support::checkout("examples/mixed/.").to_str().unwrap(), "."])
        .success();
    let compiler = format!("KALEIDOC={KALEIDOC}");
    sandbox.run("make", &[&compiler]).success();
    assert_eq!(
        sandbox.run(sandbox.path("roots"), &[]).success().stdout.lines().last(),
        Some("sqrt(10) = 3.162278")
    );
    sandbox.run("make", &["--question"]).success();
    sandbox.run("make", &["--question", "--what-if", "newton.h"]).expect_status(1);
}
