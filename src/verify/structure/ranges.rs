//! Address ranges nest, keep apart, and agree with the symbol table and `.debug_aranges`.

use gimli::constants::*;
use rustc_hash::FxHashMap;

use crate::support::Table;
use crate::verify::addresses::{self, Range};
use crate::verify::dwarf::{Compiler, Die, EntryId, Language, Program, Section, UnitView};
use crate::verify::findings::{Findings, Site};
use crate::verify::rules::Rule;

pub fn check(unit: UnitView, findings: &mut Findings) {
    // For each entry, the nearest one that is or holds it and has code.
    let mut holders: Table<EntryId, Option<EntryId>> = Table::default();
    let mut siblings = Vec::new();
    for die in unit.dies() {
        let outer = die.parent.and_then(|parent| holders[parent]);
        holders.push(if die.code().is_empty() { outer } else { Some(die.id) });
        if die.code().is_empty() {
            continue;
        }
        if die.tag == DW_TAG_subprogram {
            // A nested function's code lies outside its parent's, but within the unit's.
            check_nesting(
                die,
                unit.dies().next().expect("a unit with entries has a root"),
                findings,
            );
            check_extent(die, findings);
        } else if let Some(outer) = outer {
            check_nesting(die, unit.die(outer), findings);
            siblings.extend(die.code().iter().map(|&range| (outer, range, die.id)));
        }
    }
    // An optimiser merges the code of different scopes, and GCC then gives it to each.
    if !unit.producer.is_optimised || unit.producer.compiler != Compiler::Gcc {
        siblings.sort_unstable_by_key(|&(outer, range, id)| (outer, range.begin, id));
        for group in siblings.chunk_by(|left, right| left.0 == right.0) {
            let scopes = group.iter().map(|&(_, range, id)| (range, unit.die(id)));
            report_overlaps(scopes, unit.producer.is_literal(), findings);
        }
    }
}

fn check_nesting(inner: Die, outer: Die, findings: &mut Findings) {
    if !outer.code().is_empty()
        && let Some(address) = addresses::first_outside(outer.code(), inner.code())
    {
        let message = format!(
            "this {} has code at {address:#x}, outside the {} ({:#x}) that holds it",
            inner.tag, outer.tag, outer.offset
        );
        // GNU as leaves a function that has no rows out of its unit.
        let is_certain = inner.unit.producer.language != Language::Assembly;
        findings.report(Rule::RangeNesting, is_certain, inner.site(), message);
    }
}

fn check_extent(function: Die, findings: &mut Findings) {
    let &[range] = function.code() else { return };
    let size = range.end - range.begin;
    let symbols = function.unit.program.elf.symbols_at(range.begin);
    // A part that the compiler split off has its own symbol, and may happen to come next.
    let ends_with_symbol = || {
        let last = function.unit.program.elf.symbol_around(range.end - 1);
        last.is_some_and(|last| {
            (function.unit.producer.is_optimised || last.is_part())
                && last.address > range.begin
                && last.size == range.end - last.address
        })
    };
    if let Some(symbol) = symbols.first()
        && symbols.iter().all(|symbol| symbol.size != size)
        && !ends_with_symbol()
        && function.unit.producer.language != Language::Assembly
    {
        let message = format!("the function has {size} bytes, but its symbol has {}", symbol.size);
        findings.report(
            Rule::FunctionExtent,
            function.unit.producer.is_plain(),
            function.site(),
            message,
        );
    }
}

pub fn check_functions_apart(units: &[UnitView], findings: &mut Findings) {
    // Assembly has functions with several entry points.
    let compiled = units.iter().filter(|unit| unit.producer.language != Language::Assembly);
    let functions = compiled.flat_map(|unit| unit.functions());
    let mut parts: Vec<_> =
        functions.flat_map(|die| die.code().iter().map(move |&range| (range, die))).collect();
    parts.sort_by_key(|(range, _)| (range.begin, range.end));
    // Linkers keep one copy of identical functions, and point each description at it.
    parts.dedup_by_key(|(range, _)| *range);
    report_overlaps(parts.into_iter(), true, findings);
}

fn report_overlaps<'a>(
    sorted: impl Iterator<Item = (Range, Die<'a>)>,
    is_certain: bool,
    findings: &mut Findings,
) {
    let mut furthest: Option<(Range, Die)> = None;
    for (range, die) in sorted {
        if let Some((reach, other)) = furthest.filter(|(reach, _)| range.begin < reach.end) {
            let name = other.name().map(|_| format!(" `{}`", other.label())).unwrap_or_default();
            let message = format!(
                "its code at {} overlaps {} of the {}{name} ({:#x})",
                addresses::display(range),
                addresses::display(reach),
                other.tag,
                other.offset
            );
            findings.report(Rule::RangeOverlap, is_certain, die.site(), message);
        }
        if furthest.is_none_or(|(reach, _)| reach.end < range.end) {
            furthest = Some((range, die));
        }
    }
}

/// Debuggers trust the table to find the unit for an address. A unit that it omits is searched.
pub fn check_address_table(program: &Program, units: &[UnitView], findings: &mut Findings) {
    let mut table = match read_address_table(program) {
        Ok(table) => table,
        Err(error) => {
            let message = format!(".debug_aranges is malformed: {error}");
            findings.error(Rule::AddressTable, Site::default(), message);
            return;
        }
    };
    for unit in
        units.iter().filter(|unit| !matches!(unit.section, Section::Types | Section::Supplementary))
    {
        let Some(mut listed) = table.remove(&unit.header_offset) else { continue };
        addresses::normalize(&mut listed);
        for function in unit.functions() {
            if let Some(address) = addresses::first_outside(&listed, function.code()) {
                let message = format!(".debug_aranges leaves {address:#x} out of this unit");
                findings.report(
                    Rule::AddressTable,
                    unit.producer.is_plain(),
                    function.site(),
                    message,
                );
            }
        }
    }
    if let Some(offset) = table.keys().min() {
        let message = format!(".debug_aranges names a unit at {offset:#x}, where none starts");
        findings.error(Rule::AddressTable, Site::default(), message);
    }
}

/// The ranges listed for each unit's offset.
fn read_address_table(program: &Program) -> gimli::Result<FxHashMap<u64, Vec<Range>>> {
    let mut table: FxHashMap<u64, Vec<Range>> = FxHashMap::default();
    let mut headers = gimli::DebugAranges::from(program.elf.section(".debug_aranges")).headers();
    while let Some(header) = headers.next()? {
        let ranges = table.entry(header.debug_info_offset().0 as u64).or_default();
        let mut entries = header.entries();
        while let Some(entry) = entries.next()? {
            ranges.extend(Some(entry.range()).filter(|range| range.begin < range.end));
        }
    }
    Ok(table)
}
