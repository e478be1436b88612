//! What can be known of a program's lines without running it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interpret::StopId;
use crate::ir::{Body, Language, Module, Op, Operand, Origin, Terminator};
use crate::source::{FileId, Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub file: FileId,
    pub number: u32,
}

impl Line {
    /// The line on which `span` starts.
    pub fn of(span: Span, sources: &Sources) -> Self {
        Self { file: span.file, number: sources.position(span).line }
    }

    pub fn text(self, sources: &Sources) -> &str {
        sources.file(self.file).line_text(self.number)
    }

    /// The number and the text, cut to a length that fits a report.
    pub fn quote(self, sources: &Sources) -> String {
        let text: String = self.text(sources).trim().chars().take(200).collect();
        format!("{} | {text}\n", self.number)
    }
}

/// The statement at a stop point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statement {
    /// No stop point or call of its function is earlier on its line, so a breakpoint belongs on it.
    pub leads_its_line: bool,
    /// It computes something. Other compilers may have no code for `break;` or `while (1)`.
    pub has_effect: bool,
    /// C leaves the order of its parts open, and that order would show.
    pub is_unordered: bool,
    /// The first and last of its lines that have code, in the file where it starts.
    pub lines: (u32, u32),
}

#[derive(Default)]
pub struct Survey {
    statements: FxHashMap<StopId, Statement>,
    /// The stop points of each line that has any code.
    lines: FxHashMap<Line, Vec<Span>>,
    /// The lines that name a function and hold none of its code.
    bare_headings: FxHashSet<Line>,
}

impl Survey {
    pub fn new(modules: &[Module], sources: &Sources) -> Self {
        let mut survey = Self::default();
        for module in modules {
            for (_, function, body) in module.definitions() {
                if let Some(name) = function.span {
                    survey.add(body, Line::of(name, sources), module.language, sources);
                }
            }
        }
        survey
    }

    fn add(&mut self, body: &Body, heading: Line, language: Language, sources: &Sources) {
        let reachable = body.reachable();
        let mut lines_begun = FxHashSet::default();
        // The latest stop point in the layout, and the calls since.
        let mut current: Option<(StopId, Line, u32)> = None;
        for (_, block) in body.blocks.iter().filter(|&(id, _)| reachable[id]) {
            let decides = match block.terminator {
                Terminator::Return(value) => value.is_some(),
                ref other => matches!(other.operand(), Some(Operand::Temp(_))),
            };
            let operations = block.operations.iter().map(|it| (it.origin, Some(it)));
            for (origin, operation) in operations.chain([(block.terminator_origin, None)]) {
                let Origin::Source { span, .. } = origin else { continue };
                let line = Line::of(span, sources);
                let stops = self.lines.entry(line).or_default();
                let op = operation.map(|operation| &operation.op);
                if let (Some(Op::Stop), Some(stop)) = (op, operation.map(StopId::of)) {
                    stops.push(span);
                    let statement = self.statements.entry(stop).or_default();
                    statement.leads_its_line = lines_begun.insert(line);
                    statement.lines = (line.number, line.number);
                    current = Some((stop, line, 0));
                } else if let Some((stop, first_line, calls)) = &mut current {
                    if let Some(Op::Call(..)) = op {
                        *calls += 1;
                        lines_begun.insert(line);
                    }
                    let statement = self.statements.entry(*stop).or_default();
                    statement.has_effect |= match op {
                        None => decides,
                        Some(op) => matches!(
                            op,
                            Op::Store(..) | Op::Call(..) | Op::Copy { .. } | Op::Zero { .. }
                        ),
                    };
                    statement.is_unordered |=
                        language == Language::C && (*calls > 1 || line != *first_line);
                    if line.file == first_line.file {
                        let (first, last) = statement.lines;
                        statement.lines = (first.min(line.number), last.max(line.number));
                    }
                }
            }
        }
        self.bare_headings.extend(Some(heading).filter(|line| !lines_begun.contains(line)));
    }

    pub fn statement(&self, stop: StopId) -> Statement {
        self.statements.get(&stop).copied().unwrap_or_default()
    }

    pub fn has_code(&self, line: Line) -> bool {
        self.lines.contains_key(&line)
    }

    /// Whether a breakpoint on `line` belongs nowhere else. One on a heading goes into the body.
    pub fn holds_its_breakpoint(&self, line: Line) -> bool {
        self.lines.get(&line).is_some_and(|stops| !stops.is_empty())
            && !self.bare_headings.contains(&line)
    }

    /// Whether `line` holds one statement, and `part` belongs to it.
    pub fn is_part_of_lone_statement(&self, part: Span, line: Line) -> bool {
        matches!(self.lines.get(&line).map(Vec::as_slice), Some([only]) if only.range().contains(&(part.start as usize)))
    }

    /// The files that have code, in order.
    pub fn files(&self) -> Vec<FileId> {
        let mut files: Vec<_> = self.lines.keys().map(|line| line.file).collect();
        files.sort();
        files.dedup();
        files
    }
}
