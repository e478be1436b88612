//! What an ELF file says of its code: symbols, unwind tables and DWARF.

use std::borrow::Cow;
use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use gimli::{
    BaseAddresses, EhFrame, EhFrameHdr, FrameDescriptionEntry, LittleEndian, UnwindSection,
};
use object::{
    Object, ObjectSection, ObjectSegment, ObjectSymbol, ReadCache, ReadRef, RelocationKind,
    RelocationTarget, SectionIndex, SectionKind, SymbolKind,
};

pub type Reader = gimli::EndianRcSlice<LittleEndian>;

pub struct Image {
    /// That of its file, if it has one.
    pub name: Option<String>,
    pub dwarf: gimli::Dwarf<Reader>,
    pub frames: EhFrame<Reader>,
    pub bases: BaseAddresses,
    /// The sorted table of `frames`, which only a linker makes.
    index: Option<gimli::ParsedEhFrameHdr<Reader>>,
    functions: Vec<(Range<u64>, String)>,
}

impl Image {
    /// An executable or a shared library, and the address of its byte at `offset`.
    pub fn of_file(path: &Path, offset: u64) -> Option<(Self, u64)> {
        let cache = ReadCache::new(File::open(path).ok()?);
        let file = object::File::parse(&cache).ok()?;
        // A mapping starts on a page, which may be before its segment does.
        let segments = file.segments().filter(|segment| {
            let (start, size) = segment.file_range();
            (start - start % 4096..start + size).contains(&offset)
        });
        let segment = segments.last()?;
        let address = segment.address().wrapping_add(offset).wrapping_sub(segment.file_range().0);
        // kaleidoc's frames lie under a program in memory, and are none of the program's.
        let is_ours = std::env::current_exe().is_ok_and(|own| own == path);
        let mut image = Sections { file: &file, layout: None }.image(!is_ours)?;
        image.name = path.file_name().map(|name| name.to_string_lossy().into_owned());
        Some((image, address))
    }

    /// An object file, and the address that its section `index` is given.
    pub fn of_object(bytes: &[u8], index: usize) -> Option<(Self, u64)> {
        let file = object::File::parse(bytes).ok()?;
        // Any addresses will do that are distinct, near each other and not 0.
        let mut layout = vec![0; file.sections().count() + 1];
        let mut next = 4096;
        for section in file.sections() {
            if section.kind() == SectionKind::Text || section.name() == Ok(".eh_frame") {
                *layout.get_mut(section.index().0)? = next;
                next += section.size() + 1;
            }
        }
        let address = *layout.get(index)?;
        Some((Sections { file: &file, layout: Some(layout) }.image(true)?, address))
    }

    pub fn function_at(&self, address: u64) -> Option<&str> {
        let holders = self.functions.iter().filter(|(range, _)| range.contains(&address));
        // Of a function's aliases, the shortest is the one that programs use.
        holders.map(|(_, name)| name.as_str()).min_by_key(|name| name.len())
    }

    pub fn frame_description(&self, address: u64) -> Option<FrameDescriptionEntry<Reader>> {
        let Self { frames, bases, .. } = self;
        match self.index.as_ref().and_then(|index| index.table()) {
            Some(table) => table.fde_for_address(frames, bases, address, EhFrame::cie_from_offset),
            None => frames.fde_for_address(bases, address, EhFrame::cie_from_offset),
        }
        .ok()
    }
}

struct Sections<'f, 'data, R: ReadRef<'data>> {
    file: &'f object::File<'data, R>,
    /// For an object file, the address of each section.
    layout: Option<Vec<u64>>,
}

impl<'data, R: ReadRef<'data>> Sections<'_, 'data, R> {
    fn image(&self, reads_dwarf: bool) -> Option<Image> {
        let empty = || Reader::new(Rc::new([]), LittleEndian);
        let dwarf = gimli::Dwarf::load(|id| {
            let section = reads_dwarf.then(|| self.read(id.name())).flatten();
            Ok::<_, gimli::Error>(section.map_or_else(empty, |(_, bytes)| bytes))
        });
        let (address, frames) = self.read(".eh_frame").unwrap_or_else(|| (0, empty()));
        let mut bases = BaseAddresses::default().set_eh_frame(address);
        let index = self.read(".eh_frame_hdr").and_then(|(address, bytes)| {
            bases = bases.clone().set_eh_frame_hdr(address);
            EhFrameHdr::from(bytes).parse(&bases, 8).ok()
        });
        let symbols = self.file.symbols().chain(self.file.dynamic_symbols());
        let symbols = symbols.filter(|it| it.kind() == SymbolKind::Text && it.size() > 0);
        let functions = symbols.filter_map(|symbol| {
            let start = self.address_of(&symbol);
            let name = symbol.name().ok()?;
            Some((start..start + symbol.size(), name.to_owned()))
        });
        let functions = functions.collect();
        Some(Image {
            name: None,
            dwarf: dwarf.ok()?,
            frames: frames.into(),
            bases,
            index,
            functions,
        })
    }

    fn start_of(&self, index: SectionIndex) -> Option<u64> {
        self.layout.as_ref()?.get(index.0).copied()
    }

    fn address_of(&self, symbol: &object::Symbol<'data, '_, R>) -> u64 {
        let start = symbol.section_index().and_then(|index| self.start_of(index));
        start.unwrap_or(0) + symbol.address()
    }

    /// A section's address, and its bytes as they are once it is linked.
    fn read(&self, name: &str) -> Option<(u64, Reader)> {
        let section = self.file.section_by_name(name)?;
        let address = self.start_of(section.index()).unwrap_or(section.address());
        let mut bytes: Cow<[u8]> = section.uncompressed_data().ok()?;
        for (offset, relocation) in section.relocations().filter(|_| self.layout.is_some()) {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
            let target = self.address_of(&self.file.symbol_by_index(symbol).ok()?);
            let target = target.wrapping_add_signed(relocation.addend());
            let value = match relocation.kind() {
                RelocationKind::Absolute => target,
                RelocationKind::Relative => target.wrapping_sub(address + offset),
                _ => continue,
            };
            let size = usize::from(relocation.size() / 8);
            let field = bytes.to_mut().get_mut(offset as usize..)?.get_mut(..size)?;
            field.copy_from_slice(value.to_le_bytes().get(..size)?);
        }
        Some((address, Reader::new(Rc::from(&*bytes), LittleEndian)))
    }
}
