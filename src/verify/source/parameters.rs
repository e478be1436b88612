//! What a function's heading lists is described as its parameters, in that order.
//!
//! The language is unknown, so a heading is just a name and the parentheses that follow it.

use std::ops::Range;

use gimli::constants::*;

use super::UnitSources;
use super::declarations::{is_case_blind, written_name};
use super::text::{LONG_LINE, Text, after_parentheses, find_word, is_word_byte, words};
use crate::verify::dwarf::{Die, Language};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

const LONGEST_LIST: usize = 4096;

/// The text between a heading's parentheses.
struct List<'a> {
    code: &'a [u8],
    lines: Range<u32>,
    /// Its words that no inner brackets hold.
    words: Vec<Word<'a>>,
}

struct Word<'a> {
    text: &'a [u8],
    /// How many commas or semicolons come before it.
    item: usize,
}

/// A described variable, and which word of the list names it.
#[derive(Clone, Copy)]
struct Listed<'a> {
    die: Die<'a>,
    index: usize,
}

pub fn check(sources: &UnitSources, findings: &mut Findings) {
    // A copy that was inlined or cloned may drop and reorder parameters. Its origin does not.
    let is_definition = |die: &Die| {
        die.tag == DW_TAG_subprogram
            && !die.flags.is_declaration
            && die.children().any(|child| child.is_variable() && child.own_name.is_some())
            && die.children().all(|child| child.lineage().nth(1).is_none() || !child.is_variable())
    };
    for function in sources.unit.dies().filter(is_definition) {
        let Some(place) = function.declaration() else { continue };
        let Some(source) = sources.at(place) else { continue };
        let Some(list) = List::of(function, &source.text, place.line) else { continue };
        let parameters = function.children().filter(|die| die.tag == DW_TAG_formal_parameter);
        let parameters: Vec<_> = parameters.filter_map(|die| list.find(die)).collect();
        let problems =
            misordered(&parameters).into_iter().chain(list.demoted(function, &parameters));
        for (die, message) in problems {
            // A macro may stand for any number of parameters, or move them.
            let has_macro = sources.macros().is_some_and(|macros| {
                let is_macro = |word| macros.may_define(word) && !macros.is_name(word);
                list.code.contains(&b'#') || words(list.code).any(|(_, word)| is_macro(word))
            });
            let is_certain =
                sources.has_true_lines(place) && !has_macro && !function.unit.producer.is_optimised;
            findings.report(Rule::ParameterList, is_certain, die.site(), message);
        }
    }
}

fn misordered<'a>(parameters: &[Listed<'a>]) -> Option<(Die<'a>, String)> {
    let [first, second] = parameters.array_windows().find(|[it, next]| next.index < it.index)?;
    let message = format!(
        "parameter `{}` is described before `{}`, but written after it",
        first.die.label(),
        second.die.label()
    );
    Some((first.die, message))
}

impl<'a> List<'a> {
    fn of(function: Die, text: &'a Text, line: u32) -> Option<Self> {
        let name = written_name(function)?;
        let heading = Some(text.line(line)).filter(|heading| heading.len() <= LONG_LINE)?;
        let after_name = find_word(heading, &name)? + name.len();
        // A second mention may be a call, or an overload whose list is another.
        let is_call = |(at, word): (usize, &[u8])| {
            word == name && heading[after_name + at + word.len()..].starts_with(b"(")
        };
        if words(&heading[after_name..]).any(is_call) {
            return None;
        }
        let start = text.start_of(line) + after_name;
        let rest = &text.code[start..text.code.len().min(start + LONGEST_LIST)];
        let open = rest.iter().position(|&byte| byte == b'(')?;
        // Only generic parameters may come between.
        if !matches!(rest[..open].trim_ascii(), [] | [b'<', .., b'>'] | [b'[', .., b']']) {
            return None;
        }
        let close = after_parentheses(rest).filter(|&end| end > open + 1)? - 1;
        // In D, the first of two lists has the template's parameters.
        if rest[close + 1..].starts_with(b"(") {
            return None;
        }
        let code = &rest[open + 1..close];
        Some(Self { code, lines: line..text.line_at(start + close) + 1, words: outer_words(code) })
    }

    /// `None` unless exactly one word is the variable's name.
    fn find<'d>(&self, die: Die<'d>) -> Option<Listed<'d>> {
        let name = die.own_name.filter(|_| !die.flags.is_artificial)?;
        let is_name = |word: &Word| match is_case_blind(die.unit.producer.language) {
            true => word.text.eq_ignore_ascii_case(name),
            false => word.text == name,
        };
        let index = self.words.iter().position(is_name)?;
        (!self.words[index + 1..].iter().any(is_name)).then_some(Listed { die, index })
    }

    /// The variables that are declared in the list, and described as locals.
    fn demoted<'d>(&self, function: Die<'d>, parameters: &[Listed]) -> Vec<(Die<'d>, String)> {
        let formal = || function.children().filter(|die| die.tag == DW_TAG_formal_parameter);
        // A parameter that is a pattern has no name, and binds locals.
        if formal().any(|die| die.own_name.is_none() && !die.flags.is_artificial) {
            return Vec::new();
        }
        // Where only spaces part the parameters, an item holds them all.
        let is_spaced = !matches!(function.unit.producer.language, Language::C | Language::Cpp)
            && self.code.iter().all(|&byte| byte.is_ascii_whitespace() || is_word_byte(byte));
        let is_type_of_parameter = |local: &Listed| {
            let item = self.words[local.index].item;
            !is_spaced && parameters.iter().any(|it| self.words[it.index].item == item)
        };
        let locals = function.children().filter(|die| {
            die.tag == DW_TAG_variable
                && self.lines.contains(&die.declared.line)
                && formal().all(|parameter| parameter.own_name != die.own_name)
        });
        let demoted =
            locals.filter_map(|die| self.find(die)).filter(|it| !is_type_of_parameter(it));
        let message = |die: Die| format!("parameter `{}` is described as a local", die.label());
        demoted.map(|local| (local.die, message(local.die))).collect()
    }
}

fn outer_words(code: &[u8]) -> Vec<Word<'_>> {
    let mut found = Vec::new();
    let mut depth = 0_usize;
    let mut item = 0;
    for run in code.chunk_by(|&left, &right| is_word_byte(left) && is_word_byte(right)) {
        match run[0] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b',' | b';' if depth == 0 => item += 1,
            first if depth == 0 && is_word_byte(first) => found.push(Word { text: run, item }),
            _ => {}
        }
    }
    found
}
