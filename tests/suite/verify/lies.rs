//! Each rule of the first two tiers, tripped by a binary that was corrupted on purpose.

use super::*;

const AREA: Option<&str> = Some("area");

/// Verifies sample.c after `edit` has been at what `compile` makes of it.
fn edited(compile: &str, file: &str, edit: impl FnOnce(&str) -> String) -> Verdict {
    let sandbox = programs();
    sandbox.write(file, edit(&run(&sandbox, &format!("{compile} -g -S sample.c -o -"))));
    let compiler = compile.split(' ').next().unwrap();
    run(&sandbox, &format!("{compiler} {file}"));
    Verdict::of(&sandbox, "a.out")
}

fn ir(edit: impl FnOnce(&str) -> String) -> Verdict {
    edited(&format!("{CLANG} -emit-llvm"), "lie.ll", edit)
}

/// The same for a program of the test's own.
fn ir_of(source: &str, edit: impl FnOnce(&str) -> String) -> Verdict {
    let sandbox = Sandbox::new();
    let ir = run(sandbox.write("own.c", source), &format!("{CLANG} -g -S -emit-llvm own.c -o -"));
    run(sandbox.write("lie.ll", edit(&ir)), &format!("{CLANG} lie.ll"));
    Verdict::of(&sandbox, "a.out")
}

fn ir_with(anchor: &str, old: &str, new: &str) -> Verdict {
    ir(|ir| replace_after(ir, anchor, old, new))
}

fn assembly(edit: impl FnOnce(&str) -> String) -> Verdict {
    edited(CLANG, "lie.s", edit)
}

fn gcc_assembly(options: &str, edit: impl FnOnce(&str) -> String) -> Verdict {
    edited(&format!("gcc -dA {options}"), "lie.s", edit)
}

/// Assembly in which the first line after `anchor` that holds `comment` has another operand.
#[track_caller]
fn set(assembly: &str, anchor: &str, comment: &str, operand: &str) -> String {
    let after = &assembly[assembly.find(anchor).unwrap()..];
    let line = after.lines().find(|line| line.contains(comment)).unwrap();
    let directive = line.split_whitespace().next().unwrap();
    replace_after(assembly, anchor, line, &format!("{directive} {operand}"))
}

/// The entry with this tag, in clang's assembly, with one attribute changed.
fn entry_with(tag: &str, attribute: &str, operand: &str) -> Verdict {
    assembly(|text| {
        let (before, entries) = text.split_at(text.find(".Lcu_begin0:").unwrap());
        before.to_owned() + &set(entries, tag, attribute, operand)
    })
}

/// Verifies sample.c after `edit` has been at the bytes of one section.
fn patched(options: &str, section: &str, edit: impl FnOnce(&mut [u8])) -> Verdict {
    let sandbox = programs();
    run(&sandbox, &format!("gcc -g {options} sample.c -o a.out"));
    let mut file = sandbox.read("a.out");
    let range = section_range(&file, section);
    edit(&mut file[range]);
    Verdict::of(sandbox.write("a.out", file), "a.out")
}

#[test]
fn the_sample_is_sound_until_it_is_edited() {
    for verdict in [ir(str::to_owned), assembly(str::to_owned), gcc_assembly("-O2", str::to_owned)]
    {
        assert_eq!(verdict.passes().findings().count(), 0);
    }
}

#[test]
fn no_dwarf() {
    let sandbox = programs();
    run(&sandbox, "gcc sample.c");
    let verdict = Verdict::of(&sandbox, "a.out");
    verdict.trips("no-dwarf");
    assert_eq!(verdict.report["summary"]["passed"], 0);
}

#[test]
fn damaged_sections() {
    patched("-gz", ".debug_abbrev", |bytes| bytes[26..].fill(0xff)).trips("section");
    patched("-c", ".rela.debug_info", |bytes| bytes[..4].fill(0x7f)).trips("section");
}

#[test]
fn bad_unit_headers() {
    entry_with("Length of Unit", "DWARF version number", "9").trips("unit-header");
    entry_with("Length of Unit", "Address Size", "4").trips("unit-header");
    patched("", ".debug_info", |bytes| bytes[2] = 0x7f).trips("unit-header");
}

