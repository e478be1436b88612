//! Names the function that a line row belongs to.

use std::cell::OnceCell;

use super::addresses::Range;
use super::dwarf::{Die, Row, SourcePlace, UnitView, display_name};
use super::findings::Site;

pub struct RowSites<'a> {
    unit: UnitView<'a>,
    /// Sorted by address. Built for the first finding, so that a sound unit never pays for it.
    functions: OnceCell<Vec<(Range, Die<'a>)>>,
}

impl<'a> RowSites<'a> {
    pub fn new(unit: UnitView<'a>) -> Self {
        Self { unit, functions: OnceCell::new() }
    }

    pub fn of(&self, row: &Row) -> Site {
        let functions = self.functions.get_or_init(|| {
            let parts = |die: Die<'a>| die.code().iter().map(move |&range| (range, die));
            let mut functions: Vec<_> = self.unit.functions().flat_map(parts).collect();
            functions.sort_by_key(|(range, _)| range.begin);
            functions
        });
        let after = functions.partition_point(|(range, _)| range.begin <= row.address);
        let site = match functions[..after].last().filter(|(range, _)| row.address < range.end) {
            Some((_, function)) => function.site(),
            // With line tables only, most functions have no entry.
            None => {
                let symbol = self.unit.program.elf.symbol_around(row.address);
                let function = symbol.map(|symbol| display_name(symbol.name.as_bytes()));
                Site { function, ..self.unit.site() }
            }
        };
        Site { location: place(self.unit, row).location().or(site.location), ..site }
    }
}

pub fn place<'a>(unit: UnitView<'a>, row: &Row) -> SourcePlace<'a> {
    SourcePlace { unit, file: row.file, line: row.line, column: row.column }
}
