//! Warns of addresses that stand where their author meant something else.

use super::*;
use crate::c::ast::ExpressionKind;
use crate::c::lints::*;

impl Checker<'_> {
    /// `value` is what a function returns.
    pub(super) fn check_returned_address(&mut self, value: NodeId, span: Span) {
        let Some(local) = self.local_behind(value) else { return };
        let name = self.env.tree.locals[local].name;
        let subject = name.map_or("a compound literal".to_owned(), |name| self.quote(name.name));
        let message = format!("this returns the address of {subject}, which ends with the call");
        let mut warning = RETURN_LOCAL_ADDR.at(span, message);
        if let Some(name) = name {
            warning = warning.related(name.span, "it is declared here");
        }
        self.lint(warning.help("use `malloc` or `static`, or let the caller pass the memory in"));
    }

    /// The variable or compound literal that `pointer` points into.
    fn local_behind(&self, mut pointer: NodeId) -> Option<LocalId> {
        let locals = &self.env.tree.locals;
        while self.class(pointer).is_pointer() {
            pointer = match self.node(pointer).kind {
                NodeKind::Convert(base)
                | NodeKind::Displace(base, _)
                | NodeKind::Offset { base, .. } => base,
                NodeKind::Local(id) => {
                    return self.env.types.is_variable(locals[id].ty).then_some(id);
                }
                NodeKind::AddressOf(object) => {
                    return match self.node(object).kind {
                        NodeKind::Local(id) => locals[id].name.map(|_| id),
                        NodeKind::CompoundLiteral(id, _) => Some(id),
                        _ => None,
                    };
                }
                _ => return None,
            };
        }
        None
    }

    /// `operands` are compared, and `values` are theirs.
    pub(super) fn check_compared_addresses(
        &mut self,
        operands: [ExpressionId; 2],
        values: [NodeId; 2],
        span: Span,
    ) {
        let is_null =
            |value| self.is_null_pointer_constant(value) || !self.class(value).is_pointer();
        if values.into_iter().any(is_null) || span.expansion.is_some() {
            return;
        }
        let kinds = operands.map(|it| &self.ast.expressions[it].kind);
        let is_array = |kind: &ExpressionKind| {
            let ExpressionKind::Name(name) = *kind else { return false };
            let meaning = self.env.symbols.get(name).map(|symbol| symbol.meaning);
            let Some(Meaning::Local { ty, .. } | Meaning::Static(_, ty) | Meaning::Linked(_, ty)) =
                meaning
            else {
                return false;
            };
            // The linker's symbols are declared as arrays of no length, and only have addresses.
            matches!(self.env.types.class(ty), Class::Array(_, extent) if extent != Extent::Unknown)
        };
        if kinds.iter().any(|kind| matches!(kind, ExpressionKind::String(_))) {
            let warning =
                ADDRESS.at(span, "this compares the addresses of strings, not their text");
            self.lint(warning.help("use `strcmp`"));
        } else if kinds.into_iter().all(is_array) {
            let message = "this compares the addresses of arrays, not their contents";
            self.lint(ARRAY_COMPARE.at(span, message).help("use `strcmp` or `memcmp`"));
        }
    }

    /// `operand` is that of a `sizeof`.
    pub(super) fn check_measured(&mut self, operand: ExpressionId, span: Span) {
        if let ExpressionKind::Name(name) = self.ast.expressions[operand].kind
            && let Some(Symbol { meaning: Meaning::Local { id, .. }, span: declared, .. }) =
                self.env.symbols.get(name)
            && !self.is_in_prototype
            && self.function.as_ref().is_some_and(|it| it.array_parameters.contains(&id))
        {
            let message =
                format!("this is the size of a pointer, since {} is a parameter", self.quote(name));
            let warning = SIZEOF_ARRAY_ARGUMENT.at(span, message);
            let warning = warning.related(declared, "it is declared as an array here");
            self.lint(warning.help("pass the length as a parameter of its own"));
        }
    }
}
