//! Collects a function's rows of the line table, as its code is written.

use crate::backend::locations::{Fence, Location};
use crate::direct::x64::Assembler;
use crate::ir::{BlockId, Body, Function, ScopeId};
use crate::source::{FileId, Position, Sources, Span};
use crate::support::Table;

/// It covers the code up to the next row.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub offset: u32,
    /// `None` keeps the file of the row before.
    pub file: Option<FileId>,
    /// Line 0 is one that debuggers step through.
    pub position: Position,
    pub scope: ScopeId,
    pub kind: RowKind,
    pub is_statement: bool,
    pub ends_prologue: bool,
    pub begins_epilogue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// It is a statement if a debugger can get there from another line.
    Plain,
    /// It is never one.
    Silent,
    /// It covers no code, and gives gdb a line for the row of line 0 that follows.
    Fence,
}

type Line = (FileId, u32);

const NO_LINE: Position = Position { line: 0, column: 0 };

pub struct Rows<'a> {
    sources: &'a Sources,
    rows: Vec<Row>,
    /// That of the last row, unless the next location must start a row whatever it is.
    current: Location,
    /// Where the latest stop point starts, until it is known to have an instruction.
    stop: Option<u32>,
    /// For each block, the index of its first row.
    first_rows: Table<BlockId, usize>,
    /// For each reachable block: the line that it is left on, if it has any.
    last_lines: Table<BlockId, Option<Option<Line>>>,
}

impl Row {
    fn new(offset: u32, file: Option<FileId>, position: Position, scope: ScopeId) -> Self {
        Self {
            offset,
            file,
            position,
            scope,
            kind: RowKind::Plain,
            is_statement: false,
            ends_prologue: false,
            begins_epilogue: false,
        }
    }

    /// `None` for a row that no debugger stops at.
    fn line(&self) -> Option<Line> {
        Some((self.file.filter(|_| self.kind == RowKind::Plain)?, self.position.line))
    }
}

impl<'a> Rows<'a> {
    pub fn new(sources: &'a Sources, function: &Function, body: &Body) -> Self {
        let line = function.span.map_or(0, |span| sources.position(span).line);
        let file = function.span.map(|span| span.file);
        let heading = Row::new(0, file, Position { line, column: 0 }, ScopeId::FUNCTION);
        Self {
            sources,
            rows: vec![heading],
            current: Location::None,
            stop: None,
            first_rows: body.blocks.map(|_| 0),
            last_lines: body.blocks.map(|_| None),
        }
    }

    /// Gives `location` to the code that follows.
    #[inline]
    pub fn locate(&mut self, asm: &mut Assembler, location: Location) {
        if location != self.current {
            self.change(asm, location);
        }
    }

    fn change(&mut self, asm: &mut Assembler, location: Location) {
        let row = match location {
            Location::None => return,
            Location::NoLine(scope) => Row::new(0, None, NO_LINE, scope),
            Location::At(span, scope) => {
                Row::new(0, Some(span.file), self.sources.byte_position(span), scope)
            }
        };
        self.push(asm, row);
        self.current = location;
    }

    /// Starts `row` at the next instruction.
    fn push(&mut self, asm: &mut Assembler, row: Row) {
        self.close_stop(asm);
        self.current = Location::None;
        self.rows.push(Row { offset: asm.offset(), ..row });
    }

    pub fn open_stop(&mut self, asm: &Assembler) {
        self.stop = Some(asm.offset());
    }

    pub fn is_stop_empty(&self, asm: &Assembler) -> bool {
        self.stop == Some(asm.offset())
    }

    /// Makes sure that the latest stop point has an address of its own.
    pub fn close_stop(&mut self, asm: &mut Assembler) {
        if self.stop.take() == Some(asm.offset()) {
            asm.nop();
        }
    }

    pub fn begin_block(&mut self, asm: &mut Assembler, id: BlockId) {
        self.close_stop(asm);
        self.first_rows[id] = self.rows.len();
        // A jump may lead here from another line, and then a statement starts here.
        self.current = Location::None;
    }

