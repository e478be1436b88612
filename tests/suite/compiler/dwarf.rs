//! The DIEs and line rows themselves, read with gimli.

use std::borrow::Cow;
use std::fmt::Write;

use gimli::{AttributeValue, EndianSlice, LittleEndian, UnwindSection};
use md5::Digest;
use object::{Object, ObjectSection, ObjectSymbol};

use super::with_file;

type Reader<'a> = EndianSlice<'a, LittleEndian>;

#[derive(Default)]
pub struct Described {
    /// Of each unit.
    pub versions: Vec<u16>,
    /// Functions, blocks and variables, indented, with their lines.
    pub tree: String,
    /// `line:column`, with `*` at the end of a prologue.
    pub rows: Vec<String>,
    /// Each unit's folder, name and checksum.
    files: Vec<(String, String, Option<[u8; 16]>)>,
}

/// Reads an executable or an x86-64 object.
pub fn read(bytes: &[u8]) -> Described {
    let file = object::File::parse(bytes).unwrap();
    let sections =
        gimli::DwarfSections::load(|id| Ok::<_, ()>(relocated(&file, id.name()))).unwrap();
    let dwarf = sections.borrow(|section| EndianSlice::new(section, LittleEndian));
    let mut described = Described::default();
    let mut headers = dwarf.units();
    while let Some(header) = headers.next().unwrap() {
        described.versions.push(header.version());
        let unit = dwarf.unit(header).unwrap();
        add_tree(unit.unit_ref(&dwarf), &mut described.tree);
        let program = unit.line_program.clone().unwrap();
        let text = |text: Option<Reader>| text.unwrap().to_string_lossy().into_owned();
        let md5 = program.header().file_has_md5().then(|| *program.header().file(0).unwrap().md5());
        described.files.push((text(unit.comp_dir), text(unit.name), md5));
        let mut rows = program.rows();
        while let Some((_, row)) = rows.next_row().unwrap() {
            if let (Some(line), false) = (row.line(), row.end_sequence()) {
                let column = if let gimli::ColumnType::Column(column) = row.column() {
                    column.get()
                } else {
                    0
                };
                described
                    .rows
                    .push(format!("{line}:{column}{}", if row.prologue_end() { "*" } else { "" }));
            }
        }
    }
    described
}

/// A section with the offsets that an object leaves to its relocations filled in.
fn relocated<'a>(file: &object::File<'a>, name: &str) -> Cow<'a, [u8]> {
    let Some(section) = file.section_by_name(name) else { return Cow::default() };
    let mut data = section.uncompressed_data().unwrap();
    for (offset, relocation) in
        section.relocations().filter(|(_, relocation)| relocation.size() == 32)
    {
        data.to_mut()[offset as usize..][..4]
            .copy_from_slice(&(relocation.addend() as u32).to_le_bytes());
    }
    data
}

fn add_tree(unit: gimli::UnitRef<Reader>, tree: &mut String) {
    let mut entries = unit.entries();
    while let Some(entry) = entries.next_dfs().unwrap() {
        assert!(entry.attr_value(gimli::DW_AT_linkage_name).is_none());
        let kind = match entry.tag() {
            gimli::DW_TAG_subprogram => "function",
            gimli::DW_TAG_formal_parameter => "parameter",
            gimli::DW_TAG_variable => "variable",
            gimli::DW_TAG_lexical_block => "block",
            gimli::DW_TAG_inlined_subroutine => "inlined",
            _ => continue,
        };
        // The pointers to libm that the prompt uses, and their types, are no part of the source.
        let is_declared = entry.attr_value(gimli::DW_AT_decl_line).is_some();
        if matches!(kind, "variable" | "parameter") && entry.depth() <= 2 && !is_declared {
            continue;
        }
        write!(tree, "{}{kind}", "  ".repeat((entry.depth() as usize - 1).min(20))).unwrap();
        if let Some(name) = entry.attr_value(gimli::DW_AT_name) {
            write!(tree, " {}", unit.attr_string(name).unwrap().to_string_lossy()).unwrap();
        }
        if let Some(AttributeValue::Udata(line)) =
            entry.attr_value(gimli::DW_AT_decl_line).or(entry.attr_value(gimli::DW_AT_call_line))
        {
            write!(tree, " @{line}").unwrap();
        }
        tree.push('\n');
    }
}

