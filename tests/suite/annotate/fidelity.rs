//! Annotation changes nothing, and says what is so.

use std::collections::BTreeSet;

use super::{emit, module, object, samples};
use crate::support::{LEVELS, Sandbox, files_in};

/// Two languages and an included file in one program.
const INPUTS: [&str; 2] = ["powers.ks", "tour.c"];

#[test]
fn annotated_ir_is_the_same_module() {
    let sandbox = samples();
    for level in LEVELS {
        for debug in ["-g0", "-g"] {
            let [plain, annotated] = ["llvm-ir", "annotated-ir"]
                .map(|form| emit(&sandbox, &format!("{level} {debug} --emit {form}"), &INPUTS));
            assert!(annotated.contains("| sum = sum + ~i) :") && annotated.contains("| calls++;"));
            assert_eq!(module(&sandbox, &annotated), module(&sandbox, &plain), "{level} {debug}");
        }
    }
}

#[test]
fn annotated_assembly_is_the_same_object() {
    let sandbox = samples();
    let on_x86 = LEVELS.map(|level| ("x86_64", level, ""));
    let others = [
        ("aarch64", "-O0", ""),
        ("aarch64", "-O2", ""),
        ("riscv64", "-Og", " -mattr=+m,+a,+f,+d,+c"),
    ];
    for (target, level, features) in on_x86.into_iter().chain(others) {
        let assembler = format!("llvm-mc-22 -filetype=obj -triple={target}-linux-gnu{features}");
        for debug in ["-g0", "-g"] {
            let [plain, annotated] = ["-S -o -", "--emit annotated-asm"].map(|form| {
                emit(&sandbox, &format!("--target {target} {level} {debug} {form}"), &INPUTS)
            });
            assert!(annotated.contains("| sum = sum + ~i) :") && annotated.contains("| calls++;"));
            let is_same =
                object(&sandbox, &assembler, &annotated) == object(&sandbox, &assembler, &plain);
            assert!(is_same, "{target} {level} {debug}");
        }
    }
}

#[test]
fn text_without_metadata_still_runs() {
    let sandbox = samples();
    emit(&sandbox, "-O1 -g --hide-metadata --emit annotated-asm -o powers.s", &INPUTS);
    emit(&sandbox, "-O1 -g --hide-metadata --emit annotated-ir -o powers.ll", &INPUTS);
    for (compiler, file) in [("cc", "powers.s"), ("clang-22", "powers.ll")] {
        let text = String::from_utf8(sandbox.read(file)).unwrap();
        assert!(
            ["!dbg", "#dbg", ".loc\t", ".debug_"].iter().all(|it| !text.contains(it)),
            "{text}"
        );
        sandbox.run(compiler, &[file]).success();
        assert_eq!(
            sandbox.run(sandbox.path("a.out"), &[]).success().stderr,
            "Evaluated to 30.000000\n"
        );
    }
}

/// Real records and the twin's are read by different code, which must agree.
#[test]
fn annotations_do_not_depend_on_g() {
    let sandbox = samples();
    // At `-Og`, `-g` keeps functions and lines that would otherwise go.
    for level in LEVELS.into_iter().filter(|&level| level != "-Og") {
        for input in ["shadow.ks", "tour.c"] {
            let words = format!("{level} --emit annotated-ir --hide-metadata");
            let [without, with] =
                ["-g0", "-g"].map(|debug| emit(&sandbox, &words, &[debug, input]));
            snapbox::assert_data_eq!(without, snapbox::Data::text(with).raw());
        }
    }
}

#[test]
fn every_instruction_has_a_counterpart_in_the_twin() {
    let sandbox = Sandbox::new();
    let programs = files_in("tests/c/programs", "c").into_iter().chain(files_in("examples", "ks"));
    // Each program is tried at two levels, and each level on several programs.
    for (program, level) in programs.zip(LEVELS[1..].iter().cycle()) {
        for words in
            ["-O0 --emit annotated-ir".to_owned(), format!("{level} -g --emit annotated-asm")]
        {
            let text = emit(&sandbox, &words, &[program.to_str().unwrap()]);
            assert!(
                text.contains("stop point") && !text.contains("source unknown"),
                "{words} {program:?}"
            );
        }
    }
}

