//! Finds in DWARF the calls that a frame stands for: its own, and those inlined in it.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use gimli::{AttributeValue, DwAt, Reader as _, UnitOffset, constants as dw};

use super::expression::Evaluator;
use super::image::Reader;
use super::process::Code;
use super::unwind::Frame;
use super::{Call, Place, Process, values};

pub type Unit<'a> = gimli::UnitRef<'a, Reader>;
pub type Entry = gimli::DebuggingInformationEntry<Reader>;

/// Damaged DWARF may refer round in a circle.
pub const MAX_REFERENCES: usize = 64;

/// The innermost first.
pub fn of(process: &Process, frame: &Frame) -> Vec<Call> {
    let Some(code @ Code { image, address }) = process.code_at(frame.instruction()) else {
        let place = Place::Address(frame.registers.counter);
        return vec![Call { name: None, arguments: None, place }];
    };
    described(process, frame, code).filter(|calls| !calls.is_empty()).unwrap_or_else(|| {
        let place =
            image.name.clone().map_or(Place::Address(frame.registers.counter), Place::Binary);
        vec![Call { name: image.function_at(address).map(str::to_owned), arguments: None, place }]
    })
}

fn described(process: &Process, frame: &Frame, Code { image, address }: Code) -> Option<Vec<Call>> {
    let mut headers = image.dwarf.units();
    let unit = std::iter::from_fn(|| headers.next().ok()?)
        .filter_map(|header| image.dwarf.unit(header).ok())
        .find(|unit| start_of_holder(image.dwarf.unit_ranges(unit), address).is_some())?;
    let unit = unit.unit_ref(&image.dwarf);
    let functions = functions_at(unit, address)?;
    let outermost = functions.first()?;
    let row = Row::at(unit, start_of_holder(unit.die_ranges(outermost), address)?, address)?;
    let mut evaluator = Evaluator { process, frame, frame_base: None };
    let frame_base = location(unit, outermost, dw::DW_AT_frame_base, address);
    evaluator.frame_base = frame_base.and_then(|it| evaluator.address(it));
    let mut place = row.place;
    let mut calls = Vec::new();
    for function in functions.iter().rev() {
        let arguments = parameters(unit, function).into_iter().filter_map(|parameter| {
            // A stack can overflow before the arguments are stored.
            let is_stored = !row.is_in_prologue;
            let value = is_stored.then(|| values::of(unit, &parameter, evaluator, address));
            Some((name(unit, &parameter)?, value.flatten().unwrap_or_else(|| "?".to_owned())))
        });
        // Code that the compiler made has no line, so its function's has to do.
        let own =
            place.or_else(|| source(unit, function, dw::DW_AT_decl_file, dw::DW_AT_decl_line));
        calls.push(Call {
            name: name(unit, function),
            arguments: Some(arguments.collect()),
            place: own?,
        });
        place = source(unit, function, dw::DW_AT_call_file, dw::DW_AT_call_line);
    }
    Some(calls)
}

/// The start of that one of `ranges` which holds `address`.
fn start_of_holder(ranges: gimli::Result<gimli::RangeIter<Reader>>, address: u64) -> Option<u64> {
    let mut ranges = ranges.ok()?;
    let mut ranges = std::iter::from_fn(|| ranges.next().ok()?);
    // A linker gives address 0 to the code that it drops.
    ranges.find(|it| it.begin != 0 && (it.begin..it.end).contains(&address)).map(|it| it.begin)
}

/// The function that holds `address`, and then those inlined there, each in the one before.
fn functions_at(unit: Unit, address: u64) -> Option<Vec<Entry>> {
    let mut functions = Vec::new();
    let mut entries = unit.entries();
    while let Some(entry) = entries.next_dfs().ok()? {
        let is_function =
            matches!(entry.tag(), dw::DW_TAG_subprogram | dw::DW_TAG_inlined_subroutine);
        if is_function && start_of_holder(unit.die_ranges(entry), address).is_some() {
            functions.push(entry.clone());
        }
    }
    Some(functions)
}

