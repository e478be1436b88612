//! What real toolchains emit in good faith gives no error.

use super::*;

const LEVELS: [&str; 4] = ["-O0 -gdwarf-4", "-O0 -gdwarf-5", "-O2 -gdwarf-4", "-O2 -gdwarf-5"];

/// Passes, and was really read: a verifier that gave up would also find no error.
#[track_caller]
fn assert_sound(sandbox: &Sandbox, binaries: &[String]) -> Verdict {
    let verdict = Verdict::of(sandbox, &format!("--stats {}", binaries.join(" "))).passes();
    for rule in
        ["section", "reference", "range-nesting", "line-program", "unwind-coverage", "stack-slot"]
    {
        assert_eq!(verdict.statuses(rule), ["passed"], "{rule}");
    }
    for suite in verdict.report["suites"].as_array().unwrap() {
        let total = &suite["statistics"]["total"];
        assert!(
            total["lines"].as_u64() > Some(3)
                && total["variables_with_location"].as_u64() > Some(2),
            "{total}"
        );
    }
    verdict
}

/// Each object, and what each linker makes of them, at each level.
fn check_compiler(compile: &[&str], driver: &str) {
    let sandbox = programs();
    let mut binaries = Vec::new();
    for (level, options) in LEVELS.iter().enumerate() {
        let objects: Vec<_> = (0..compile.len()).map(|part| format!("{level}-{part}.o")).collect();
        for (command, object) in compile.iter().zip(&objects) {
            run(
                &sandbox,
                &format!("{command} {options} -ffunction-sections -fdata-sections -c -o {object}"),
            );
        }
        for linker in ["bfd", "lld"] {
            let objects = objects.join(" ");
            let binary = format!("{level}-{linker}");
            run(
                &sandbox,
                &format!("{driver} -fuse-ld={linker} -Wl,--gc-sections {objects} -o {binary}"),
            );
            binaries.push(binary);
        }
        binaries.extend(objects);
    }
    let verdict = assert_sound(&sandbox, &binaries);
    assert_eq!(verdict.statuses("declaration-name"), ["passed"]);
    // Optimisers do overlay a variable that is not yet in use. Nothing else deserves even a warning.
    let noise: Vec<_> =
        verdict.findings().filter(|finding| finding["rule"] != "stack-slot").collect();
    assert!(noise.is_empty(), "{noise:#?}");
}

#[test]
fn gcc() {
    check_compiler(&["gcc awkward.c"], CLANG);
}

#[test]
fn clang() {
    check_compiler(&["clang-22 awkward.c"], CLANG);
}

#[test]
fn gcc_for_cpp() {
    check_compiler(
        &["g++ -std=c++20 -DENTRY=main awkward.cpp", "g++ -std=c++20 -DENTRY=other awkward.cpp"],
        "clang++-22",
    );
}

#[test]
fn clang_for_cpp() {
    let compile =
        ["main", "other"].map(|entry| format!("clang++-22 -std=c++20 -DENTRY={entry} awkward.cpp"));
    check_compiler(&[&compile[0], &compile[1]], "clang++-22");
}

#[test]
fn rustc() {
    let sandbox = programs();
    sandbox.write("awkward.rs", sandbox.read("awkward.rs.txt"));
    run(&sandbox, "rustc -g awkward.rs -o plain");
    run(&sandbox, "rustc -g -O -Cdwarf-version=5 --emit obj awkward.rs -o optimised.o");
    let verdict = assert_sound(&sandbox, &["plain".into(), "optimised.o".into()]);
    // The standard library's sources are not where it was built.
    assert!(verdict.statuses("line-exists").contains(&"not-checked"));
}

#[test]
fn other_ways_to_build() {
    let sandbox = programs();
    let ways = [
        "gcc -gz",
        "gcc -gz=zlib-gnu -c",
        "gcc -O2 -shared -fPIC",
        "gcc -O2 -flto",
        "gcc -O2 -gsplit-dwarf -gdwarf-4",
        "gcc -save-temps",
        "gcc -gdwarf-2 -gdwarf64",
        "gcc -fno-asynchronous-unwind-tables",
        "gcc -fdebug-types-section -c",
        "clang-22 -gz=zstd -c",
        "clang-22 -O2 -gsplit-dwarf",
        "clang-22 -O2 -gdwarf-3",
        "clang-22 -ffunction-sections -fuse-ld=lld -Wl,--icf=all",
    ];
    let binaries: Vec<_> = (0..ways.len()).map(|way| format!("way{way}")).collect();
    for (command, binary) in ways.iter().zip(&binaries) {
        run(&sandbox, &format!("{command} -g awkward.c -o {binary}"));
    }
    assert_sound(&sandbox, &binaries);
}

