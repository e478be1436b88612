//! Variables are described, and each stop point sees exactly those that are in scope.
//!
//! Scopes nest tens of thousands deep, so the set of visible variables is never built for each
//! stop. It is compared as the sum of its members' hashes, which a scope adds to its parent's.

use std::hash::BuildHasher;

use gimli::constants::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Compilation;
use super::requirements::{Function, Place, Shape, Stop, Variable};
use crate::diagnostic::abbreviate;
use crate::source::lengths;
use crate::verify::addresses::Range;
use crate::verify::dwarf::{Die, EntryId, Location, Storage, display_name};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

/// In a function with more scopes, a variable may be described again in another block, so that
/// they need not nest as deep. No stop point may see it twice.
const MANY_SCOPES: usize = 500;

/// What a variable of the source and its entry have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key<'a> {
    name: &'a [u8],
    line: u32,
    is_parameter: bool,
}

/// For each key, how many variables the source has and how many are described.
pub type Tally<'a> = FxHashMap<Key<'a>, Counts>;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    written: usize,
    required: usize,
    described: usize,
    /// `None` if those that are written differ.
    shape: Option<Shape>,
    is_static: bool,
}

fn key_of(variable: &Variable) -> Key<'_> {
    Key {
        name: variable.declaration.name.as_bytes(),
        line: variable.declaration.place.line,
        is_parameter: variable.is_parameter,
    }
}

/// `None` for anything but a named variable of the source in the frame.
fn key_of_entry(die: Die<'_>) -> Option<Key<'_>> {
    // The length of an array parameter is not marked, since lldb would leave it out of calls.
    let is_length = die.name().is_some_and(lengths::is_name);
    if (die.flags.is_artificial || is_length)
        && die.declaration().is_none_or(|place| place.line == 0)
    {
        return None;
    }
    if !die.is_variable() || matches!(die.location, Location::Single(Storage::Static(_))) {
        return None;
    }
    let line = die.declaration().map_or(0, |place| place.line);
    Some(Key { name: die.name()?, line, is_parameter: die.tag == DW_TAG_formal_parameter })
}

/// The function and its blocks, parents first, without those of calls inlined into it.
fn own_scopes(function: Die<'_>) -> Vec<Die<'_>> {
    let mut scopes = vec![function];
    let mut next = 0;
    while let Some(&scope) = scopes.get(next) {
        scopes.extend(scope.children().filter(|die| die.tag == DW_TAG_lexical_block));
        next += 1;
    }
    scopes
}

pub fn match_variables<'a>(
    compilation: &Compilation,
    function: &'a Function,
    die: Die<'a>,
    remains: impl Fn(&Stop) -> bool,
    findings: &mut Findings,
) -> Tally<'a> {
    let mut tally = Tally::default();
    for variable in &function.variables {
        let counts = tally.entry(key_of(variable)).or_default();
        counts.shape =
            variable.shape.filter(|&shape| counts.written == 0 || counts.shape == Some(shape));
        counts.written += 1;
    }
    let statics: FxHashSet<Key> = function
        .statics
        .iter()
        .map(|local| Key {
            name: local.name.as_bytes(),
            line: local.place.line,
            is_parameter: false,
        })
        .collect();
    let is_exact = !compilation.required.is_optimised && !die.code().is_empty();
    for entry in own_scopes(die).into_iter().flat_map(Die::children) {
        let Some(key) = key_of_entry(entry) else { continue };
        let counts = tally.entry(key).or_default();
        if statics.contains(&key) {
            // It cannot be told from a namesake on its line, so neither is judged any further.
            counts.is_static = true;
            continue;
        }
        let is_repeat = function.scopes.len() > MANY_SCOPES && counts.described > 0;
        counts.described += usize::from(!is_repeat || counts.described < counts.written);
        if let Some(shape) = counts.shape {
            check_shape(entry, shape, findings);
        }
        if is_exact && counts.described > counts.written {
            let message = format!("the source has no such {} `{}`", kind(key), entry.label());
            findings.error(Rule::VariableScope, entry.site(), message);
        } else if is_exact && entry.location == Location::Nowhere {
            let message = format!("{} `{}` has no location", kind(key), entry.label());
            findings.error(Rule::MissingVariable, entry.site(), message);
        }
    }
    check_parameter_order(function, die, findings);
    // No debugger can show a variable unless it can stop in its scope.
    let mut has_stop = vec![false; function.scopes.len()];
    function.stops.iter().filter(|stop| remains(stop)).for_each(|stop| has_stop[stop.scope] = true);
    for (scope, parent) in function.scopes.iter().enumerate().rev() {
        if let Some(parent) = *parent {
            has_stop[parent] |= has_stop[scope];
        }
    }
    let must_remain =
        |variable: &&Variable| has_stop[variable.scope] || variable.is_parameter && is_exact;
    for variable in function.variables.iter().filter(must_remain) {
        let key = key_of(variable);
        let counts = tally.entry(key).or_default();
        counts.required += 1;
        if counts.required > counts.described && !counts.is_static {
            let site = compilation.site(function, Some(die), variable.declaration.place);
            let message = format!(
                "{} `{}` is not described",
                kind(key),
                abbreviate(&variable.declaration.name)
            );
            findings.error(Rule::MissingVariable, site, message);
        }
    }
    tally
}