/// An instance of a function lacks the parameters that an optimiser has dropped. Its origin has all.
fn parameters(unit: Unit, function: &Entry) -> Vec<Entry> {
    let of = |function: &Entry| {
        let mut entries = children(unit, function.offset());
        entries.retain(|entry| entry.tag() == dw::DW_TAG_formal_parameter);
        entries
    };
    let origin_of = |entry: &Entry| referred(unit, entry.attr_value(dw::DW_AT_abstract_origin)?);
    let own = of(function);
    let Some(origin) = origin_of(function) else { return own };
    let instance = |parameter: Entry| {
        let is_it = |it: &&Entry| origin_of(it).is_some_and(|it| it.offset() == parameter.offset());
        own.iter().find(is_it).cloned().unwrap_or(parameter)
    };
    of(&origin).into_iter().map(instance).collect()
}

pub fn children(unit: Unit, parent: UnitOffset) -> Vec<Entry> {
    let read = || {
        let mut tree = unit.entries_tree(Some(parent))?;
        let mut nodes = tree.root()?.children();
        let mut entries = Vec::new();
        while let Some(node) = nodes.next()? {
            entries.push(node.entry().clone());
        }
        gimli::Result::Ok(entries)
    };
    read().unwrap_or_default()
}

/// An attribute of `entry`, or of the entry that it is an instance of.
pub fn attribute(unit: Unit, entry: &Entry, name: DwAt) -> Option<AttributeValue<Reader>> {
    let origin = |entry: &Entry| {
        let links = [dw::DW_AT_abstract_origin, dw::DW_AT_specification];
        referred(unit, links.into_iter().find_map(|link| entry.attr_value(link))?)
    };
    let chain = std::iter::successors(Some(entry.clone()), origin);
    chain.take(MAX_REFERENCES).find_map(|entry| entry.attr_value(name))
}

pub fn referred(unit: Unit, reference: AttributeValue<Reader>) -> Option<Entry> {
    let AttributeValue::UnitRef(offset) = reference else { return None };
    unit.entry(offset).ok()
}

pub fn name(unit: Unit, entry: &Entry) -> Option<String> {
    let name = unit.attr_string(attribute(unit, entry, dw::DW_AT_name)?).ok()?;
    Some(name.to_string_lossy().ok()?.into_owned())
}

/// The expression that the attribute `name` has for `address`.
pub fn location(
    unit: Unit,
    entry: &Entry,
    name: DwAt,
    address: u64,
) -> Option<gimli::Evaluation<Reader>> {
    let value = entry.attr_value(name)?;
    let expression = value.exprloc_value().or_else(|| {
        let mut list = unit.attr_locations(value).ok()??;
        let mut list = std::iter::from_fn(|| list.next().ok()?);
        list.find(|it| (it.range.begin..it.range.end).contains(&address)).map(|it| it.data)
    });
    Some(expression?.evaluation(unit.encoding()))
}

fn source(unit: Unit, entry: &Entry, file: DwAt, line: DwAt) -> Option<Place> {
    let AttributeValue::FileIndex(file) = attribute(unit, entry, file)? else { return None };
    place(unit, file, attribute(unit, entry, line)?.udata_value()?)
}

fn place(unit: Unit, file: u64, line: u64) -> Option<Place> {
    let to_path =
        |text: Reader| Some(PathBuf::from(OsString::from_vec(text.to_slice().ok()?.into())));
    let header = unit.line_program.as_ref()?.header();
    let file = header.file(file).filter(|_| line != 0)?;
    let mut path = unit.comp_dir.clone().and_then(to_path).unwrap_or_default();
    let build_folder = path.clone();
    for part in file.directory(header).into_iter().chain([file.path_name()]) {
        path.push(to_path(unit.attr_string(part).ok()?)?);
    }
    let shown = path.strip_prefix(build_folder).unwrap_or(&path).to_owned();
    Some(Place::Source { shown, path, line })
}

/// What the line table says of an address.
struct Row {
    place: Option<Place>,
    is_in_prologue: bool,
}

impl Row {
    /// `start` is where the function starts.
    fn at(unit: Unit, start: u64, address: u64) -> Option<Self> {
        let mut rows = unit.line_program.clone()?.rows();
        let mut latest = None;
        let mut is_past_prologue = false;
        let mut marks_prologues = false;
        while let Some((_, row)) = rows.next_row().ok()? {
            marks_prologues |= row.prologue_end();
            if (start..=address).contains(&row.address()) && !row.end_sequence() {
                is_past_prologue |= row.prologue_end();
                latest = Some((row.file_index(), row.line().map_or(0, u64::from)));
            }
        }
        let place = latest.and_then(|(file, line)| place(unit, file, line));
        Some(Self { place, is_in_prologue: marks_prologues && !is_past_prologue })
    }
}
