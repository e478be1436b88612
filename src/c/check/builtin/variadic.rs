//! What `<stdarg.h>` is made of.

use super::*;

#[derive(Clone, Copy)]
pub enum Function {
    Start,
    End,
    Copy,
}

impl Function {
    pub fn of(name: &str) -> Option<Function> {
        match name {
            "va_start" | "c23_va_start" => Some(Function::Start),
            "va_end" => Some(Function::End),
            "va_copy" => Some(Function::Copy),
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub(super) fn variadic_builtin(&mut self, function: Function, call: Use) -> Checked<NodeId> {
        let span = call.span;
        let effect = match function {
            Function::Start => {
                let [list] = self.at_least(call)?;
                if !self.function.as_ref().is_some_and(|function| function.is_variadic) {
                    return self.fail(
                        "misplaced-statement",
                        span,
                        "`va_start` needs a function with `...`",
                    );
                }
                call.arguments[1..].iter().for_each(|&named| self.check_unchosen(named));
                let list = self.argument_list(list)?;
                self.intrinsic(Intrinsic::StartArguments, &[list], TypeId::VOID, span)
            }
            Function::End => self.exactly(call).and_then(|[list]| self.argument_list(list))?,
            Function::Copy => {
                let [to, from] = self.exactly(call)?.map(|list| {
                    let pointer = self.argument_list(list)?;
                    self.dereference(pointer, span)
                });
                let from = self.value_of(from?)?;
                self.store(to?, from, span)
            }
        };
        Some(self.add(NodeKind::Convert(effect), TypeId::VOID, span))
    }

    /// A pointer to the state that a `va_list` holds.
    fn argument_list(&mut self, list: ExpressionId) -> Checked<NodeId> {
        let whole = self.env.types.va_list();
        let passed = self.env.types.va_list_parameter();
        let is_array = whole != passed;
        let node = if is_array { self.value(list)? } else { self.expression(list)? };
        let Node { ty, span, is_lvalue, .. } = *self.node(node);
        let is_list = match (self.class(node), self.env.types.class(passed)) {
            (Class::Pointer(ours), Class::Pointer(theirs)) => {
                self.env.types.are_alike(ours, theirs)
            }
            (ours, theirs) => ours == theirs,
        };
        if !is_list || !(is_array || is_lvalue) {
            return self.fail(
                "type-mismatch",
                span,
                format!("expected a `va_list`, found {}", self.describe(ty)),
            );
        }
        Some(if is_array { node } else { self.address_as(node, ty) })
    }

    pub(in crate::c::check) fn next_argument(
        &mut self,
        list: ExpressionId,
        ty: ast::TypeName,
        span: Span,
    ) -> Checked<NodeId> {
        let list = self.argument_list(list);
        let ty = self.type_name(ty)?;
        let ty = self.env.types.unqualified(ty);
        if let Class::Array(..) = self.env.types.class(ty) {
            return self.fail("invalid-type", span, "no argument is an array");
        }
        self.passable(ty, span, "this argument")?;
        let promoted = self.env.types.promoted_as_argument(ty);
        if promoted != ty {
            let message = format!(
                "an argument of type {} arrives as {}",
                self.describe(ty),
                self.describe(promoted)
            );
            self.warn("type-mismatch", "varargs", span, message);
        }
        let value = self.add(NodeKind::NextArgument(list?), promoted, span);
        Some(self.convert(value, ty))
    }
}
