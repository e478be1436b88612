//! What the audit reads from an executable: its lines, functions and named objects.

use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use gimli::constants::*;
use object::read::elf::{Dyn, ElfFile64};
use object::{Architecture, LittleEndian, Object, ObjectSection, ObjectSegment, ObjectSymbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Error;

pub type Elf<'a> = ElfFile64<'a, LittleEndian>;
type Reader<'a> = gimli::EndianSlice<'a, gimli::LittleEndian>;

pub struct Executable {
    pub bytes: Vec<u8>,
    pub entry: u64,
    /// All that is loaded.
    pub addresses: Range<u64>,
    /// Functions and objects, by address.
    pub symbols: Vec<Symbol>,
    /// The folders that it finds libraries in, counting from its own.
    pub library_folders: Vec<PathBuf>,
    pub debug: DebugInfo,
    segments: Vec<Segment>,
}

pub struct Symbol {
    pub name: String,
    pub addresses: Range<u64>,
    pub is_function: bool,
}

struct Segment {
    addresses: Range<u64>,
    file_offset: u64,
}

#[derive(Default)]
pub struct DebugInfo {
    pub files: Vec<PathBuf>,
    /// By address.
    pub rows: Vec<Row>,
    pub producers: Vec<String>,
    /// The starts of the functions that are known to have no local variable.
    pub without_locals: FxHashSet<u64>,
}

pub struct Row {
    pub address: u64,
    /// An index into [`DebugInfo::files`].
    pub file: usize,
    pub line: u32,
    pub is_statement: bool,
}

/// Whether `path` is an ELF file that can be run.
pub fn is_executable(path: &Path) -> bool {
    // Opening a pipe could wait for ever.
    let Some(Ok(file)) = path.is_file().then(|| std::fs::File::open(path)) else { return false };
    let cache = object::ReadCache::new(file);
    object::File::parse(&cache).is_ok_and(|file| {
        let has_loader = file.section_by_name(".interp").is_some();
        let is_library = path.to_string_lossy().contains(".so") && !has_loader;
        file.entry() != 0 && !is_library
    })
}

impl Executable {
    /// `name` is what messages call it.
    pub fn read(path: &Path, name: &str) -> Result<Self, Error> {
        let unfit = |why: String| Error::Unfit { name: name.to_owned(), why };
        let bytes = std::fs::read(path).map_err(|error| unfit(error.to_string()))?;
        let elf = Elf::parse(&*bytes).ok().filter(|it| it.architecture() == Architecture::X86_64);
        let elf = elf.ok_or_else(|| unfit("it is not an x86-64 executable".to_owned()))?;
        let debug = DebugInfo::read(&elf);
        let debug = debug.map_err(|error| unfit(format!("its DWARF is malformed: {error}")))?;
        let ends = elf.segments().map(|it| it.address().saturating_add(it.size()));
        let start = elf.segments().map(|it| it.address()).min().unwrap_or(0);
        let segments = elf.segments().map(|segment| {
            let (file_offset, size) = segment.file_range();
            let start = segment.address();
            Segment { addresses: start..start.saturating_add(size), file_offset }
        });
        Ok(Self {
            entry: elf.entry(),
            addresses: start..ends.max().unwrap_or(0),
            symbols: symbols(&elf),
            library_folders: library_folders(&elf, path).unwrap_or_default(),
            debug,
            segments: segments.collect(),
            bytes,
        })
    }

    pub fn functions(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| symbol.is_function)
    }

    pub fn rows_in(&self, addresses: &Range<u64>) -> &[Row] {
        let rows = &self.debug.rows;
        let index = |address| rows.partition_point(|row| row.address < address);
        &rows[index(addresses.start)..index(addresses.end)]
    }

    /// Where the bytes from `address` to the end of their segment lie in the file.
    pub fn file_range(&self, address: u64) -> Option<Range<usize>> {
        let segment = self.segments.iter().find(|it| it.addresses.contains(&address))?;
        let offset = |address| {
            segment.file_offset.saturating_add(address - segment.addresses.start) as usize
        };
        let range = offset(address)..offset(segment.addresses.end);
        (range.end <= self.bytes.len()).then_some(range)
    }

    /// The bytes from `address` to the end of their segment.
    pub fn bytes_at(&self, address: u64) -> &[u8] {
        self.file_range(address).map_or(&[], |range| &self.bytes[range])
    }
}

fn symbols(elf: &Elf) -> Vec<Symbol> {
    use object::SymbolKind::{Data, Text};
    let defined = elf.symbols().filter(|it| it.size() > 0 && matches!(it.kind(), Text | Data));
    let symbols = defined.map(|symbol| Symbol {
        name: String::from_utf8_lossy(symbol.name_bytes().unwrap_or_default()).into_owned(),
        addresses: symbol.address()..symbol.address().saturating_add(symbol.size()),
        is_function: symbol.kind() == Text,
    });
    let mut symbols: Vec<_> = symbols.collect();
    symbols.sort_by_key(|symbol| symbol.addresses.start);
    symbols
}

