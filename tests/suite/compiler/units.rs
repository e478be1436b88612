//! Splitting a program into units must not show in what is built.

use object::{Object, ObjectSection};

use super::{build_and_run, dwarf, run_a_out, write_twins};
use crate::support::{KALEIDOC, Output, Sandbox};

fn with_twins() -> Sandbox {
    let sandbox = Sandbox::new();
    write_twins(&sandbox, 200);
    sandbox
}

#[test]
fn a_split_program_computes_what_gcc_s_does() {
    let sandbox = with_twins();
    sandbox.run("gcc", &["-ffp-contract=off", "twin.c"]).success();
    let expected = run_a_out(&sandbox);
    for (level, file) in
        [("-O0", "twin.ks"), ("-O0", "twin.c"), ("-Og", "twin.c"), ("-O2", "twin.ks")]
    {
        assert_eq!(build_and_run(&sandbox, &[level, "--quiet-results", file]), expected);
        assert!(
            dwarf::read(&sandbox.read("a.out")).versions.len() > 1,
            "the program was not split"
        );
        sandbox.run("llvm-dwarfdump-22", &["--verify", "a.out"]).success();
    }
}

#[test]
fn the_bytes_depend_on_neither_threads_nor_folder() {
    for level in ["-O0", "-O2"] {
        let builds = ["-j1", "-j3"].map(|threads| {
            let sandbox = with_twins();
            let folder = sandbox.path("").canonicalize().unwrap();
            let map = format!("-ffile-prefix-map={}=/src", folder.display());
            Output::of(
                sandbox
                    .command(KALEIDOC)
                    .args([level, "-g", threads, &map])
                    .arg(folder.join("twin.ks")),
            )
            .success();
            sandbox.read("a.out")
        });
        assert!(builds[0] == builds[1], "{level}");
    }
}

#[test]
fn debug_information_never_changes_the_code() {
    let sandbox = with_twins();
    for level in ["-O0", "-Og", "-O2"] {
        let code = ["-g0", "-g"].map(|debug| {
            sandbox.kaleidoc(&[level, debug, "-c", "twin.ks"]).success();
            let bytes = sandbox.read("twin.o");
            object::File::parse(&*bytes)
                .unwrap()
                .section_by_name(".text")
                .unwrap()
                .data()
                .unwrap()
                .to_vec()
        });
        assert!(code[0] == code[1], "{level}");
    }
}

#[test]
fn small_functions_are_inlined_in_every_unit() {
    let users: String =
        (0..1500).map(|n| format!("def user{n}(x) x % {n} + x % 2 + x % 3;\n")).collect();
    let sandbox = super::with_file(
        "a.ks",
        format!("def inner(x) x * x;\ndef binary % (a b) inner(a) - b;\n{users}"),
    );
    for level in ["-Og", "-O2"] {
        sandbox.kaleidoc(&[level, "-g", "-c", "a.ks"]).success();
        assert!(dwarf::read(&sandbox.read("a.o")).versions.len() > 1, "the program was not split");
        let code = sandbox.run("llvm-objdump-22", &["-dr", "a.o"]).success().stdout;
        assert!(
            code.contains("<user1499>:")
                && !code.contains("R_X86_64_PLT32")
                && !code.contains("call"),
            "{level}"
        );
    }
}

#[test]
fn statics_stay_private_to_their_file_across_units() {
    let file = |name: &str, step: u32| {
        let chain: String = (1..2000)
            .map(|n| format!("static void f{n}(void) {{ count += {step}; f{}(); }}\n", n - 1))
            .collect();
        format!(
            "static int count, *pointer = &count;\nstatic void f0(void) {{ static int calls; count += ++calls; }}\n{chain}int {name}(void) {{ f1999(); return *pointer; }}\n"
        )
    };
    let sandbox = super::with_file("one.c", file("one", 1));
    sandbox.write(
        "two.c",
        file("two", 2) + "int one(void); int main(void) { printnum(one()); printnum(two()); }",
    );
    assert_eq!(build_and_run(&sandbox, &["one.c", "two.c"]), "2000\n3999\n");
    let session = sandbox
        .run(
            "gdb",
            &[
                "-nx",
                "-batch",
                "-ex",
                "break two.c:f1990",
                "-ex",
                "run",
                "-ex",
                "print count",
                "a.out",
            ],
        )
        .success();
    assert!(session.stdout.ends_with("$1 = 18\n"), "{session:?}");
}

#[test]
fn fast_instruction_selection_never_falls_back() {
    let sandbox = with_twins();
    let examples = [
        "examples/mandelbrot.ks",
        "tests/programs/truth.ks",
        "tests/programs/operators.ks",
        "tests/programs/loops.ks",
    ];
    for file in examples
        .map(crate::support::checkout)
        .into_iter()
        .chain(["twin.ks".into(), "twin.c".into()])
    {
        sandbox
            .kaleidoc(&["-g", "--emit", "llvm-bc", "-o", "a.bc", file.to_str().unwrap()])
            .success();
        sandbox
            .run(
                "llc-22",
                &["-O0", "-relocation-model=pic", "-fast-isel-abort=3", "a.bc", "-o", "/dev/null"],
            )
            .success();
    }
}