#[test]
fn a_split_file_from_another_build() {
    let sandbox = programs();
    run(&sandbox, &format!("{CLANG} -g -gsplit-dwarf -c sample.c"));
    run(&sandbox, &format!("{CLANG} sample.o"));
    run(&sandbox, &format!("{CLANG} -g -gsplit-dwarf -c portable.c -o sample.o"));
    Verdict::of(&sandbox, "a.out").trips("split-unit");
}

#[test]
fn broken_trees() {
    entry_with("DW_TAG_typedef", "DW_TAG_structure_type", "99").trips("entry-tree");
    assembly(|text| {
        replace_after(
            text,
            ".Lcu_begin0:",
            "\t.byte\t0                               # End Of Children Mark\n",
            "",
        )
    })
    .trips("entry-tree");
}

#[test]
fn a_type_that_is_a_number() {
    let data4 = gimli::DW_FORM_data4.0.to_string();
    assembly(|text| set(text, ".debug_abbrev,", "DW_FORM_ref4", &data4)).trips_at(
        "attribute-form",
        (None, 7),
        "DW_AT_type cannot have the form DW_FORM_data4",
    );
}

#[test]
fn a_name_past_the_strings() {
    entry_with("DW_TAG_formal_parameter", "DW_AT_name", "200").trips_at(
        "string",
        (AREA, 9),
        "DW_AT_name",
    );
}

#[test]
fn bad_references() {
    let parameter_type = |offset| entry_with("DW_TAG_formal_parameter", "DW_AT_type", offset);
    parameter_type("0x4f").trips_at("reference", (AREA, 9), "where no entry starts");
    parameter_type("0x23").trips_at("reference", (AREA, 9), "points at a DW_TAG_variable");
    entry_with("DW_TAG_typedef", "DW_AT_type", "0x2e").trips_at(
        "reference",
        (None, 5),
        "leads back",
    );
    gcc_assembly("", |text| set(text, ".debug_info,", "DW_AT_sibling", "0xc")).trips("reference");
}

#[test]
fn bad_ranges() {
    let length = |tag, length| entry_with(tag, "DW_AT_high_pc", length);
    length("DW_TAG_subprogram", "0x100000").trips_at(
        "address-range",
        (AREA, 9),
        "not within the code",
    );
    length("DW_TAG_lexical_block", ".Lfunc_end1-.Ltmp2").trips_at(
        "range-nesting",
        (AREA, 9),
        "outside the DW_TAG_subprogram",
    );
    length("DW_TAG_lexical_block", ".Ltmp4-.Ltmp2").trips_at(
        "range-overlap",
        (AREA, 9),
        "DW_TAG_lexical_block",
    );
    length("DW_TAG_subprogram", ".Ltmp6-.Lfunc_begin0").trips_at(
        "range-overlap",
        (Some("main"), 23),
        "`area`",
    );
    length("DW_TAG_subprogram", ".Ltmp4-.Lfunc_begin0").trips_at(
        "function-extent",
        (AREA, 9),
        "its symbol has",
    );
}

#[test]
fn an_address_table_that_stops_short() {
    gcc_assembly("", |text| set(text, ".debug_aranges,", "Offset of Compilation Unit Info", "4"))
        .trips("address-table");
    patched("", ".debug_aranges", |bytes| bytes[24] = 1).trips_at(
        "address-table",
        (Some("main"), 23),
        "leaves",
    );
}

#[test]
fn bad_line_programs() {
    // The last three bytes are DW_LNE_end_sequence, and 1 is DW_LNS_copy.
    patched("", ".debug_line", |bytes| bytes.last_chunk_mut::<3>().unwrap().fill(1))
        .trips("line-program");
    patched("", ".debug_line", |bytes| bytes[4] = 9).trips("line-program");
}

#[test]
fn a_file_that_is_not_listed() {
    entry_with("DW_TAG_formal_parameter", "DW_AT_decl_file", "7").trips_at(
        "file-index",
        (AREA, 9),
        "is 7",
    );
}

