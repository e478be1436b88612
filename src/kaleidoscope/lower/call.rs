//! Lowers calls of functions and constructors, and what is written like a call.

use super::lowerer::{Lowerer, Value, stored_scalar};
use crate::ir::runtime::{Helper, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::ExprId;
use crate::kaleidoscope::externs;
use crate::kaleidoscope::library::Special;
use crate::kaleidoscope::resolve::Meaning;
use crate::kaleidoscope::types::Ty;
use crate::source::Span;

impl Lowerer<'_> {
    /// The call `id`, which gives a `ty`.
    pub(super) fn call(&mut self, id: ExprId, arguments: &[ExprId], ty: Ty) -> Value {
        match self.found.meanings[id] {
            Meaning::Function(function) => {
                let parameters = &self.declarations.table[function].known_signature().parameters;
                let pairs = arguments.iter().zip(parameters);
                let values = pairs.map(|(&it, wanted)| self.value(it, wanted.as_value())).collect();
                self.invoke(id, self.tree[id].span, values, ty)
            }
            Meaning::Constructor(structure) => self.construct(id, structure, arguments),
            Meaning::Special(special) => {
                self.special(id, special, arguments).map_or_else(|| self.zero(ty), Value::from)
            }
            other => unreachable!("{other:?} cannot be called"),
        }
    }

    /// Calls the function or operator that `id` names, at `span`.
    pub(super) fn invoke(&mut self, id: ExprId, span: Span, values: Vec<Value>, ty: Ty) -> Value {
        let Meaning::Function(function) = self.found.meanings[id] else {
            unreachable!("an unresolved function")
        };
        let origin = self.origin(span);
        let declaration = &self.declarations.table[function];
        let signature = declaration.known_signature();
        let is_foreign = declaration.definition.is_none();
        let mut operands = Vec::with_capacity(values.len());
        for (value, &parameter) in values.iter().zip(&signature.parameters) {
            operands.push(match (parameter, value.operand) {
                (Ty::String, Operand::Temp(_) | Operand::Integer(..)) if is_foreign => {
                    self.ask(Origin::Artificial, Helper::Characters, &[value.operand])
                }
                _ => self.narrow(origin, value.operand, parameter),
            });
        }
        for (value, &parameter) in values.iter().zip(&signature.parameters) {
            let lengths = value.lengths.iter().zip(self.types.lengths(parameter));
            operands.extend(lengths.filter(|(_, fixed)| fixed.is_none()).map(|(&open, _)| open));
        }
        let result = signature.result;
        let result_address = result.is_aggregate().then(|| self.temporary(origin, result));
        let callee = self.output.functions[&function];
        let passed = &self.output.module.functions[callee.id].signature;
        let arguments = operands.into_iter().zip(&passed.parameters);
        let named = (is_foreign && !signature.is_plain())
            .then(|| externs::named_parameters(&declaration.name));
        let call = Op::Call(Box::new(Call {
            callee: Operand::Function(callee.id),
            arguments: arguments.map(|(value, &ty)| Argument { ty, value }).collect(),
            named: named.flatten().filter(|&named| named <= passed.parameters.len()),
            result: passed.result,
            result_address,
        }));
        self.row = span;
        self.watch_for_errors(callee.raises, |this| {
            if result == Ty::Void || result.is_aggregate() {
                this.builder.effect(origin, call);
                return result_address.map_or_else(|| this.zero(ty), Value::from);
            }
            let given = this.builder.value(origin, stored_scalar(result), call);
            this.widen(origin, given, result).into()
        })
    }

    /// `None` for those that give nothing.
    fn special(&mut self, id: ExprId, special: Special, arguments: &[ExprId]) -> Option<Operand> {
        match special {
            Special::Int => return Some(self.truncate(arguments[0])),
            Special::Len => return Some(self.length(arguments[0])),
            Special::IsNan => {
                let number = self.scalar(arguments[0], Ty::Double);
                let differs =
                    Op::Compare(Predicate::NotEqual, Signedness::Unsigned, number, number);
                return Some(self.emit(id, Scalar::Bool, differs));
            }
            Special::Print => self.print(id, arguments),
            Special::Raise => self.raise(id, arguments[0]),
            Special::Assert => self.assert(id, arguments[0]),
        }
        None
    }

    fn length(&mut self, id: ExprId) -> Operand {
        let value = self.value(id, self.type_of(id));
        match value.lengths.first() {
            Some(&length) => length,
            None => self.ask(Origin::Artificial, Helper::Measure, &[value.operand]),
        }
    }

    /// `int(id)`, which rounds towards zero.
    fn truncate(&mut self, id: ExprId) -> Operand {
        match self.found.types[id] {
            ty if ty.is_whole() => self.scalar(id, Ty::Int),
            Ty::Bool => {
                let truth = self.scalar(id, Ty::Bool);
                self.emit(id, Scalar::I64, Op::Convert(Signedness::Unsigned, truth))
            }
            _ => {
                let number = self.scalar(id, Ty::Double);
                self.checked_truncation(id, number, "%s does not fit an `int`", integer(0))
            }
        }
    }
}
