//! Calls, intrinsics, `va_arg` and `asm`.

use super::expression::Typed;
use super::*;
use crate::c::typed::{Assembly, AssemblyOperand};
use crate::ir::{Argument, Call, Intrinsic, Signature};

impl Lowerer<'_> {
    /// Unless it `is_wanted`, a scalar result is given no temp.
    pub(super) fn call(&mut self, id: NodeId, is_wanted: bool) -> Operand {
        let Node { kind, ty, span, .. } = self.tree.nodes[id];
        match kind {
            NodeKind::Call { callee, arguments, named } => {
                let callee = self.value(callee);
                let arguments = self.tree.argument_lists[arguments].iter().map(|&argument| {
                    let Typed { value, ty } = self.typed(argument);
                    Argument { ty, value }
                });
                let arguments: Box<[_]> = arguments.collect();
                let named = named.map(|count| count as usize);
                if named == Some(arguments.len()) {
                    self.output.loose_callers.insert(self.function);
                }
                self.make_call(
                    Call { callee, arguments, named, result: ty, result_address: None },
                    is_wanted,
                    span,
                )
            }
            NodeKind::Intrinsic(intrinsic, operands) => {
                let operands =
                    self.tree.argument_lists[operands].iter().map(|&it| self.value(it)).collect();
                let op = Op::Intrinsic(intrinsic, operands);
                if let Intrinsic::Overflows(..) = intrinsic {
                    let truth = self.emit(span, Scalar::Bool, op);
                    return self.truth_as(truth, ty, span);
                }
                self.giving(op, self.types.class(ty).is_simple().then_some(ty), span)
            }
            NodeKind::NextArgument(list) => {
                let list = self.value(list);
                let to = self.slot_for_result(ty, span);
                let value = self.giving(
                    Op::NextArgument { list, ty, to },
                    to.is_none().then_some(ty),
                    span,
                );
                to.unwrap_or(value)
            }
            _ => unreachable!("{kind:?} is no call"),
        }
    }

    fn giving(&mut self, op: Op, result: Option<TypeId>, span: Span) -> Operand {
        let Some(ty) = result else {
            self.effect(span, op);
            return NOTHING;
        };
        self.emit(span, self.types.scalar(ty), op)
    }

    /// Where an aggregate result is to go.
    fn slot_for_result(&mut self, ty: TypeId, span: Span) -> Option<Operand> {
        matches!(self.types.class(ty), Class::Struct(_) | Class::Complex(_))
            .then(|| self.scratch(ty, span))
    }

    fn make_call(&mut self, call: Call, is_wanted: bool, span: Span) -> Operand {
        let ty = call.result;
        let result_address = self.slot_for_result(ty, span);
        let result = (is_wanted && self.types.class(ty).is_simple()).then_some(ty);
        let value = self.giving(Op::Call(Box::new(Call { result_address, ..call })), result, span);
        result_address.unwrap_or(value)
    }

    pub(super) fn library_call(
        &mut self,
        symbol: &str,
        arguments: &[Typed],
        result: TypeId,
        span: Span,
    ) -> Operand {
        let parameters = arguments.iter().map(|argument| argument.ty).collect();
        let signature = Signature { parameters, result, variadic: false, is_prototyped: true };
        let callee = Operand::Function(self.output.library_function(symbol, signature));
        let arguments =
            arguments.iter().map(|&Typed { value, ty }| Argument { ty, value }).collect();
        self.make_call(
            Call { callee, arguments, named: None, result, result_address: None },
            true,
            span,
        )
    }

    pub(super) fn assembly(&mut self, assembly: &Assembly, span: Span) {
        let outputs = assembly.outputs.iter().map(|it| self.assembly_operand(it, true)).collect();
        let inputs =
            assembly.inputs.iter().map(|it| self.assembly_operand(it, it.is_in_memory)).collect();
        let assembly = ir::Assembly {
            template: assembly.template.clone(),
            outputs,
            inputs,
            clobbers: assembly.clobbers.clone(),
            is_volatile: assembly.is_volatile,
        };
        self.effect(span, Op::Assembly(Box::new(assembly)));
    }

    fn assembly_operand(
        &mut self,
        operand: &AssemblyOperand,
        by_address: bool,
    ) -> ir::AssemblyOperand {
        let Node { ty, span, .. } = self.tree.nodes[operand.node];
        let value =
            if by_address { self.address_of(operand.node, span) } else { self.value(operand.node) };
        ir::AssemblyOperand {
            constraint: operand.constraint.clone(),
            ty,
            is_in_memory: operand.is_in_memory,
            value,
        }
    }
}
