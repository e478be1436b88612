//! Reads where variables are from the DWARF in a twin's assembly.
//!
//! Only the debug sections are assembled, with each label of the code set to the index of the
//! instruction that follows it. Every address in the DWARF is then the index of an instruction.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use gimli::{AttributeValue, DebugInfoOffset, constants as dw};
use object::{Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget};
use rustc_hash::FxHashMap;

use super::places::{Describer, Reader};
use crate::annotate::Error;
use crate::annotate::catalog::{Catalog, FunctionKey};
use crate::annotate::listing::{Code, Home, Kind, Line, Trail};
use crate::backend;
use crate::backend::locations::Style;
use crate::ir::Architecture;
use crate::llvm::inspect;

type Unit<'u, 'd> = gimli::UnitRef<'u, Reader<'d>>;
type Entry<'d> = gimli::DebuggingInformationEntry<Reader<'d>>;

pub fn find_homes(
    catalog: &Catalog,
    job: backend::Job,
    functions: &mut [Code],
    outside: &[Line],
) -> Result<(), Error> {
    if functions.is_empty() {
        return Ok(());
    }
    let (text, starts) = debug_sections(functions, outside);
    let bytes = inspect::assemble(job, &text)?;
    let object = object::File::parse(&*bytes)?;
    let sections = gimli::DwarfSections::load(|id| relocated(&object, id.name()))?;
    let dwarf = sections.borrow(|bytes| Reader::new(bytes, gimli::LittleEndian));
    let mut units = Vec::new();
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        units.push(dwarf.unit(header)?);
    }
    let architecture = job.options.target.architecture;
    let mut walk =
        Walk { catalog, architecture, functions, starts, declarations: Default::default() };
    units.iter().try_for_each(|unit| walk.note_declarations(unit.unit_ref(&dwarf)))?;
    units.iter().try_for_each(|unit| walk.unit(unit.unit_ref(&dwarf)))?;
    Ok(())
}

/// The text to assemble, and the address of each function.
fn debug_sections(functions: &[Code], outside: &[Line]) -> (String, Vec<usize>) {
    // A file gives the units the line table that they point at. To DWARF, address 0 is dead code.
    let mut text = ".file 1 \"twin\"\n".to_owned();
    let mut starts = Vec::new();
    let mut address = 1;
    for code in functions {
        starts.push(address);
        for line in &code.lines {
            address += usize::from(line.kind == Kind::Instruction);
            if let Some(label) = line.code.strip_suffix(':').filter(|it| it.starts_with(".L")) {
                let _ = writeln!(text, ".set {label}, {address}");
            }
        }
        address += 1;
    }
    // A variable may hold the address of a constant, whose label is local too.
    for line in outside.iter().filter(|line| line.kind == Kind::Other) {
        let first = line.code.split_whitespace().next().unwrap_or_default();
        if let Some(label) = first.strip_suffix(':').filter(|it| it.starts_with(".L")) {
            let _ = writeln!(text, ".set {label}, 0");
        }
    }
    let is_wanted = |line: &&Line| {
        let directive = line.code.trim_start();
        line.kind == Kind::Metadata
            && !directive.starts_with(".cfi_")
            && !directive.starts_with(".file")
    };
    for line in outside.iter().filter(is_wanted) {
        text.extend([&line.code.replace('\r', " "), "\n"]);
    }
    (text, starts)
}

fn relocated<'d>(object: &object::File<'d>, name: &str) -> object::Result<Cow<'d, [u8]>> {
    let Some(section) = object.section_by_name(name) else { return Ok(Cow::Borrowed(&[])) };
    let mut bytes = section.data()?.to_vec();
    // The others give the offsets of thread-locals, which are not needed here.
    for (offset, relocation) in
        section.relocations().filter(|(_, it)| it.kind() == RelocationKind::Absolute)
    {
        let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
        let value =
            object.symbol_by_index(symbol)?.address().wrapping_add_signed(relocation.addend());
        let size = usize::from(relocation.size() / 8);
        bytes[offset as usize..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
    }
    Ok(bytes.into())
}

/// What an entry and its inlined copies share.
#[derive(Clone, Copy)]
enum Declaration {
    Function(FunctionKey),
    /// A variable's line, which in a twin is the number of its local.
    Variable(usize),
}

/// An entry that covers code: a function, an inlined call or a block.
#[derive(Clone)]
struct Scope {
    depth: isize,
    /// The index of the machine function.
    code: usize,
    function: FunctionKey,
    calls: Trail,
    frame_base: Option<gimli::Register>,
    ranges: Vec<Range<usize>>,
}

struct Walk<'w> {
    catalog: &'w Catalog<'w>,
    architecture: Architecture,
    functions: &'w mut [Code],
    starts: Vec<usize>,
    declarations: FxHashMap<DebugInfoOffset, Declaration>,
}

