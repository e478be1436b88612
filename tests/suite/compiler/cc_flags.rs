//! The flags of `cc`, and the files that it takes.

use object::{Object, ObjectKind, ObjectSection, ObjectSymbol};

use super::{listing, run_a_out, with_file};
use crate::support::{KALEIDOC, Output, Sandbox, assert_contains};

const PRINTF: &str = "int printf(const char *, ...);\n";

/// Runs a shell script in which `kcc` is kaleidoc.
#[track_caller]
fn shell(sandbox: &Sandbox, script: &str) -> Output {
    sandbox.run("sh", &["-ec", &format!("kcc() {{ \"$0\" \"$@\"; }}\n{script}"), KALEIDOC])
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn headers_are_looked_for_in_gcc_s_order() {
    let folders =
        ["quote", "plain", "cpath", "system", "c_include_path", "root/usr/include", "last"];
    let sandbox = with_file("a.c", "#include \"h.h\"\n");
    for folder in folders {
        sandbox.write(format!("{folder}/h.h"), format!("\"{folder}\"\n"));
    }
    let command = "export CPATH=cpath C_INCLUDE_PATH=c_include_path
        kcc -idirafter last --sysroot root -isystem system -Iplain -iquote quote -E -P a.c";
    for folder in folders {
        assert_eq!(shell(&sandbox, command).success().stdout.trim(), format!("\"{folder}\""));
        std::fs::remove_file(sandbox.path(format!("{folder}/h.h"))).unwrap();
    }
}

#[test]
fn macros_come_from_flags_files_and_response_files() {
    let sandbox = with_file("forced.h", "forced\n#define F 5\n");
    sandbox
        .write("macros.h", "dropped\n#define M 6\n")
        .write("outer", "-DA=1 -DA=1 @inner\r\n-UB")
        .write("inner", "-DB=2 '-DC=\"x y\"'");
    let command = "echo A B C D F M _REENTRANT __STDC_VERSION__ |
        kcc -E -P @outer -Wp,-DD=4 -include forced.h -imacros macros.h -pthread -std=c99 -";
    let output = shell(&sandbox, command).success();
    assert_eq!(squeezed(&output.stdout), "forced 1 B \"x y\" 4 5 6 1 199901L");
    sandbox.write("inner", "@outer");
    assert_contains(&shell(&sandbox, command).expect_status(2).stderr, &["files of options"]);
}

#[test]
fn makefile_rules_are_gcc_s() {
    let sandbox = with_file("src/a.c", "#include \"my own.h\"\n#include <system.h>\nint x;\n");
    sandbox
        .write("src/b.c", "#include \"made.h\"\n")
        .write("src/c.S", "#include \"my own.h\"\n")
        .write("src/my own.h", "\n")
        .write("system/system.h", "\n");
    let cases = [
        ("-M src/a.c", "-"),
        ("-MM -MP src/a.c src/c.S", "-"),
        ("-MM -MG src/a.c src/b.c", "-"),
        ("-MM -MT '$(a)' -MT b src/a.c -o rules", "rules"),
        ("-MM -MQ '$a b' -MF rules src/a.c", "rules"),
        ("-c -MMD -MP src/a.c", "a.d"),
        ("-c -MD -MP src/a.c -o src/out.o", "src/out.d"),
        ("-c -MD -MP -MT t src/c.S -o src/out.o", "src/out.d"),
        ("-E -MMD -MP src/a.c -o out.i", "out.d"),
        ("-fsyntax-only -MMD -MP -MF rules src/a.c", "rules"),
    ];
    for (flags, file) in cases {
        let rules = |compiler| {
            let command = format!("{compiler} -nostdinc -isystem system {flags}");
            let shown = if file == "-" { "" } else { &format!("; cat {file}; rm {file}") };
            squeezed(&shell(&sandbox, &(command + shown)).success().stdout.replace("\\\n", ""))
        };
        assert_eq!(rules("kcc"), rules("gcc"), "{flags}");
    }
}

#[test]
fn assembly_preprocessed_c_and_headers_are_known_by_name() {
    let function = |name: &str, value: &str| {
        format!(".globl {name}\n{name}: movl ${value}, %eax\nret\n.section .note.GNU-stack\n")
    };
    let sandbox = with_file("one.s", function("one", "1"));
    sandbox
        .write("two.S", function("two", "(TWO)"))
        .write("all.h", format!("{PRINTF}int one(void), two(void);\n"))
        .write(
            "main.c",
            "#include \"all.h\"\nint main(void) { printf(\"%d\\n\", one() + two()); }",
        );
    let script = "kcc -E main.c -o main.i; kcc -DTWO=2 -Dmain=other one.s main.i two.S all.h; ./a.out
        kcc -DTWO=3 -c one.s two.S main.c; mv one.o one.lo; kcc one.lo two.o main.o; ./a.out
        kcc -x assembler -c - -o piped.o < one.s; kcc run -DTWO=4 main.c piped.o two.S
        kcc all.h; grep -v include main.c | kcc -include-pch all.h.gch -xc - piped.o two.o; ./a.out";
    assert_eq!(shell(&sandbox, script).success().stdout, "3\n4\n5\n4\n");
    let refusal = sandbox.write("bad.s", "nonsense\n").kaleidoc(&["-c", "bad.s"]).expect_status(1);
    assert_contains(&refusal.stderr, &["bad.s:1", "nonsense"]);
    assert!(!sandbox.path("bad.o").exists());
}

#[test]
fn the_link_line_is_passed_on_in_order() {
    let sandbox = with_file("main.c", "int value(void); int main(void) { return value(); }");
    sandbox.write("value.c", "int value(void) { return V; }");
    let script = "kcc -DV=1 -c value.c; ar rc libvalue.a value.o
        kcc -DV=2 -shared value.c -o libvalue.so -Wl,-soname,libvalue.so
        status() { kcc -L. \"$@\"; ./a.out || echo $?; }
        status main.c -lvalue -Wl,-rpath,'$ORIGIN'
        status main.c -Wl,-Bstatic -lvalue -Wl,-Bdynamic
        status -Xlinker --whole-archive libvalue.a -Xlinker --no-whole-archive main.c
        status -l:libvalue.a main.c
        kcc -c main.c; ar rc libmain.a main.o; status -lmain -DV=3 value.c";
    assert_eq!(shell(&sandbox, script).success().stdout, "2\n1\n1\n1\n3\n");
}

#[test]
fn the_linker_makes_every_kind_of_file() {
    let sandbox = with_file("a.c", "int unused(void) { return 1; } int main(void) { return 0; }");
    let linked = |flags: &[&str]| {
        sandbox.kaleidoc(&[flags, &["a.c"]].concat()).success();
        let bytes = sandbox.read("a.out");
        let file = object::File::parse(&*bytes).unwrap();
        let traits = [
            (file.kind() == ObjectKind::Executable, "fixed"),
            (file.kind() == ObjectKind::Relocatable, "object"),
            (file.section_by_name(".interp").is_some(), "loaded"),
            (file.symbols().next().is_none(), "stripped"),
            (file.dynamic_symbols().any(|it| it.name() == Ok("unused")), "exports"),
        ];
        traits.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(linked(&[]), "loaded");
    assert_eq!(linked(&["-fno-pie", "-no-pie", "-s"]), "fixed loaded stripped");
    assert_eq!(linked(&["-rdynamic"]), "loaded exports");
    assert_eq!(linked(&["-static"]), "fixed");
    assert_eq!(linked(&["-shared"]), "exports");
    assert_eq!(linked(&["-r"]), "object");
    assert_eq!(linked(&["-nostdlib", "-static", "-e", "main"]), "fixed");
}

#[test]
fn a_link_line_may_be_longer_than_a_command() {
    let sandbox = with_file("a.ks", "1");
    sandbox.write("flags", format!("'-Wl,-L/no \"such\"/{}'\n", "x".repeat(200)).repeat(600));
    sandbox.kaleidoc(&["a.ks", "@flags"]).success();
    assert_eq!(run_a_out(&sandbox), "Evaluated to 1.000000\n");
}

#[test]
fn questions_are_answered_without_a_file() {
    let sandbox = Sandbox::new();
    let answer =
        |compiler: &str, flag| shell(&sandbox, &format!("{compiler} {flag}")).success().stdout;
    for flag in ["-dumpmachine", "-print-prog-name=ld", "-print-search-dirs", "-Wl,--version"] {
        assert_eq!(answer("kcc", flag), answer("cc", flag), "{flag}");
    }
    let macros = "echo __GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ | kcc -E -P -";
    let version = squeezed(&shell(&sandbox, macros).success().stdout).replace(' ', ".");
    assert_eq!(answer("kcc", "-dumpversion"), version + "\n");
    assert_contains(&sandbox.kaleidoc(&["-v"]).success().stderr, &["Target: x86_64-linux-gnu"]);
    assert!(listing(&sandbox).is_empty());
}

#[test]
fn kaleidoc_may_be_installed_as_cc() {
    let sandbox = with_file("a.c", "int main(void) { return 0; }");
    shell(&sandbox, "mkdir link; ln -s \"$0\" link/cc; PATH=$PWD/link:$PATH cc a.c; ./a.out")
        .success();
    sandbox.write_script("wrapper/cc", &format!("#!/bin/sh\nexec '{KALEIDOC}' \"$@\"\n"));
    let refusal = shell(&sandbox, "PATH=$PWD/wrapper:$PATH cc a.c").expect_status(1);
    assert_contains(&refusal.stderr, &["name gcc or clang with --linker"]);
}

#[test]
fn debian_s_build_flags_take_effect() {
    let source = "int main(int count, char **words) {\n  char name[] = __FILE__;\n\
                  printf(\"%s\\n\", name);\n}\n";
    let sandbox = with_file("a.c", format!("#include <stdio.h>\n{source}"));
    let script = "export DEB_BUILD_MAINT_OPTIONS='hardening=+all optimize=+lto'
        kcc $(for kind in CPP C LD; do dpkg-buildflags --get ${kind}FLAGS; done) \"$PWD/a.c\"
        ./a.out; kcc verify --require missing-variable a.out >&2";
    assert_eq!(shell(&sandbox, script).success().stdout, "./a.c\n");
    let bytes = sandbox.read("a.out");
    let file = object::File::parse(&*bytes).unwrap();
    assert!(file.dynamic_symbols().any(|symbol| symbol.name() == Ok("__stack_chk_fail")));
    let strings = file.section_by_name(".debug_str").unwrap().data().unwrap();
    assert!(!String::from_utf8_lossy(strings).contains(sandbox.path("a.c").to_str().unwrap()));
}

#[test]
fn every_subcommand_and_verify_read_c_as_the_build_did() {
    let source = "#include <own.h>\n#if defined GONE || !defined __OPTIMIZE__ || '\\377' < 0\n\
                  #error\n#endif\nmain() {\n  return FORCED - OWN;\n}\n";
    let sandbox = with_file("a.c", source);
    sandbox.write("system/own.h", "#define OWN 2\n").write("forced.h", "#define FORCED 2\n");
    let script =
        "flags='-Og -std=gnu89 -DGONE -UGONE -funsigned-char -isystem system -include forced.h'
        for command in check run audit -g; do kcc $command $flags a.c; done
        kcc verify --require missing-variable a.out";
    shell(&sandbox, script).success();
    let refusal = sandbox.kaleidoc(&["check", "-c", "a.c"]).expect_status(2);
    assert_eq!(refusal.stderr, "error: `-c` does not apply to this subcommand\n");
}

#[test]
fn threads_change_neither_bytes_nor_messages() {
    let sandbox = with_file("shared.h", "static int shared(int x) { return x + NUMBER; }\n");
    let mut files = Vec::new();
    for number in 0..9 {
        // The first files take longest, so threads finish them out of order.
        let padding: String =
            (0..(9 - number) * 20).map(|it| format!("int v{number}_{it};\n")).collect();
        let source = format!(
            "#define NUMBER {number}\n{padding}#include \"shared.h\"\n#warning file {number}\n\
             int f{number}(void) {{ return shared(1); }}\n"
        );
        files.push(format!("{number}.c"));
        sandbox.write(&files[number], source);
    }
    let build = |threads| {
        let command = format!("kcc {threads} -g -MD -c {} -o all.o", files.join(" "));
        (shell(&sandbox, &command).success().stderr, text(&sandbox, "all.d"), sandbox.read("all.o"))
    };
    let alone = build("-j1");
    let warned = alone.0.lines().filter(|line| line.contains(": warning:"));
    assert_eq!(warned.map(|line| &line[..3]).collect::<Vec<_>>(), files);
    assert!(build("-j4") == alone && build("-j9") == alone);
}

#[test]
fn run_has_threads_and_libraries() {
    let source = "#include <pthread.h>\n#include <stdio.h>\n#include <zlib.h>\n\
        static _Thread_local unsigned long sum;\n\
        static void *work(void *text) { sum = crc32(0, text, 3); return (void *)sum; }\n\
        int main(void) {\n  pthread_t thread;\n  void *result;\n\
          pthread_create(&thread, 0, work, \"abc\");\n  pthread_join(thread, &result);\n\
          printf(\"%p %lu\\n\", result, sum);\n}\n";
    let sandbox = with_file("a.c", source);
    assert_eq!(
        sandbox.kaleidoc(&["run", "-pthread", "a.c", "-lz"]).success().stdout,
        "0x352441c2 0\n"
    );
    let refusal = sandbox.kaleidoc(&["run", "-static", "a.c"]).expect_status(2);
    assert_contains(&refusal.stderr, &["`-static` needs the linker"]);
}

#[test]
fn help_the_manual_and_completions_have_the_flags() {
    let sandbox = Sandbox::new();
    let shown = |script: &str| shell(&sandbox, script).success().stdout;
    for page in ["kcc --help", "kcc man | man -l -"] {
        assert_contains(&shown(page), &["-isystem DIR", "-MF FILE", "-coverage", "--emit"]);
    }
    let check = shown("kcc check --help");
    assert!(check.contains("-isystem DIR") && !check.contains("-MF FILE"));
    let complete = "source <(\"$0\" completions bash); COMP_WORDS=(kaleidoc -pth); COMP_CWORD=1
        _kaleidoc kaleidoc -pth kaleidoc; echo ${COMPREPLY[@]}";
    assert_eq!(sandbox.run("bash", &["-c", complete, KALEIDOC]).success().stdout, "-pthread\n");
    assert_contains(&shown("kcc completions zsh"), &["'-pthread["]);
    assert_contains(&shown("kcc completions fish"), &[" -o pthread "]);
}
