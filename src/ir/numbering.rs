//! One number for each operation and terminator of a module.

use std::ops::Range;

use super::{BlockId, FunctionId, Module};
use crate::support::Table;

/// Counts from 0 through the bodies in layout order, with each terminator after its block.
pub struct Numbering(Table<FunctionId, Table<BlockId, Range<u32>>>);

impl Numbering {
    pub fn new(module: &Module) -> Self {
        let mut next = 0;
        Self(module.functions.map(|function| {
            let blocks = function.body.iter().flat_map(|body| body.blocks.values());
            let ranges = blocks.map(|block| {
                let first = next;
                next += block.operations.len() as u32 + 1;
                first..next
            });
            ranges.collect()
        }))
    }

    /// The numbers of a block's operations, and last that of its terminator.
    pub fn of(&self, function: FunctionId, block: BlockId) -> Range<u32> {
        self.0[function][block].clone()
    }
}
