//! `run` behaves as the executable does.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use super::{executable, repl};
use crate::support::{BUILDS, KALEIDOC, Sandbox, assert_contains, checkout, files_in};

#[test]
fn every_example_gives_the_same_output_three_ways() {
    let sandbox = Sandbox::new();
    let mixed = checkout("examples/mixed");
    for path in files_in("examples", "ks").into_iter().filter(|path| !path.starts_with(&mixed)) {
        let name = path.to_str().unwrap();
        let text = std::fs::read(&path).unwrap();
        let expected = executable(&sandbox, &[name]).success();
        for level in BUILDS {
            assert_eq!(sandbox.kaleidoc(&["run", "-g", level, name]), expected, "{name} {level}");
            assert_eq!(repl(&sandbox, &[level], &text), expected, "{name} {level}");
        }
    }
}

#[test]
fn the_example_in_two_languages_gives_the_same_output() {
    let sandbox = Sandbox::new();
    let files = [files_in("examples/mixed", "c"), files_in("examples/mixed", "ks")].concat();
    let files: Vec<_> = files.iter().map(|path| path.to_str().unwrap()).collect();
    let expected = executable(&sandbox, &files).success();
    assert_eq!(sandbox.kaleidoc(&[&["run"], &files[..]].concat()), expected);
}

#[test]
fn a_program_gets_its_arguments_and_gives_its_status() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "echo.c",
        "#include <stdio.h>\n#include <stdlib.h>\n\
         int main(int argc, char **argv) {\n\
           for (int i = 0; argv[i]; i++) printf(\"<%s>\", argv[i]);\n\
           if (argc == 1) exit(9);\n\
           return 256 + argc;\n\
         }",
    );
    let output = sandbox.kaleidoc(&["run", "echo.c", "--", "-gx", "a b", "", "--"]);
    assert_eq!(output.expect_status(5).stdout, "<echo.c><-gx><a b><><-->");
    assert_eq!(sandbox.kaleidoc(&["run", "echo.c"]).expect_status(9).stdout, "<echo.c>");
}

#[test]
fn no_name_disturbs_kaleidoc_or_the_runtime() {
    let sandbox = Sandbox::new();
    let names = "main printf fprintf putchar fflush stdout exit malloc free sin atexit write";
    let define = |(index, name)| format!("def {name}(x) x + {index}; printd({name}(1));\n");
    let text: String = names.split(' ').enumerate().map(define).collect();
    let expected = executable(sandbox.write("names.ks", &text), &["names.ks"]).success();
    assert!(expected.stdout.ends_with("11.000000\n12.000000\n"));
    for level in ["-O0", "-O2"] {
        assert_eq!(sandbox.kaleidoc(&["run", level, "names.ks"]), expected);
        assert_eq!(repl(&sandbox, &[level], &text), expected);
    }
}

#[test]
fn memory_passes_between_the_program_and_the_c_library() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "heap.c",
        "void *malloc(unsigned long); void free(void *); int puts(const char *);\n\
         int asprintf(char **, const char *, ...); void *realloc(void *, unsigned long);\n\
         int main() { char *text; asprintf(&text, \"%d\", 42); text = realloc(text, 1 << 20);\n\
           puts(text); free(text); free(malloc(1)); return 0; }",
    );
    // Through `-lz` too, a lookup reaches the C library's own allocator.
    for libraries in ["-lm", "-l:libz.so.1"] {
        assert_eq!(sandbox.kaleidoc(&["run", "heap.c", libraries]).success().stdout, "42\n");
    }
}

#[test]
fn link_errors_are_those_of_the_executable() {
    let sandbox = Sandbox::new();
    // The last two are in kaleidoc's own dynamic symbol table.
    for name in ["nowhere", "__jit_debug_register_code", "__jit_debug_descriptor"] {
        sandbox.write("a.ks", format!("extern {name}(x);\nprintd(1);\n{name}(1);"));
        let output = sandbox.kaleidoc(&["run", "a.ks"]).expect_status(1);
        assert_contains(
            &output.stderr,
            &[&format!("a.ks:3:1: error: `{name}` is declared but never")],
        );
        assert_eq!(output, sandbox.kaleidoc(&["a.ks"]));
    }
    sandbox.write("a.ks", "extern nowhere(x); def unused() nowhere(1); 2");
    assert_eq!(sandbox.kaleidoc(&["run", "a.ks"]).success().stderr, "Evaluated to 2.000000\n");
    let output = sandbox.kaleidoc(&["run", "a.ks", "--target", "riscv64-linux-gnu"]);
    assert_contains(&output.expect_status(2).stderr, &["cannot run code for riscv64"]);
}

#[test]
fn endless_recursion_is_reported_at_every_level() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "def next(x) x + 1;\ndef f(x) sin(f(next(x)));\nprintd(7) : f(0)");
    for level in BUILDS {
        let output = sandbox.kaleidoc(&["run", level, "a.ks"]).expect_status(139);
        assert_contains(&output.stderr, &["a.ks:2:5: error: stack overflow in the program"]);
        assert_eq!(output.stdout, "7.000000\n");
    }
}

#[test]
fn a_library_call_in_which_the_stack_runs_out_still_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "def f(x) printd(x) : sin(f(x + 1));\nf(0)");
    let script = "ulimit -s 512; exec \"$0\" run a.ks";
    let output = sandbox.run("sh", &["-c", script, KALEIDOC]).expect_status(139);
    assert_contains(&output.stderr, &["`f` fills the stack"]);
    assert_contains(&output.stderr, &["512 KiB"]);
    let count = output.stdout.lines().count();
    assert!(count > 1000);
    assert_eq!(output.stdout, (0..count).map(|n| format!("{n}.000000\n")).collect::<String>());
}

#[test]
fn the_stack_fits_in_a_small_address_space() {
    let sandbox = Sandbox::new();
    let script = "ulimit -v 1000000; echo 7 | \"$0\" run -j1 -";
    assert_contains(&sandbox.run("sh", &["-c", script, KALEIDOC]).success().stderr, &["7.000000"]);
}

#[test]
fn a_huge_frame_is_an_overflow_and_other_faults_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int main() { int a[100000000]; a[0] = 1; return a[0]; }");
    assert_contains(
        &sandbox.kaleidoc(&["run", "a.c"]).expect_status(139).stderr,
        &["stack overflow"],
    );
    sandbox.write("a.c", "int main() { int *p = 0; return *p; }");
    let output = sandbox.command(KALEIDOC).args(["run", "a.c"]).output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGSEGV));
    assert!(output.stderr.starts_with(b"a.c:1: error: the program crashed with SIGSEGV"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ks", "for i = 0, 1 in printd(i)");
    for command in ["run", "repl"] {
        let mut command_line = sandbox.command(KALEIDOC);
        command_line.args([command, "a.ks"]).stdin(Stdio::null());
        let mut child = command_line.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 9]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), output.stderr), (Some(libc::SIGPIPE), Vec::new()));
    }
}
