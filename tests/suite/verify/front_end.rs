//! The lies of a new front end, in a language that `verify` knows nothing of.

use super::*;

fn toy(lie: &str) -> Verdict {
    let sandbox = Sandbox::new();
    sandbox.write("area.toy", std::fs::read(checkout("tests/toy/area.toy")).unwrap());
    let mut compiler = sandbox.command(checkout("tests/toy/toy.py"));
    Output::of(compiler.env("TOY_LIE", lie).args(["area.toy", "-o", "area"])).success();
    Verdict::of(&sandbox, "area --require line-exists,parameter-list,column-base")
}

#[test]
fn the_truth_has_no_finding() {
    assert_eq!(toy("none").passes().findings().count(), 0);
}

#[test]
fn columns_from_zero() {
    toy("columns").trips_only("column-base", "count from 0");
}

#[test]
fn parameters_out_of_order() {
    toy("order").trips_only("parameter-list", "`height` is described before `width`");
}

#[test]
fn parameters_as_locals() {
    toy("locals").trips_only("parameter-list", "`width` is described as a local");
}

#[test]
fn a_local_may_have_the_name_of_a_parameters_type() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tags.c",
        "struct s; int f(struct s *p, int (*g)(int n)) { int s = 1, n = 2; return s + n; }
int old(a, b) int b; int a; { return a - b; }",
    );
    run(&sandbox, "gcc -g -c tags.c");
    assert_eq!(Verdict::of(&sandbox, "tags.o").passes().findings().count(), 0);
}

#[test]
fn only_under_leaves_other_sources_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("library/one.h", "static int one(void) { return 1; }\n");
    let main = "#include \"../library/one.h\"\nint main(void) {\n  return one();\n}\n";
    run(sandbox.write("src/main.c", main), "gcc -g src/main.c");
    std::fs::remove_dir_all(sandbox.path("library")).unwrap();
    let under = |folder| Verdict::of(&sandbox, &format!("a.out --require line-exists {folder}"));
    under("").trips_only("line-exists", "source not found");
    under("--only-under=./src/").passes();
    under("--only-under=.").trips_only("line-exists", "one.h");
    under("--only-under=elsewhere").trips_only("line-exists", "no source is under");
    sandbox.write("src/main.c", "\n");
    under("--only-under=src").trips_only("line-exists", "the file has 1 line");
}

/// The steps of the manual's workflow that check, run as the runner would run them.
#[test]
fn the_job_for_ci_fails_on_a_lie() {
    let page = include_str!("../../../docs/front-ends.md");
    let steps = page.split("run: |\n").skip(1).map(|rest| rest.split("\n      -").next().unwrap());
    let steps: Vec<_> = steps.collect();
    let sandbox = Sandbox::new();
    sandbox.write("tests/debug/area.toy", std::fs::read(checkout("tests/toy/area.toy")).unwrap());
    std::os::unix::fs::symlink(checkout("tests/toy/toy.py"), sandbox.path("my-compiler")).unwrap();
    for (lie, statuses) in [("none", [0, 0]), ("columns", [1, 0]), ("values", [0, 1])] {
        let status = |step: &&str| {
            let script = format!("kaleidoc() {{ \"$KALEIDOC\" \"$@\"; }}\n{step}");
            let mut shell = sandbox.command("bash");
            shell.env("TOY_LIE", lie).env("KALEIDOC", crate::support::KALEIDOC);
            Output::of(shell.args(["-ec", &script])).status.unwrap()
        };
        assert_eq!(steps.iter().map(status).collect::<Vec<_>>(), statuses, "{lie}");
    }
}
