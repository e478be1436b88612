//! Follows the debug records of a twin through its blocks, to find where they leave each variable.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::records::{Fragment, Record, Stores};
use super::{Block, Metadata, blocks};
use crate::annotate::catalog::{Catalog, VariableId};
use crate::annotate::listing::{Code, Home, Homes, Kind, Trail};

/// A variable in one chain of inlined calls.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    calls: Trail,
    variable: VariableId,
}

/// What is known of an instance, or of a part of it.
#[derive(Clone, PartialEq)]
struct Fact {
    /// The index of the instance.
    instance: usize,
    fragment: Option<Fragment>,
    /// `None` if a record says that it has no value.
    place: Option<Rc<str>>,
}

/// Sorted by instance and fragment.
#[derive(Clone, Default)]
struct State(Vec<Fact>);

struct Change {
    /// The index of the instruction that it precedes.
    index: usize,
    fact: Fact,
}

/// What a function's records say.
#[derive(Default)]
struct Records {
    instances: Vec<Instance>,
    /// For each block.
    changes: Vec<Vec<Change>>,
    /// For each block, and one more, the index of its first instruction.
    starts: Vec<usize>,
    /// The variables that are in one place throughout.
    declared: Homes,
}

/// At a join a variable keeps its place only if every path agrees on it.
pub fn find_homes(catalog: &Catalog, code: &mut Code, metadata: &Metadata) {
    let blocks = blocks(code);
    let records = Records::read(catalog, code, &blocks, metadata);
    let mut ranges = Ranges {
        instances: &records.instances,
        open: BTreeMap::new(),
        homes: Homes::default(),
        dropped: Homes::default(),
    };
    let mut previous = State::default();
    for (block, state) in records.states_on_entry(&blocks).into_iter().enumerate() {
        let mut state = state.unwrap_or_default();
        ranges.jump(&previous, &state, records.starts[block]);
        for Change { index, fact } in &records.changes[block] {
            state.apply(fact);
            ranges.update(fact.instance, &state, *index);
        }
        previous = state;
    }
    ranges.jump(&previous, &State::default(), records.starts[blocks.len()]);
    code.homes = ranges.homes;
    code.dropped = ranges.dropped;
    for (calls, variables) in records.declared.iter() {
        for (&variable, homes) in variables {
            homes.iter().for_each(|home| code.homes.add(calls, variable, home.clone()));
        }
    }
}

impl Records {
    fn read(catalog: &Catalog, code: &Code, blocks: &[Block], metadata: &Metadata) -> Self {
        let stores = Stores::of(code);
        let count = code.instructions().count();
        let mut this = Self::default();
        let mut indices = FxHashMap::default();
        let mut index = 0;
        for block in blocks {
            this.starts.push(index);
            let mut changes = Vec::new();
            for line in block.lines {
                index += usize::from(line.kind == Kind::Instruction);
                if line.kind == Kind::Record
                    && let Some(record) = Record::parse(&line.code, &stores)
                    && let Some(variable) = metadata.variable(catalog, record.variable)
                    && let Some(calls) = metadata.calls(catalog, record.location)
                {
                    let place = (!record.is_lost()).then(|| Rc::from(record.place()));
                    if !record.is_declaration || record.fragment.is_some() {
                        let key = Instance { calls, variable };
                        let instance = *indices.entry(key).or_insert_with_key(|key| {
                            this.instances.push(key.clone());
                            this.instances.len() - 1
                        });
                        let fact = Fact { instance, fragment: record.fragment, place };
                        changes.push(Change { index, fact });
                    } else if let Some(place) = place {
                        this.declared.add(&calls, variable, Home { instructions: 0..count, place });
                    }
                }
            }
            this.changes.push(changes);
        }
        this.starts.push(index);
        this
    }

