//! What the text forms say of optimised code: who made it, and which pass took the rest.

use super::{emit, samples};
use crate::support::{Sandbox, assert_contains};

#[track_caller]
fn annotated(sandbox: &Sandbox, words: &str) -> String {
    emit(sandbox, words, &["--target", "x86_64", "--hide-metadata"])
}

/// The source that the first instruction with `wanted` stands under, and how it is underlined.
#[track_caller]
fn credit<'t>(text: &'t str, wanted: &str) -> [&'t str; 2] {
    let is_comment = |line: &&str| line.trim_start().starts_with(['#', ';']);
    let above = text.lines().take_while(|line| is_comment(line) || !line.contains(wanted));
    let above: Vec<_> = above.collect();
    assert!(above.len() < text.lines().count(), "no {wanted} in {text}");
    let mut excerpts = above.into_iter().rev().filter_map(|line| line.split_once(" | "));
    let underline = excerpts.next().unwrap().1;
    let source = excerpts.find(|(gutter, _)| !gutter.ends_with(' ')).unwrap().1;
    [source, underline]
}

#[test]
fn an_arm_keeps_its_instructions_when_its_branch_goes() {
    let sandbox = samples();
    for level in ["-O1", "-O2"] {
        let words = format!("{level} --function computed arms.ks --emit");
        let ir = annotated(&sandbox, &format!("{words} annotated-ir"));
        let assembly = annotated(&sandbox, &format!("{words} annotated-asm"));
        assert!(ir.contains("select"), "{ir}");
        for (text, product, sum) in [(&ir, "fmul", "fadd"), (&assembly, "mulsd", "addsd")] {
            assert_eq!(credit(text, product), ["a * 2.5", "^^^^^^^ moved or shared"]);
            assert_eq!(credit(text, sum), ["b + 7;", "^^^^^ moved or shared"]);
        }
    }
}

#[test]
fn an_arm_without_instructions_names_the_line_that_it_was_merged_into() {
    let sandbox = samples();
    for form in ["annotated-ir", "annotated-asm"] {
        assert_contains(
            &annotated(&sandbox, &format!("-O2 --emit {form} arms.ks loops.c")),
            &[
                "line 9 has no code: merged into line 11 by SimplifyCFGPass",
                "line 15 has no code: removed by SROAPass, and its branch merged into line 14 by",
                "line 20 has no code: removed by SROAPass, and its branch merged into line 19 by",
            ],
        );
    }
}

/// The code generator moves this addition back under a branch.
#[test]
fn an_instruction_keeps_its_source_through_code_generation() {
    let text = annotated(&samples(), "-O2 --emit annotated-asm --function shared arms.ks");
    assert_eq!(credit(&text, "addsd"), ["printd(a + 1);", "       ^^^^^ moved or shared"]);
}

#[test]
fn a_return_is_no_part_of_the_last_expression() {
    let sandbox = samples();
    for (form, sum, end) in [("annotated-ir", "fmul", "ret "), ("annotated-asm", "mulsd", "retq")] {
        let text = annotated(&sandbox, &format!("--emit {form} --function unary~ powers.ks"));
        assert_eq!(credit(&text, sum), ["x * x;", "^^^^^"]);
        assert_eq!(credit(&text, end), ["x * x;", "~~~~~ is returned"]);
    }
}

#[test]
fn a_function_comes_with_its_constants() {
    let sandbox = samples();
    sandbox.write("a.ks", "def f(x) x * 2.5123;\n");
    for target in ["x86_64", "riscv64"] {
        let words = format!("-O2 --target {target} --emit annotated-asm --function f");
        let text = emit(&sandbox, &words, &["a.ks"]);
        assert!(
            text.contains("\n.LCPI0_0:\n") && text.matches("# double 2.512").count() >= 2,
            "{text}"
        );
    }
    sandbox.write("a.c", "int puts(const char *);\nint f(void) { return puts(\"# one\"); }\n");
    let text = annotated(&sandbox, "--emit annotated-asm --function f a.c");
    assert_contains(&text, &["# \"# one\"\n", "\t.asciz\t\"# one\"\n"]);
}

