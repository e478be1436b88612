//! Writes x86-64 instructions into a buffer. `cranelift-assembler-x64` encodes them.

/// Appends the instruction that Cranelift has under `name`.
macro_rules! encode {
    ($assembler:expr, $name:ident($($operand:expr),*)) => {
        cranelift_assembler_x64::inst::$name::<super::encoder::Numbers>::new($($operand),*)
            .encode($assembler)
    };
}

mod control;
mod encoder;
mod float;
mod integer;
mod operands;
#[cfg(test)]
mod tests;

pub use self::control::Label;
pub use self::float::{FloatOp, X87Memory, X87Stack};
pub use self::integer::{Arithmetic, Shift, Unary};
pub use self::operands::*;
use crate::ir::Symbol;
use crate::support::Table;

/// The code of one function.
#[derive(Default)]
pub struct Assembler {
    bytes: Vec<u8>,
    /// `None` until the label is bound.
    labels: Table<Label, Option<u32>>,
    /// Where the distance to each label is still to be filled in.
    jumps: Vec<(u32, Label)>,
    references: Vec<Reference>,
    /// What the instruction that is being encoded refers to.
    referent: Option<Memory>,
}

/// Four bytes of an instruction, which are to hold the distance to something outside the function.
#[derive(Clone, Copy)]
pub struct Reference {
    pub offset: u32,
    pub target: Destination,
    pub route: Route,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Symbol(Symbol),
    /// A function of libgcc, of the C library or of a runtime.
    Library(&'static str),
    /// The function's jump tables.
    Tables,
}

/// A function's bytes, with every jump filled in.
pub struct Assembled {
    pub bytes: Vec<u8>,
    pub references: Vec<Reference>,
}

impl Assembler {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Where the next instruction goes.
    pub fn offset(&self) -> u32 {
        self.bytes.len() as u32
    }

    /// Replaces the four bytes that end at `end`.
    pub fn patch(&mut self, end: u32, value: i32) {
        self.bytes[end as usize - 4..end as usize].copy_from_slice(&value.to_le_bytes());
    }

    pub fn finish(mut self) -> Assembled {
        for (end, label) in std::mem::take(&mut self.jumps) {
            self.patch(end, self.offset_of(label).wrapping_sub(end) as i32);
        }
        // The encoder leaves in each the bytes of the instruction that follow it, negated.
        for reference in &mut self.references {
            let field = &mut self.bytes[reference.offset as usize..][..4];
            reference.addend += i64::from(i32::from_le_bytes((&*field).try_into().expect("four")));
            field.fill(0);
        }
        Assembled { bytes: self.bytes, references: self.references }
    }

    /// Notes that the next four bytes are the distance from their end to `offset` in `target`.
    fn refer(&mut self, target: Destination, route: Route, offset: i32) {
        let addend = i64::from(offset) - 4;
        self.references.push(Reference { offset: self.offset(), target, route, addend });
    }

    /// For the few instructions that the encoder lacks.
    fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }
}
