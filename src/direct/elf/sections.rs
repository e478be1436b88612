//! Finds or makes the section that something goes in.

use object::write::SectionId;
use object::{SectionFlags, SectionKind, elf};

use super::ObjectFile;

/// The sections whose type the linker expects to follow from their name.
const TYPES_BY_NAME: [(&str, elf::SectionType); 7] = [
    (".init_array", elf::SHT_INIT_ARRAY),
    (".fini_array", elf::SHT_FINI_ARRAY),
    (".preinit_array", elf::SHT_PREINIT_ARRAY),
    (".note", elf::SHT_NOTE),
    (".eh_frame", elf::SHT_X86_64_UNWIND),
    (".bss", elf::SHT_NOBITS),
    (".tbss", elf::SHT_NOBITS),
];

/// Whether `name` is `family`, or `family.` and more.
fn is_in_family(name: &str, family: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl ObjectFile<'_> {
    /// The usual section for contents of `kind`, or with `own_name`, one for that symbol alone.
    pub(super) fn usual_section(&mut self, kind: SectionKind, own_name: Option<&str>) -> SectionId {
        let usual = match kind {
            SectionKind::Text => ".text",
            SectionKind::ReadOnlyData => ".rodata",
            SectionKind::ReadOnlyDataWithRel => ".data.rel.ro",
            SectionKind::UninitializedData => ".bss",
            SectionKind::Tls => ".tdata",
            SectionKind::UninitializedTls => ".tbss",
            _ => ".data",
        };
        match own_name {
            Some(name) => self.section(&format!("{usual}.{name}"), kind),
            None => self.section(usual, kind),
        }
    }

    /// The section `name`, which from now on also allows what contents of `kind` need.
    pub fn section(&mut self, name: &str, kind: SectionKind) -> SectionId {
        let id = match self.sections.get(name) {
            Some(&id) => id,
            None => self.new_section(name, kind),
        };
        let needed = match kind {
            SectionKind::Debug => elf::SectionFlags(0),
            SectionKind::Text => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            SectionKind::ReadOnlyData => elf::SHF_ALLOC,
            SectionKind::Tls | SectionKind::UninitializedTls => {
                elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_TLS
            }
            _ => elf::SHF_ALLOC | elf::SHF_WRITE,
        };
        if let SectionFlags::Elf { sh_flags, .. } = &mut self.object.section_mut(id).flags {
            *sh_flags |= needed;
        }
        id
    }

    fn new_section(&mut self, name: &str, kind: SectionKind) -> SectionId {
        let named = TYPES_BY_NAME.into_iter().find(|(family, _)| is_in_family(name, family));
        let sh_type = named.map_or(elf::SHT_PROGBITS, |(_, sh_type)| sh_type);
        let kind = match (sh_type == elf::SHT_NOBITS, kind.is_bss()) {
            (true, false) => SectionKind::UninitializedData,
            (false, true) => SectionKind::Data,
            _ => kind,
        };
        let id = self.object.add_section(Vec::new(), name.into(), kind);
        self.object.section_mut(id).flags =
            SectionFlags::Elf { sh_type, sh_flags: elf::SectionFlags(0) };
        self.sections.insert(name.to_owned(), id);
        id
    }
}
