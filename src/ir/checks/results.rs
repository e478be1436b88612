//! Checks that a function whose result is used has returned one.
//!
//! C lets a function reach its closing brace as long as its caller ignores the result, so the
//! caller must do the checking, perhaps in another file. Such a function then returns an odd
//! value, and leaves its own address in a global that all objects share. The caller looks at the
//! global only if it gets that value.

use super::*;

const ENDED_SYMBOL: &str = "kaleidoc.check.ended";

/// Its low byte, and so each integer that is cut from it, is neither 0 nor -1.
const ODD_BITS: i64 = 0x5a5a_5a5a;

/// Every format of float holds it.
const ODD_FLOAT: f64 = -5_921_370.0;

pub fn open_ended(module: &Module) -> FxHashSet<FunctionId> {
    let is_open = |body: &Body| body.open_end.is_some_and(|block| body.reachable()[block]);
    module.definitions().filter(|(.., body)| is_open(body)).map(|(id, ..)| id).collect()
}

impl Guard<'_> {
    /// `block` ends in a return.
    pub(super) fn record_ending(&mut self, block: BlockId) {
        let Terminator::Return(Some(value)) = self.body.blocks[block].terminator else { return };
        self.check_returned_pointer(value);
        if !self.kinds.has(Kind::Return) || !self.shared.open_ended.contains(&self.id) {
            return;
        }
        let mut ended = Operand::Integer(Scalar::Pointer, 0);
        if self.body.open_end == Some(block) {
            ended = Operand::Function(self.id);
            let odd = self.odd_value(self.module.functions[self.id].signature.result);
            self.body.blocks[block].terminator = Terminator::Return(odd.or(Some(value)));
        }
        let place = self.ended();
        self.effect(Op::Store(place, ended));
    }

    pub(super) fn check_result_was_given(&mut self, op: &Op, result: Option<Operand>) {
        let Op::Call(call) = op else { return };
        if !self.kinds.has(Kind::Return) || !op.callee().is_none_or(|it| self.may_end_openly(it)) {
            return;
        }
        let is_odd = match (result.zip(self.odd_value(call.result)), call.result_address) {
            (Some((result, odd)), _) => self.compare(result, Predicate::Equal, odd),
            (None, Some(Operand::Temp(address))) if self.used_results.contains(&address) => TRUE,
            _ => return,
        };
        let place = self.ended();
        let ended = self.value(Scalar::Pointer, Op::Load(place));
        let confirmed = self.compare(ended, Predicate::Equal, call.callee);
        let name = op.callee().map(|it| format!("`{}`", self.module.functions[it].name));
        let label = format!("{} reached its end with no `return`", name.as_deref().unwrap_or("it"));
        let report =
            Report::new(Kind::Return, "the result of a function is used, but it gave none");
        self.check(Failure { suspect: is_odd, confirmed }, report.label(&label));
    }

    fn may_end_openly(&self, id: FunctionId) -> bool {
        match self.shared.defined.contains(&id) {
            true => self.shared.open_ended.contains(&id),
            false => !self.module.functions[id].behaviour.returns_twice,
        }
    }

    /// `None` for an aggregate.
    fn odd_value(&self, ty: TypeId) -> Option<Operand> {
        let scalar = self.module.types.scalar(ty)?;
        Some(match self.module.types.resolve(ty) {
            Type::Floating(_) => Operand::Float(scalar, ODD_FLOAT),
            // It has no value to spare.
            Type::Integer(Width::Bool, _) => Operand::Integer(scalar, 0),
            _ => Operand::Integer(scalar, ODD_BITS),
        })
    }

    fn ended(&mut self) -> Place {
        let global = *self.shared.ended.get_or_insert_with(|| {
            let ty = self.module.types.intern(Type::Pointer(TypeId::VOID));
            self.module.globals.push(Global {
                linkage: Linkage::Weak,
                contents: Some(Vec::new()),
                ..Global::declaration(ENDED_SYMBOL.to_owned(), ty)
            })
        });
        Place::at(Operand::Global(global))
    }
}

/// The slots for aggregate results that something besides their call uses.
pub fn used_results(body: &Body) -> FxHashSet<Temp> {
    let mut filled = FxHashSet::default();
    let mut used = FxHashSet::default();
    for block in body.blocks.values() {
        let mut note = |filled: &FxHashSet<Temp>, operand| match operand {
            Operand::Temp(temp) if filled.contains(&temp) => drop(used.insert(temp)),
            _ => {}
        };
        for operation in &block.operations {
            operation.op.operands().for_each(|operand| note(&filled, operand));
            if let Op::Call(call) = &operation.op
                && let Some(Operand::Temp(address)) = call.result_address
            {
                filled.insert(address);
            }
        }
        block.terminator.operand().into_iter().for_each(|operand| note(&filled, operand));
    }
    used
}
