//! LLVM IR or assembly as lines, and what is known about each.

mod homes;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, FunctionKey, OperationId, VariableId};
use super::excerpt::SourceLine;
use super::history::History;
use crate::backend::locations::Style;
pub use homes::{Home, Homes};
pub use source::{Source, Trail};

/// How a language writes comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax {
    pub comment: &'static str,
    pub indent: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Instruction,
    /// Starts a basic block.
    Label,
    /// Says where a variable is. The note says it in words.
    Record,
    /// Only for debuggers and unwinders.
    Metadata,
    /// The label or the data of a constant that instructions use.
    Constant,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub kind: Kind,
    /// Everything but a comment at its end. A `switch` has line breaks in it.
    pub code: String,
    /// The part of `code` that attaches metadata.
    pub attachments: Range<usize>,
    /// The comment at its end.
    pub note: String,
    /// The attachments in words.
    pub attachment_note: String,
    pub source: Source,
    /// The stop point that this instruction is the first of.
    pub stop: Option<OperationId>,
}

impl Line {
    pub fn new(kind: Kind, code: &str) -> Self {
        Self { kind, code: code.to_owned(), ..Self::default() }
    }

    /// The text without what debug information changes: attachments, and the numbers of the labels
    /// that LLVM gives to blocks whose addresses are taken.
    fn comparable(&self) -> String {
        let text = self.without_attachments();
        let mut pieces = text.split(".Ltmp");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            text + piece.trim_start_matches(|it: char| it.is_ascii_digit())
        })
    }

    pub fn without_attachments(&self) -> String {
        [&self.code[..self.attachments.start], &self.code[self.attachments.end..]].concat()
    }
}

/// One function.
#[derive(Debug, Default)]
pub struct Code {
    pub symbol: String,
    pub function: Option<FunctionKey>,
    pub lines: Vec<Line>,
    /// The constants that its assembly uses.
    pub constants: Vec<Line>,
    pub homes: Homes,
    /// In IR, where a record says that a variable has no value. These have no place.
    pub dropped: Homes,
    /// Each place here is the reason why a variable is unavailable, wherever it has no home.
    pub gaps: Homes,
    /// The variables that are in one stack slot throughout, and the operand that names it.
    pub slots: BTreeMap<VariableId, String>,
    /// The variables that have a location somewhere. `None` if that is not known.
    pub located: Option<BTreeSet<VariableId>>,
    /// The variables that LLVM marks as having lost their value somewhere.
    pub interrupted: BTreeSet<VariableId>,
}

impl Code {
    pub fn instructions(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.kind == Kind::Instruction)
    }

    /// The source lines that have an instruction, or an inlined call with one.
    pub fn source_lines(&self, catalog: &Catalog) -> BTreeSet<SourceLine> {
        let operations = self.instructions().flat_map(|line| line.source.trail());
        operations.map(|&operation| catalog.line(catalog.span(operation))).collect()
    }

    /// This function, and those that are inlined in it.
    pub fn functions(&self, catalog: &Catalog) -> BTreeSet<FunctionKey> {
        let operations = self.instructions().flat_map(|line| line.source.trail());
        let inlined = operations.map(|&operation| catalog.operations[operation].function);
        inlined.chain(self.function).collect()
    }

    /// The variables that have no location anywhere, of this function and of those inlined in it.
    pub fn lost(&self, catalog: &Catalog) -> BTreeSet<VariableId> {
        let Some(located) = &self.located else { return BTreeSet::new() };
        let functions = self.functions(catalog);
        let variables = functions.into_iter().flat_map(|key| catalog.functions[key].locals.iter());
        variables.flatten().filter(|variable| !located.contains(variable)).copied().collect()
    }

    /// Draws conclusions from the sources of all the instructions.
    pub fn finish_sources(&mut self, catalog: &Catalog) {
        self.mark_stop_points(catalog);
        // Where stepping is exact, only the prologue comes before the first statement.
        if self.function.is_some_and(|key| catalog.functions[key].style != Style::Optimised) {
            let prologue = self.lines.iter_mut().take_while(|line| line.source.trail().is_empty());
            prologue
                .filter(|line| line.source == Source::Unlocated)
                .for_each(|line| line.source = Source::Entry);
        }
    }

    /// Gives each stop point to its anchor, or else to the first instruction of its statement.
    fn mark_stop_points(&mut self, catalog: &Catalog) {
        let mut seen = FxHashSet::default();
        for line in self.lines.iter_mut().filter(|it| matches!(it.source, Source::Written(_))) {
            let Some((&operation, calls)) = line.source.trail().split_first() else { continue };
            line.stop = catalog.operations[operation].stop.filter(|&stop| {
                match catalog.function_of(operation).style {
                    Style::Anchored => stop == operation,
                    Style::Plain | Style::Optimised => seen.insert((stop, calls.to_vec())),
                }
            });
        }
    }

    /// Takes over what the twin knows. Should LLVM break its rule that debug information leaves
    /// code alone, only the instructions before the first difference and after the last get a
    /// source, and no variable gets a place: a likely match in between could be a false one.
    fn learn_from(&mut self, twin: Code) {
        let texts = |code: &Code| code.instructions().map(Line::comparable).collect::<Vec<_>>();
        let ours = texts(self);
        let theirs = texts(&twin);
        let before = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
        let ends = ours[before..].iter().rev().zip(theirs[before..].iter().rev());
        let after = ends.take_while(|(a, b)| a == b).count();
        let is_same = ours == theirs;
        let takes_records = is_same && !self.lines.iter().any(|line| line.kind == Kind::Record);

        let mut counterparts = Vec::new();
        let mut records = Vec::new();
        for line in twin.lines {
            match line.kind {
                Kind::Record if takes_records => records.push(Line { code: String::new(), ..line }),
                Kind::Instruction => counterparts.push((std::mem::take(&mut records), line)),
                _ => {}
            }
        }
        let differing = (before..ours.len() - after).map(|_| Default::default());
        counterparts.splice(before..theirs.len() - after, differing);
        let mut counterparts = counterparts.into_iter();
        for mut line in std::mem::take(&mut self.lines) {
            if line.kind == Kind::Instruction
                && let Some((records, counterpart)) = counterparts.next()
            {
                self.lines.extend(records);
                line.source = counterpart.source;
                line.stop = counterpart.stop;
            }
            self.lines.push(line);
        }
        self.function = twin.function;
        if is_same {
            self.homes = twin.homes;
            self.gaps = twin.gaps;
            self.slots = twin.slots;
            self.located = twin.located;
        }
    }
}