    /// `None` for a block that nothing leads to.
    fn states_on_entry(&self, blocks: &[Block]) -> Vec<Option<State>> {
        let mut on_entry = vec![None; blocks.len()];
        on_entry[0] = Some(State::default());
        let mut pending = BTreeSet::from([0]);
        // Sweeping on through the blocks gathers all the ways back to a loop before it is redone.
        let mut block = 0;
        while let Some(&next) = pending.range(block..).next().or(pending.first()) {
            block = next;
            pending.remove(&block);
            let mut state: State = on_entry[block].clone().unwrap_or_default();
            self.changes[block].iter().for_each(|change| state.apply(&change.fact));
            for &successor in &blocks[block].successors {
                let has_changed = match &mut on_entry[successor] {
                    Some(known) => known.join(&state),
                    unknown => unknown.replace(state.clone()).is_none(),
                };
                pending.extend(has_changed.then_some(successor));
            }
        }
        on_entry
    }
}

impl Fact {
    fn key(&self) -> (usize, Option<Fragment>) {
        (self.instance, self.fragment)
    }
}

impl State {
    fn range(&self, instance: usize) -> std::ops::Range<usize> {
        let start = self.0.partition_point(|fact| fact.instance < instance);
        start..start + self.0[start..].iter().take_while(|fact| fact.instance == instance).count()
    }

    fn apply(&mut self, fact: &Fact) {
        let is_apart = |other: &&Fact| {
            other.fragment.zip(fact.fragment).is_some_and(|(other, own)| other.is_apart_from(own))
        };
        let range = self.range(fact.instance);
        let mut parts: Vec<_> = self.0[range.clone()].iter().filter(is_apart).cloned().collect();
        parts.push(fact.clone());
        parts.sort_by_key(Fact::key);
        self.0.splice(range, parts);
    }

    /// Tells whether `self` changed. What is dropped on one path is dropped after the join.
    fn join(&mut self, arriving: &State) -> bool {
        let mut others = arriving.0.iter().peekable();
        let mut has_changed = false;
        self.0.retain_mut(|fact| {
            while others.next_if(|other| other.key() < fact.key()).is_some() {}
            let other = others.next_if(|other| other.key() == fact.key());
            if other.is_some_and(|other| fact.place.is_none() || fact.place == other.place) {
                return true;
            }
            has_changed = true;
            fact.place = None;
            other.is_some_and(|other| other.place.is_none())
        });
        has_changed
    }
}

/// Turns the states along a function into ranges.
struct Ranges<'r> {
    instances: &'r [Instance],
    /// Where each present range starts, and its place. That is empty for a dropped variable.
    open: BTreeMap<usize, (usize, String)>,
    homes: Homes,
    dropped: Homes,
}

impl Ranges<'_> {
    /// The instruction at `index` starts a block.
    fn jump(&mut self, before: &State, after: &State, index: usize) {
        for (state, other) in [(before, after), (after, before)] {
            let mut others = other.0.iter().peekable();
            for fact in &state.0 {
                while others.next_if(|other| other.key() < fact.key()).is_some() {}
                if others.peek() != Some(&fact) {
                    self.update(fact.instance, after, index);
                }
            }
        }
    }

    fn update(&mut self, instance: usize, state: &State, index: usize) {
        let parts = &state.0[state.range(instance)];
        let places: Vec<_> = parts.iter().filter_map(|part| part.place.as_deref()).collect();
        let place = (!parts.is_empty()).then(|| places.join(", "));
        if self.open.get(&instance).map(|(_, present)| present) == place.as_ref() {
            return;
        }
        if let Some((start, place)) = self.open.remove(&instance).filter(|(at, _)| *at < index) {
            let Instance { calls, variable } = &self.instances[instance];
            let all = if place.is_empty() { &mut self.dropped } else { &mut self.homes };
            all.add(calls, *variable, Home { instructions: start..index, place: place.into() });
        }
        self.open.extend(place.map(|place| (instance, (index, place))));
    }
}
