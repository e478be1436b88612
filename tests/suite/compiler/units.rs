//! Splitting a program into units must not show in what is built.

use object::{Object, ObjectSection};

use super::code::{sample, with_gcc};
use super::debug_values::gdb;
use super::{build_and_run, dwarf, run_a_out, write_pair};
use crate::support::{KALEIDOC, Output, Sandbox, assert_contains};

fn with_pair() -> Sandbox {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, 200);
    sandbox
}

#[test]
fn a_split_program_computes_what_gcc_s_does() {
    let sandbox = with_pair();
    sandbox.run("gcc", &["-ffp-contract=off", "pair.c"]).success();
    let expected = run_a_out(&sandbox);
    for (level, file) in
        [("-O0", "pair.ks"), ("-O0", "pair.c"), ("-Og", "pair.c"), ("-O2", "pair.ks")]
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
            let sandbox = with_pair();
            let folder = sandbox.path("").canonicalize().unwrap();
            let map = format!("-ffile-prefix-map={}=/src", folder.display());
            Output::of(
                sandbox
                    .command(KALEIDOC)
                    .args([level, "-g", threads, &map])
                    .arg(folder.join("pair.ks")),
            )
            .success();
            sandbox.read("a.out")
        });
        assert!(builds[0] == builds[1], "{level}");
    }
}

#[test]
fn debug_information_never_changes_the_code() {
    let sandbox = with_pair();
    for level in ["-O0", "-Og", "-O2"] {
        let code = ["-g0", "-g"].map(|debug| {
            sandbox.kaleidoc(&[level, debug, "-c", "pair.ks"]).success();
            let bytes = sandbox.read("pair.o");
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
        format!("def unary ~ (x) x * x;\ndef binary % (a b) ~a - b;\n{users}"),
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
    let sandbox = with_pair();
    let examples = [
        "examples/mandelbrot.ks",
        "tests/programs/truth.ks",
        "tests/programs/operators.ks",
        "tests/programs/loops.ks",
    ];
    for file in examples
        .map(crate::support::checkout)
        .into_iter()
        .chain(["pair.ks".into(), "pair.c".into()])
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

/// A function that fills most of a unit, so that what stands on either side of it is kept apart.
fn filler(number: usize) -> String {
    let statements = "sink = sink * 3 + 1; ".repeat(700);
    format!("void filler{number}(unsigned n) {{ volatile unsigned sink = n; {statements}}}\n")
}

#[test]
fn symbols_of_every_kind_work_across_units() {
    let mut fillers = (0..).map(filler);
    let spread = |line: &str| {
        let is_cut = [
            "static void *worker",
            "__attribute__((constructor))",
            "static int interpret",
            "int main",
        ];
        let before =
            if is_cut.iter().any(|it| line.starts_with(it)) { fillers.next() } else { None };
        before.unwrap_or_default() + line + "\n"
    };
    let sandbox =
        super::with_file("a.c", sample("symbols.c").lines().map(spread).collect::<String>());
    let expected = with_gcc(&sandbox);
    for options in [&["-O0", "-fcommon", "-ffunction-sections"][..], &["-O1", "-fPIC"]] {
        assert_eq!(build_and_run(&sandbox, &[options, &["a.c"]].concat()), expected);
        assert!(
            dwarf::read(&sandbox.read("a.out")).versions.len() > 1,
            "the program was not split"
        );
    }
    assert_eq!(sandbox.kaleidoc(&["run", "a.c"]).success().stdout, expected);
}

#[test]
fn a_static_has_one_address_and_a_macro_its_text_in_every_unit() {
    let source = format!(
        "#define LIMIT 12\n#define SQUARE(x) ((x) * (x))\n\
         static int f(void) {{ return 1; }}\nstatic int n;\nstatic int (*stored)(void) = f;\n\
         static void *early(int which) {{ return which ? (void *)f : &n; }}\n{}{}{}\
         int main(void) {{\n asm(\"incl n(%rip)\");\n\
         return early(1) != f || early(0) != &n || stored != f || *(volatile int *)&n != 1; }}\n",
        filler(0),
        filler(1),
        filler(2)
    );
    let sandbox = super::with_file("a.c", source);
    for level in ["-O2", "-O0"] {
        assert_eq!(build_and_run(&sandbox, &[level, "-g3", "a.c"]), "");
        assert!(
            dwarf::read(&sandbox.read("a.out")).versions.len() > 1,
            "the program was not split"
        );
    }
    let script = [
        "break main",
        "break early",
        "run",
        "print LIMIT",
        "continue",
        "print SQUARE(LIMIT)",
        "info macro SQUARE",
    ];
    let said = gdb(&sandbox, &script.map(String::from));
    assert_contains(&said, &["$1 = 12\n", "$2 = 144\n", "a.c:2\n#define SQUARE(x) ((x) * (x))"]);
}

#[test]
fn only_a_function_of_thousands_of_loops_is_left_unoptimised() {
    let sandbox = Sandbox::new();
    let function =
        |statement: &str| format!("int f(int n) {{ {} return n; }}", statement.repeat(2001));
    sandbox.write("long.c", function("n = n * 3 + 1; n = n * 5;"));
    sandbox.write("loops.c", function("while (n > 9) n /= 2;"));
    let long = sandbox.kaleidoc(&["-O2", "-S", "long.c", "-o", "-"]).success();
    assert!(long.stderr.is_empty() && long.stdout.lines().count() < 100, "{long:?}");
    let warnings = sandbox.kaleidoc(&["-O2", "-c", "loops.c"]).success().stderr;
    assert_contains(&warnings, &["over 2000 loops, so it is not optimised", "loops.c:1:5"]);
}

#[test]
fn a_switch_at_o0_is_a_search_or_a_table() {
    let sandbox = Sandbox::new();
    let values = || (0..200).chain((1..200).flat_map(|n| [-n * 1000, n * 1000]));
    let cases: String = values().map(|n| format!("case {n}: return {n} + 7;\n")).collect();
    let all: String = values().map(|n| format!("{n},")).collect();
    sandbox.write(
        "a.c",
        format!(
            "int pick(int n) {{ switch (n) {{ {cases} }} return 1; }}
            int all[] = {{ {all} }};
            int main(void) {{
              for (int i = 0; i < sizeof all / sizeof *all; i++)
                if (pick(all[i]) != all[i] + 7 || pick(all[i] + 500) != 1) return 1;
              return 0;
            }}"
        ),
    );
    sandbox.kaleidoc(&["a.c"]).success();
    sandbox.run(sandbox.path("a.out"), &[]).success();
    let code = sandbox.kaleidoc(&["--emit", "llvm-ir", "a.c", "-o", "-"]).success().stdout;
    assert_contains(&code, &["switch i32", "%is_lower = icmp slt"]);
}
