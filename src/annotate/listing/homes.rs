//! Where the variables of one function are, over ranges of its instructions.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::Trail;
use crate::annotate::catalog::{OperationId, VariableId};

/// Where a variable is while some instructions run.
#[derive(Clone, Debug)]
pub struct Home {
    /// Counted among the function's instructions.
    pub instructions: Range<usize>,
    /// What follows "x is": `in %xmm0`.
    pub place: Rc<str>,
}

/// For each chain of inlined calls, the homes of its variables, in order.
#[derive(Debug, Default)]
pub struct Homes(BTreeMap<Trail, BTreeMap<VariableId, Vec<Home>>>);

impl Homes {
    fn list(&mut self, calls: &[OperationId], variable: VariableId) -> &mut Vec<Home> {
        if !self.0.contains_key(calls) {
            self.0.insert(calls.to_vec(), BTreeMap::new());
        }
        self.0.get_mut(calls).expect("it was just added").entry(variable).or_default()
    }

    pub fn add(&mut self, calls: &[OperationId], variable: VariableId, home: Home) {
        let homes = self.list(calls, variable);
        let index = homes.partition_point(|it| it.instructions.start < home.instructions.start);
        homes.insert(index, home);
    }

    /// Adds a home after all others. If the last has the same place, it grows to take this one in.
    pub fn extend(&mut self, calls: &[OperationId], variable: VariableId, home: Home) {
        let homes = self.list(calls, variable);
        match homes.last_mut().filter(|last| last.place == home.place) {
            Some(last) => last.instructions.end = home.instructions.end,
            None => homes.push(home),
        }
    }

    pub fn of(&self, calls: &[OperationId], variable: VariableId) -> &[Home] {
        self.0.get(calls).and_then(|all| all.get(&variable)).map_or(&[], Vec::as_slice)
    }

    /// Where `variable` is just before the instruction with that index runs.
    pub fn at(&self, calls: &[OperationId], variable: VariableId, index: usize) -> Option<&str> {
        let homes = self.of(calls, variable);
        let home = homes.get(homes.partition_point(|home| home.instructions.end <= index))?;
        home.instructions.contains(&index).then_some(&home.place)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Trail, &BTreeMap<VariableId, Vec<Home>>)> {
        self.0.iter()
    }
}