/// With `-g`, the join here gets rows of its own, and at `-Og` the dead line gets an anchor.
#[test]
fn the_twin_has_the_code_that_is_there_only_for_debuggers() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "dead.ks",
        "extern g(x);\ndef f(c x)\n  x = (if c then g(1)\n  else g(2)) : g(x) :\n  (if 0 then g(4) else 0) :\n  if 0 then\n    g(5) : g(6)\n  else 3;\n",
    );
    for options in ["-O0 -g", "-Og -g0", "-Og -gline-tables-only", "-Og -gdwarf-4"] {
        for form in ["annotated-ir", "annotated-asm"] {
            let text = emit(&sandbox, &format!("{options} --emit {form}"), &["dead.ks"]);
            assert!(!text.contains("source unknown"), "{text}");
            assert_eq!(text.contains("| g(5) : g(6)"), options != "-Og -g0", "{text}");
        }
    }
}

/// A call through a parameter earns the inliner a bonus, which comes too late in some of these.
#[test]
fn listening_for_remarks_does_not_change_what_is_inlined() {
    let sandbox = Sandbox::new();
    let pair = |n| {
        let work = "work(1);".repeat(n);
        format!(
            "void f{n}(void (*then)(int)) {{ {work} then(0); }}\n\
             void g{n}(int rare) {{ if (__builtin_expect(rare, 0)) f{n}(small); }}\n"
        )
    };
    let pairs: String = (0..6).map(pair).collect();
    sandbox.write("a.c", format!("void work(int);\nvoid small(int n) {{ work(n); }}\n{pairs}"));
    let text = emit(&sandbox, "-O2 --emit annotated-ir", &["a.c"]);
    assert!(text.contains("f3 not inlined into g3") && !text.contains("source unknown"), "{text}");
}

/// The line table is what a debugger reads, and comes from the real build, not from the twin.
#[test]
fn each_stop_point_starts_a_row_of_the_line_table() {
    let sandbox = samples();
    for level in ["-O0", "-Og"] {
        let text =
            emit(&sandbox, &format!("{level} -g --emit annotated-asm --function squares"), &INPUTS);
        let mut row = None;
        let mut stops = Vec::new();
        for line in text.lines() {
            if let Some(operands) = line.strip_prefix("\t.loc\t") {
                row = Some(operands.split(' ').skip(1).take(2).collect::<Vec<_>>().join(":"));
            } else if line.ends_with("stop point") {
                stops.push(row.take().unwrap());
            }
        }
        let inlined = if level == "-Og" { " 4:3" } else { "" };
        assert_eq!(stops.join(" "), format!("7:7 8:4 9:5{inlined} 8:15 10:3"));
    }
}

/// From `-O1` up the real build locates each expression too, so it can vouch for the twin.
#[test]
fn optimised_code_is_annotated_with_the_line_that_a_debugger_gets() {
    let sandbox = Sandbox::new();
    let mut count = 0;
    for program in files_in("examples", "ks") {
        let text = emit(
            &sandbox,
            "-O2 -g --target x86_64 --emit annotated-asm",
            &[program.to_str().unwrap()],
        );
        let mut row = "0";
        let mut calls = "";
        let mut shown = None;
        for line in text.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                // With column 0, LLVM has merged two places, and we show the call that holds both.
                [".loc", _, _, "0", ..] => row = "0",
                [".loc", _, number, ..] => {
                    row = number;
                    calls = line.split_once("@[").map_or("", |(_, calls)| calls);
                }
                // Where a pass has taken the location away, we know better than the debugger.
                ["#", "|", .., "shared"] => shown = None,
                ["#", number, "|", ..] => shown = Some(number),
                [mnemonic, ..] if mnemonic.starts_with(char::is_lowercase) && row != "0" => {
                    if let Some(shown) = shown.take() {
                        // Inlined code whose own line is in doubt is shown as part of its call.
                        let is_call = calls.contains(&format!(":{shown}:"));
                        assert!(shown == row || is_call, "{program:?}: {line}: {shown}, not {row}");
                        count += 1;
                    }
                }
                [first, ..] if !first.starts_with(['#', '.']) => shown = None,
                _ => {}
            }
        }
    }
    assert!(count > 50, "only {count} runs of instructions were found");
}

