//! Debug records, such as `#dbg_value`: what each says, and where they leave each variable.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Metadata, attachment, blocks};
use crate::annotate::catalog::{Catalog, VariableId};
use crate::annotate::listing::{Code, Home, Kind, Trail};

/// The `!DIAssignID` of each store and stack slot that a function still has.
pub struct Stores(FxHashSet<String>);

impl Stores {
    pub fn of(code: &Code) -> Self {
        let ids = code.instructions().filter_map(|line| attachment(line, "!DIAssignID "));
        Self(ids.map(str::to_owned).collect())
    }
}

/// `#dbg_value(VALUE, VARIABLE, !DIExpression(EXPRESSION), LOCATION)`, or a `#dbg_declare`. A
/// `#dbg_assign` also has `STORE, ADDRESS, !DIExpression(...)` before its location.
#[derive(Clone)]
pub struct Record<'t> {
    /// Whether the value is the variable's address, for as long as it exists.
    is_declaration: bool,
    /// Whether the value is the variable's address for now.
    is_stored: bool,
    /// One, or the several of a `!DIArgList`, each with its type.
    values: Vec<&'t str>,
    pub variable: &'t str,
    /// Without its fragment.
    expression: &'t str,
    /// The offset and size in bits of the part that it describes.
    fragment: Option<(u64, u64)>,
    location: &'t str,
}

impl<'t> Record<'t> {
    pub fn parse(line: &'t str, stores: &Stores) -> Option<Self> {
        let (kind, operands) = line.trim().strip_suffix(')')?.split_once('(')?;
        let (mut rest, location) = operands.rsplit_once("), ")?;
        let mut stored_at = None;
        if kind == "#dbg_assign" {
            let (before, assignment) =
                rest.rsplit_once(", !DIExpression(")?.0.rsplit_once("), !")?;
            let (store, address) = assignment.split_once(", ")?;
            // Memory is right only if the store is still made.
            stored_at = Some(address)
                .filter(|it| !is_missing(it) && stores.0.contains(&format!("!{store}")));
            rest = before;
        }
        let (rest, expression) = rest.rsplit_once(", !DIExpression(")?;
        let (value, variable) = rest.rsplit_once(", ")?;
        let value = stored_at.unwrap_or(value);
        let values = match value.strip_prefix("!DIArgList(") {
            Some(list) => list.strip_suffix(')')?.split(", ").collect(),
            None => vec![value],
        };
        let (expression, fragment) = match expression.split_once("DW_OP_LLVM_fragment, ") {
            Some((before, part)) => {
                let (offset, size) = part.split_once(", ")?;
                (
                    before.trim_end_matches([',', ' ']),
                    Some((offset.parse().ok()?, size.parse().ok()?)),
                )
            }
            None => (expression, None),
        };
        let is_declaration = kind == "#dbg_declare";
        Some(Self {
            is_declaration,
            is_stored: stored_at.is_some(),
            values,
            variable,
            expression,
            fragment,
            location,
        })
    }

    /// Whether it says that the variable no longer has a value.
    pub fn is_lost(&self) -> bool {
        self.values.iter().copied().any(is_missing)
    }

    /// What follows "x is".
    fn place(&self) -> String {
        let values: Vec<_> = self.values.iter().map(|value| without_type(value)).collect();
        let values = values.join(" and ");
        let place = match (self.is_declaration, self.expression) {
            _ if self.is_lost() => "unavailable".to_owned(),
            _ if self.is_stored => format!("in {values}"),
            (true, "") | (false, "DW_OP_deref") => format!("in {values}"),
            (true, "DW_OP_deref") => format!("where {values} points"),
            (true, "DW_OP_deref, DW_OP_stack_value") => format!("copied to {values}"),
            (false, "" | "DW_OP_stack_value") => values,
            _ => format!("computed from {values}"),
        };
        match self.fragment {
            Some((offset, size)) => {
                format!("{place} (bytes {}-{})", offset / 8, (offset + size - 1) / 8)
            }
            None => place,
        }
    }
}

fn is_missing(value: &str) -> bool {
    value.ends_with(" poison") || value.ends_with(" undef") || value == "!{}"
}

/// `double 1.000000e+00` gives `1`, and `i32 %n` gives `%n`.
fn without_type(typed: &str) -> String {
    let (ty, value) = typed.split_once(' ').unwrap_or(("", typed));
    let number = match value.strip_prefix("0x") {
        Some(bits) => u64::from_str_radix(bits, 16).ok().map(f64::from_bits),
        None => value.parse().ok(),
    };
    match (ty, number) {
        ("double", Some(number)) => crate::annotate::excerpt::number(number),
        ("float", Some(number)) => crate::annotate::excerpt::number(number as f32),
        _ => value.to_owned(),
    }
}

