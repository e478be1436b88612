//! Our columns in DWARF count bytes. Those of release 0.1.0 counted characters.

use super::{CLANG, Verdict, edit_locations, run};
use crate::support::{Sandbox, checkout};

const STRICTLY: &str = "--deny all --require missing-stop --require token-start";

fn with_source() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("columns.c", include_str!("stored/columns.c"));
    sandbox
}

#[test]
fn columns_count_bytes_as_clang_s_do() {
    let sandbox = with_source();
    for compiler in ["kaleidoc", CLANG] {
        run(&sandbox, &format!("{compiler} -g -c columns.c"));
        let rows = run(&sandbox, "llvm-dwarfdump-22 --debug-line columns.o");
        let is_the_call = |row: &str| row.split_whitespace().skip(1).take(2).eq(["4", "49"]);
        assert!(rows.lines().any(is_the_call), "{compiler}:\n{rows}");
        Verdict::of(&sandbox, "--deny all columns.o").passes();
    }
}

#[test]
fn our_columns_pass_in_every_encoding() {
    let sandbox = Sandbox::new();
    let text = "int f(int x) { /* é 日本 */ x++; /* é */ return x; }\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = b"int f(int x) { /* \xe9\xe9 */ x++; /* \xe6\x97 */ return x; }\n".to_vec();
    for bytes in [text.into(), format!("\u{feff}{text}").into(), utf16, latin1] {
        sandbox.write("a.c", bytes);
        run(&sandbox, "kaleidoc -g -c a.c");
        Verdict::of(&sandbox, &format!("{STRICTLY} a.o")).passes();
    }
}

#[test]
fn an_object_of_the_first_release_passes() {
    let sandbox = with_source();
    let object = std::fs::read(checkout("tests/suite/verify/stored/columns-0.1.0.o")).unwrap();
    sandbox.write("old.o", object);
    Verdict::of(&sandbox, &format!("{STRICTLY} --source-map /stored=. old.o")).passes();
}

#[test]
fn a_finding_s_column_counts_characters() {
    let sandbox = with_source();
    let ir = run(&sandbox, "kaleidoc -g --emit llvm-ir columns.c -o -");
    sandbox.write("a.ll", edit_locations(&ir, "column", |at| if at == 49 { 50 } else { at }));
    run(&sandbox, &format!("{CLANG} -c a.ll"));
    let verdict = Verdict::of(&sandbox, "a.o");
    assert_eq!(verdict.trips("token-start")["location"]["column"], 47);
}