#[test]
fn an_inlined_function_is_shown_by_its_copies_with_their_calls() {
    let text = annotated(&samples(), "-O1 --emit annotated-asm --function shift loops.c");
    assert_contains(
        &text,
        &[
            "# shift has no code of its own: it is inlined into sum\n",
            "# shift, inlined into sum, from loops.c:4\n",
            "shift is inlined into halve for `shift(value)`, line 11\n",
            "halve is inlined into sum for `halve(k)`, line 8\n",
        ],
    );
    let instructions = text.lines().filter_map(|line| line.strip_prefix('\t'));
    let instructions: Vec<_> = instructions.filter(|line| !line.starts_with('#')).collect();
    assert_eq!(instructions, ["sarl\t%edx"]);
}

#[test]
fn code_from_a_macro_shows_the_token_that_made_it() {
    let sandbox = samples();
    for level in ["-O0", "-O1"] {
        let text = annotated(&sandbox, &format!("{level} --emit annotated-ir loops.c"));
        let chain = "        ^ from TIMES (loops.h:1), from SQUARE (loops.h:2)";
        assert_eq!(credit(&text, " = mul "), ["((a[i]) * (a[i]))", chain]);
    }
}

#[test]
fn remarks_stand_on_their_lines() {
    let sandbox = samples();
    let text = annotated(&sandbox, "-O2 --emit annotated-asm loops.c");
    assert_contains(
        &text,
        &[
            "remark on line 7: vectorized loop (vectorization width: 4",
            "remark on line 8: halve inlined into sum with (cost=",
            "remark on line 13: loop not vectorized: call instruction cannot be vectorized",
            "remark on line 14: opaque not inlined into chase because",
        ],
    );
    assert!(!text.contains("callsite"), "{text}");
    assert!(!annotated(&sandbox, "--emit annotated-asm loops.c").contains("remark"));
}

#[test]
fn what_is_gone_names_the_pass_that_took_it() {
    let sandbox = samples();
    assert_contains(
        &annotated(&sandbox, "-O2 --emit annotated-asm --function sum loops.c"),
        &["line 5 has no code: removed by SROAPass", "line 6 has no code: removed by EarlyCSEPass"],
    );
    sandbox.write(
        "a.ks",
        "def f(x)\n  var y = x * x, z = printd(y) in\n  printd(z) :\n  z = x * 5 :\n  printd(1);\n\
         def g(x)\n  var unused = x * 3 in x;\n",
    );
    sandbox.write("colon.ks", "def binary : 1 (a b) b;\n");
    assert_contains(
        &annotated(&sandbox, "-O2 --emit annotated-asm colon.ks a.ks"),
        &[
            "y is unavailable: dropped by register allocation",
            "z is unavailable: dropped by EarlyCSEPass",
            "unused is lost in EarlyCSEPass",
        ],
    );
}

#[test]
fn two_levels_stand_side_by_side_under_each_line() {
    let text = annotated(&samples(), "--compare -O0 -O2 --function pick loops.c");
    let under = |line: &str| {
        let rows = text.split_once(line).unwrap().1.lines().skip(1);
        let rows = rows.map_while(|row| row.split_once("  :"));
        rows.fold([String::new(), String::new()], |[left, right], row| {
            [left + row.0, right + row.1]
        })
    };
    let [left, right] = under("19 | if (c > 3)");
    assert!(left.contains("jle") && right.contains("cmov"), "{text}");
    let [left, right] = under("20 | x = 1;");
    assert!(left.contains("$1,") && right.contains("no code: removed by SROAPass"), "{text}");
}

/// Each level has options of LLVM's and macros of its own, and one process must not mix them up.
#[test]
fn a_compared_level_has_the_code_that_it_has_alone() {
    let sandbox = samples();
    let text = String::from_utf8(sandbox.read("tour.c")).unwrap();
    sandbox
        .write("tour.c", text + "#ifdef __OPTIMIZE__\nint extra(int n) { return -n; }\n#endif\n");
    let right_side = |levels: &str| {
        let text = annotated(&sandbox, &format!("--compare {levels} tour.c"));
        let cells = text.lines().filter_map(|row| Some(row.split_once("  : ")?.1.to_owned()));
        cells.collect::<Vec<_>>()
    };
    let alone = right_side("-O2 -O2");
    assert!(alone.iter().any(|cell| cell.contains("negl")), "{alone:?}");
    assert_eq!(right_side("-Og -O2"), alone);
}

#[test]
fn a_variable_may_hold_the_address_of_a_string() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.c",
        "int puts(const char *);\nint f(void) { char *s = \"a\"; puts(s); return puts(s) + 1; }",
    );
    let text = annotated(&sandbox, "-O2 --emit annotated-asm a.c");
    assert!(text.contains("s is ") && !text.contains("s is lost"), "{text}");
}