#[test]
fn a_function_without_statements() {
    let demote = |line: &str| match line.split_once('#').filter(|_| line.contains(".loc\t")) {
        Some((row, _)) => format!("{} is_stmt 0", row.replace("is_stmt 1", "")),
        None => line.to_owned(),
    };
    assembly(|text| edit_lines(text, demote)).trips_at("line-coverage", (AREA, 9), "statement");
}

#[test]
fn a_function_without_rows() {
    let in_area = |line: &str| line.contains(".loc\t") && !line.contains("sample.c:2");
    let strip = |line: &str| {
        if in_area(line) || line.contains("sample.c:20:") { String::new() } else { line.to_owned() }
    };
    assembly(|text| edit_lines(text, strip)).trips_at("line-coverage", (AREA, 9), "does not cover");
}

#[test]
fn expressions_that_cannot_be_evaluated() {
    let with_opcode = |opcode: gimli::DwOp| {
        assembly(|text| {
            replace_after(text, ".Lcu_begin0:", ".byte\t145", &format!(".byte {}", opcode.0))
        })
    };
    with_opcode(gimli::DW_OP_plus_uconst).trips_at(
        "location-expression",
        (AREA, 9),
        "too few operands",
    );
    with_opcode(gimli::DW_OP_const4u).trips_at("location-expression", (AREA, 9), "malformed");
    let no_base = gimli::DW_AT_static_link.0.to_string();
    assembly(|text| set(text, ".debug_abbrev,", "DW_AT_frame_base", &no_base)).trips_at(
        "location-expression",
        (AREA, 9),
        "no frame base",
    );
}

#[test]
fn a_location_beyond_its_function() {
    gcc_assembly("-O1", |text| {
        set(text, ".LLST0:", "Location list end address", ".Letext0-.Ltext0")
    })
    .trips("location-range");
}

#[test]
fn a_static_that_is_not_there() {
    assembly(|text| replace_after(text, ".Laddr_table_base0:", "origin", "origin+0x100000"))
        .trips_at("static-address", (None, 7), "in no section");
    ir_with("name: \"point\"", "size: 128", "size: 256").trips_at(
        "static-address",
        (None, 7),
        "its symbol has 16",
    );
}

#[test]
fn two_variables_in_one_slot() {
    ir_with("define", "#dbg_declare(ptr %4,", "#dbg_declare(ptr %3,").trips_at(
        "stack-slot",
        (AREA, 9),
        "`width`",
    );
    ir_with("define", "#dbg_declare(ptr %6,", "#dbg_declare(ptr %5,").trips_at(
        "stack-slot",
        (AREA, 14),
        "`result`",
    );
    gcc_assembly("", |text| set(text, "DW_AT_name: \"width\"", ".sleb128", "-22"))
        .trips("stack-slot");
    // `extra` and `lack` are never both in scope.
    ir_with("define", "#dbg_declare(ptr %7,", "#dbg_declare(ptr %6,").passes();
}

#[test]
fn misplaced_members() {
    let offset = |bits| ir_with("name: \"y\"", "offset: 64", bits);
    offset("offset: 96").trips_at("member-bounds", (None, 3), "bytes 12..20, but `point` has 16");
    offset("offset: 16").trips_at("member-overlap", (None, 3), "overlaps `x`");
}

#[test]
fn missing_and_wrong_unwind_information() {
    let without = |directive: &str| {
        assembly(|text| {
            edit_lines(text, |line| if line.contains(directive) { "" } else { line }.to_owned())
        })
    };
    without(".cfi_").trips_at("unwind-coverage", (AREA, 9), "neither");
    without(".cfi_def_cfa_offset").trips_at("unwind-table", (AREA, 9), "push");
    assembly(|text| text.replacen(".cfi_def_cfa_offset 16", ".cfi_escape 0x0b", 1))
        .trips("unwind-table");
}

#[test]
fn a_stale_binary() {
    let sandbox = programs();
    run(&sandbox, &format!("{CLANG} -g sample.c"));
    sandbox.write("sample.c", [b"\n", &sandbox.read("sample.c")[..]].concat());
    let verdict = Verdict::of(&sandbox, "a.out");
    assert_eq!(verdict.trips("source-checksum")["location"]["path"], "sample.c");
    assert_eq!(
        (verdict.errors().count(), verdict.statuses("line-exists")),
        (1, vec!["not-checked"])
    );
}