/// Debuggers list arguments, and pass those of a call, in the order of the entries.
fn check_parameter_order(function: &Function, die: Die, findings: &mut Findings) {
    let written = function.variables.iter().take_while(|it| it.is_parameter).map(key_of);
    let described = die.children().filter(|it| it.tag == DW_TAG_formal_parameter);
    let mut rest = written.clone();
    for parameter in described {
        let Some(key) = key_of_entry(parameter) else { continue };
        if !rest.any(|it| it == key) {
            // One that the source lacks has had its finding.
            if written.clone().any(|it| it == key) {
                let message =
                    format!("parameter `{}` is described out of order", parameter.label());
                findings.error(Rule::MissingVariable, parameter.site(), message);
            }
            return;
        }
    }
}

fn check_shape(variable: Die, expected: Shape, findings: &mut Findings) {
    let named = variable.ty().into_iter().flat_map(Die::underlying_types);
    let is_float = named.take_while(|ty| ty.tag != DW_TAG_array_type).any(|ty| ty.flags.is_float);
    let described = variable.value_size().map(|bits| Shape { bytes: bits / 8, is_float });
    if described != Some(expected) {
        let words = |Shape { bytes, is_float }| {
            format!(
                "{} of {bytes} bytes",
                if is_float { "a float" } else { "an integer, pointer or aggregate" }
            )
        };
        let described = described.map_or("having no size".to_owned(), words);
        let message = format!(
            "`{}` is {}, but is described as {described}",
            variable.label(),
            words(expected)
        );
        findings.error(Rule::VariableType, variable.site(), message);
    }
}

fn kind(key: Key) -> &'static str {
    if key.is_parameter { "parameter" } else { "variable" }
}

