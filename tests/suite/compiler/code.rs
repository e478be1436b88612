//! What only code generation decides: symbols, built-in functions, `asm` and the `-f` and `-m` options.

use object::{Object, ObjectSection, ObjectSymbol};

use super::{build_and_run, run_a_out, with_file};
use crate::support::{Sandbox, assert_contains, checkout};

const SAMPLES: [&str; 3] = ["symbols.c", "operations.c", "assembly.c"];

pub fn sample(name: &str) -> String {
    std::fs::read_to_string(checkout("tests/suite/compiler/samples").join(name)).unwrap()
}

/// What gcc's build of `a.c` prints.
pub fn with_gcc(sandbox: &Sandbox) -> String {
    sandbox.run("gcc", &["-w", "a.c"]).success();
    run_a_out(sandbox)
}

#[test]
fn the_samples_behave_as_with_gcc_when_linked_and_in_memory() {
    for name in SAMPLES {
        let sandbox = with_file("a.c", sample(name));
        let expected = with_gcc(&sandbox);
        for level in ["-O0", "-Og", "-O2"] {
            assert_eq!(build_and_run(&sandbox, &[level, "a.c"]), expected, "{name} {level}");
        }
        assert_eq!(sandbox.kaleidoc(&["run", "-g", "a.c"]).success().stdout, expected, "{name}");
    }
}

#[test]
fn the_samples_have_annotated_forms() {
    for name in SAMPLES.into_iter().chain(["values.c"]) {
        let sandbox = with_file("a.c", sample(name));
        for level in ["-O0", "-O2"] {
            for form in ["annotated-ir", "annotated-asm"] {
                let text = sandbox.kaleidoc(&[level, "--emit", form, "a.c"]).success().stdout;
                assert_contains(&text, &["scope in main", "^^^"]);
                assert!(!text.contains("source unknown"), "{name} {level} {form}:\n{text}");
            }
        }
        sandbox
            .kaleidoc(&["--emit", "annotated-asm", "--hide-metadata", "a.c", "-o", "a.s"])
            .success();
        sandbox.run("gcc", &["a.s"]).success();
    }
}

#[test]
fn optimised_code_shares_the_stack_between_blocks() {
    let source = "void use(char *);\n\
        void f(int n) {\n  if (n) {\n    char a[4000];\n    use(a);\n  }\n\
          while (n--) {\n    char b[4000] = {1};\n    use(b);\n  }\n\
          switch (n) {\n  case 0:;\n    char skipped[500];\n  case 1:\n    use(skipped);\n  }\n}\n";
    let sandbox = with_file("a.c", source);
    let ir = sandbox.kaleidoc(&["-O1", "--emit", "llvm-ir", "a.c"]).success().stdout;
    let is_marked =
        |name| ir.lines().any(|line| line.contains("lifetime.start") && line.contains(name));
    assert_eq!(["%a.", "%b.", "%skipped."].map(is_marked), [true, true, false]);
    let assembly = sandbox.kaleidoc(&["-O1", "-S", "a.c", "-o", "-"]).success().stdout;
    assert_contains(&assembly, &["subq\t$40"]);
}

#[test]
fn no_code_option_changes_what_a_program_prints() {
    let sandbox = with_file("a.c", sample("symbols.c"));
    let expected = with_gcc(&sandbox);
    let option_sets = [
        "-fPIC -O1 -fvisibility=hidden -fno-builtin",
        "-fno-pie -no-pie -Os -fno-inline -fno-omit-frame-pointer -mno-red-zone",
        "-ffunction-sections -fdata-sections -Wl,--gc-sections -fcommon -march=native",
        "-fstack-protector-all -fstack-clash-protection -fcf-protection -O2",
    ];
    for options in option_sets {
        let arguments: Vec<_> = options.split(' ').chain(["a.c"]).collect();
        assert_eq!(build_and_run(&sandbox, &arguments), expected, "{options}");
    }
}

#[test]
fn each_code_option_shows_in_the_assembly() {
    let source = "unsigned long strlen(const char *); void use(char *); int shared;\n\
        int small(void) { return shared; }\n\
        int f(unsigned n, int *p) { char big[9000]; use(big); int v = *p;\n\
          return __builtin_popcount(n) + strlen(\"abc\") + small() + (p ? v : 1234567); }\n";
    let sandbox = with_file("a.c", source);
    let assembly =
        |option| sandbox.kaleidoc(&["-O2", option, "-S", "a.c", "-o", "-"]).success().stdout;
    let usual = assembly("-O2");
    let signs = [
        ("-mpopcnt", "popcnt"),
        ("-march=haswell", "popcnt"),
        ("-fPIC", "small@PLT"),
        ("-fno-inline", "callq\tsmall"),
        ("-fno-pie", "shared(%rip)"),
        ("-fno-builtin", "strlen"),
        ("-fno-builtin-strlen", "strlen"),
        ("-fstack-protector", "__stack_chk_fail"),
        ("-fstack-clash-protection", "$4096"),
        ("-fcf-protection", "endbr64"),
        ("-fno-omit-frame-pointer", "%rsp, %rbp"),
        ("-fno-delete-null-pointer-checks", "1234567"),
        ("-ffunction-sections", ".text.small"),
        ("-fdata-sections", ".bss.shared"),
    ];
    for (option, sign) in signs {
        assert!(assembly(option).contains(sign) && !usual.contains(sign), "{option}");
    }
}

