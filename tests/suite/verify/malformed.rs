//! Faults planted in DWARF that is written by hand, or changed in one place. One rule finds each.

use super::*;

const ABBREVIATIONS: &str = "
  .byte 1, 0x11, 1,  3, 8,  0, 0                            # unit: name
  .byte 2, 0x24, 0,  3, 8,  0x0b, 0x0b,  0x3e, 0x0b,  0, 0  # base type: name, size, encoding
  .byte 3, 0x34, 0,  3, 8,  0x49, 0x13,  2, 0x18,  0, 0     # variable: name, type, location";

/// A unit with `int`, a variable `first`, and `entries`, which may use `abbreviation` as number 4.
fn unit(abbreviation: &str, entries: &str) -> Verdict {
    let sandbox = Sandbox::new();
    let text = format!(
        ".section .debug_abbrev {ABBREVIATIONS}
  .byte 4, {abbreviation}, 0, 0, 0
.section .debug_info
unit: .long end - unit - 4; .short 5; .byte 1, 8; .long 0
  .byte 1; .asciz \"made.c\"
int: .byte 2; .asciz \"int\"; .byte 4, 5
first: .byte 3; .asciz \"first\"; .long int - unit; .byte 1, 0x50
  {entries}
  .byte 0
end:
"
    );
    run(sandbox.write("made.s", text), "gcc -c made.s");
    Verdict::of(&sandbox, "made.o")
}

fn location(bytes: &str) -> Verdict {
    let variable = ".byte 3; .asciz \"x\"; .long int - unit";
    unit("0x34, 0", &format!("{variable}; .byte 2f - 1f; 1: .byte {bytes}; 2:"))
}

/// sample.c by way of clang's assembly, with `old` made `new` after `anchor`.
fn sample(options: &str, anchor: &str, old: &str, new: &str) -> Verdict {
    let sandbox = programs();
    let text = run(&sandbox, &format!("{CLANG} -g {options} -S sample.c -o -"));
    run(sandbox.write("lie.s", replace_after(&text, anchor, old, new)), "clang-22 -c lie.s");
    Verdict::of(&sandbox, "lie.o")
}

#[test]
fn attributes_of_the_wrong_class() {
    unit("0x34, 0, 0x3f, 0x0c", ".byte 4, 1").passes();
    unit("0x34, 0, 0x3f, 8", ".byte 4; .asciz \"yes\"").trips_only("attribute-form", "external");
    unit("0x34, 0, 0x88, 1, 8", ".byte 4; .asciz \"8\"").trips_only("attribute-form", "alignment");
    unit("0x34, 0, 0x3f, 0x19, 0x3f, 0x19", "").trips_only("attribute-form", "twice");
}

#[test]
fn values_that_mean_nothing() {
    let encoding = |value| unit("0x34, 0", &format!(".byte 2; .asciz \"t\"; .byte 4, {value}"));
    encoding(0).trips_only("attribute-value", "DW_AT_encoding cannot be 0x0");
    encoding(0x80).passes();
    unit("0x34, 0, 0x32, 0x0b", ".byte 4, 9").trips_only("attribute-value", "accessibility");
}

#[test]
fn entries_out_of_place() {
    unit("0x05, 0", ".byte 4").trips_only("entry-place", "formal_parameter cannot lie");
    unit("0x48, 0", ".byte 4").trips_only("entry-place", "call_site cannot lie");
}

