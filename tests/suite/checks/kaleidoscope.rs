//! The checks on Kaleidoscope.

use crate::support::{BUILDS, Sandbox, assert_contains};

#[test]
fn a_nan_is_traced_to_where_it_is_made() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.ks", "def leg(c a)\n  sqrt(c * c - a * a) + 1;\nprintd(leg(5, 3));\nleg(3, 5)");
    for level in BUILDS {
        sandbox.kaleidoc(&["--check", "--quiet-results", level, "a.ks"]).success();
        let built = sandbox.run(sandbox.path("a.out"), &[]).expect_status(1);
        let report = "a.ks:2:3: error: this makes a NaN [--check=nan]\n  |\n\
                      2 |   sqrt(c * c - a * a) + 1;\n  |   ^^^^^^^^^^^^^^^^^^^ sqrt(-16) gives NaN\n";
        assert!(built.stderr.starts_with(report), "{}", built.stderr);
        assert_eq!(built.stdout, "5.000000\n");
        let is_exact = matches!(level, "-O0" | "-Og");
        let frame = if is_exact { "#0 leg(c=3, a=5)" } else { "#0 leg(c=" };
        assert_contains(&built.stderr, &[frame, ") at a.ks:2\n  #1 main() at a.ks:4\n"]);
        assert_eq!(sandbox.kaleidoc(&["run", "--check", "--quiet-results", level, "a.ks"]), built);
    }
}

#[test]
fn only_the_first_nan_or_infinity_is_a_fault() {
    let sandbox = Sandbox::new();
    let run = |flag, source: &str| sandbox.write("a.ks", source).kaleidoc(&["run", flag, "a.ks"]);
    for (source, label) in [
        ("0 / 0", "0 / 0 gives NaN"),
        ("1 / 0", "1 / 0 gives inf"),
        ("1e308 + 1e308", "1e+308 + 1e+308 gives inf"),
        ("2 + 1 / (1e308 * 10)", "1e+308 * 10 gives inf"),
        ("(0 / 0) * 2 + 1e308 * 10", "0 / 0 gives NaN"),
        ("log(0)", "log(0) gives -inf"),
        ("pow(0 - 8, 0.1)", "pow(-8, 0.1) gives NaN"),
    ] {
        assert_contains(&run("--check", source).expect_status(1).stderr, &[label]);
    }
    run("--check", "1e308 + 1e292 / 1e9; 1e-320 / 1e9; sqrt(0); log(1e-320)").success();
    run("--check=nan", "1 / 0 * 2").success();
    run("--check=infinity", "0 / 0 * 2").success();
    assert_contains(&run("--check=nan", "1 / 0 * 0").expect_status(1).stderr, &["inf * 0 gives"]);
}

#[test]
fn an_int_that_would_wrap_is_a_fault() {
    let sandbox = Sandbox::new();
    let run = |call: &str, flag| {
        let source = "def var most: int = 9223372036854775807;\n\
                      def add: int (n: int) most + n;\ndef times: int (n: int) most * n;\n\
                      def less: int (n: int) n - most;\n";
        sandbox.write("a.ks", format!("{source}{call}")).kaleidoc(&["run", flag, "a.ks"])
    };
    run("add(0); times(0 - 1); less(0 - 1)", "--check").success();
    for (call, label, frame) in [
        ("add(1)", "9223372036854775807 + 1 does not fit in 64 bits", "#0 add(n=1) at a.ks:2"),
        ("times(2)", "9223372036854775807 * 2 does not fit", "#0 times(n=2) at a.ks:3"),
        ("less(0 - 2)", "-2 - 9223372036854775807 does not fit", "#0 less(n=-2) at a.ks:4"),
    ] {
        run(call, "--check=nan").success();
        assert_contains(&run(call, "--check").expect_status(1).stderr, &[label, frame]);
    }
}

#[test]
fn the_repl_goes_on_after_a_failed_check_or_a_crash() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in",
        "def half(x) 1 / x;\nhalf(0);\nextern abort();\ndef quit(n) abort();\nquit(7);\nhalf(2);\n",
    );
    let output = sandbox.run("sh", &["-c", "\"$0\" repl --check < in", crate::support::KALEIDOC]);
    let parts = [
        "<stdin>:1:13: error: this makes an infinity",
        "<stdin>:2:1: error: a failed check has stopped this expression",
        "#0 half(x=0) at <stdin>:1\n",
        "<stdin>:5:1: error: the program crashed with SIGABRT",
        " quit(n=7) at <stdin>:4\n",
        "Evaluated to 0.500000",
    ];
    assert_contains(&output.expect_status(1).stderr, &parts);
}
