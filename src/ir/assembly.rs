//! Inline assembly.

use super::{Operand, TypeId};

/// A GNU `asm` statement. The operands are numbered from the first output to the last input.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub template: Vec<TemplatePart>,
    /// Each value is an address, where the output is stored.
    pub outputs: Vec<AssemblyOperand>,
    pub inputs: Vec<AssemblyOperand>,
    /// As written: registers, `memory` and `cc`.
    pub clobbers: Vec<String>,
    /// It is kept even if its outputs are unused.
    pub is_volatile: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TemplatePart {
    /// Exactly what the assembler is to see.
    Text(String),
    /// `%0`, or `%k0` with a modifier.
    Operand { index: usize, modifier: Option<char> },
    /// `%=`: a number that no other copy of the statement has.
    Unique,
}

#[derive(Clone, Debug)]
pub struct AssemblyOperand {
    /// In gcc's notation, with any `=`, `+` and `&`. An input tied to an output is its number, and
    /// a variable that was given a register is `{r10}`.
    pub constraint: String,
    pub ty: TypeId,
    /// The constraint allows only memory, so `value` is an address even for an input.
    pub is_in_memory: bool,
    pub value: Operand,
}
