//! Decodes a unit's line table.

use std::path::{Path, PathBuf};

use gimli::{ColumnType, LineInstruction};

use super::Fault;
use super::load::path_of;
use super::tree::UnitRef;
use crate::verify::SourceMap;
use crate::verify::addresses::{self, Range};
use crate::verify::elf::{Elf, Reader};
use crate::verify::rules::Rule;

#[derive(Default)]
pub struct LineTable {
    /// Where the unit's primary source file should be.
    pub primary_path: Option<PathBuf>,
    /// Where it lies in `.debug_line`, unless the unit only borrows it for its files.
    pub own_offset: Option<usize>,
    /// By number. Before DWARF 5 there is no file 0.
    pub files: Vec<Option<File>>,
    /// Sorted by address. Those of discarded code are left out.
    pub sequences: Vec<Sequence>,
}

pub struct File {
    /// Where it should be on disk, after `--source-map`.
    pub path: PathBuf,
    pub md5: Option<[u8; 16]>,
}

/// The rows of one stretch of code.
pub struct Sequence {
    pub range: Range,
    pub rows: Vec<Row>,
    /// Whether another sequence has the same addresses: the linker folded identical functions.
    pub is_shared: bool,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub address: u64,
    pub file: u32,
    /// Zero for code that belongs to no line.
    pub line: u32,
    pub column: u32,
    pub is_statement: bool,
    pub begins_epilogue: bool,
}

impl LineTable {
    pub fn file(&self, number: u32) -> Option<&File> {
        self.files.get(number as usize)?.as_ref()
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sequences.iter().flat_map(|sequence| &sequence.rows)
    }

    pub fn sequences_in(&self, range: Range) -> impl Iterator<Item = &Sequence> {
        let after = self.sequences.partition_point(|sequence| sequence.range.begin <= range.begin);
        let later = self.sequences[after.saturating_sub(1)..].iter();
        let begun = later.take_while(move |sequence| sequence.range.begin < range.end);
        begun.filter(move |sequence| sequence.range.end > range.begin)
    }

    /// The rows that start within `code`, each with the number of its bytes that lie there.
    pub fn rows_in<'a>(&'a self, code: &'a [Range]) -> impl Iterator<Item = (&'a Row, u64)> {
        code.iter().flat_map(move |&range| {
            self.sequences_in(range).flat_map(move |sequence| {
                let index = |address| sequence.rows.partition_point(|row| row.address < address);
                let rows = &sequence.rows[index(range.begin)..index(range.end)];
                let end = range.end.min(sequence.range.end);
                let ends = rows.iter().skip(1).map(|next| next.address).chain([end]);
                rows.iter().zip(ends).map(|(row, end)| (row, end - row.address))
            })
        })
    }

    /// Whether the rows for `code` may be those of another function.
    pub fn is_shared(&self, code: &[Range]) -> bool {
        code.iter().any(|&range| self.sequences_in(range).any(|sequence| sequence.is_shared))
    }
}

struct Decoder<'a> {
    elf: &'a Elf,
    table: LineTable,
    faults: Vec<Fault>,
}

pub(super) fn decode(
    elf: &Elf,
    unit: UnitRef,
    folder: &Path,
    source_map: &SourceMap,
    with_rows: bool,
) -> (LineTable, Vec<Fault>) {
    let mut decoder = Decoder { elf, table: LineTable::default(), faults: Vec::new() };
    if let Some(mut program) = unit.line_program.clone() {
        decoder.table.own_offset = with_rows.then_some(program.header().offset().0);
        if with_rows && let Err(error) = decoder.read_rows(&mut program) {
            decoder.fault(Rule::LineProgram, format!("the line program is malformed: {error}"));
        }
        decoder.sort_sequences();
        // Only now, since the program itself may define files.
        decoder.read_files(unit, program.header(), folder, source_map);
    }
    (decoder.table, decoder.faults)
}

