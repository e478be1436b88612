//! What the JIT needs to know of an ELF object before ORC links it.

use std::ops::Range;

use object::elf::{self, FileHeader64, SectionHeader64, Sym64};
use object::read::elf::{ElfFile64, FileHeader, SectionHeader, Sym};
use object::{LittleEndian as LE, Object as _, ObjectKind, pod};

use super::error::{Flaw, LoadError};

/// Where `.init_array` comes among the `.init_array.N`.
const LAST_PRIORITY: u32 = u32::MAX;

const HOST: object::Architecture = if cfg!(target_arch = "aarch64") {
    object::Architecture::Aarch64
} else if cfg!(target_arch = "riscv64") {
    object::Architecture::Riscv64
} else {
    object::Architecture::X86_64
};

pub struct Object {
    /// For messages.
    pub name: String,
    pub bytes: Vec<u8>,
    pub defined: Vec<Symbol>,
    pub undefined: Vec<Symbol>,
    pub sections: Vec<Section>,
}

pub struct Symbol {
    pub name: String,
    pub is_weak: bool,
}

/// A section whose address matters once it is linked.
pub struct Section {
    pub index: usize,
    pub size: usize,
    pub role: Role,
}

pub enum Role {
    /// With each function's symbol and offsets.
    Code(Vec<(String, Range<usize>)>),
    /// With their priority.
    Constructors(u32),
    Destructors(u32),
}

impl Object {
    pub fn read(name: String, bytes: Vec<u8>) -> Result<Self, LoadError> {
        let (defined, undefined, sections) = Default::default();
        let mut object = Self { name, bytes: Vec::new(), defined, undefined, sections };
        match object.describe(&bytes) {
            Ok(()) => Ok(Self { bytes, ..object }),
            Err(flaw) => Err(flaw.of(object.name)),
        }
    }

    fn describe(&mut self, bytes: &[u8]) -> Result<(), Flaw> {
        let file = ElfFile64::<LE>::parse(bytes)?;
        if file.kind() != ObjectKind::Relocatable || file.architecture() != HOST {
            return Err(Flaw::OtherMachine);
        }
        let sections = file.elf_section_table();
        let symbols = file.elf_symbol_table();
        for (index, header) in sections.enumerate().filter(|(_, it)| it.sh_size(LE) > 0) {
            let name = String::from_utf8_lossy(sections.section_name(LE, header)?);
            let suffix = name.rsplit('.').next().and_then(|suffix| suffix.parse().ok());
            let role = match header.sh_type(LE) {
                elf::SHT_INIT_ARRAY => Role::Constructors(suffix.unwrap_or(LAST_PRIORITY)),
                elf::SHT_FINI_ARRAY => Role::Destructors(suffix.unwrap_or(LAST_PRIORITY)),
                _ if header.sh_flags(LE).contains(elf::SHF_EXECINSTR) => Role::Code(Vec::new()),
                _ => continue,
            };
            self.sections.push(Section { index: index.0, size: header.sh_size(LE) as usize, role });
        }
        for (index, symbol) in symbols.enumerate() {
            let name = String::from_utf8_lossy(symbols.symbol_name(LE, symbol)?).into_owned();
            if symbol.st_type() == elf::STT_TLS {
                return Err(Flaw::ThreadLocal(name));
            }
            if symbol.st_type() == elf::STT_FUNC
                && let Some(home) = symbols.symbol_section(LE, symbol, index)?
                && let Ok(at) = self.sections.binary_search_by_key(&home.0, |it| it.index)
                && let Role::Code(functions) = &mut self.sections[at].role
            {
                let start = symbol.st_value(LE) as usize;
                let size = symbol.st_size(LE) as usize;
                functions.push((name.clone(), start..start.saturating_add(size)));
            }
            // ORC makes the offset table itself.
            if !symbol.is_local() && name != "_GLOBAL_OFFSET_TABLE_" {
                let is_weak = symbol.st_bind() != elf::STB_GLOBAL || symbol.is_common(LE);
                let list =
                    if symbol.is_undefined(LE) { &mut self.undefined } else { &mut self.defined };
                list.push(Symbol { name, is_weak });
            }
        }
        Ok(())
    }

    /// Adds a symbol at the end of each of [`Self::sections`], and gives their names. ORC tells the
    /// address of nothing but a symbol; at the start, a debugger could take one for a function's.
    pub fn mark_sections(&mut self, first_number: usize) -> Result<Vec<String>, LoadError> {
        let names = (first_number..).map(|number| format!("kaleidoc.end.{number}"));
        let names: Vec<_> = names.take(self.sections.len()).collect();
        match self.append_symbols(&names) {
            Ok(()) => Ok(names),
            Err(flaw) => Err(flaw.of(&self.name)),
        }
    }

    /// Longer copies of the symbol and string tables go at the end, so nothing else moves.
    fn append_symbols(&mut self, names: &[String]) -> Result<(), Flaw> {
        let bytes = self.bytes.as_slice();
        let header = FileHeader64::<LE>::parse(bytes)?;
        let sections = header.sections(LE, bytes)?;
        let table = sections.symbols(LE, bytes, elf::SHT_SYMTAB)?;
        let indices = [table.section(), table.string_section()];
        let copy = |index| sections.section(index)?.data(LE, bytes).map(<[u8]>::to_vec);
        let mut symbols = copy(indices[0])?;
        let mut strings = copy(indices[1])?;
        for (section, name) in self.sections.iter().zip(names) {
            let index = u16::try_from(section.index).ok().filter(|&index| index < 0xff00);
            let mut symbol = Sym64::<LE>::default();
            symbol.st_name.set(LE, strings.len() as u32);
            symbol.set_st_info(elf::STB_GLOBAL, elf::STT_NOTYPE);
            symbol.st_shndx.set(LE, elf::SymbolSection(index.ok_or(Flaw::TooManySections)?));
            symbol.st_value.set(LE, section.size as u64);
            symbols.extend(pod::bytes_of(&symbol));
            strings.extend(name.bytes().chain([0]));
        }
        let headers = header.e_shoff(LE) as usize;
        for (index, contents) in indices.into_iter().zip([symbols, strings]) {
            let offset = self.bytes.len().next_multiple_of(8);
            self.bytes.resize(offset, 0);
            self.bytes.extend(&contents);
            let header = &mut self.bytes[headers + index.0 * size_of::<SectionHeader64<LE>>()..];
            let (header, _) = pod::from_bytes_mut::<SectionHeader64<LE>>(header)
                .expect("the section header has been read before");
            header.sh_offset.set(LE, offset as u64);
            header.sh_size.set(LE, contents.len() as u64);
        }
        Ok(())
    }
}
