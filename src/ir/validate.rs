//! Checks that a front end kept the IR's rules, so that a mistake shows here and not in LLVM.
//!
//! It checks that no symbol is defined twice, that operand, result and argument types agree, that each
//! temp is defined before its uses in the layout, that nothing jumps to the entry, and that a
//! function with source has a stop point in its entry block. (Without one, the end of the prologue
//! could fall inside a loop, and a breakpoint on the function would fire every round.)
//! It does not check dominance, which LLVM's verifier does, nor that spans make sense.

use rustc_hash::FxHashSet;

use super::*;
use crate::support::Id;

/// Describes the first broken rule.
pub fn validate(module: &Module) -> Result<(), String> {
    let mut symbols = FxHashSet::default();
    let functions = module.definitions().map(|(_, function, _)| &function.symbol);
    let globals = module.globals.values().filter(|global| global.contents.is_some());
    for symbol in functions.chain(globals.map(|global| &global.symbol)) {
        if !symbols.insert(symbol) {
            return Err(format!("the symbol `{symbol}` is defined twice"));
        }
    }
    for (_, function, body) in module.definitions() {
        let validator = Validator { module, function, body };
        validator.run().map_err(|problem| format!("in `{}`: {problem}", function.name))?;
    }
    Ok(())
}

struct Validator<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
}

impl Validator<'_> {
    fn run(&self) -> Result<(), String> {
        let entry = &self.body.blocks[BlockId::ENTRY].operations;
        if self.function.span.is_some() && !entry.iter().any(|it| matches!(it.op, Op::Stop)) {
            return Err("the entry block has no stop point".to_owned());
        }
        let mut defined = self.body.temps.map(|_| false);
        (0..self.function.signature.parameters.len()).for_each(|at| defined[Temp::new(at)] = true);
        let is_ready = |defined: &Table<Temp, bool>, operand| match operand {
            Operand::Temp(temp) => defined[temp],
            _ => true,
        };
        for block in self.body.blocks.values() {
            for operation in &block.operations {
                let ready = operation.op.operands().all(|operand| is_ready(&defined, operand));
                if !ready || !self.is_well_typed(operation) {
                    return Err(format!("malformed {operation:?}"));
                }
                operation.result.into_iter().for_each(|temp| defined[temp] = true);
            }
            let ready =
                block.terminator.operand().is_none_or(|operand| is_ready(&defined, operand));
            if !ready || !self.is_well_formed(&block.terminator) {
                return Err(format!("malformed {:?}", block.terminator));
            }
        }
        Ok(())
    }

    fn scalar(&self, operand: Operand) -> Scalar {
        operand.scalar(&self.body.temps)
    }

    fn holds(&self, place: Place, scalar: Scalar) -> bool {
        match place {
            Place::Local(local) => {
                self.module.types.scalar(self.body.locals[local].ty) == Some(scalar)
            }
            Place::Memory(address, _) => {
                self.scalar(address) == Scalar::Pointer && scalar != Scalar::Bool
            }
        }
    }

    fn is_well_typed(&self, operation: &Operation) -> bool {
        let result = operation.result.map(|temp| self.body.temps[temp]);
        let of = |operand| self.scalar(operand);
        let is_pointer = |operand| of(operand) == Scalar::Pointer;
        match (&operation.op, result) {
            (Op::Stop, None) => matches!(operation.origin, Origin::Source { .. }),
            (Op::Unset(_), None) | (Op::AddressOf(_), Some(Scalar::Pointer)) => true,
            (&Op::Load(place), Some(result)) => self.holds(place, result),
            (&Op::Store(place, value), None) => self.holds(place, of(value)),
            (&Op::Offset { base, index, .. }, Some(Scalar::Pointer)) => {
                is_pointer(base) && of(index) == Scalar::I64
            }
            (&Op::Binary(operator, _, left, right), Some(result)) => {
                use BinaryOp::*;
                let applies = match result {
                    Scalar::F32 | Scalar::F64 => {
                        matches!(operator, Add | Subtract | Multiply | Divide)
                    }
                    Scalar::Bool => matches!(operator, And | Or | Xor),
                    other => other != Scalar::Pointer,
                };
                applies && of(left) == result && of(right) == result
            }
            (&Op::Negate(value), Some(result)) => result.is_float() && of(value) == result,
            (&Op::Compare(predicate, _, left, right), Some(Scalar::Bool)) => {
                let needs_floats =
                    matches!(predicate, Predicate::LessOrUnordered | Predicate::LessOrGreater);
                of(left) == of(right) && (of(left).is_float() || !needs_floats)
            }
            (&Op::Convert(signedness, value), Some(to)) => match (of(value), to) {
                (_, Scalar::Bool) => false,
                (Scalar::Pointer, other) | (other, Scalar::Pointer) => other == Scalar::I64,
                (Scalar::Bool, to) => !to.is_float() && signedness == Signedness::Unsigned,
                (from, to) => from != to,
            },
            (Op::Call(call), result) => {
                let scalar = |ty| self.module.types.scalar(ty);
                is_pointer(call.callee)
                    && call
                        .arguments
                        .iter()
                        .all(|it| scalar(it.ty).unwrap_or(Scalar::Pointer) == of(it.value))
                    && (result.is_none() || result == scalar(call.result))
            }
            (&Op::Copy { to, from, .. }, None) => is_pointer(to) && is_pointer(from),
            (&Op::Zero { to, .. }, None) => is_pointer(to),
            _ => false,
        }
    }

    fn is_well_formed(&self, terminator: &Terminator) -> bool {
        let operand = terminator.operand().map(|operand| self.scalar(operand));
        let well_typed = match terminator {
            Terminator::Goto(_) | Terminator::Unreachable => true,
            Terminator::ComputedGoto { .. } => operand == Some(Scalar::Pointer),
            Terminator::Branch { .. } => operand == Some(Scalar::Bool),
            Terminator::Switch { .. } => matches!(operand, Some(Scalar::I32 | Scalar::I64)),
            Terminator::Return(_) => {
                operand == self.module.types.scalar(self.function.signature.result)
            }
        };
        well_typed && terminator.successors().all(|target| target != BlockId::ENTRY)
    }
}
