//! File numbers exist, and functions have rows.

use rustc_hash::FxHashSet;

use crate::verify::addresses;
use crate::verify::dwarf::{Die, Language, Program, UnitView, display_name};
use crate::verify::elf::Symbol;
use crate::verify::findings::Findings;
use crate::verify::rows::RowSites;
use crate::verify::rules::Rule;

pub fn check(unit: UnitView, findings: &mut Findings) {
    let sites = RowSites::new(unit);
    let mut reported = FxHashSet::default();
    for row in unit.lines.rows() {
        if unit.lines.file(row.file).is_none() && reported.insert(row.file) {
            let message = format!(
                "the row at {:#x} is in file {}, which is not listed",
                row.address, row.file
            );
            findings.error(Rule::FileIndex, sites.of(row), message);
        }
    }
    for die in unit.dies() {
        for (attribute, file) in [("decl", die.declared.file), ("call", die.called.file)] {
            // Before DWARF 5, zero means no file.
            if let Some(file) = file.filter(|&file| file != 0 && unit.lines.file(file).is_none()) {
                let message =
                    format!("DW_AT_{attribute}_file is {file}, which the line table does not list");
                findings.error(Rule::FileIndex, die.site(), message);
            }
        }
    }
    if unit.producer.language != Language::Assembly {
        unit.functions().for_each(|function| check_coverage(function, findings));
    }
}

/// No rule sees a function that was compiled without `-g`, so it must not seem to have passed.
pub fn list_undescribed(program: &Program, units: &[UnitView], findings: &mut Findings) {
    let sequences =
        units.iter().flat_map(|unit| &unit.unit.lines.sequences).map(|sequence| sequence.range);
    let functions = units.iter().flat_map(|unit| unit.functions()).flat_map(Die::code).copied();
    let mut described = sequences.chain(functions).collect();
    addresses::normalize(&mut described);
    for symbol in program.elf.function_symbols() {
        // Start-up code has reserved names, though so has all of C++.
        let is_start_up = symbol.name.starts_with('_') && !symbol.name.starts_with("_Z");
        // mold and Wild name their stubs.
        let is_stub = symbol.name.ends_with("$plt");
        if !is_start_up && !is_stub && addresses::find(&described, symbol.address).is_none() {
            let name = display_name(symbol.name.as_bytes());
            findings.skip([Rule::LineCoverage], "functions have no debug information", &name);
        }
    }
}

fn check_coverage(function: Die, findings: &mut Findings) {
    // What stands for no source has no lines to give.
    if function.declaration().is_none() || function.is_artificial() {
        return;
    }
    let unit = function.unit;
    let code = function.code();
    let sequences = code.iter().flat_map(|&range| unit.lines.sequences_in(range));
    let mut covered = sequences.map(|sequence| sequence.range).collect();
    addresses::normalize(&mut covered);
    let has_lines = unit.lines.rows_in(code).any(|(row, _)| row.line != 0);
    let (message, is_certain) = match addresses::first_outside(&covered, code) {
        // An optimiser may leave a thunk no instruction that has a place.
        _ if covered.is_empty() => (
            "the line table does not cover the function".to_owned(),
            unit.producer.is_plain() || !unit.producer.is_optimised,
        ),
        _ if !has_lines => {
            ("no row gives the function a line".to_owned(), unit.producer.is_literal())
        }
        _ if !unit.lines.rows_in(code).any(|(row, _)| row.is_statement) => {
            let message = "none of the function's rows is a statement, so gdb cannot stop in it";
            (message.to_owned(), unit.producer.is_literal())
        }
        Some(address) => (
            format!("the line table does not cover its code at {address:#x}"),
            // A section of blocks has no row until its first instruction that has a place.
            unit.producer.is_literal()
                && !unit.program.elf.symbol_around(address).is_some_and(Symbol::is_part),
        ),
        None => return,
    };
    findings.report(Rule::LineCoverage, is_certain, function.site(), message);
}