impl Walk<'_> {
    /// A first pass, since an inlined copy may refer to an entry of a later unit.
    fn note_declarations(&mut self, unit: Unit) -> gimli::Result<()> {
        let module = unit.name.and_then(|name| name.to_string_lossy().parse().ok());
        let mut entries = unit.entries();
        while let Some(entry) = entries.next_dfs()? {
            let declaration = match (entry.tag(), entry.attr_value(dw::DW_AT_name)) {
                (dw::DW_TAG_subprogram, Some(name)) => {
                    let name = unit.attr_string(name)?.to_string_lossy();
                    module
                        .and_then(|it| self.catalog.function(it, &name))
                        .map(Declaration::Function)
                }
                (dw::DW_TAG_variable | dw::DW_TAG_formal_parameter, Some(_)) => {
                    number(entry, dw::DW_AT_decl_line).map(Declaration::Variable)
                }
                _ => None,
            };
            self.declarations
                .extend(entry.offset().to_debug_info_offset(&unit.header).zip(declaration));
        }
        Ok(())
    }

    fn declaration(&self, unit: Unit, entry: &Entry) -> Option<Declaration> {
        let offset = match entry.attr_value(dw::DW_AT_abstract_origin) {
            Some(AttributeValue::DebugInfoRef(offset)) => offset,
            Some(AttributeValue::UnitRef(offset)) => offset.to_debug_info_offset(&unit.header)?,
            _ => entry.offset().to_debug_info_offset(&unit.header)?,
        };
        self.declarations.get(&offset).copied()
    }

    fn unit(&mut self, unit: Unit) -> gimli::Result<()> {
        let mut scopes: Vec<Scope> = Vec::new();
        let mut entries = unit.entries();
        while let Some(entry) = entries.next_dfs()? {
            while scopes.pop_if(|scope| scope.depth >= entry.depth()).is_some() {}
            let parent = scopes.last().filter(|scope| scope.depth + 1 == entry.depth());
            match (self.declaration(unit, entry), parent) {
                (Some(Declaration::Variable(line)), Some(scope)) => {
                    self.variable(unit, entry, line, scope)?
                }
                (declaration, _) => {
                    let scope = self.scope(unit, entry, declaration, parent)?;
                    scopes.extend(scope);
                }
            }
        }
        Ok(())
    }

    fn scope<'d>(
        &mut self,
        unit: Unit<'_, 'd>,
        entry: &Entry<'d>,
        declaration: Option<Declaration>,
        parent: Option<&Scope>,
    ) -> gimli::Result<Option<Scope>> {
        let depth = entry.depth();
        let mut ranges = Vec::new();
        let mut list = unit.die_ranges(entry)?;
        while let Some(range) = list.next()? {
            ranges.push(range.begin as usize..range.end as usize);
        }
        Ok(match (entry.tag(), declaration, parent) {
            (dw::DW_TAG_subprogram, Some(Declaration::Function(function)), _) => {
                let start = entry.attr_value(dw::DW_AT_low_pc).map(|it| unit.attr_address(it));
                let start = start.transpose()?.flatten().unwrap_or_default() as usize;
                let Ok(code) = self.starts.binary_search(&start) else { return Ok(None) };
                self.functions[code].function = Some(function);
                self.functions[code].located = Some(Default::default());
                let base = entry.attr(dw::DW_AT_frame_base).and_then(|base| base.exprloc_value());
                let frame_base = match base.map(|base| base.operations(unit.encoding()).next()) {
                    Some(Ok(Some(gimli::Operation::Register { register }))) => Some(register),
                    _ => None,
                };
                Some(Scope { depth, code, function, calls: Trail::new(), frame_base, ranges })
            }
            (
                dw::DW_TAG_inlined_subroutine,
                Some(Declaration::Function(function)),
                Some(parent),
            ) => {
                let module = self.catalog.functions[function].module;
                let line = number(entry, dw::DW_AT_call_line);
                line.and_then(|line| self.catalog.operation(module, line)).map(|call| {
                    let calls = [&[call], &parent.calls[..]].concat();
                    Scope { depth, function, calls, ranges, ..*parent }
                })
            }
            (dw::DW_TAG_lexical_block, _, Some(parent)) => {
                Some(Scope { depth, ranges, calls: parent.calls.clone(), ..*parent })
            }
            _ => None,
        })
    }

    fn variable<'d>(
        &mut self,
        unit: Unit<'_, 'd>,
        entry: &Entry<'d>,
        line: usize,
        scope: &Scope,
    ) -> gimli::Result<()> {
        let Some(id) = self.catalog.variable(scope.function, line) else { return Ok(()) };
        let architecture = self.architecture;
        let variable = &self.catalog.variables[id];
        let describer = Describer {
            architecture,
            variable,
            frame_base: scope.frame_base,
            encoding: unit.encoding(),
        };
        let code = &mut self.functions[scope.code];
        let start = self.starts[scope.code];
        let throughout =
            |place: String| scope.ranges.iter().map(move |it| (it.clone(), place.clone()));
        let mut places = Vec::new();
        match (entry.attr_value(dw::DW_AT_location), entry.attr_value(dw::DW_AT_const_value)) {
            // A `static` has a real line and no local, and the catalog knows where it is.
            (Some(AttributeValue::Exprloc(it)), _) if describer.is_static(it) => {}
            (Some(AttributeValue::Exprloc(expression)), _) => {
                let is_fixed = scope.calls.is_empty()
                    && self.catalog.functions[scope.function].style != Style::Optimised;
                code.slots
                    .extend(describer.slot(expression).filter(|_| is_fixed).map(|it| (id, it)));
                places.extend(throughout(describer.place(expression)));
            }
            (Some(list), _) => {
                let mut list = unit.attr_locations(list)?;
                while let Some(it) = list.as_mut().map(|list| list.next()).transpose()?.flatten() {
                    places.push((
                        it.range.begin as usize..it.range.end as usize,
                        describer.place(it.data),
                    ));
                }
            }
            (None, Some(value)) => places.extend(throughout(describer.constant_attribute(value))),
            (None, None) => {}
        }
        for (range, place) in places.into_iter().filter(|(range, _)| !range.is_empty()) {
            code.located.get_or_insert_default().insert(id);
            let instructions = range.start - start..range.end - start;
            code.homes.add(&scope.calls, id, Home { instructions, place: place.into() });
        }
        Ok(())
    }
}

fn number(entry: &Entry, attribute: gimli::DwAt) -> Option<usize> {
    Some(entry.attr(attribute)?.udata_value()? as usize)
}
