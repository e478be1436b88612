//! A function's rows spread over its body, and stay within it.

use std::ops::{Range, RangeInclusive};

use gimli::constants::*;
use rustc_hash::FxHashSet;

use super::UnitSources;
use super::declarations::written_name;
use super::macros::looks_like_macro;
use super::statements::sure_statements;
use super::text::{LONG_LINE, Text, after_parentheses, find_word, words};
use crate::verify::dwarf::{Compiler, Die, Language, Row, SourcePlace};
use crate::verify::findings::Findings;
use crate::verify::rows;
use crate::verify::rules::Rule;

/// An optimiser can honestly reduce a body to a few instructions of one line.
const FEW_ROWS: usize = 3;
/// Where the evidence is not certain, it takes this many rows on one line to earn a warning.
const MANY_ROWS: usize = 8;

/// A function that has code, with its text.
struct Function<'a, 'u> {
    sources: &'a UnitSources<'u>,
    die: Die<'a>,
    place: SourcePlace<'a>,
    text: &'a Text,
    /// Those that have a line.
    rows: Vec<&'a Row>,
}

pub fn check(sources: &UnitSources, findings: &mut Findings) {
    let unit = sources.unit;
    let producer = &unit.producer;
    let has_exact_bodies = producer.language == Language::C && !producer.is_optimised;
    // The stop points of Kaleidoscope are known exactly, so the third tier judges its rows.
    if producer.compiler == Compiler::Kaleidoc && producer.language == Language::Kaleidoscope {
        return;
    }
    for die in unit.functions().filter(|die| !unit.lines.is_shared(die.code())) {
        let Some(place) = die.declaration() else { continue };
        let Some(text) = sources.at(place).map(|source| &*source.text) else { continue };
        let rows = unit.lines.rows_in(die.code()).map(|(row, _)| row).filter(|row| row.line != 0);
        let function = Function { sources, die, place, text, rows: rows.collect() };
        function.check_spread(findings);
        if has_exact_bodies {
            function.check_confined(findings);
        }
    }
    if !has_exact_bodies && unit.functions().next().is_some() && sources.is_wanted() {
        findings.skip([Rule::RowOutsideFunction], "the code is not unoptimised C", &unit.name);
    }
}

/// The one row that stands for all after the first, if they share a line. A compiler that loses
/// its locations still gives the first row the line of the function.
pub fn collapsed<'a>(rows: &[&'a Row]) -> Option<&'a Row> {
    let last = *rows.last()?;
    rows[1..].iter().all(|row| (row.file, row.line) == (last.file, last.line)).then_some(last)
}

pub fn collapse_message(only_line: u32, missed_line: u32) -> String {
    format!(
        "the function's rows are all on line {only_line}, but it has code on line {missed_line}"
    )
}

pub fn stray_message(line: u32, function: &RangeInclusive<u32>) -> String {
    format!(
        "a row is on line {line}, but the function spans lines {} to {}",
        function.start(),
        function.end()
    )
}

impl Function<'_, '_> {
    /// Where its name is in the code, and its braces. `None` if a macro seems to define it.
    fn definition(&self) -> Option<(usize, Range<usize>)> {
        let name = written_name(self.die)?;
        let line = Some(self.text.line(self.place.line)).filter(|line| line.len() <= LONG_LINE)?;
        let start = self.text.start_of(self.place.line) + find_word(line, &name)?;
        let block = self.text.block_after(start)?;
        let head = self.text.code[start + name.len()..block.start].trim_ascii_start();
        let after_parameters = &head[after_parentheses(head)?..];
        let is_own = matches!(head[0], b'(' | b'<') && !after_parameters.contains(&b';');
        is_own.then_some((start, block))
    }

    fn check_spread(&self, findings: &mut Findings) {
        let Some(row) = collapsed(&self.rows) else { return };
        let verdict = match self.die.unit.producer.language {
            Language::C | Language::Cpp | Language::Rust => self.judge_by_statements(row),
            Language::Kaleidoscope | Language::Fortran | Language::CaseBlind | Language::Other => {
                self.judge_by_indentation()
            }
            Language::Assembly => None,
        };
        if let Some((missed_line, is_certain)) = verdict {
            let message = collapse_message(row.line, missed_line);
            let is_certain = is_certain && self.sources.has_true_lines(self.place);
            findings.report(Rule::LinesCollapsed, is_certain, self.die.site(), message);
        }
    }

