//! Lines and columns exist, and rows point at the start of a token.

use rustc_hash::FxHashSet;

use super::declarations::is_built_in;
use super::text::{self, QUOTED, Text, is_word_byte};
use super::{Source, UnitSources};
use crate::diagnostic::count;
use crate::verify::dwarf::{Compiler, Language, SourcePlace};
use crate::verify::findings::{Findings, Site};
use crate::verify::rows::{self, RowSites};
use crate::verify::rules::Rule;

pub fn check(sources: &UnitSources, findings: &mut Findings) {
    let unit = sources.unit;
    let mut reported = FxHashSet::default();
    let mut check = |what: &str, place: SourcePlace, is_row: bool, site: &dyn Fn() -> Site| {
        if let Some(source) = sources.at(place)
            && let Some((rule, problem)) = judge(&source.text, place, is_row)
            && reported.insert((place.file, place.line, place.column, is_row))
        {
            let is_certain = is_certain(sources, source, rule, place);
            findings.report(rule, is_certain, site(), format!("{what} {problem}"));
        }
    };
    let sites = RowSites::new(unit);
    for row in unit.lines.rows().filter(|row| row.line != 0) {
        // Such a row of ours covers no code, and only tells gdb that the line above has ended.
        let is_fence =
            unit.producer.compiler == Compiler::Kaleidoc && !row.is_statement && row.column == 0;
        check("a row", rows::place(unit, row), !is_fence, &|| sites.of(row));
    }
    for die in unit.dies() {
        let has_own_place =
            (die.declared.line != 0 || die.declared.column != 0) && !is_built_in(die);
        if let Some(place) = has_own_place.then(|| die.declaration()).flatten() {
            check("a declaration", place, false, &|| die.site_at(place));
        }
        if let Some(place) = die.call() {
            check("a call", place, false, &|| die.site_at(place));
        }
    }
    if !unit.producer.is_plain() && unit.lines.rows().next().is_some() && sources.is_wanted() {
        findings.skip([Rule::TokenStart], "the language is not C or Kaleidoscope", &unit.name);
    }
}

fn judge(text: &Text, place: SourcePlace, is_row: bool) -> Option<(Rule, String)> {
    let SourcePlace { unit, line, column, .. } = place;
    if line > text.line_count {
        let lines = count(text.line_count as usize, "line");
        return Some((Rule::LineExists, format!("is on line {line}, but the file has {lines}")));
    }
    let code = text.line(line);
    let column = match unit.producer.has_our_byte_columns() && column != 0 {
        true => text.file.character_column(line, column),
        false => column,
    };
    // Other C compilers count bytes and the rest characters, so the larger count has to do.
    let counts_characters = unit.producer.compiler == Compiler::Kaleidoc;
    let length = if counts_characters { code.len() } else { text.byte_length(line) };
    // The place just after the last character is where some compilers say that a scope ends.
    if column as usize > length + 1 {
        let problem =
            format!("is at column {column}, but line {line} has {}", count(length, "column"));
        return Some((Rule::ColumnExists, problem));
    }
    if !is_row || !unit.producer.is_plain() {
        return None;
    }
    let place = match (column as usize).checked_sub(1).filter(|_| length == code.len()) {
        None if code.trim_ascii().is_empty() => "on a line that has no code",
        None => return None,
        Some(index) => match code.get(index) {
            None => "at the end of its line",
            Some(byte) if byte.is_ascii_whitespace() => "at white space or a comment",
            Some(&QUOTED) => "inside a literal",
            Some(&byte) if index > 0 && continues_word(&code[..index], byte) => "inside a word",
            Some(_) => return None,
        },
    };
    (!text.is_pragma(line)).then(|| (Rule::TokenStart, format!("is {place}")))
}

fn continues_word(before: &[u8], byte: u8) -> bool {
    let is_ascii_word = |byte: u8| byte.is_ascii() && byte != b'$' && is_word_byte(byte);
    // In Kaleidoscope, `1else` is two tokens.
    let mut run = before.iter().rev().take_while(|&&byte| is_ascii_word(byte));
    is_ascii_word(byte) && run.any(|&earlier| byte.is_ascii_digit() || !earlier.is_ascii_digit())
}

fn is_certain(sources: &UnitSources, source: &Source, rule: Rule, place: SourcePlace) -> bool {
    let producer = &sources.unit.producer;
    let is_trusted = match producer.language {
        Language::C | Language::Kaleidoscope => true,
        // Merging code from two files can leave the line of one with the name of the other.
        Language::Cpp
        | Language::Rust
        | Language::Fortran
        | Language::CaseBlind
        | Language::Other => !producer.is_optimised,
        Language::Assembly => false,
    };
    // What a column means is a convention, and only these compilers' conventions are known.
    let is_known = rule != Rule::TokenStart || producer.compiler != Compiler::Other;
    let is_as_compiled = || {
        let is_own = source.is_verified || producer.compiler == Compiler::Kaleidoc;
        rule == Rule::LineExists
            || is_own
            || survives_preprocessing(sources, &source.text, place.line, rule)
    };
    is_trusted && is_known && sources.has_true_lines(place) && is_as_compiled()
}

/// Whether the finding holds even if the compiler read the output of `cc -E`, as it does with
/// `-save-temps`, ccache and distcc. That lengthens a line with macros, and closes up any other.
fn survives_preprocessing(sources: &UnitSources, text: &Text, line: u32, rule: Rule) -> bool {
    let Some(macros) = sources.macros() else { return true };
    let code = text.line(line).trim_ascii();
    let closes_up = || code.contains(&b'\t') || code.array_windows().any(|pair| pair == b"  ");
    code.len() <= text::LONG_LINE
        && (rule == Rule::ColumnExists || !closes_up())
        && !text.is_continued(line)
        && !text.is_continued(line - 1)
        && !text::words(code).any(|(_, word)| macros.may_define(word) && !macros.is_name(word))
}