/// `addresses` holds each statement row's place and address, sorted.
pub fn check_visibility(
    compilation: &Compilation,
    function: &Function,
    die: Die,
    tally: &Tally,
    addresses: &[(Place, u64)],
    findings: &mut Findings,
) {
    // A variable that is missing or spurious has had its finding.
    let is_agreed = |key: &Key| {
        tally.get(key).is_some_and(|counts| {
            !counts.is_static && (counts.required..=counts.written).contains(&counts.described)
        })
    };
    let weight = |key: Key| if is_agreed(&key) { FxBuildHasher.hash_one(key) } else { 0 };
    let mut expected = vec![0_u64; function.scopes.len()];
    for variable in &function.variables {
        expected[variable.scope] = expected[variable.scope].wrapping_add(weight(key_of(variable)));
    }
    for (scope, parent) in function.scopes.iter().enumerate() {
        expected[scope] = expected[scope].wrapping_add(parent.map_or(0, |parent| expected[parent]));
    }
    let scopes = own_scopes(die);
    let mut actual: FxHashMap<EntryId, u64> = FxHashMap::default();
    for scope in &scopes {
        let outer = scope.parent.and_then(|parent| actual.get(&parent)).copied().unwrap_or(0);
        let own = scope.children().filter_map(key_of_entry).map(weight);
        actual.insert(scope.id, own.fold(outer, u64::wrapping_add));
    }

    let boundaries = boundaries(&scopes);
    let innermost = |address: u64| {
        let after = boundaries.partition_point(|&(start, _)| start <= address);
        boundaries[..after].last().map_or(die, |&(_, scope)| scope)
    };
    for stop in &function.stops {
        let later = &addresses[addresses.partition_point(|&(place, _)| place < stop.place)..];
        let rows = later.iter().take_while(|&&(place, _)| place == stop.place);
        // Other code may have the same place, so one row in the right scope is enough.
        let mut seen = rows.map(|&(_, address)| innermost(address)).peekable();
        let Some(&first) = seen.peek() else { continue };
        if !seen.any(|scope| actual[&scope.id] == expected[stop.scope]) {
            let site = compilation.site(function, Some(first), stop.place);
            findings.error(Rule::VariableScope, site, difference(function, stop, first, is_agreed));
            // One wrong block shows at every stop in it.
            return;
        }
    }
}

/// Each address at which the innermost scope changes, with the new one.
fn boundaries<'a>(scopes: &[Die<'a>]) -> Vec<(u64, Die<'a>)> {
    let parts = |&scope: &Die<'a>| scope.code().iter().map(move |&range| (range, scope));
    let mut ranges: Vec<_> = scopes.iter().flat_map(parts).collect();
    ranges.sort_unstable_by_key(|(range, scope)| (range.begin, scope.id));
    let mut boundaries = Vec::new();
    let mut open: Vec<(Range, Die)> = Vec::new();
    for next in ranges.into_iter().map(Some).chain([None]) {
        let begin = next.map_or(u64::MAX, |(range, _)| range.begin);
        while let Some((closed, _)) = open.pop_if(|(range, _)| range.end <= begin) {
            boundaries.extend(open.last().map(|&(_, outer)| (closed.end, outer)));
        }
        boundaries.extend(next.map(|(_, scope)| (begin, scope)));
        open.extend(next);
    }
    boundaries
}

fn difference(
    function: &Function,
    stop: &Stop,
    block: Die,
    is_agreed: impl Fn(&Key) -> bool,
) -> String {
    let mut is_open = vec![false; function.scopes.len()];
    for scope in std::iter::successors(Some(stop.scope), |&scope| function.scopes[scope]) {
        is_open[scope] = true;
    }
    let mut surplus: std::collections::BTreeMap<Key, isize> = Default::default();
    for variable in function.variables.iter().filter(|variable| is_open[variable.scope]) {
        *surplus.entry(key_of(variable)).or_default() -= 1;
    }
    let blocks = std::iter::successors(Some(block), |block| {
        block.parent().filter(|parent| parent.is_scope())
    });
    for key in blocks.flat_map(Die::children).filter_map(key_of_entry) {
        *surplus.entry(key).or_default() += 1;
    }
    let wrong = surplus.into_iter().find(|(key, surplus)| *surplus != 0 && is_agreed(key));
    let (Key { name, line, .. }, surplus) = wrong.expect("equal sets have equal sums");
    let name = display_name(name);
    match surplus {
        0.. => format!("`{name}` (line {line}) is visible at this stop point, but is not in scope"),
        _ => format!("`{name}` (line {line}) is in scope at this stop point, but is not visible"),
    }
}
