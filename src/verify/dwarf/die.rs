//! One entry in its context: its relatives, and the attributes it inherits.

use std::path::Path;

use gimli::constants::*;

use super::{Coordinates, Entry, EntryId, Language, ReferenceId, UnitView};
use crate::report::Location;
use crate::support::Id;
use crate::verify::addresses::Range;
use crate::verify::findings::Site;

/// How far a chain of origins or types is followed. A corrupt one may be a circle.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy)]
pub struct Die<'a> {
    pub unit: UnitView<'a>,
    pub id: EntryId,
    entry: &'a Entry<'a>,
}

/// [`Coordinates`] with the unit whose line table numbers the file.
#[derive(Clone, Copy)]
pub struct SourcePlace<'a> {
    pub unit: UnitView<'a>,
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl<'a> std::ops::Deref for Die<'a> {
    type Target = &'a Entry<'a>;

    fn deref(&self) -> &Self::Target {
        &self.entry
    }
}

impl PartialEq for Die<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry, other.entry)
    }
}

impl<'a> Die<'a> {
    pub(super) fn new(unit: UnitView<'a>, id: EntryId) -> Self {
        Self { unit, id, entry: &unit.unit.entries[id] }
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.unit.die(self.entry.parent?))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |id: EntryId| (id < self.entry.end).then(|| self.unit.die(id));
        let first = within(EntryId::new(self.id.index() + 1));
        std::iter::successors(first, move |child| within(child.entry.end))
    }

    /// Itself and all below it, parents first, but for other subprograms and their contents.
    pub fn body(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |previous| {
            let mut next = EntryId::new(previous.id.index() + 1);
            while next < self.entry.end && self.unit.entries[next].tag == DW_TAG_subprogram {
                next = self.unit.entries[next].end;
            }
            (next < self.entry.end).then(|| self.unit.die(next))
        })
    }

    /// Whether `other`, of the same unit, is this entry or lies below it.
    pub fn holds(self, other: Self) -> bool {
        (self.id..self.entry.end).contains(&other.id)
    }

    pub fn function(self) -> Option<Self> {
        Some(self.unit.die(self.entry.function?))
    }

    pub fn is_scope(self) -> bool {
        matches!(self.tag, DW_TAG_subprogram | DW_TAG_lexical_block | DW_TAG_inlined_subroutine)
    }

    /// Whether it defines a variable or parameter.
    pub fn is_variable(self) -> bool {
        matches!(self.tag, DW_TAG_variable | DW_TAG_formal_parameter) && !self.flags.is_declaration
    }

    /// The addresses of its instructions, less any that the linker discarded.
    pub fn code(self) -> &'a [Range] {
        self.unit.unit.ranges(self.entry.code)
    }

    fn follow(self, reference: Option<ReferenceId>) -> Option<Self> {
        self.unit.resolve(self.unit.references[reference?].target)
    }

    /// Itself, then each entry that it inherits from.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |die| die.follow(die.origin)).take(LONGEST_CHAIN)
    }

    /// `None` also if the name cannot be read. The unit's `faults` or `gaps` then have `Rule::String`.
    pub fn name(self) -> Option<&'a [u8]> {
        self.own_name.or_else(|| self.lineage().find_map(|die| die.own_name))
    }

    pub fn linkage_name(self) -> Option<&'a [u8]> {
        self.lineage().find_map(|die| {
            let names = &die.unit.unit.linkage_names;
            Some(names[names.binary_search_by_key(&die.id, |&(id, _)| id).ok()?].1)
        })
    }

    /// Its name, for a message.
    pub fn label(self) -> String {
        self.name().map_or_else(|| "(unnamed)".to_owned(), display_name)
    }

    pub fn is_artificial(self) -> bool {
        self.lineage().any(|die| die.flags.is_artificial)
    }

    pub fn ty(self) -> Option<Self> {
        self.lineage().find_map(|die| die.follow(die.entry.ty))
    }

    /// Itself, then each type that it is merely a name, a qualified form or an array of.
    pub fn underlying_types(self) -> impl Iterator<Item = Self> {
        let next = |ty: &Self| match ty.tag {
            DW_TAG_typedef
            | DW_TAG_const_type
            | DW_TAG_volatile_type
            | DW_TAG_restrict_type
            | DW_TAG_atomic_type
            | DW_TAG_immutable_type
            | DW_TAG_array_type
            | DW_TAG_enumeration_type => ty.ty(),
            _ => None,
        };
        std::iter::successors(Some(self), next).take(LONGEST_CHAIN)
    }

    /// The size in bits of a variable or member, if that is a known constant.
    pub fn value_size(self) -> Option<u64> {
        let mut elements: u64 = 1;
        for ty in self.ty()?.underlying_types() {
            // What a subrange records is a count of values, which says nothing of their size.
            if ty.tag == DW_TAG_subrange_type {
                return None;
            }
            if let Some(size) = ty.size {
                return size.checked_mul(elements);
            }
            match ty.tag {
                _ if ty.flags.is_irregular => return None,
                // rustc describes a function item, which has no size, as a pointer to a function.
                DW_TAG_pointer_type
                    if ty.unit.producer.language == Language::Rust
                        && ty.ty().is_some_and(|to| to.tag == DW_TAG_subroutine_type) =>
                {
                    return None;
                }
                DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type => {
                    return elements.checked_mul(8 * u64::from(self.unit.address_size));
                }
                DW_TAG_array_type => {
                    ty.children().next()?;
                    for rank in ty.children() {
                        let count = rank.size.filter(|_| rank.tag == DW_TAG_subrange_type)?;
                        elements = elements.checked_mul(count)?;
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Where it is declared. A definition leaves out what it shares with its declaration.
    pub fn declaration(self) -> Option<SourcePlace<'a>> {
        let line = self.lineage().map(|die| die.declared.line).find(|&line| line != 0)?;
        let (unit, file) = self.lineage().find_map(|die| Some((die.unit, die.declared.file?)))?;
        Some(SourcePlace { unit, file, line, column: self.declared.column })
    }

    /// Where an inlined or described call is.
    pub fn call(self) -> Option<SourcePlace<'a>> {
        let Coordinates { file, line, column } = self.called;
        (line != 0).then_some(SourcePlace { unit: self.unit, file: file?, line, column })
    }

    /// Names it in a finding, at the nearest place in the source that is known.
    pub fn site(self) -> Site {
        let relatives = [Some(self), self.parent(), self.function()].into_iter().flatten();
        let mut places = relatives.filter_map(|die| die.call().or_else(|| die.declaration()));
        let whole_unit = || {
            let path = self.unit.lines.primary_path.as_deref()?;
            Some(Location { path: display_path(path), line: None, column: None })
        };
        Site {
            location: places.find_map(SourcePlace::location).or_else(whole_unit),
            function: self.function().map(Die::label),
            die: Some(self.offset),
        }
    }

    /// Names it in a finding about `place`.
    pub fn site_at(self, place: SourcePlace) -> Site {
        Site { location: place.location(), ..self.site() }
    }
}

impl<'a> SourcePlace<'a> {
    pub fn path(self) -> Option<&'a Path> {
        Some(&self.unit.unit.lines.file(self.file)?.path)
    }

    pub fn location(self) -> Option<Location> {
        Some(Location::of(self.path()?, self.line, self.column))
    }
}

impl Location {
    /// A zero line or column is an unknown one.
    pub(in crate::verify) fn of(path: &Path, line: u32, column: u32) -> Self {
        let known = |number| (number != 0).then_some(u64::from(number));
        Self { path: display_path(path), line: known(line), column: known(column) }
    }
}

/// Relative to the working directory where possible, which is what CI annotations need.
pub fn display_path(path: &Path) -> String {
    static HERE: std::sync::LazyLock<std::path::PathBuf> =
        std::sync::LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    path.strip_prefix(&*HERE).unwrap_or(path).display().to_string()
}

/// A name cut to a length that fits a message. Those of templates can fill a screen.
pub fn display_name(name: &[u8]) -> String {
    const LONGEST: usize = 120;
    let ellipsis = if name.len() > LONGEST { "..." } else { "" };
    String::from_utf8_lossy(&name[..name.len().min(LONGEST)]).into_owned() + ellipsis
}
