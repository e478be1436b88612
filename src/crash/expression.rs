//! Evaluates DWARF expressions in a frame.

use gimli::{Evaluation, EvaluationResult, Location, Piece, Reader as _, Value};

use super::Process;
use super::image::Reader;
use super::unwind::Frame;

/// A damaged expression may loop.
const MAX_STEPS: u32 = 10_000;

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub process: &'a Process,
    pub frame: &'a Frame,
    /// The function's `DW_AT_frame_base`.
    pub frame_base: Option<u64>,
}

impl Evaluator<'_> {
    /// The address that an expression names, or that is in the register that it names.
    pub fn address(self, evaluation: Evaluation<Reader>) -> Option<u64> {
        match self.pieces(evaluation)?.first()?.location {
            Location::Address { address } => Some(address),
            Location::Register { register } => self.frame.registers.get(register),
            _ => None,
        }
    }

    /// The `size` bytes of what an expression locates.
    pub fn bytes(self, evaluation: Evaluation<Reader>, size: usize) -> Option<Vec<u8>> {
        let mut all = Vec::new();
        for Piece { size_in_bits, location, .. } in self.pieces(evaluation)? {
            let length = size_in_bits.map_or(size, |bits| (bits.div_ceil(8) as usize).min(size));
            let bytes = match location {
                Location::Address { address } => {
                    let mut bytes = vec![0; length];
                    self.process.read(address, &mut bytes)?;
                    bytes
                }
                Location::Register { register } => {
                    self.frame.registers.get(register)?.to_le_bytes().into()
                }
                Location::Value { value } => value.to_u64(u64::MAX).ok()?.to_le_bytes().into(),
                Location::Bytes { value } => value.to_slice().ok()?.into_owned(),
                Location::Empty | Location::ImplicitPointer { .. } => return None,
            };
            all.extend(bytes.get(..length)?);
        }
        (all.len() == size).then_some(all)
    }

    fn pieces(self, mut evaluation: Evaluation<Reader>) -> Option<Vec<Piece<Reader>>> {
        evaluation.set_max_iterations(MAX_STEPS);
        let mut state = evaluation.evaluate();
        loop {
            state = match state.ok()? {
                EvaluationResult::Complete => return Some(evaluation.result()),
                EvaluationResult::RequiresMemory { address, size, .. } => {
                    let value = self.process.number(address, size.into())?;
                    evaluation.resume_with_memory(Value::Generic(value))
                }
                EvaluationResult::RequiresRegister { register, .. } => {
                    let value = self.frame.registers.get(register)?;
                    evaluation.resume_with_register(Value::Generic(value))
                }
                EvaluationResult::RequiresFrameBase => {
                    evaluation.resume_with_frame_base(self.frame_base?)
                }
                EvaluationResult::RequiresCallFrameCfa => {
                    evaluation.resume_with_call_frame_cfa(self.frame.base?)
                }
                _ => return None,
            };
        }
    }
}