impl Decoder<'_> {
    fn fault(&mut self, rule: Rule, message: String) {
        self.faults.push(Fault { rule, entry: None, message, is_certain: true });
    }

    fn read_files<'a>(
        &mut self,
        unit: UnitRef<'_, 'a>,
        header: &gimli::LineProgramHeader<Reader<'a>>,
        folder: &Path,
        source_map: &SourceMap,
    ) {
        if header.version() < 5 {
            self.table.files.push(None);
        }
        for file in header.file_names() {
            let number = self.table.files.len();
            let mut text = |value| {
                unit.attr_string(value).map(path_of).unwrap_or_else(|_| {
                    self.fault(Rule::String, format!("the path of file {number} is not a string"));
                    Path::new("<unreadable>")
                })
            };
            let directory = file.directory(header).map(&mut text);
            let name = text(file.path_name());
            let path = match (file.directory_index(), directory) {
                // Directory 0 is the compiler's own, so it is not relative to that.
                (0, Some(directory))
                    if folder.as_os_str().is_empty() || directory.is_absolute() =>
                {
                    directory.join(name)
                }
                (0, _) => folder.join(name),
                (_, Some(directory)) => folder.join(directory).join(name),
                (index, None) => {
                    let message =
                        format!("file {number} is in directory {index}, which is not listed");
                    self.fault(Rule::FileIndex, message);
                    name.to_owned()
                }
            };
            let md5 = Some(*file.md5()).filter(|md5| header.file_has_md5() && *md5 != [0; 16]);
            self.table.files.push(Some(File { path: source_map.apply(path), md5 }));
        }
    }

    /// Runs the program by hand, because gimli's own loop hides rows whose address goes back.
    fn read_rows(
        &mut self,
        program: &mut gimli::IncompleteLineProgram<Reader>,
    ) -> gimli::Result<()> {
        let mut instructions = program.header().instructions();
        let mut state = gimli::LineRow::new(program.header());
        let mut rows = Vec::new();
        let mut is_discarded = false;
        while let Some(instruction) = instructions.next_instruction(program.header())? {
            if let LineInstruction::SetAddress(address) = instruction {
                is_discarded |= self.elf.is_tombstone(address, &self.elf.code);
                if !is_discarded && address < state.address() {
                    let message =
                        format!("a sequence goes back from {:#x} to {address:#x}", state.address());
                    self.fault(Rule::LineProgram, message);
                    is_discarded = true;
                }
            }
            if !state.execute(instruction, program)? {
                continue;
            }
            if state.end_sequence() {
                self.end_sequence(std::mem::take(&mut rows), state.address());
                is_discarded = false;
            } else if !is_discarded {
                rows.push(row(&state));
            }
            state.reset(program.header());
        }
        if let Some(first) = rows.first() {
            let message = format!("the sequence that starts at {:#x} never ends", first.address);
            self.fault(Rule::LineProgram, message);
        }
        Ok(())
    }

    fn end_sequence(&mut self, rows: Vec<Row>, end: u64) {
        let Some(begin) = rows.first().map(|row| row.address).filter(|&begin| begin < end) else {
            return;
        };
        let range = Range { begin, end };
        if self.elf.is_code(range) {
            self.table.sequences.push(Sequence { range, rows, is_shared: false });
        } else {
            let message =
                format!("the sequence {} is not within the code", addresses::display(range));
            self.fault(Rule::LineProgram, message);
        }
    }

    fn sort_sequences(&mut self) {
        let sequences = &mut self.table.sequences;
        sequences.sort_by_key(|sequence| sequence.range.begin);
        for index in 1..sequences.len() {
            if sequences[index].range.begin < sequences[index - 1].range.end {
                sequences[index - 1].is_shared = true;
                sequences[index].is_shared = true;
            }
        }
    }
}

fn row(state: &gimli::LineRow) -> Row {
    let small = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
    Row {
        address: state.address(),
        file: small(state.file_index()),
        line: state.line().map_or(0, |line| small(line.get())),
        column: match state.column() {
            ColumnType::LeftEdge => 0,
            ColumnType::Column(column) => small(column.get()),
        },
        is_statement: state.is_stmt(),
        begins_epilogue: state.epilogue_begin(),
    }
}
