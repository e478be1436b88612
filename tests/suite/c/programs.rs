//! Valid programs print what gcc's build prints, and end as it does.

use super::{generator, run_with_gcc, run_with_kaleidoc};
use crate::support::{DIRECT, Sandbox, checkout, files_in};

#[track_caller]
fn assert_behaves_as_with_gcc(sandbox: &Sandbox, source: &str, gcc_flags: &[&str]) {
    let expected = run_with_gcc(sandbox, source, gcc_flags);
    assert!(expected.status.is_some() && !expected.stdout.is_empty(), "{source}: {expected:?}");
    for level in [DIRECT, "-O0", "-O2"] {
        let actual = run_with_kaleidoc(sandbox, source, &["-g", level]);
        assert_eq!(actual, expected, "{source} at {level}");
        let verdict = sandbox.kaleidoc(&["verify", "by-kaleidoc"]).success().stdout;
        assert!(!verdict.contains("source not found"), "{verdict}");
    }
}

#[test]
fn written_programs_behave_as_with_gcc() {
    let sandbox = Sandbox::new();
    for path in files_in("tests/c/programs", "c") {
        let source = path.to_str().unwrap();
        assert_behaves_as_with_gcc(&sandbox, source, &["-O2"]);
        assert_eq!(
            run_with_gcc(&sandbox, source, &["-O0"]),
            run_with_kaleidoc(&sandbox, source, &["-Og", "-Werror"])
        );
    }
}

#[test]
fn gnu_programs_behave_as_with_gcc() {
    let sandbox = Sandbox::new();
    for path in files_in("tests/c/gnu", "c") {
        let source = path.to_str().unwrap();
        sandbox.run("gcc", &["-w", source, "-o", "by-gcc", "-lm"]).success();
        let expected = sandbox.run(sandbox.path("by-gcc"), &[]).success();
        for level in [DIRECT, "-O0", "-Og", "-O2"] {
            let actual = run_with_kaleidoc(&sandbox, source, &["-g", "-Werror", level]);
            assert_eq!(actual, expected, "{source} at {level}");
            sandbox.kaleidoc(&["verify", "by-kaleidoc"]).success();
        }
    }
}

/// gcc 12 has too little of C23 to be asked, so the program checks itself.
#[test]
fn c23_takes_effect_only_when_it_is_chosen() {
    let sandbox = Sandbox::new();
    let source = checkout("tests/c/standards/c23.c");
    let source = source.to_str().unwrap();
    let flags = ["-std=c23", "-pedantic-errors", "-Werror"];
    assert_eq!(run_with_kaleidoc(&sandbox, source, &flags).success().stdout, "all hold\n");
    sandbox.kaleidoc(&["check", source]).expect_status(1);
    sandbox.write("old.c", "typedef int bool; bool nullptr, true; int f(); int f(int);");
    sandbox.kaleidoc(&["check", "old.c"]).success();
}

#[test]
fn c89_needs_no_declarations() {
    let sandbox = Sandbox::new();
    let source = checkout("tests/c/standards/c89.c");
    let source = source.to_str().unwrap();
    let expected = run_with_gcc(&sandbox, source, &["-std=gnu89", "-Wno-pedantic"]).success();
    assert_eq!(run_with_kaleidoc(&sandbox, source, &["-std=gnu89", "-Werror"]), expected);
    sandbox.kaleidoc(&["check", source]).expect_status(1);
}

/// `KALEIDOC_C_SEEDS=1000` tries more.
#[test]
fn generated_programs_behave_as_with_gcc() {
    let seeds = std::env::var("KALEIDOC_C_SEEDS").map_or(8, |count| count.parse().unwrap());
    let sandbox = Sandbox::new();
    for seed in 0..seeds {
        let source = format!("seed-{seed}.c");
        sandbox.write(&source, generator::program(seed));
        // The sanitiser keeps the generator honest.
        let sanitised = ["-O0", "-fsanitize=undefined,float-cast-overflow"];
        assert_behaves_as_with_gcc(
            &sandbox,
            &source,
            if seed % 2 == 0 { &sanitised } else { &["-O2"] },
        );
    }
}

#[test]
fn printnum_needs_no_declaration_and_gives_way_to_the_program() {
    let sandbox = Sandbox::new();
    let cases = [
        ("int main() { printnum(-4); }", "-4\n"),
        ("int printnum(int); int main() { printnum(5); }", "5\n"),
        ("static int printf = 6; int main() { printnum(printf); }", "6\n"),
        (
            "int putchar(int); int main() { printnum(65); } int printnum(int n) { return putchar(n); }",
            "A",
        ),
    ];
    for (source, printed) in cases {
        sandbox.write("a.dc", source);
        assert_eq!(run_with_kaleidoc(&sandbox, "a.dc", &["-g"]).success().stdout, printed);
    }
}

/// Each built-in header is read after glibc's, where gcc rejects any declaration that differs.
#[test]
fn built_in_headers_agree_with_the_c_library() {
    let sandbox = Sandbox::new();
    let mut source = String::new();
    for header in files_in("src/c/preprocess/fallback", "h") {
        let name = header.file_name().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&header).unwrap();
        source += &format!("#include <{name}>\n");
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            // The parentheses keep glibc's macros away from the name.
            source += &match line.split_once('(') {
                Some((head, parameters)) => {
                    let (result, name) = head.split_at(head.rfind([' ', '*']).unwrap() + 1);
                    format!("{result}({name})({parameters}\n")
                }
                None => format!("{line}\n"),
            };
        }
    }
    source += "int main(void) {\n";
    for header in files_in("src/c/preprocess/fallback", "h") {
        let text = std::fs::read_to_string(&header).unwrap();
        let definitions =
            text.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
        for (name, _) in definitions.filter(|&(name, _)| name != "NULL") {
            source += &format!("printf(\"{name} %zu %a\\n\", sizeof {name}, (double){name});\n");
        }
    }
    sandbox.write("headers.c", source + "}\n");
    let expected = run_with_gcc(&sandbox, "headers.c", &["-D_DEFAULT_SOURCE"]).success();
    assert_eq!(run_with_kaleidoc(&sandbox, "headers.c", &[]), expected);
}