#[test]
fn objects_for_other_targets() {
    let sandbox = programs();
    let targets = [
        "aarch64-linux-gnu",
        "riscv64-linux-gnu",
        "i386-linux-gnu",
        "powerpc64-linux-gnu",
        "thumbv7m-none-eabi",
    ];
    let mut objects = Vec::new();
    for target in targets {
        for (level, options) in LEVELS.iter().enumerate() {
            objects.push(format!("{target}-{level}.o"));
            run(
                &sandbox,
                &format!("{CLANG} --target={target} {options} -c portable.c -o {target}-{level}.o"),
            );
        }
    }
    assert_eq!(assert_sound(&sandbox, &objects).findings().count(), 0);
}

#[test]
fn an_object_whose_addresses_are_narrower_than_its_elf() {
    let sandbox = programs();
    run(&sandbox, &format!("{CLANG} --target=avr -g -D_Thread_local= -c portable.c -o avr.o"));
    let verdict = assert_sound(&sandbox, &["avr.o".to_owned()]);
    // clang writes no unwind tables for it.
    assert!(verdict.findings().all(|finding| finding["rule"] == "unwind-coverage"));
}

#[test]
fn line_directives_make_lines_uncertain() {
    let sandbox = Sandbox::new();
    sandbox
        .write("parser.c", "#line 500\nint main(void) {\n  int state = 0;\n  return state;\n}\n");
    run(&sandbox, &format!("{CLANG} -g parser.c"));
    assert!(
        Verdict::of(&sandbox, "a.out")
            .passes()
            .findings()
            .any(|finding| finding["rule"] == "line-exists")
    );
    Verdict::of(&sandbox, "--deny line-exists a.out").trips("line-exists");
}

#[test]
fn split_dwarf_is_read_if_it_is_there() {
    let sandbox = programs();
    run(&sandbox, &format!("{CLANG} -g -gsplit-dwarf -c sample.c"));
    run(&sandbox, &format!("{CLANG} sample.o"));
    run(&sandbox, "llvm-dwp-22 sample.dwo -o package");
    std::fs::remove_file(sandbox.path("sample.dwo")).unwrap();
    assert_eq!(Verdict::of(&sandbox, "a.out").passes().statuses("stack-slot"), ["not-checked"]);
    sandbox.write("a.out.dwp", sandbox.read("package"));
    assert_sound(&sandbox, &["a.out".into()]);
}

#[test]
fn a_debug_link_is_followed() {
    let sandbox = programs();
    run(&sandbox, "gcc -g sample.c");
    run(&sandbox, "objcopy --only-keep-debug a.out a.debug");
    run(&sandbox, "objcopy --strip-debug --add-gnu-debuglink=a.debug a.out");
    assert_sound(&sandbox, &["a.out".into()]);
    assert_eq!(
        Verdict::of(&sandbox, "a.debug").passes().statuses("unwind-coverage"),
        ["not-checked"]
    );
    run(&sandbox, "gcc -g -O1 sample.c -o a.debug");
    let verdict = Verdict::of(&sandbox, "a.out");
    assert!(verdict.trips("no-dwarf")["message"].as_str().unwrap().contains("another build"));
}

#[test]
fn each_member_of_an_archive_is_verified() {
    let sandbox = programs();
    run(&sandbox, "gcc -g -c sample.c");
    run(&sandbox, "gcc -c portable.c");
    run(&sandbox, "ar rc both.a sample.o portable.o");
    let verdict = Verdict::of(&sandbox, "both.a");
    assert_eq!(verdict.report["suites"][1]["name"], "both.a(portable.o)");
    assert_eq!(verdict.statuses("no-dwarf"), ["failed", "passed"]);
}

