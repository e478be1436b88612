//! Columns count from 1.
//!
//! No single row can show this in a language whose tokens are unknown. But a column that counts
//! from 0 often points at a space or into a word, where the next column never does.

use rustc_hash::FxHashSet;

use super::UnitSources;
use super::text::is_word_byte;
use crate::verify::dwarf::Language;
use crate::verify::findings::Findings;
use crate::verify::rows::{self, RowSites};
use crate::verify::rules::Rule;

/// Fewer misplaced rows than this may be chance.
const LEAST_EVIDENCE: usize = 3;

pub fn check(sources: &UnitSources, findings: &mut Findings) {
    let unit = sources.unit;
    if unit.producer.language == Language::Assembly {
        return;
    }
    let mut early = Vec::new();
    let mut late = 0;
    let mut seen = FxHashSet::default();
    for row in unit.lines.rows().filter(|row| row.column != 0) {
        let Some(source) = sources.at(rows::place(unit, row)) else { continue };
        let code = source.text.line(row.line);
        let index = row.column as usize - 1;
        match (starts_token(code, index), starts_token(code, index + 1)) {
            (true, true) => {}
            (false, false) if index >= code.len() => {}
            (false, true) if seen.insert((row.file, row.line, row.column)) => early.push(row),
            (false, true) => {}
            (_, false) => late += 1,
        }
        // An honest unit shows itself within a few rows.
        if late > LEAST_EVIDENCE + early.len() {
            return;
        }
    }
    // Tabs and wide characters are counted in several ways, so a few rows may disagree.
    if early.len() >= LEAST_EVIDENCE && late * 10 <= early.len() {
        let message = format!(
            "columns count from 0, where DWARF counts from 1: {} rows are one column before a token",
            early.len()
        );
        let is_certain = late == 0 && sources.has_true_lines(rows::place(unit, early[0]));
        findings.report(Rule::ColumnBase, is_certain, RowSites::new(unit).of(early[0]), message);
    }
}

fn starts_token(code: &[u8], index: usize) -> bool {
    let continues_word = |byte| index > 0 && is_word_byte(byte) && is_word_byte(code[index - 1]);
    code.get(index).is_some_and(|&byte| !byte.is_ascii_whitespace() && !continues_word(byte))
}
