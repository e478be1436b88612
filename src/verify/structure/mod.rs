//! The first tier: the debug information against itself and the rest of the ELF file.

mod lines;
mod members;
mod names;
mod placement;
mod ranges;
mod references;
mod tables;
mod unwind;
mod variables;

use rayon::prelude::*;

use super::dwarf::{Program, UnitView};
use super::elf::Elf;
use super::findings::Findings;
use super::rules::Rule;

/// `binary` is the file that runs. It differs from the program's if the debug file is separate.
pub fn check(program: &Program, binary: &Elf) -> Findings {
    let units = program.views();
    let (frames, mut findings) = unwind::read(binary, program.elf);
    ranges::check_functions_apart(&units, &mut findings);
    ranges::check_address_table(program, &units, &mut findings);
    lines::list_undescribed(program, &units, &mut findings);
    tables::check(program, &units, &mut findings);
    findings = findings.merge(names::check(program));
    let check_unit = |&unit: &UnitView| {
        let mut findings = Findings::default();
        report_faults(unit, &mut findings);
        references::check(unit, &mut findings);
        placement::check(unit, &mut findings);
        ranges::check(unit, &mut findings);
        lines::check(unit, &mut findings);
        variables::check(unit, &mut findings);
        members::check(unit, &mut findings);
        frames.check(unit, &mut findings);
        findings
    };
    findings.merge(units.par_iter().map(check_unit).reduce(Findings::default, Findings::merge))
}

/// Reports what decoding met, now that entries can be named.
fn report_faults(unit: UnitView, findings: &mut Findings) {
    for fault in &unit.faults {
        let site = fault.entry.map_or_else(|| unit.site(), |id| unit.die(id).site());
        findings.report(fault.rule, fault.is_certain, site, fault.message.clone());
    }
    for &(rule, reason) in &unit.gaps {
        findings.skip([rule], reason, &unit.name);
    }
    if unit.is_truncated {
        let rules = Rule::ALL.iter().copied().filter(|rule| rule.reads_entries());
        findings.skip(rules, "entries could not be decoded", &unit.name);
    }
    if unit.is_truncated && unit.lines.files.is_empty() {
        let rules = [Rule::LineProgram, Rule::SourceChecksum, Rule::ColumnBase, Rule::TokenStart];
        findings.skip(rules, "entries could not be decoded", &unit.name);
    }
}