#[test]
fn an_archive_of_clean_members_has_one_summary() {
    let sandbox = programs();
    sandbox.write("lib.rs", "pub fn twice(x: u32) -> u32 { x << 1 }");
    run(&sandbox, "rustc -g --crate-type rlib lib.rs");
    run(&sandbox, "gcc -g -c sample.c portable.c");
    run(&sandbox, "ar q liblib.rlib sample.o portable.o");
    let text = run(&sandbox, "kaleidoc verify liblib.rlib");
    let summaries: Vec<_> = text.lines().filter(|line| line.contains(" passed")).collect();
    assert!(matches!(summaries[..], [only] if only.ends_with("(3 members)")), "{text}");
}

#[test]
fn objects_that_rightly_have_no_dwarf_are_not_checked() {
    let sandbox = programs();
    sandbox.write("empty.c", "");
    for (command, reason) in [
        ("clang-22 -flto sample.c", "LLVM bitcode"),
        ("gcc -flto sample.c", "GCC's LTO code"),
        ("clang-22 empty.c", "no code or data"),
    ] {
        run(&sandbox, &format!("{command} -g -c -o it.o"));
        assert!(run(&sandbox, "kaleidoc verify it.o").contains(reason));
        Verdict::of(&sandbox, "--require structure it.o").trips("no-dwarf");
    }
}

#[test]
fn pragmas_coroutines_and_sections_of_blocks() {
    let sandbox = programs();
    let corpus = checkout("tests/corpus");
    for name in ["threads.c", "library.cpp"] {
        let text = std::fs::read_to_string(corpus.join(name)).unwrap();
        sandbox.write(name, text);
    }
    run(&sandbox, "gcc -g -fopenmp -c threads.c -o gcc.o");
    run(&sandbox, "clang-22 -g -fopenmp -c threads.c -o clang.o");
    run(&sandbox, "g++ -g -std=c++20 -c library.cpp");
    run(&sandbox, "clang-22 -g -fbasic-block-sections=all awkward.c");
    Verdict::of(&sandbox, "--deny declaration-name gcc.o clang.o library.o a.out").passes();
}

#[test]
fn a_function_compiled_without_debug_information_is_not_checked() {
    let sandbox = programs();
    sandbox.write("bare.c", "int bare(void) { return 1; }");
    run(&sandbox, "gcc -c bare.c");
    run(&sandbox, "gcc -g sample.c bare.o");
    assert!(
        run(&sandbox, "kaleidoc verify a.out")
            .contains("no debug information: bare [line-coverage]")
    );
}

#[test]
fn sources_pass_however_they_were_saved() {
    let sandbox = programs();
    let clean = String::from_utf8(sandbox.read("sample.c")).unwrap().replace("    ", "\t");
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}int first(int größe) {{ return /* 日本 */ größe; }}\n{clean}")
            .into_bytes(),
        [b"int first(int x) { /* caf\xe9 */ return x; }\n", clean.trim_end().as_bytes()].concat(),
    ];
    let mut objects = String::new();
    for (number, variant) in variants.iter().enumerate() {
        sandbox.write(format!("{number}.c"), variant);
        for compiler in ["gcc", CLANG] {
            run(&sandbox, &format!("{compiler} -g -c {number}.c -o {number}-{compiler}.o"));
            objects += &format!(" {number}-{compiler}.o");
        }
    }
    Verdict::of(&sandbox, &format!("--deny all --require line-exists {objects}")).passes();
}

#[test]
fn an_optimiser_may_leave_one_line_of_a_body() {
    let sandbox = programs();
    sandbox.write(
        "one.c",
        "volatile int a, b, c, *volatile p;
static __attribute__((noinline)) int only(int x) {
    int unused = 1;
    for (int i = 0; i < 2; i++)
        unused = i;
    if ((a = *p + x) + (b = *p * x) + (c = a - b))
        return 0;
    else
        return 0;
}
int main(int n, char **v) { only(n); }
",
    );
    run(&sandbox, "kaleidoc -O2 -g -w one.c");
    Verdict::of(&sandbox, "--deny lines-collapsed a.out").passes();
}

#[test]
fn kaleidoc_keeps_a_slot_for_a_variable_that_is_not_yet_used() {
    let sandbox = programs();
    sandbox.write(
        "slots.c",
        "void use(int *);
void both(int early) {
    int outer[8];
    if (early) {
        int inner[8];
        use(inner);
    }
    use(outer);
}
",
    );
    run(&sandbox, "kaleidoc -O2 -g -c slots.c");
    Verdict::of(&sandbox, "--deny stack-slot slots.o").passes();
}