#[test]
fn gdb_finds_each_variable_in_the_slot_that_is_named() {
    let sandbox = samples();
    let text =
        emit(&sandbox, "--target x86_64 --emit annotated-asm --function total", &["shadow.ks"]);
    let slots = text.lines().filter_map(|line| line.strip_suffix("(%rbp)")?.split_once(" is in "));
    let named: BTreeSet<_> = slots
        .map(|(name, offset)| format!("{} {offset}", name.split(' ').nth(3).unwrap()))
        .collect();
    emit(&sandbox, "--target x86_64 -g -c", &["shadow.ks"]);
    let scope =
        sandbox.run("gdb", &["-nx", "-batch", "-ex", "info scope 7", "shadow.o"]).success().stdout;
    let symbols = scope.split("Symbol ").skip(1).map(|symbol| {
        let offset = symbol
            .split_once("DW_OP_fbreg ")
            .map_or_else(|| symbol.split_once("$rbp offset 0+").unwrap().1, |it| it.1);
        format!(
            "{} {}",
            symbol.split(' ').next().unwrap(),
            offset.split([',', ' ', '\n']).next().unwrap()
        )
    });
    assert_eq!(named.len(), 5);
    assert_eq!(named, symbols.collect());
}

#[test]
fn functions_of_one_name_keep_their_own_source() {
    let sandbox = Sandbox::new();
    for (file, variable) in [("a", "apple"), ("b", "berry")] {
        let text = format!(
            "static int f(int {variable}) {{ return -{variable}; }}\nint {file}(void) {{ return f(1); }}\n"
        );
        sandbox.write(format!("{file}.c"), text);
    }
    for form in ["annotated-ir", "annotated-asm"] {
        let text = emit(&sandbox, &format!("--emit {form} --function f"), &["a.c", "b.c"]);
        let (first, second) = text.split_once("f, from b.c:1").unwrap();
        assert!(first.contains("apple is in ") && !first.contains("berry"), "{text}");
        assert!(second.contains("berry is in ") && !second.contains("apple"), "{text}");
    }
}

/// Applies every diff in turn, so a change that was missed or misread cannot go unseen.
#[test]
fn the_changes_add_up_to_the_optimised_function() {
    let sandbox = samples();
    for (level, function) in [("-Og", "squares"), ("-O2", "main"), ("-O3", "classify")] {
        let words = format!("{level} --function {function}");
        let changes = emit(&sandbox, &format!("{words} --print-changes"), &INPUTS);
        let mut lines: Vec<Option<&str>> = Vec::new();
        let mut at = 0;
        for line in changes.lines().map(|line| if line.is_empty() { " " } else { line }) {
            if let Some((_, range)) = line.strip_prefix("@@ ").and_then(|it| it.split_once('+')) {
                at = range.split([',', ' ']).next().unwrap().parse::<usize>().unwrap() - 1;
            }
            lines.resize(lines.len().max(at + 1), None);
            match line.split_at(1) {
                ("+", text) => lines.insert(at, Some(text)),
                ("-", text) => assert!(lines.remove(at).is_none_or(|old| old == text), "{line}"),
                (" ", "") => {}
                (" ", text) => {
                    assert!(lines[at].replace(text).is_none_or(|old| old == text), "{line}")
                }
                _ => {}
            }
            at += usize::from(line.starts_with(['+', ' ']));
        }
        let result =
            emit(&sandbox, &format!("{words} --emit annotated-ir --hide-metadata"), &INPUTS);
        assert!(lines.iter().flatten().count() > 5);
        // A dump between two passes knows nothing of the other passes.
        let is_history = |line: &&str| {
            line.contains(" remark on ")
                || line.contains(" has no code") && !line.ends_with("never reached")
        };
        let result = result.lines().filter(|line| !is_history(line));
        for (patched, real) in lines.iter().zip(result) {
            let real: Vec<_> = real.split(' ').filter(|word| !word.starts_with('#')).collect();
            let is_lost = |text: &str| text.contains(" is lost");
            let is_same =
                |it: &str| it == real.join(" ") || is_lost(it) && is_lost(&real.join(" "));
            assert!(patched.is_none_or(is_same), "{patched:?} {real:?}");
        }
    }
}
