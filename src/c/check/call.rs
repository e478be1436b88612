//! Function calls (C17 6.5.2.2).

use super::conversion::Purpose;
use super::linkage::RoutineId;
use super::*;
use crate::c::ast::ExpressionKind;
use crate::c::unsupported;
use crate::diagnostic::count;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: ExpressionId,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Checked<NodeId> {
        let callee_span = self.ast.expressions[callee].span;
        let span = callee_span.to(span);
        let routine = self.callee(callee);
        let values: Vec<_> = arguments.iter().map(|&argument| self.value(argument)).collect();
        let routine = routine?;
        self.check_argument_count(routine, arguments.len(), span)?;
        let mut converted = Vec::with_capacity(values.len());
        for (position, value) in values.into_iter().enumerate() {
            let parameter =
                self.unit.linked.routines[routine].signature.parameters.get(position).copied();
            converted.extend(value.and_then(|value| match parameter {
                Some(ty) => self.assignable(value, ty, Purpose::Argument),
                None => self.variadic_argument(value),
            }));
        }
        if converted.len() < arguments.len() {
            return None;
        }
        let function = self.function_of(routine);
        let declared = &mut self.unit.linked.routines[routine];
        if self.evaluation != Evaluation::Never {
            declared.first_call.get_or_insert(callee_span);
        }
        let result = declared.signature.result;
        let kind = NodeKind::Call(function, self.unit.tree.argument_lists.push(converted));
        Some(self.add(kind, result, span))
    }

    fn callee(&mut self, callee: ExpressionId) -> Checked<RoutineId> {
        let ast::Expression { ref kind, span } = self.ast.expressions[callee];
        if let ExpressionKind::Name(name) = *kind {
            let identifier = Identifier { name, span };
            match self.unit.symbols.get(name).map(|symbol| symbol.meaning) {
                Some(Meaning::Function(routine)) => {
                    self.note_use(identifier);
                    return Some(routine);
                }
                None if &self.names[name] == ir::runtime::Routine::Printnum.name() => {
                    return self.declare_printnum(identifier);
                }
                None => return self.undeclared(identifier, "unknown-function", "function"),
                Some(_) => {}
            }
        }
        let value = self.expression(callee)?;
        let message = format!("this is {}, not a function", self.describe(self.node(value).ty));
        self.fail("not-a-function", span, message)
    }

    fn check_argument_count(
        &mut self,
        routine: RoutineId,
        given: usize,
        span: Span,
    ) -> Checked<()> {
        let routine = &self.unit.linked.routines[routine];
        let ir::Signature { ref parameters, variadic, .. } = routine.signature;
        if given == parameters.len() || variadic && given > parameters.len() {
            return Some(());
        }
        let message = format!(
            "{} takes {}{}, but is given {given}",
            self.quote(routine.name.name),
            if variadic { "at least " } else { "" },
            count(parameters.len(), "argument"),
        );
        let error = Diagnostic::error("argument-count", span, message);
        self.report(if routine.is_implicit {
            error
        } else {
            error.related(routine.name.span, "it is declared here")
        })
    }

    /// The default argument promotions.
    fn variadic_argument(&mut self, value: NodeId) -> Checked<NodeId> {
        match self.class(value) {
            Class::Float => Some(self.convert(value, TypeId::DOUBLE)),
            Class::Struct(_) => {
                self.report(unsupported(self.node(value).span, "structs passed by value are"))
            }
            _ => self.require_scalar(value).map(|value| self.promote(value)),
        }
    }
}
