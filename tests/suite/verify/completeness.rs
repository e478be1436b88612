//! The third tier, on kaleidoc's own output: as it is, and with something taken out.

use super::*;
use crate::support::files_in;

const AREA: Option<&str> = Some("area");

/// Verifies `source` after `edit` has been at the IR that kaleidoc makes of it.
fn edited(source: &str, edit: impl FnOnce(&str) -> String) -> Verdict {
    let sandbox = programs();
    sandbox.write("lie.ll", edit(&run(&sandbox, &format!("kaleidoc -g --emit llvm-ir {source}"))));
    run(&sandbox, &format!("{CLANG} lie.ll"));
    Verdict::of(&sandbox, "a.out")
}

/// The `!N` of the first metadata node that holds `words`.
#[track_caller]
fn node<'a>(ir: &'a str, words: &str) -> &'a str {
    let line = ir.lines().find(|line| line.starts_with('!') && line.contains(words)).unwrap();
    line.split(' ').next().unwrap()
}

/// IR in which the variable `name` is never declared.
fn without_variable(ir: &str, name: &str) -> String {
    let variable = format!(", {}, ", node(ir, &format!("name: \"{name}\"")));
    edit_lines(ir, |line| {
        if line.contains("#dbg_") && line.contains(&variable) { "" } else { line }.to_owned()
    })
}

#[test]
fn unedited_output_passes_every_rule() {
    for source in ["sample.ks", "sample.c"] {
        let verdict = edited(source, str::to_owned).passes();
        assert!(verdict.cases().all(|case| case["status"] == "passed"), "{}", verdict.report);
    }
}

#[test]
fn the_examples_pass_however_they_are_compiled() {
    let sandbox = programs();
    let ways = [
        "-g",
        "-g -Og",
        "-g -O2",
        "-gline-tables-only",
        "-gdwarf-4 -c --target riscv64",
        "-g -c --target aarch64",
    ];
    let mut sources = files_in("examples", "ks");
    sources.retain(|path| path.parent().unwrap().ends_with("examples"));
    sources.push(sandbox.path("sample.c"));
    let mut binaries = String::new();
    for (source, path) in sources.iter().enumerate() {
        for (way, options) in ways.iter().enumerate() {
            let binary = format!("{source}-{way}");
            let arguments: Vec<_> =
                options.split(' ').chain([path.to_str().unwrap(), "-o", &binary]).collect();
            sandbox.kaleidoc(&arguments).success();
            binaries += &format!(" {binary}");
        }
    }
    let verdict = Verdict::of(&sandbox, &format!("--deny all {binaries}")).passes();
    assert_eq!(verdict.statuses("missing-stop"), ["not-checked", "passed"]);
}

#[test]
fn awkward_text_passes_every_rule() {
    let sandbox = Sandbox::new();
    let long = format!("def wide(x){}x + 1\n", " ".repeat(70_000));
    let deep: String = (0..3000).map(|number| format!("var v{number} = {number} in ")).collect();
    sandbox.write("one file.ks", b"\xef\xbb\xbf# caf\xe9\r\ndef unary ~ (v)\r\t0 - v\r\ndef\nmain()\n  if 1then 2else 3\n~4\n");
    sandbox.write(
        "二.ks",
        format!("{long}def deep() {deep}v0\nvar a = 1 in var a = a in a\nmain()\n"),
    );
    sandbox.kaleidoc(&["-g", "one file.ks", "二.ks"]).success();
    Verdict::of(&sandbox, "--deny all --require all a.out").passes();
}

#[test]
fn a_dropped_function() {
    edited("sample.ks", |ir| {
        let mut is_within = false;
        edit_lines(ir, |line| {
            is_within = line.contains("define double @area") || is_within && line != "}";
            match line.split_once(" !dbg ").filter(|_| is_within) {
                Some((code, _)) if line.starts_with("define") => format!("{code} {{"),
                Some((code, _)) => code.trim_end_matches(',').to_owned(),
                None if is_within && line.contains("#dbg_") => String::new(),
                None => line.to_owned(),
            }
        })
    })
    .trips_at("missing-function", (AREA, 3), "not described");
}

#[test]
fn a_function_on_a_line_that_merely_mentions_it() {
    edited("sample.ks", |ir| replace_after(ir, "name: \"area\"", "line: 3", "line: 12")).trips_at(
        "missing-function",
        (AREA, 3),
        "line 12",
    );
}

#[test]
fn parameters_in_the_wrong_order() {
    let swap = |ir: &str| {
        let ir = replace_after(ir, "name: \"area\"", "arg: 2", "arg:  1");
        replace_after(&ir, "name: \"area\"", "arg: 1", "arg: 2")
    };
    edited("sample.ks", swap).trips_at("missing-variable", (AREA, 3), "out of order");
}