/// A record in words. `name` says what to call the variable that a node describes.
pub fn describe(
    (line, stores): (&str, &Stores),
    metadata: &Metadata,
    name: impl Fn(&str) -> Option<String>,
) -> String {
    if let Some(operands) = line.trim().strip_prefix("#dbg_label(") {
        let name = operands.split(',').next().and_then(|label| metadata.name(label));
        return name.map(|name| format!("label {name}")).unwrap_or_default();
    }
    let words = Record::parse(line, stores)
        .and_then(|record| Some(format!("{} is {}", name(record.variable)?, record.place())));
    words.unwrap_or_default()
}

/// A variable in one chain of inlined calls.
type Instance = (Trail, VariableId);

/// The place of each part of each variable that has one.
type State = BTreeMap<Instance, BTreeMap<Option<(u64, u64)>, String>>;

/// Follows the records of a twin through its blocks. At a join a variable keeps its place only if
/// every path agrees on it.
pub fn find_homes(catalog: &Catalog, code: &mut Code, metadata: &Metadata) {
    let mut homes = Vec::new();
    let count = code.instructions().count();
    let stores = Stores::of(code);
    let blocks = blocks(code);
    // For each block, its changes, each with the index of the instruction that it precedes.
    let mut changes = vec![Vec::new(); blocks.len()];
    let mut starts = vec![0];
    for (block, changes) in blocks.iter().zip(&mut changes) {
        let mut index = starts[starts.len() - 1];
        for line in block.lines {
            index += usize::from(line.kind == Kind::Instruction);
            if line.kind == Kind::Record
                && let Some(record) = Record::parse(&line.code, &stores)
                && let Some(variable) = metadata.variable(catalog, record.variable)
                && let Some(calls) = metadata.calls(catalog, record.location)
            {
                if !record.is_declaration || record.fragment.is_some() {
                    changes.push((index, (calls, variable), record));
                } else if !record.is_lost() {
                    homes.push((
                        (calls, variable),
                        Home { instructions: 0..count, place: record.place() },
                    ));
                }
            }
        }
        starts.push(index);
    }

    let mut on_entry: Vec<Option<State>> = vec![None; blocks.len()];
    on_entry[0] = Some(State::new());
    let mut pending = std::collections::BTreeSet::from([0]);
    while let Some(block) = pending.pop_first() {
        let mut state = on_entry[block].clone().unwrap_or_default();
        changes[block].iter().for_each(|(_, instance, record)| apply(&mut state, instance, record));
        for &successor in &blocks[block].successors {
            if join(&mut on_entry[successor], &state) {
                pending.insert(successor);
            }
        }
    }

    let mut open = Open::default();
    for (block, state) in on_entry.into_iter().enumerate() {
        let mut state = state.unwrap_or_default();
        let instances: Vec<_> = open.homes.keys().chain(state.keys()).cloned().collect();
        instances.iter().for_each(|instance| open.update(instance, &state, starts[block]));
        for (index, instance, record) in &changes[block] {
            apply(&mut state, instance, record);
            open.update(instance, &state, *index);
        }
    }
    let instances: Vec<_> = open.homes.keys().cloned().collect();
    instances.iter().for_each(|instance| open.update(instance, &State::new(), count));
    for ((calls, variable), home) in homes.into_iter().chain(open.closed) {
        code.add_home(&calls, variable, home);
    }
}

fn apply(state: &mut State, instance: &Instance, record: &Record) {
    let parts = state.entry(instance.clone()).or_default();
    parts.retain(|part, _| {
        part.zip(record.fragment).is_some_and(|(a, b)| a.0 + a.1 <= b.0 || b.0 + b.1 <= a.0)
    });
    if !record.is_lost() {
        parts.insert(record.fragment, record.place());
    }
}

/// Whether `known` changed.
fn join(known: &mut Option<State>, arriving: &State) -> bool {
    let Some(known) = known else {
        *known = Some(arriving.clone());
        return true;
    };
    let mut has_changed = false;
    for (instance, parts) in known {
        let before = parts.len();
        parts.retain(|part, place| {
            arriving.get(instance).and_then(|it| it.get(part)) == Some(place)
        });
        has_changed |= parts.len() != before;
    }
    has_changed
}

/// Turns the states along a function into ranges.
#[derive(Default)]
struct Open {
    /// Where each present home starts, and its place.
    homes: BTreeMap<Instance, (usize, String)>,
    closed: Vec<(Instance, Home)>,
}

impl Open {
    fn update(&mut self, instance: &Instance, state: &State, index: usize) {
        let parts = state.get(instance).into_iter().flat_map(|parts| parts.values());
        let place = parts.map(String::as_str).collect::<Vec<_>>().join(", ");
        if self.homes.get(instance).is_some_and(|(_, present)| *present == place) {
            return;
        }
        if let Some((start, place)) =
            self.homes.remove(instance).filter(|(start, _)| *start < index)
        {
            self.closed.push((instance.clone(), Home { instructions: start..index, place }));
        }
        if !place.is_empty() {
            self.homes.insert(instance.clone(), (index, place));
        }
    }
}
