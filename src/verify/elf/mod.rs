//! What the rules need of an ELF file: debug sections ready to read, and where things lie.

mod relocate;
pub mod separate;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use object::{Architecture, Object, ObjectSection, ObjectSymbol, SymbolKind, elf};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::addresses::{self, Range};

pub type Reader<'a> = gimli::EndianSlice<'a, gimli::RunTimeEndian>;

/// Where an object's first section is put: zero would look discarded, and addresses may have 16 bits.
const OBJECT_BASE: u64 = 0x1000;

pub struct Elf {
    pub architecture: Architecture,
    pub endian: gimli::RunTimeEndian,
    pub address_size: u8,
    /// The addresses of instructions.
    pub code: Vec<Range>,
    /// The addresses of everything that is loaded.
    pub memory: Vec<Range>,
    /// Functions and data objects that have a size, by address.
    symbols: Vec<Symbol>,
    /// Debug and unwind sections, decompressed and relocated. Namesakes are joined.
    sections: FxHashMap<String, Vec<u8>>,
    pub unwind_bases: gimli::BaseAddresses,
    /// `.eh_frame` stayed behind in the executable that this debug file was split from.
    pub lacks_unwind_contents: bool,
    pub build_id: Option<Vec<u8>>,
    /// The name and CRC-32 of a separate debug file.
    pub debug_link: Option<(Vec<u8>, u32)>,
    /// Where it was found, if it is a separate debug file.
    pub separate_path: Option<PathBuf>,
    /// Whether it holds GCC's intermediate code, to be compiled when it is linked.
    pub has_intermediate_code: bool,
    /// Why a section could not be read.
    pub faults: Vec<String>,
    /// A kind of relocation that could not be applied.
    pub unknown_relocation: Option<String>,
}

pub struct Symbol {
    pub name: String,
    pub address: u64,
    pub size: u64,
    /// On x86-64, the address after a `push %rbp` that starts the function.
    pub after_push: Option<u64>,
}

impl Symbol {
    /// Whether it names blocks that `-fbasic-block-sections` put apart from their function.
    pub fn is_part(&self) -> bool {
        is_part(&self.name)
    }
}

fn is_part(name: &str) -> bool {
    name.contains(".__part.") || name.ends_with(".eh") || name.ends_with(".cold")
}

/// Reads a regular file. Debug information can name anything, and a pipe would never end.
pub fn read_regular(path: &Path) -> std::io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    std::fs::read(path)
}

#[derive(Debug, thiserror::Error)]
pub enum BadElf {
    #[error("it is not an ELF file")]
    OtherFormat,
    #[error("it is truncated or corrupt ({0})")]
    Corrupt(#[from] object::Error),
}

impl Elf {
    pub fn parse(bytes: &[u8]) -> Result<Elf, BadElf> {
        if !bytes.starts_with(&elf::ELFMAG) {
            return Err(BadElf::OtherFormat);
        }
        let file = object::File::parse(bytes)?;
        let is_little = file.is_little_endian();
        let mut this = Elf {
            architecture: file.architecture(),
            endian: if is_little {
                gimli::RunTimeEndian::Little
            } else {
                gimli::RunTimeEndian::Big
            },
            address_size: if file.is_64() { 8 } else { 4 },
            code: Vec::new(),
            memory: Vec::new(),
            symbols: Vec::new(),
            sections: FxHashMap::default(),
            unwind_bases: gimli::BaseAddresses::default(),
            lacks_unwind_contents: false,
            build_id: file.build_id().ok().flatten().map(<[u8]>::to_vec),
            debug_link: file.gnu_debuglink().ok().flatten().map(|(name, crc)| (name.to_vec(), crc)),
            separate_path: None,
            has_intermediate_code: file
                .sections()
                .any(|section| section.name().is_ok_and(|name| name.starts_with(".gnu.lto_"))),
            faults: Vec::new(),
            unknown_relocation: None,
        };
        let mut contents = this.read_contents(&file);
        let layout = this.lay_out(&file, &contents);
        if file.kind() == object::ObjectKind::Relocatable {
            contents.iter_mut().for_each(|part| this.relocate(&file, &layout, part));
        }
        for Contents { name, bytes, .. } in contents {
            match this.sections.get_mut(&name) {
                Some(joined) => joined.extend_from_slice(&bytes),
                None => drop(this.sections.insert(name, bytes.into_owned())),
            }
        }
        this.read_symbols(&file, &layout);
        Ok(this)
    }

    /// The contents of a section; empty if there is none.
    pub fn section(&self, name: &str) -> Reader<'_> {
        Reader::new(self.sections.get(name).map_or(&[], Vec::as_slice), self.endian)
    }

    pub fn has_dwarf(&self) -> bool {
        !self.section(".debug_info").is_empty()
    }

    /// Whether it has no function and no variable that DWARF could describe.
    pub fn is_hollow(&self) -> bool {
        self.code.is_empty()
            && self.symbols.is_empty()
            && self.section(".debug_info.dwo").is_empty()
    }