#[test]
fn dropped_variables() {
    let without = |source, name| edited(source, |ir| without_variable(ir, name));
    without("sample.ks", "extra").trips_at("missing-variable", (AREA, 5), "variable `extra`");
    without("sample.ks", "height").trips_at("missing-variable", (AREA, 3), "parameter `height`");
    without("sample.c", "lack").trips_at("missing-variable", (AREA, 17), "variable `lack`");
    edited("sample.c", |ir| replace_after(ir, "name: \"origin\"", "origin", "other")).trips_at(
        "missing-variable",
        (None, 7),
        "`origin`",
    );
}

#[test]
fn a_variable_that_is_visible_too_early() {
    edited("sample.ks", |ir| {
        // Everything in the block of `result` moves out into the function.
        let block = format!("scope: {}", node(ir, "line: 4, column: 7)"));
        let function = format!("scope: {}", node(ir, "DISubprogram(name: \"area\""));
        let moved =
            |ir: &str, end| ir.replace(&format!("{block}{end}"), &format!("{function}{end}"));
        moved(&moved(ir, ","), ")")
    })
    .trips_at("variable-scope", (AREA, 4), "`result` (line 4) is visible");
}

#[test]
fn lost_and_misplaced_rows() {
    let moved = |from, to| {
        edited("sample.ks", |ir| {
            edit_locations(ir, "line", |line| if line == from { to } else { line })
        })
    };
    moved(8, 0).trips_at("missing-stop", (AREA, 8), "no statement row");
    moved(8, 12).trips_at("row-outside-function", (AREA, 12), "lines 3 to 10");
    edited("sample.ks", |ir| {
        edit_locations(ir, "line", |line| if (4..12).contains(&line) { 4 } else { line })
    })
    .trips_at("lines-collapsed", (AREA, 3), "all on line 4");
}

#[test]
fn kaleidoscope_from_another_compiler_is_held_against_its_text() {
    let foreign = |ir: &str| replace_after(ir, "producer:", "kaleidoc ", "toy ");
    let verdict = edited("sample.ks", foreign).passes();
    assert_eq!(verdict.statuses("missing-stop"), ["not-checked"]);
    edited("sample.ks", |ir| {
        edit_locations(&foreign(ir), "line", |line| if (4..12).contains(&line) { 3 } else { line })
    })
    .trips_at("lines-collapsed", (AREA, 3), "all on line 3");
}

#[test]
fn sources_that_moved_are_found_through_the_map() {
    let sandbox = programs();
    run(
        &sandbox,
        &format!("kaleidoc -g -ffile-prefix-map={}=/gone sample.ks", sandbox.path("").display()),
    );
    assert_eq!(Verdict::of(&sandbox, "a.out").passes().statuses("missing-stop"), ["not-checked"]);
    Verdict::of(&sandbox, "--source-map /gone=. --require all a.out").passes();
}

#[test]
fn a_variable_of_the_wrong_type() {
    edited("sample.ks", |ir| ir.replace("DW_ATE_float", "DW_ATE_signed")).trips_at(
        "variable-type",
        (Some("binary|>"), 1),
        "`low` is a float",
    );
    edited("sample.c", |ir| replace_after(ir, "name: \"int\"", "size: 32", "size: 16")).trips_at(
        "variable-type",
        (AREA, 9),
        "of 2 bytes",
    );
}

#[test]
fn static_locals_that_hide_each_other_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("hide.c", "int main(void) {\n  static int n = 1;\n  { static int n = 2;\n    n++; }\n  return n;\n}\n");
    run(&sandbox, "kaleidoc -g hide.c");
    Verdict::of(&sandbox, "--require all a.out").passes();
}

#[test]
fn functions_in_headers_are_found_however_their_paths_are_spelled() {
    let sandbox = Sandbox::new();
    sandbox.write("lib/twice.h", "static int twice(int x) {\n  int y = x + x;\n  return y;\n}\n");
    sandbox.write("lib/step.h", "sum++;\n");
    let main = "int main(void) {\n  int sum = twice(1);\n#include \"step.h\"\n  return sum;\n}\n";
    sandbox.write("src/main.c", format!("#include \"../lib/twice.h\"\n{main}"));
    run(&sandbox, "kaleidoc -g -I ./lib/ ./src/main.c -o relative");
    run(
        &sandbox,
        &format!("kaleidoc -gdwarf-4 -Ilib {} -o absolute", sandbox.path("src/main.c").display()),
    );
    Verdict::of(&sandbox, "--deny all --require completeness relative absolute").passes();
}

#[test]
fn what_headers_and_macros_bring_in_is_not_held_against_the_source() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", include_str!("programs/borrowed.c"));
    sandbox.write("body.inc", "int included = a;\nincluded++;\n");
    for level in ["-O0", "-Og", "-O2"] {
        run(&sandbox, &format!("kaleidoc -g {level} a.c"));
        Verdict::of(&sandbox, "--deny all --require missing-function a.out").passes();
    }
}
