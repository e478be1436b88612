//! Generates jumps to the address of a label.

use inkwell::builder::BuilderError;
use inkwell::values::PhiValue;
use rustc_hash::FxHashMap;

use super::function::{Built, FunctionBuilder};
use super::locations::Style;
use crate::ir::{BlockId, Operand};

/// For each list of targets, the address that its one `indirectbr` jumps to.
///
/// LLVM cannot split the edges of an `indirectbr`, so several with the same targets would defeat
/// its optimisers. Its code generator copies the shared one back to where it is used.
pub type Dispatchers<'a, 'ctx> = FxHashMap<&'a [BlockId], PhiValue<'ctx>>;

impl<'a, 'ctx> FunctionBuilder<'_, 'a, 'ctx> {
    pub fn computed_goto(&mut self, address: Operand, targets: &'a [BlockId]) -> Built {
        let address = self.pointer(address);
        let blocks = || targets.iter().map(|&target| self.block(target)).collect::<Vec<_>>();
        if self.style == Style::Plain {
            return self.builder.build_indirect_branch(address, &blocks()).map(drop);
        }
        let chosen = match self.dispatchers.get(targets) {
            Some(&chosen) => chosen,
            None => {
                let builder = self.unit.context.create_builder();
                builder
                    .position_at_end(self.unit.context.append_basic_block(self.value, "dispatch"));
                let chosen = builder.build_phi(address.get_type(), "target")?;
                builder.build_indirect_branch(chosen.as_basic_value(), &blocks())?;
                self.dispatchers.insert(targets, chosen);
                chosen
            }
        };
        let here = self.builder.get_insert_block().ok_or(BuilderError::UnsetPosition)?;
        let dispatch = chosen.as_instruction().get_parent().ok_or(BuilderError::UnsetPosition)?;
        chosen.add_incoming(&[(&address, here)]);
        self.builder.build_unconditional_branch(dispatch).map(drop)
    }
}
