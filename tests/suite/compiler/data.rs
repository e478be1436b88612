//! Kaleidoscope's data: what stops a program, what it frees, and how it meets C.

use super::{build_and_run, with_file};
use crate::support::{Sandbox, assert_contains, checkout};

#[test]
fn a_failure_names_its_place_and_its_numbers() {
    let cases = [
        ("a[i]", "3", "index 3 is out of range for an array of length 3"),
        ("a[i - 4]", "3", "index -1 is out of range for an array of length 3"),
        ("a[i / 2]", "3", "index 1.5 is not a whole number"),
        ("a[0 / 0]", "3", "index nan is out of range for an array of length 3"),
        ("a[1e30]", "3", "index 1e30 is out of range for an array of length 3"),
        ("var b: int[-i] in b[0]", "5", "cannot make an array of length -3"),
        ("var b: int[1e17] in b[0]", "5", "cannot make an array of length 100000000000000000"),
        ("var b: int[1e30] in b[0]", "12", "cannot make an array of length 1e30"),
        ("var b: int[i / 2] in b[0]", "12", "length 1.5 is not a whole number"),
        (
            "var b: bool[4e18][i] in b[0][0]",
            "5",
            "cannot make an array of 4000000000000000000 by 3",
        ),
        ("var b: double[2] = a in b[0]", "20", "this array has length 3, but 2 is needed"),
        ("i % (i - 3)", "6", "the remainder of 3 by 0 has no value"),
        ("int(i * 1e19)", "5", "3e19 does not fit an `int`"),
        ("raise(i / 2)", "1", "1.5 was raised, and nothing catches it"),
        ("assert(i % 2 == a[0] + len(a) * 0 * i)", "1", ASSERTION),
    ];
    const ASSERTION: &str =
        "assertion failed: i % 2 == a[0] + len(a) * 0 * i\n  i = 3\n  a[0] = 0\n  len(a) = 3";
    for (expression, column, message) in cases {
        let source = format!(
            "def f(a: double[], i: int)\n{expression};\nvar a: double[3] in print(1) : f(a, 3);"
        );
        let sandbox = with_file("100% a.ks", source);
        for level in ["-O0", "-O2"] {
            let output = sandbox.kaleidoc(&["run", level, "100% a.ks"]).expect_status(1);
            assert_eq!(output.stdout, "1\n", "{expression}");
            assert_eq!(output.stderr, format!("100% a.ks:2:{column}: error: {message}\n"));
        }
    }
}

#[test]
fn with_checks_a_failure_has_a_backtrace() {
    let sandbox =
        with_file("a.ks", "def get(a: int[], i: int)\n  a[i];\nvar a: int[2] in get(a, 5);");
    sandbox.kaleidoc(&["--check", "-g", "a.ks"]).success();
    for output in [sandbox.run("./a.out", &[]), sandbox.kaleidoc(&["run", "--check", "a.ks"])] {
        let parts = ["a.ks:2:5: error: index 5 is out", "#0 get(", "i=5", "#1 main() at a.ks:3"];
        assert_contains(&output.expect_status(1).stderr, &parts);
    }
}

#[test]
fn checks_leave_a_loop_so_that_it_is_vectorised() {
    let source = "def add(to: double[][], from: double[][], row: int) var i: int = 0 in
                  while i < len(to[0]) in to[row][i] = to[row][i] + from[row][i] : i = i + 1";
    let ir = with_file("a.ks", source).kaleidoc(&["-O2", "--emit", "llvm-ir", "a.ks"]).success();
    assert_contains(&ir.stdout, &["fadd <2 x double>"]);
}

#[test]
fn nothing_leaks_even_when_an_error_is_caught() {
    for program in ["tests/programs/errors.ks", "tests/programs/data.ks"] {
        let sandbox = Sandbox::new();
        sandbox.kaleidoc(&[checkout(program).to_str().unwrap()]).success();
        let flags = ["--leak-check=full", "--errors-for-leak-kinds=all", "--error-exitcode=9"];
        let output = sandbox.run("valgrind", &[&flags[..], &["./a.out"]].concat()).success();
        assert_contains(&output.stderr, &["All heap blocks were freed"]);
    }
}

#[test]
fn a_double_prints_with_the_fewest_digits_that_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let powers = (-1074..1024).step_by(3).map(|exponent| libm::ldexp(1.0, exponent));
    let short = (0..200).map(|_| f64::from(random.u32(..100_000)) / 10f64.powi(random.i32(0..9)));
    let mut numbers: Vec<_> = powers.chain(short).collect();
    numbers.extend((0..300).map(|_| f64::from_bits(random.u64(..f64::INFINITY.to_bits()))));
    let source: String = numbers.iter().map(|number| format!("print({number:e});\n")).collect();
    let output = build_and_run(&with_file("a.ks", source), &["--quiet-results", "a.ks"]);
    assert_eq!(output.lines().count(), numbers.len());
    for (line, number) in output.lines().zip(numbers) {
        let is_plain = number == 0.0 || (1e-4..1e16).contains(&number);
        let shortest = if is_plain { number.to_string() } else { format!("{number:e}") };
        assert_eq!((line.parse(), line.len()), (Ok(number), shortest.len()), "{line} {shortest}");
    }
}

const LIBRARY: &str = r#"
def struct Body(name: string, id: cint, is_big: bool, mass);
def var calls: int = 0, scale = sqrt(4), weights: double[calls + 2];
extern each(bodies: Body[], count: cint);
extern heaviest: Body (first: Body, second: Body);