#[test]
fn expressions_against_the_standard() {
    location("0x35, 0xa8, int - unit, 0x9f").passes();
    location("0x35, 0xa8, first - unit, 0x9f").trips_only("reference", "not of a DW_TAG_base_type");
    location("0x35, 0xa6, 2, int - unit, 0x9f").trips_only("reference", "its type has 4");
    location("0x50, 0x93, 2, 0x93, 2").passes();
    for (bytes, words) in [
        ("0x35, 0x94, 99, 0x9f", "of 99 bytes"),
        ("0x50, 0x93, 2, 0x51", "after its last DW_OP_piece"),
        ("0x35, 0x13, 0x93, 4", "has no location for DW_OP_piece"),
        ("0xa5, 0, 0, 0x9f", "with no type"),
        ("0xa3, 0, 0x9f", "of no register"),
        ("0xa3, 1, 0x22, 0x9f", "too few operands"),
    ] {
        location(bytes).trips_only("location-expression", words);
    }
    let argument = unit("0x34, 0, 0x7e, 0x18", ".byte 4, 3, 0x35, 0x94, 16").passes();
    assert_eq!(argument.findings().count(), 1);
    // A bound starts with an empty stack, and a procedure with its caller's.
    unit("0x21, 0, 0x37, 0x18", ".byte 4, 1, 0x06")
        .trips_only("location-expression", "DW_AT_count");
    unit("0x36, 0, 2, 0x18", ".byte 4, 1, 0x06").passes();
}

#[test]
fn what_belongs_to_a_vendor_is_not_checked() {
    let verdict = unit("0x34, 0, 0x11, 0x81, 0x40", ".byte 4, 0, 0, 0, 0, 0").passes();
    assert_eq!(verdict.statuses("entry-tree"), ["not-checked"]);
    unit("0x34, 0, 0x11, 0x7f", ".byte 4, 0").trips("entry-tree");
}

#[test]
fn a_header_of_another_kind_of_unit() {
    sample("", "DWARF version number", ".byte\t1", ".byte 3").trips_only("unit-header", "header");
}

#[test]
fn a_string_offset_that_no_entry_uses() {
    let table = ".pushsection .debug_str_offsets; .long 8; .short 5, 0; .long 77; .popsection";
    unit("0x34, 0", table).trips_only("string", "0x4d");
}

#[test]
fn a_wrong_name_index() {
    let index = |anchor, old, new| sample("-gpubnames", anchor, old, new);
    assert_eq!(index(".debug_names", ".long", ".long").passes().statuses("name-index"), ["passed"]);
    index("# Bucket 0", "\t.long\t2090499946", "\t.long\t2090499946+7*8*9*5")
        .trips_only("name-index", "`main` where its hash does not lead");
    let last_zero = "\t.byte\t0                               # End of abbrev list";
    index(".Lnames_abbrev_start0:", last_zero, "").trips_only("name-index", "do not end");
    let moved = index(".Lnames_entries0:", "\t.long\t35 ", "\t.long\t36 ");
    moved.trips_only("name-index", "where no entry starts");
    assert!(moved.errors().any(|error| error["message"] == ".debug_names omits `origin`"));
}

#[test]
fn wrong_macro_information() {
    let macros = |anchor, old, new| sample("-fdebug-macro", anchor, old, new);
    assert_eq!(
        macros(".debug_macro", ".byte", ".byte").passes().statuses("macro-info"),
        ["passed"]
    );
    macros("# Line Number", ".byte\t0 ", ".byte 9 ").trips_only("macro-info", "file 9");
    macros("# File Number", ".byte\t4 ", "# ").trips_only("macro-info", "does not end");
}

#[test]
fn a_supplementary_file_is_read_and_must_be_of_this_build() {
    for standard in ["", "-5"] {
        let sandbox = programs();
        let shrink = |source: &str, name: &str, shared: &str| {
            run(&sandbox, &format!("gcc -g3 {source} -o {name}"));
            run(&sandbox, &format!("cp {name} copy"));
            run(&sandbox, &format!("dwz {standard} -m {shared} {name} copy"));
        };
        shrink("sample.c", "a.out", "shared");
        let verdict = Verdict::of(&sandbox, "a.out").passes();
        for rule in ["supplementary-file", "reference", "string", "declaration-name"] {
            assert_eq!(verdict.statuses(rule), ["passed"], "{rule}");
        }
        shrink("awkward.c", "other", "shared");
        Verdict::of(&sandbox, "a.out").trips_only("supplementary-file", "another build");
        std::fs::remove_file(sandbox.path("shared")).unwrap();
        assert_eq!(Verdict::of(&sandbox, "a.out").passes().statuses("reference"), ["not-checked"]);
    }
}
