//! `--backend direct`. The tests of programs, fixtures and audits run on it too; these are of what
//! it has alone.

use super::{build_and_run, with_file, write_pair};
use crate::support::{DIRECT, Sandbox, assert_contains, checkout};

/// Builds with `-g`, and gives how many functions were left to LLVM.
#[track_caller]
fn left_to_llvm(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let phases =
        sandbox.kaleidoc(&[&[DIRECT, "-g", "--time-phases"], arguments].concat()).success();
    let row = phases.stderr.lines().find_map(|line| line.strip_prefix("left to LLVM"));
    row.expect(&phases.stderr).trim().to_owned()
}

#[track_caller]
fn assert_sound_dwarf(sandbox: &Sandbox, file: &str) {
    sandbox.kaleidoc(&["verify", file]).success();
    sandbox.run("llvm-dwarfdump-22", &["--verify", file]).success();
}

#[test]
fn only_a_function_with_assembly_is_left_to_llvm() {
    let source = "static int count = 40;\n\
        static int next(void) { __asm__ volatile(\"\" ::: \"memory\"); return ++count; }\n\
        static int twice(void) { next(); __asm__(\"incl count(%%rip)\" ::: \"memory\"); return count; }\n\
        int main(void) { return twice(); }\n";
    let sandbox = with_file("a.c", source);
    assert_eq!(left_to_llvm(&sandbox, &["a.c"]), "1 functions");
    sandbox.run(sandbox.path("a.out"), &[]).expect_status(42);
    assert_sound_dwarf(&sandbox, "a.out");
    sandbox.write("b.c", format!("__asm__(\".text\");\n{source}"));
    assert_eq!(left_to_llvm(&sandbox, &["-c", "b.c"]), "3 functions");
    assert_contains(&sandbox.run("nm", &["b.o"]).success().stdout, &["t next", "d count"]);
}

#[test]
fn what_needs_llvm_is_refused_by_name() {
    let sandbox = with_file("a.c", "int main(void) { return 0; }");
    let cases = [
        ("-O2", "-O2 needs LLVM: leave out --backend direct"),
        ("-Og", "-Og needs LLVM"),
        ("-Os", "-Os needs LLVM"),
        ("-S", "-S needs LLVM"),
        ("--emit=llvm-ir", "any --emit but tokens, ast and ir needs LLVM"),
        ("--target=aarch64-linux-gnu", "code for aarch64-unknown-linux-gnu needs LLVM"),
        ("--backend=gcc", "it must be llvm or direct"),
    ];
    for (flag, message) in cases {
        let refusal = sandbox.kaleidoc(&[DIRECT, flag, "-c", "a.c"]).expect_status(2);
        assert_contains(&refusal.stderr, &[message]);
    }
}

#[test]
fn the_bytes_depend_on_neither_the_threads_nor_the_run() {
    let sandbox = Sandbox::new();
    // Enough for several units.
    write_pair(&sandbox, 1200);
    for source in ["pair.c", "pair.ks"] {
        let builds = ["-j1", "-j2", "-j5"].map(|threads| {
            sandbox.kaleidoc(&[DIRECT, "-g", threads, source]).success();
            sandbox.read("a.out")
        });
        assert!(builds.iter().all(|build| *build == builds[0]), "{source}");
        let units =
            sandbox.run("readelf", &["--debug-dump=info", "--dwarf-depth=1", "a.out"]).stdout;
        assert!(units.matches("DW_TAG_compile_unit").count() > 1, "{source}");
    }
}

#[test]
fn every_kind_of_debug_information_is_sound() {
    let sandbox = Sandbox::new();
    let source = checkout("tests/c/gnu/syntax.c");
    let kinds: [&[&str]; 5] = [
        &["-g"],
        &["-gdwarf-4", "-g3"],
        &["-g3", "-ffunction-sections", "-fdata-sections"],
        &["-gdwarf-4", "-ffunction-sections"],
        &["-gline-tables-only"],
    ];
    for flags in kinds {
        sandbox.kaleidoc(&[&[DIRECT, source.to_str().unwrap()], flags].concat()).success();
        assert_sound_dwarf(&sandbox, "a.out");
    }
}