    pub fn function_symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| addresses::find(&self.code, symbol.address).is_some())
    }

    pub fn symbols_at(&self, address: u64) -> &[Symbol] {
        let later =
            &self.symbols[self.symbols.partition_point(|symbol| symbol.address < address)..];
        &later[..later.partition_point(|symbol| symbol.address == address)]
    }

    pub fn symbol_around(&self, address: u64) -> Option<&Symbol> {
        let after = self.symbols.partition_point(|symbol| symbol.address <= address);
        self.symbols[..after].last().filter(|symbol| address - symbol.address < symbol.size)
    }

    /// Whether `address` is what a linker leaves in place of something it discarded: GNU ld writes
    /// 0 or 1, gold the offset within the lost section, and lld those or all ones.
    pub fn is_tombstone(&self, address: u64, section_set: &[Range]) -> bool {
        let all_ones = u64::MAX >> (64 - 8 * self.address_size);
        let first = section_set.first().map_or(1, |range| range.begin);
        address < first || address >= all_ones - 1
    }

    /// Whether `range` starts and ends in code. Padding between sections may lie within it.
    pub fn is_code(&self, range: Range) -> bool {
        let holds = |address| addresses::find(&self.code, address).is_some();
        holds(range.begin) && holds(range.end - 1)
    }

    fn read_contents<'a>(&mut self, file: &object::File<'a>) -> Vec<Contents<'a>> {
        let wanted = file.sections().filter_map(|section| {
            let name = section.name().ok()?.replacen(".zdebug_", ".debug_", 1);
            if name == ".eh_frame" && section.file_range().is_none() {
                self.lacks_unwind_contents = true;
            }
            let is_wanted =
                name.starts_with(".debug_") || name == ".eh_frame" || name == ".gnu_debugaltlink";
            is_wanted.then(|| (section.index(), name, section.compressed_data()))
        });
        let read =
            |(index, name, data): (_, String, object::Result<object::CompressedData<'a>>)| {
                match data.and_then(|data| data.decompress()) {
                    Ok(bytes) => Ok(Contents { index, name, bytes }),
                    Err(error) => Err(format!("cannot read {name}: {error}")),
                }
            };
        let results: Vec<_> = wanted.collect::<Vec<_>>().into_par_iter().map(read).collect();
        let readable = |result: Result<_, _>| result.map_err(|fault| self.faults.push(fault)).ok();
        results.into_iter().filter_map(readable).collect()
    }

    /// Finds the sections' addresses. Those of an object file are all zero, so it is laid out as a
    /// linker would: loaded sections one after another, and debug sections after their namesakes.
    fn lay_out(&mut self, file: &object::File, contents: &[Contents]) -> Layout {
        let is_object = file.kind() == object::ObjectKind::Relocatable;
        let mut layout = Layout::default();
        let mut next = OBJECT_BASE;
        for section in file.sections() {
            let object::SectionFlags::Elf { sh_flags, .. } = section.flags() else { continue };
            if !sh_flags.contains(elf::SHF_ALLOC) {
                continue;
            }
            let begin = if is_object { next } else { section.address() };
            let range = Range { begin, end: begin.saturating_add(section.size()) };
            if is_object {
                layout.insert(section.index(), begin);
                next = range.end.saturating_add(32) & !15;
            }
            if range.begin < range.end {
                self.memory.push(range);
                self.code.extend(sh_flags.contains(elf::SHF_EXECINSTR).then_some(range));
            }
            let bases = self.unwind_bases.clone();
            self.unwind_bases = match section.name() {
                Ok(".text") => bases.set_text(begin),
                Ok(".got") => bases.set_got(begin),
                Ok(".eh_frame") if section.size() > 0 => bases.set_eh_frame(begin),
                _ => bases,
            };
        }
        addresses::normalize(&mut self.code);
        addresses::normalize(&mut self.memory);
        let mut joined_sizes: FxHashMap<&str, u64> = FxHashMap::default();
        for part in contents.iter().filter(|_| is_object) {
            let size = joined_sizes.entry(&part.name).or_default();
            layout.entry(part.index).or_insert(*size);
            *size += part.bytes.len() as u64;
        }
        layout
    }

    fn read_symbols(&mut self, file: &object::File, layout: &Layout) {
        for symbol in file.symbols().filter(|symbol| symbol.size() > 0) {
            let is_function = symbol.kind() == SymbolKind::Text;
            let Some(section) = symbol.section_index() else { continue };
            let name = symbol.name().unwrap_or_default();
            if !is_function && symbol.kind() != SymbolKind::Data && !is_part(name) {
                continue;
            }
            let mut address = address_of(&symbol, layout);
            if is_function && self.architecture == Architecture::Arm {
                // The low bit says that the function is Thumb code.
                address &= !1;
            }
            let first_bytes = || {
                let section = file.section_by_index(section).ok()?;
                section.data_range(symbol.address(), symbol.size().min(5)).ok()?
            };
            let is_x86_function = is_function && self.architecture == Architecture::X86_64;
            let after_push = match is_x86_function.then(first_bytes).flatten() {
                Some([0x55, ..]) => address.checked_add(1),
                // `endbr64` comes first.
                Some([0xf3, 0x0f, 0x1e, 0xfa, 0x55]) => address.checked_add(5),
                _ => None,
            };
            let name =
                String::from_utf8_lossy(symbol.name_bytes().unwrap_or_default()).into_owned();
            self.symbols.push(Symbol { name, address, size: symbol.size(), after_push });
        }
        self.symbols.sort_by_key(|symbol| symbol.address);
    }
}

/// One section's bytes.
struct Contents<'a> {
    index: object::SectionIndex,
    name: String,
    bytes: Cow<'a, [u8]>,
}

/// Where each section of an object file was put. Empty for a linked file.
type Layout = FxHashMap<object::SectionIndex, u64>;

fn address_of(symbol: &object::Symbol, layout: &Layout) -> u64 {
    match symbol.section_index() {
        Some(section) => symbol.address().wrapping_add(layout.get(&section).copied().unwrap_or(0)),
        // Undefined or common: only the linker will know.
        None => 0,
    }
}