    pub fn end_block(&mut self, id: BlockId) {
        let own = &self.rows[self.first_rows[id]..];
        self.last_lines[id] = Some(own.iter().rev().find_map(Row::line));
    }

    pub fn fence(&mut self, asm: &mut Assembler, Fence { line, scope }: Fence) {
        let fence = Row::new(0, None, Position { line, column: 0 }, scope);
        self.push(asm, Row { kind: RowKind::Fence, ..fence });
        self.locate(asm, Location::NoLine(scope));
    }

    /// Starts a row on the line of `span`, and jumps over its first byte.
    pub fn silent_row(&mut self, asm: &mut Assembler, span: Span, scope: ScopeId) {
        self.locate(asm, Location::NoLine(scope));
        asm.jump_over_next_byte();
        let position = Position { column: 0, ..self.sources.position(span) };
        self.push(
            asm,
            Row { kind: RowKind::Silent, ..Row::new(0, Some(span.file), position, scope) },
        );
        asm.nop();
    }

    /// From here on the frame is being taken down, so debuggers do not trust its variables.
    pub fn begin_epilogue(&mut self, asm: &Assembler) {
        let last = self.rows.last_mut().expect("the heading has a row");
        if last.offset == asm.offset() {
            last.begins_epilogue = true;
        } else {
            let row = Row { offset: asm.offset(), begins_epilogue: true, ..*last };
            self.rows.push(row);
        }
    }

    /// Marks the statements, and drops the rows that say nothing. `end` is the function's size.
    pub fn finish(mut self, body: &Body, end: u32) -> Vec<Row> {
        self.mark_jump_targets(body, end);
        let mut kept: Vec<Row> = Vec::with_capacity(self.rows.len());
        let mut line_above = None;
        let mut is_in_prologue = true;
        for (index, &row) in self.rows.iter().enumerate() {
            if self.is_empty(index, end) && !self.is_needed_fence(index, end) {
                continue;
            }
            let mut row = row;
            if let Some(line) = row.line() {
                row.ends_prologue = index > 0 && std::mem::take(&mut is_in_prologue);
                row.is_statement |= line_above.replace(line) != Some(line) || row.ends_prologue;
            }
            let repeats = |last: &Row| {
                (last.file, last.position, last.scope) == (row.file, row.position, row.scope)
            };
            if row.is_statement || row.begins_epilogue || !kept.last().is_some_and(repeats) {
                kept.push(row);
            }
        }
        kept
    }

    /// Marks the first line of each block that another line jumps to.
    fn mark_jump_targets(&mut self, body: &Body, end: u32) {
        let mut first_lines = body.blocks.map(|_| None);
        let mut next_block = self.rows.len();
        for id in body.blocks.ids().rev().filter(|&id| self.last_lines[id].is_some()) {
            let mut own = self.first_rows[id]..next_block;
            next_block = own.start;
            let has_line = |&it: &usize| self.rows[it].line().is_some() && !self.is_empty(it, end);
            first_lines[id] = own.find(has_line);
        }
        for (id, block) in body.blocks.iter() {
            let Some(leaving) = self.last_lines[id] else { continue };
            for index in block.terminator.successors().filter_map(|next| first_lines[next]) {
                let row = &mut self.rows[index];
                row.is_statement |= row.line() != leaving;
            }
        }
    }

    fn is_empty(&self, index: usize, end: u32) -> bool {
        self.rows.get(index + 1).map_or(end, |next| next.offset) == self.rows[index].offset
    }

    /// Whether it is a fence, and the code at its address has no line.
    fn is_needed_fence(&self, index: usize, end: u32) -> bool {
        let covering = || (index..self.rows.len()).find(|&it| !self.is_empty(it, end));
        self.rows[index].kind == RowKind::Fence
            && covering().is_some_and(|it| self.rows[it].position.line == 0)
    }
}