/// The audit runs a copy, from which `$ORIGIN` would lead elsewhere.
fn library_folders(elf: &Elf, path: &Path) -> Option<Vec<PathBuf>> {
    let sections = elf.elf_section_table();
    let (entries, link) = sections.dynamic(LittleEndian, elf.data()).ok()??;
    let strings = sections.strings(LittleEndian, elf.data(), link).ok()?;
    let origin = path.canonicalize().ok()?.parent()?.to_str()?.to_owned();
    let is_path = |entry: &&_| {
        matches!(Dyn::d_tag(*entry, LittleEndian), object::elf::DT_RUNPATH | object::elf::DT_RPATH)
    };
    let lists = entries.iter().filter(is_path).flat_map(|it| it.string(LittleEndian, strings));
    let folders = lists.flat_map(str::from_utf8).flat_map(|list| list.split(':'));
    let relative = folders.filter(|folder| folder.contains("ORIGIN"));
    Some(
        relative
            .map(|it| it.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin).into())
            .collect(),
    )
}

impl DebugInfo {
    fn read(elf: &Elf) -> gimli::Result<Self> {
        let sections = gimli::DwarfSections::load(|id| -> gimli::Result<_> {
            let section = elf.section_by_name(id.name());
            Ok(section.and_then(|it| it.uncompressed_data().ok()).unwrap_or_default())
        })?;
        let dwarf = sections.borrow(|bytes| Reader::new(bytes, gimli::LittleEndian));
        let mut this = Self::default();
        let mut numbers = FxHashMap::default();
        let mut headers = dwarf.units();
        while let Some(header) = headers.next()? {
            let unit = dwarf.unit(header)?;
            this.read_entries(unit.unit_ref(&dwarf))?;
            this.read_rows(unit.unit_ref(&dwarf), &mut numbers)?;
        }
        this.rows.sort_by_key(|row| row.address);
        Ok(this)
    }

    fn read_entries(&mut self, unit: gimli::UnitRef<Reader>) -> gimli::Result<()> {
        let mut entries = unit.entries();
        let mut function = None;
        while let Some(entry) = entries.next_dfs()? {
            if let Some(producer) = entry.attr_value(DW_AT_producer) {
                self.producers.push(unit.attr_string(producer)?.to_string_lossy().into_owned());
            } else if entry.tag() == DW_TAG_subprogram
                && let Some(start) = entry.attr_value(DW_AT_low_pc)
            {
                function = unit.attr_address(start)?;
                self.without_locals.extend(function);
            } else if entry.tag() == DW_TAG_variable
                && entry.depth() > 1
                && let Some(start) = function
            {
                self.without_locals.remove(&start);
            }
        }
        Ok(())
    }

    fn read_rows(
        &mut self,
        unit: gimli::UnitRef<Reader>,
        numbers: &mut FxHashMap<PathBuf, usize>,
    ) -> gimli::Result<()> {
        let Some(program) = unit.line_program.clone() else { return Ok(()) };
        let mut files = FxHashMap::default();
        let mut rows = program.rows();
        while let Some((header, row)) = rows.next_row()? {
            let Some(entry) = row.file(header).filter(|_| !row.end_sequence()) else { continue };
            let file = match files.get(&row.file_index()) {
                Some(&file) => file,
                None => *numbers.entry(path_of(unit, header, entry)?).or_insert_with_key(|path| {
                    self.files.push(path.clone());
                    self.files.len() - 1
                }),
            };
            files.insert(row.file_index(), file);
            let line = row.line().map_or(0, |line| line.get() as u32);
            self.rows.push(Row { address: row.address(), file, line, is_statement: row.is_stmt() });
        }
        Ok(())
    }
}

fn path_of<'a>(
    unit: gimli::UnitRef<Reader<'a>>,
    header: &gimli::LineProgramHeader<Reader<'a>>,
    file: &gimli::FileEntry<Reader<'a>>,
) -> gimli::Result<PathBuf> {
    let folder = file.directory(header).map(|folder| unit.attr_string(folder)).transpose()?;
    let parts = [unit.comp_dir, folder, Some(unit.attr_string(file.path_name())?)];
    let parts = parts.into_iter().flatten().map(|part| std::ffi::OsStr::from_bytes(part.slice()));
    let path: PathBuf = parts.collect();
    // One header is often reached by several ways. A debugger knows a link by the link's name.
    let real_folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    Ok(real_folder.zip(path.file_name()).map_or_else(|| path.clone(), |(it, name)| it.join(name)))
}