const PROGRAM: &str = "\
def binary | 5 (a b)
  a + b;
def f(a)
  var a = a + 1,
      b in
  (for i = 0, i < 2 in
    b = b |
      f(i)) :
  1 :
  b = (if a then
    2
  else
    3) :
  b;
";

fn build(flags: &[&str]) -> Vec<u8> {
    let sandbox = with_file("dir/a.ks", format!("{PROGRAM}0"));
    let map = format!(
        "-ffile-prefix-map={}=/project",
        sandbox.path("").canonicalize().unwrap().display()
    );
    sandbox.kaleidoc(&[flags, &["--quiet-results", "dir/a.ks", &map]].concat()).success();
    sandbox.read("a.out")
}

#[test]
fn each_variable_has_a_block_of_its_own() {
    let expected = "\
function binary| @1
  parameter a @1
  parameter b @1
function f @3
  parameter a @3
  block
    variable a @4
    block
      variable b @5
      block
        variable i @6
function main @15
";
    assert_eq!(read(&build(&["-gdwarf-5"])).tree, expected);
    assert_eq!(read(&build(&["-gdwarf-4"])).tree, expected);
}

#[test]
fn the_line_changes_only_at_stop_points_and_calls() {
    let expected =
        "1:0 2:3* 3:0 4:7* 5:7 6:4 7:5 8:7 7:9 6:15 9:3 10:3 10:11 11:5 13:5 14:3 15:0 15:1*";
    let mut rows = read(&build(&["-g"])).rows;
    rows.dedup_by(|later, earlier| later == earlier.trim_end_matches('*'));
    assert_eq!(rows.join(" "), expected);
}

#[test]
fn the_unit_names_its_file_and_checksum() {
    let md5 = md5::Md5::digest(format!("{PROGRAM}0")).into();
    assert_eq!(
        read(&build(&["-g"])).files,
        [("/project".to_owned(), "dir/a.ks".to_owned(), Some(md5))]
    );
}

#[test]
fn optimised_builds_describe_inlined_calls() {
    for level in ["-Og", "-O2"] {
        let sandbox = with_file("a.ks", "def unary ~ (x) x / 2;\ndef f(x)\n  ~x + 1;");
        sandbox.kaleidoc(&["-g", level, "-c", "a.ks"]).success();
        let tree = read(&sandbox.read("a.o")).tree;
        assert!(tree.contains("inlined @3"), "{tree}");
    }
}

#[test]
fn every_function_has_unwind_tables_and_there_is_no_name_index() {
    let bytes = build(&["-g"]);
    let file = object::File::parse(&*bytes).unwrap();
    assert!(file.section_by_name(".debug_names").is_none());
    let section = file.section_by_name(".eh_frame").unwrap();
    let frames = gimli::EhFrame::new(section.data().unwrap(), LittleEndian);
    let bases = gimli::BaseAddresses::default().set_eh_frame(section.address());
    for name in ["binary_pipe", "f", "main"] {
        let symbol = file.symbol_by_name(name).unwrap();
        let entry = frames
            .fde_for_address(&bases, symbol.address(), gimli::EhFrame::cie_from_offset)
            .unwrap();
        assert_eq!(entry.len(), symbol.size());
    }
}

#[test]
fn a_label_before_a_loop_keeps_its_address_at_og() {
    let source =
        "int main(void) {\n  int n = 2;\nagain:\n  do\n    n--;\n  while (n);\n  return 0;\n}\n";
    with_file("a.c", source).kaleidoc(&["audit", "-Og", "a.c"]).success();
}

#[test]
fn our_assembly_verifies_after_gnu_as() {
    let sandbox = with_file("a.ks", format!("{PROGRAM}0"));
    sandbox.kaleidoc(&["-g", "-S", "a.ks"]).success();
    sandbox.run("gcc", &["a.s", "-lm"]).success();
    sandbox.kaleidoc(&["verify", "--require", "source-checksum", "a.out"]).success();
}