def weigh(body: Body) calls = calls + 1 : if body.id < 0 then raise(body.id) else body.mass;
def total(bodies: Body[])
  weights[1] = (try each(bodies, len(bodies)) catch _e in -1) :
  print(heaviest(bodies[0], bodies[1])) :
  scale * weights[1];
"#;

const HOST: &str = r#"
#include <stdio.h>
struct Body { const char *name; int id; _Bool is_big; double mass; };
extern long calls;
double weigh(struct Body *), total(struct Body *, long length);
double each(struct Body *bodies, int count) { return count ? weigh(bodies) + each(bodies + 1, count - 1) : 0; }
struct Body heaviest(struct Body *a, struct Body *b) { return a->mass > b->mass ? *a : *b; }
int main(void) {
  struct Body bodies[] = {{"moon", 1, 0, 0.5}, {"sun", 2, 1, 4}, {"none", -7, 0, 0}};
  double sum = total(bodies, 2);
  printf("%g in %ld calls\n", sum, calls);
  return total(bodies, 3);
}
"#;

#[test]
fn c_and_kaleidoscope_share_data_and_an_error_does_not_cross_c() {
    let sandbox = with_file("library.ks", LIBRARY);
    sandbox.write("host.c", HOST);
    for level in ["-O0", "-O2"] {
        sandbox.kaleidoc(&[level, "-c", "library.ks"]).success();
        sandbox.run("cc", &["host.c", "library.o", "-lm"]).success();
        let built = sandbox.run("./a.out", &[]).expect_status(1);
        let body = "Body(name: \"sun\", id: 2, is_big: true, mass: 4)";
        assert_eq!(built.stdout, format!("{body}\n9 in 2 calls\n"));
        assert_eq!(built.stderr, "library.ks:7:63: error: -7 was raised, and nothing catches it\n");
        assert_eq!(sandbox.kaleidoc(&["run", level, "library.ks", "host.c"]), built);
    }
}

#[test]
fn each_file_of_a_program_can_be_an_object() {
    let sandbox = with_file(
        "first.ks",
        "def struct P(x); def var n: int = 2, all: P[n];\ndef fail() raise(n);",
    );
    sandbox.write(
        "second.ks",
        "def var text = \"caught \";\ndef show() try fail() catch e in print(text, e, all);",
    );
    sandbox.write("main.c", "double show(void);\nint main(void) { return show(); }");
    for level in ["-O0", "-O2"] {
        sandbox.kaleidoc(&[level, "-g", "-c", "first.ks", "second.ks"]).success();
        sandbox.run("cc", &["main.c", "first.o", "second.o"]).success();
        assert_eq!(super::run_a_out(&sandbox), "caught 2[P(x: 0), P(x: 0)]\n");
        sandbox.kaleidoc(&["verify", "a.out"]).success();
    }
}

#[test]
fn a_typed_extern_calls_the_c_library_rightly() {
    let sandbox =
        with_file("a.ks", "extern abs(x);\nextern exit(status);\nprintd(abs(0 - 3));\nexit(3);");
    let warned = sandbox.kaleidoc(&["-Werror", "a.ks"]).success().stderr;
    let forms = warned.lines().filter_map(|line| line.split_once("types: `")?.1.strip_suffix('`'));
    let forms: Vec<_> = forms.collect();
    assert_eq!(forms, ["extern abs: cint (x: cint)", "extern exit: void (status: cint)"]);
    let printf = "extern printf: cint (format: string, n: int, x); printf(\"%ld %g\\n\", 1, 2);";
    sandbox
        .write("a.ks", format!("{};\n{printf}\nprint(abs(0 - 3));\nexit(3);", forms.join(";\n")));
    let output = sandbox.kaleidoc(&["run", "--quiet-results", "a.ks"]).expect_status(3);
    assert_eq!((&*output.stdout, &*output.stderr), ("1 2\n3\n", ""));

    sandbox.write("a.ks", "extern abs(x); def abs(x) fabs(x); abs(1);");
    assert_eq!(sandbox.kaleidoc(&["check", "a.ks"]).success().stderr, "");
}

#[test]
fn a_call_of_one_of_c_s_variables_is_a_located_error() {
    let sandbox = with_file("a.ks", "extern stderr(x);\nstderr(1);");
    let error = sandbox.kaleidoc(&["a.ks"]).expect_status(1).stderr;
    assert!(
        error.starts_with("a.ks:2:1: error: `stderr` is a variable of the C library"),
        "{error}"
    );
}

#[test]
fn deep_and_long_uses_of_data_are_compiled_or_refused() {
    let structs: String =
        (1..3000).map(|n| format!("def struct S{n}(inner: S{});\n", n - 1)).collect();
    let fields = ".inner".repeat(2999);
    let source = format!(
        "def struct S0(x);\n{structs}def var s: S2999;\ns{fields}.x = 4 : print(s{fields});"
    );
    let sandbox = with_file("a.ks", source);
    assert_eq!(build_and_run(&sandbox, &["-g", "--quiet-results", "a.ks"]), "S0(x: 4)\n");
    for (source, message) in [
        (format!("var a: int{} in 0", "[1]".repeat(17)), "at most 16 dimensions"),
        ("def struct S(a: double[1e9])".to_owned(), "more than 256 MiB"),
        ("def struct S(a: double[1e6]); S()".to_owned(), "too large to be made as a value"),
    ] {
        sandbox.write("a.ks", source);
        assert_contains(&sandbox.kaleidoc(&["a.ks"]).expect_status(1).stderr, &[message]);
    }
}