#[test]
fn lines_past_the_end() {
    ir(|ir| edit_locations(ir, "line", |line| if line == 20 { 27 } else { line })).trips_at(
        "line-exists",
        (AREA, 27),
        "the file has 26 lines",
    );
    ir_with("name: \"result\"", "line: 10", "line: 900").trips_at(
        "line-exists",
        (AREA, 900),
        "a declaration",
    );
    gcc_assembly("-O2", |text| text.replace(".loc 1 20 ", ".loc 1 99 ")).trips("line-exists");
}

#[test]
fn wrong_columns() {
    ir(|ir| edit_locations(ir, "column", |column| column + 40)).trips_at(
        "column-exists",
        (AREA, 10),
        "has 32 columns",
    );
    ir(|ir| edit_locations(ir, "column", |column| column - 1)).trips_at(
        "token-start",
        (AREA, 10),
        "white space",
    );
    ir(|ir| edit_locations(ir, "column", |column| column + 1)).trips_at(
        "token-start",
        (AREA, 10),
        "inside a word",
    );
    gcc_assembly("", |text| text.replace(".loc 1 20 12", ".loc 1 20 70")).trips_at(
        "column-exists",
        (AREA, 20),
        "70",
    );
    gcc_assembly("", |text| text.replace(".loc 1 10 9", ".loc 1 11 0")).trips_at(
        "token-start",
        (AREA, 11),
        "no code",
    );
}

#[test]
fn declarations_on_the_wrong_line() {
    let moved = |name: &str, old, new| ir_with(&format!("name: \"{name}\""), old, new);
    moved("extra", "line: 14", "line: 13").trips_at("declaration-name", (AREA, 13), "`extra`");
    moved("area", "line: 9", "line: 8").trips_at("declaration-name", (AREA, 8), "`area`");
    moved("x", "line: 2", "line: 3").trips_at("declaration-name", (None, 3), "`x`");
    moved("lack", "lack", "lac").trips_at("declaration-name", (AREA, 17), "`lac`");
}

#[test]
fn a_wrong_line_is_certain_among_macros_that_cannot_explain_it() {
    let sandbox = programs();
    let ir = run(&sandbox, &format!("{CLANG} -g -S -emit-llvm awkward.c -o -"));
    for (line, uses) in [(84, "assert"), (86, "swap")] {
        sandbox.write(
            "lie.ll",
            replace_after(&ir, "name: \"argc\"", "line: 82", &format!("line: {line}")),
        );
        run(&sandbox, &format!("{CLANG} lie.ll"));
        let verdict = Verdict::of(&sandbox, "a.out");
        assert!(verdict.trips("declaration-name")["detail"].as_str().unwrap().contains(uses));
    }
}

#[test]
fn collapsed_lines() {
    for only in [9, 10, 20] {
        ir(|ir| edit_locations(ir, "line", |line| if line < 23 { only } else { line })).trips_at(
            "lines-collapsed",
            (AREA, 9),
            &format!("all on line {only}"),
        );
    }
    let collapse = |line: &str| match line.trim().strip_prefix(".loc 1 ") {
        Some(_) => ".loc 1 9 0".to_owned(),
        None => line.to_owned(),
    };
    gcc_assembly("", |text| edit_lines(text, collapse)).trips("lines-collapsed");
}

#[test]
fn a_row_in_another_function() {
    gcc_assembly("", |text| text.replace(".loc 1 20 12", ".loc 1 25 12")).trips_at(
        "row-outside-function",
        (AREA, 25),
        "lines 9 to 21",
    );
}

#[test]
fn collapsed_lines_in_a_body_that_starts_with_a_macro() {
    let source =
        "#include <assert.h>\nint main(int n, char **v) {\n  assert(v);\n  n++;\n  return n;\n}\n";
    ir_of(source, |ir| edit_locations(ir, "line", |_| 2)).trips_at(
        "lines-collapsed",
        (Some("main"), 2),
        "code on line 4",
    );
}