#[test]
fn gdb_knows_macros_and_thread_locals() {
    let source = "#define LIMIT (6 * 7)\n_Thread_local int mine = 5;\n\
        int main(void) {\n  _Alignas(64) int wide = LIMIT;\n  mine++;\n  return wide;\n}\n";
    let sandbox = with_file("a.c", source);
    for version in ["-gdwarf-4", "-gdwarf-5"] {
        sandbox.kaleidoc(&[DIRECT, version, "-g3", "a.c"]).success();
        let commands =
            ["break 6", "run", "print LIMIT", "print mine", "print (long) &wide % 64 + wide"];
        let mut arguments: Vec<_> = commands.into_iter().flat_map(|it| ["-ex", it]).collect();
        arguments.extend(["-batch", "-nx", "a.out"]);
        let said = sandbox.run("gdb", &arguments).stdout;
        assert_contains(&said, &["$1 = 42\n", "$2 = 6\n", "$3 = 42\n"]);
    }
}

#[test]
fn a_shared_library_lets_the_program_replace_its_symbols() {
    let library = "int value = 1; int get(void) { return 2; }\n\
        _Thread_local int shared = 3; static _Thread_local int own = 4;\n\
        __attribute__((weak)) extern int absent;\n\
        int sum(void) { return value + get() + shared + own++ + (&absent ? 1000 : 0); }\n";
    let program = "int value = 10; int get(void) { return 20; } extern _Thread_local int shared;\n\
        int sum(void); int main(void) { shared = 30; sum(); printnum(sum()); }\n";
    let sandbox = with_file("library.c", library);
    sandbox.write("main.c", program);
    sandbox.kaleidoc(&[DIRECT, "-shared", "library.c", "-o", "libsum.so"]).success();
    for flags in [&[][..], &["-fno-pie", "-no-pie"]] {
        let arguments = [&[DIRECT, "main.c", "./libsum.so"], flags].concat();
        assert_eq!(build_and_run(&sandbox, &arguments), "65\n");
    }
}

#[test]
fn the_hardening_flags_take_effect() {
    let source = "#include <string.h>\n\
        int main(int count, char **words) {\n\
          char large[100000], small[8], *grown = __builtin_alloca(count * 9000);\n\
          large[0] = grown[0] = 0;\n\
          if (count > 1) memset(large, 1, sizeof large + 40);\n\
          return large[0] * sizeof small;\n\
        }\n";
    let sandbox = with_file("a.c", source);
    let flags = ["-fstack-protector-strong", "-fstack-clash-protection", "-fcf-protection"];
    sandbox.kaleidoc(&[&[DIRECT, "-w", "-c", "a.c"][..], &flags].concat()).success();
    assert_contains(&sandbox.run("readelf", &["-n", "a.o"]).stdout, &["IBT, SHSTK"]);
    let code = sandbox.run("objdump", &["-d", "a.o"]).stdout;
    assert_contains(&code, &["endbr64"]);
    assert_eq!(code.matches("sub    $0x1000,%rsp").count(), 2, "{code}");
    sandbox.kaleidoc(&["a.o"]).success();
    sandbox.run(sandbox.path("a.out"), &[]).success();
    let smashed = sandbox.run(sandbox.path("a.out"), &["overflow"]);
    assert_contains(&smashed.stderr, &["stack smashing detected"]);
}

#[test]
fn wild_links_unless_a_flag_is_meant_for_another_linker() {
    let sandbox = with_file("a.c", "int unused(void) { return 1; } int main(void) { return 0; }");
    let is_by_wild = |flags: &[&str]| {
        sandbox.kaleidoc(&[&["-ffunction-sections", "a.c"], flags].concat()).success();
        assert_contains(&sandbox.run("nm", &["a.out"]).stdout, &["T unused"]);
        sandbox.run("readelf", &["-p", ".comment", "a.out"]).success().stdout.contains("Wild")
    };
    assert!(is_by_wild(&[]) && is_by_wild(&[DIRECT, "-pthread", "-ldl"]));
    assert!(!is_by_wild(&["-fuse-ld=bfd"]) && !is_by_wild(&["-Wl,-z,now"]));
    // Only the system's linker has gcc's plugin.
    sandbox.write("b.c", "int other(void) { return 7; }");
    sandbox.write(
        "a.c",
        "int other(void); int unused(void) { return 1; } int main(void) { return other(); }",
    );
    sandbox.run("gcc", &["-flto", "-c", "b.c"]).success();
    assert!(!is_by_wild(&["b.o"]));
    sandbox.run(sandbox.path("a.out"), &[]).expect_status(7);
}