#[test]
fn an_unknown_processor_or_feature_is_refused_by_name() {
    let sandbox = with_file("a.c", "int f(void) { return 1; }\n");
    let refusals = [
        ("x86_64", "-march=pear"),
        ("x86_64", "-march=i686"),
        ("aarch64", "-mcpu=pear"),
        ("riscv64", "-mcpu=pear"),
        ("riscv64", "-march=rv64gc_zfinx"),
    ];
    for (architecture, option) in refusals {
        let target = format!("--target={architecture}-linux-gnu");
        let said = sandbox.kaleidoc(&[&target, option, "-c", "a.c"]).expect_status(2).stderr;
        assert_contains(&said, &[&format!("`{}`", option.split_once('=').unwrap().1)]);
        assert_eq!(said.lines().count(), 1, "{said}");
    }
    sandbox.write("a.c", "\n__attribute__((target(\"pear\"))) int f(void) { return 1; }\n");
    assert_contains(
        &sandbox.kaleidoc(&["-c", "a.c"]).expect_status(1).stderr,
        &["`pear`", "a.c:2:"],
    );
}

#[test]
fn bad_assembly_is_a_located_error() {
    let mistakes = [
        (r#"asm volatile("frobnicate %0" : "+r"(n));"#, "frobnicate"),
        (r#"asm("jmp .Lnowhere");"#, ".Lnowhere"),
        (r#"asm("" : "=j"(n));"#, "`=j`"),
        (r#"double d; asm("" : "=f"(d));"#, "cannot be written"),
        (r#"asm("" : : "i"(n));"#, "constraint 'i'"),
        (r#"asm("" : : "I"(99));"#, "constraint 'I'"),
        (r#"asm("" : : "r"(1.5L));"#, "cannot hold"),
        (r#"asm("" : "=r"(n) : "0"(1.5));"#, "must match"),
        (r#"asm("" : : "a"(n) : "rax");"#, "two things"),
        (r#"asm("" : : : "r99");"#, "`r99`"),
        (r#"asm("incl %y0" : : "r"(n));"#, "invalid operand"),
        (r#"asm("" : : "Q"(n), "Q"(n + 1), "Q"(n + 2), "Q"(n + 3), "Q"(n + 4));"#, "registers"),
    ];
    for (statement, complaint) in mistakes {
        let source =
            format!("void f(int n) {{\n  asm(\"nop\");\n  {statement}\n  asm(\"nop\");\n}}\n");
        let sandbox = with_file("a.c", source);
        for level in ["-O0", "-O2"] {
            let said = sandbox.kaleidoc(&[level, "-c", "a.c"]).expect_status(1).stderr;
            assert_contains(&said, &[complaint, "a.c:3:"]);
            assert!(!sandbox.path("a.o").exists());
        }
    }
    let sandbox = with_file("a.c", "asm(\"nop\");\nasm(\".frobnicate\");\nint main(void) {}\n");
    for command in
        [&["a.c"][..], &["-S", "a.c"], &["run", "a.c"], &["--emit", "annotated-asm", "a.c"]]
    {
        assert_contains(
            &sandbox.kaleidoc(command).expect_status(1).stderr,
            &["unknown directive", "a.c:2:"],
        );
    }
}

#[test]
fn assembly_for_other_targets_runs() {
    let adders = [("aarch64", "add %w0, %w1, %2", "x9"), ("riscv64", "addi %0, %1, %2", "t3")];
    for (architecture, instruction, register) in adders {
        let source = format!(
            "_Thread_local int own = 39;\nint main(void) {{ register int n asm(\"{register}\") = own; int sum;\n\
             asm(\"{instruction}\" : \"=r\"(sum) : \"r\"(n), \"I\"(3) : \"x5\"); return sum; }}\n"
        );
        let sandbox = with_file("a.c", source);
        let triple = format!("{architecture}-linux-gnu");
        sandbox.kaleidoc(&["--target", &triple, "-g", "-c", "a.c"]).success();
        sandbox.kaleidoc(&["verify", "a.o"]).success();
        sandbox.run(format!("{triple}-gcc"), &["-static", "a.o"]).success();
        sandbox.run(format!("qemu-{architecture}"), &["a.out"]).expect_status(42);
    }
}

#[test]
fn joined_objects_keep_common_symbols_and_one_property_note() {
    let sandbox = with_file("a.c", "char shared[4]; int main(void) { return shared[0]; }\n");
    sandbox.write("b.c", "char shared[40]; int f(void) { return 1; }\n");
    sandbox
        .kaleidoc(&["-fcommon", "-fcf-protection", "-c", "a.c", "b.c", "-o", "both.o"])
        .success();
    let bytes = sandbox.read("both.o");
    let file = object::File::parse(&*bytes).unwrap();
    let shared = file.symbol_by_name("shared").unwrap();
    assert_eq!((shared.is_common(), shared.size()), (true, 40));
    assert_eq!(file.section_by_name(".note.gnu.property").unwrap().size(), 32);
}

#[test]
fn many_files_go_into_one_text_in_little_memory() {
    let sandbox = Sandbox::new();
    for number in 0..250 {
        sandbox
            .write(format!("f{number}.c"), format!("int f{number}(void) {{ return {number}; }}\n"));
    }
    let script = "ulimit -v 4000000; \"$0\" -j2 --emit llvm-ir f*.c";
    let text = sandbox.run("sh", &["-c", script, crate::support::KALEIDOC]).success().stdout;
    assert_eq!(text.matches("\ndefine ").count(), 250);
}

#[test]
fn a_static_that_no_stop_point_sees_need_not_be_described() {
    let source = "int main(void) {\n  goto done;\n  {\n    static int seen = 7;\n    seen++;\n  }\ndone:\n  return 0;\n}\n";
    let sandbox = with_file("a.c", source);
    for level in ["-O0", "-Og", "-O2"] {
        assert_eq!(build_and_run(&sandbox, &[level, "a.c"]), "");
    }
}