    /// The line of a statement that has no row, and whether it surely should.
    fn judge_by_statements(&self, only: &Row) -> Option<(u32, bool)> {
        let text = self.text;
        let producer = &self.die.unit.producer;
        let (_, block) = self.definition()?;
        let has_many_rows = self.rows.len() >= MANY_ROWS;
        if !producer.is_literal() && (self.rows.len() <= FEW_ROWS || self.has_inlined_calls()) {
            return None;
        }
        let variables: FxHashSet<_> =
            self.die.body().filter(|die| die.is_variable()).filter_map(Die::name).collect();
        let scan = |may_be_macro: &dyn Fn(&[u8]) -> bool| {
            let statements = sure_statements(
                &text.code,
                block.clone(),
                |word| variables.contains(word),
                may_be_macro,
            );
            let lines =
                |extent: &Range<usize>| text.line_at(extent.start)..=text.line_at(extent.end);
            let (hit, missed): (Vec<_>, Vec<_>) = statements
                .into_iter()
                .partition(|statement| lines(&statement.extent).contains(&only.line));
            Some((
                text.line_at(missed.iter().find(|statement| !statement.is_macro)?.extent.start),
                hit,
            ))
        };
        // The cheap guess at macros spares most honest functions the search for real ones.
        let (missed_line, hit) = match (scan(&looks_like_macro)?, producer.language) {
            (_, Language::C) => {
                scan(&|word| self.sources.macros().is_some_and(|macros| macros.may_define(word)))?
            }
            (guess, _) => guess,
        };
        if !producer.is_literal() {
            // An optimiser may leave one line of the body, which need not be a sure statement.
            let is_in_body =
                (text.line_at(block.start) + 1..text.line_at(block.end)).contains(&only.line);
            let is_off_statements = hit.is_empty() && !is_in_body && self.rows[0].line == only.line;
            let is_certain = producer.is_plain() && is_off_statements;
            // kaleidoc's own locations are checked exactly when it does not optimise.
            let is_suspect =
                !producer.is_optimised || has_many_rows && producer.compiler != Compiler::Kaleidoc;
            return (is_certain || is_suspect).then_some((missed_line, is_certain));
        }
        // Nothing after `abort()` gets code.
        let returns = self.rows.iter().any(|row| row.begins_epilogue);
        let may_not_return = self.rows[0].line <= text.line_at(block.start)
            && hit.iter().any(|statement| statement.is_macro || statement.is_call && !returns);
        (!may_not_return || has_many_rows).then_some((missed_line, !may_not_return))
    }

    /// Where braces are unknown, the body is what follows the first line and is indented further.
    fn judge_by_indentation(&self) -> Option<(u32, bool)> {
        let producer = &self.die.unit.producer;
        written_name(self.die).filter(|name| name != b"main")?;
        let indentation =
            |line| self.text.line(line).len() - self.text.line(line).trim_ascii_start().len();
        let own_indentation = indentation(self.place.line);
        let later = (self.place.line.checked_add(1)?..=self.text.line_count)
            .filter(|&line| !self.text.line(line).trim_ascii().is_empty());
        let body = later.take_while(|&line| indentation(line) > own_indentation);
        let computes = |&line: &u32| {
            let code = self.text.line(line);
            words(code).next().is_some() && code.iter().any(|byte| b"(=<+-*".contains(byte))
        };
        let lines: Vec<_> = body.filter(computes).take(2).collect();
        let missed_line =
            *lines.iter().find(|&&line| Some(line) != self.rows.last().map(|row| row.line))?;
        (lines.len() == 2 && !producer.is_optimised).then_some((missed_line, producer.is_plain()))
    }

    fn has_inlined_calls(&self) -> bool {
        self.die.body().any(|die| die.tag == DW_TAG_inlined_subroutine)
    }

    fn check_confined(&self, findings: &mut Findings) {
        let Some((start, block)) = self.definition() else { return };
        let lines = self.place.line..=self.text.line_at(block.end);
        let unit = self.die.unit;
        let is_stray = |row: &&&Row| {
            !lines.contains(&row.line)
                && row.line <= self.text.line_count
                && rows::place(unit, row).path() == self.place.path()
        };
        let Some(row) = self.rows.iter().find(is_stray).filter(|_| !self.has_inlined_calls())
        else {
            return;
        };
        // A directive or a macro can hide a brace, and then the body is not where it seems.
        let code = &self.text.code[start..=block.end];
        let is_unbalanced = |body: &[u8]| {
            let count = |brace| memchr::memchr_iter(brace, body).count();
            count(b'{') != count(b'}')
        };
        let Some(macros) = self.sources.macros() else { return };
        if code.contains(&b'#') || macros.any_expansion(code, is_unbalanced) {
            let reason = "the preprocessor hides where a function ends";
            return findings.skip([Rule::RowOutsideFunction], reason, &self.die.label());
        }
        let message = stray_message(row.line, &lines);
        let is_certain = self.sources.has_true_lines(self.place)
            && !words(code).any(|(_, word)| macros.is_incomplete() && macros.is_unknown(word));
        findings.report(
            Rule::RowOutsideFunction,
            is_certain,
            self.die.site_at(rows::place(unit, row)),
            message,
        );
    }
}