#[derive(Debug)]
pub enum Part {
    Function(Box<Code>),
    Outside(Line),
}

#[derive(Debug)]
pub struct Listing {
    pub syntax: Syntax,
    pub parts: Vec<Part>,
    pub history: History,
}

/// What the second build says of the functions.
pub struct Twin {
    pub functions: Vec<Code>,
    pub history: History,
}

impl Listing {
    pub fn new(syntax: Syntax, parts: Vec<Part>) -> Self {
        Self { syntax, parts, history: History::default() }
    }

    /// For each function, its own code and that of the functions that it is inlined into.
    pub fn hosts(&self, catalog: &Catalog) -> FxHashMap<FunctionKey, Vec<&Code>> {
        let mut hosts: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for code in self.functions() {
            for function in code.functions(catalog) {
                hosts.entry(function).or_default().push(code);
            }
        }
        hosts
    }

    pub fn functions(&self) -> impl Iterator<Item = &Code> {
        self.parts.iter().filter_map(|part| match part {
            Part::Function(code) => Some(&**code),
            Part::Outside(_) => None,
        })
    }

    pub fn functions_mut(&mut self) -> impl Iterator<Item = &mut Code> {
        self.parts.iter_mut().filter_map(|part| match part {
            Part::Function(code) => Some(&mut **code),
            Part::Outside(_) => None,
        })
    }

    pub fn learn_from(&mut self, twin: Twin) {
        self.history = twin.history;
        let mut twins: FxHashMap<_, _> =
            twin.functions.into_iter().map(|code| (code.symbol.clone(), code)).collect();
        for code in self.functions_mut() {
            if let Some(twin) = twins.remove(&code.symbol) {
                code.learn_from(twin);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Aligns two functions in which each letter is an instruction, and masks those left unknown.
    fn aligned(real: &str, twin: &str) -> (String, bool) {
        let code = |letters: &str, source: Source| {
            let line = |letter: char| Line {
                source: source.clone(),
                ..Line::new(Kind::Instruction, &letter.to_string())
            };
            Code { lines: letters.chars().map(line).collect(), ..Code::default() }
        };
        let mut real = code(real, Source::Unknown);
        real.learn_from(Code { located: Some(BTreeSet::new()), ..code(twin, Source::Added) });
        let known =
            real.lines.iter().map(|it| if it.source == Source::Added { &it.code } else { "?" });
        (known.collect(), real.located.is_some())
    }

    #[test]
    fn code_that_differs_from_the_twin_is_never_guessed_at() {
        assert_eq!(aligned("abcd", "abcd"), ("abcd".into(), true));
        assert_eq!(aligned("abcde", "axcyye"), ("a???e".into(), false));
        assert_eq!(aligned("aab", "ab"), ("a?b".into(), false));
        assert_eq!(aligned("ab", "axb"), ("ab".into(), false));
        assert_eq!(aligned("ab", ""), ("??".into(), false));
    }
}
