//! Dispatches on the kind of expression, and checks names and `_Generic`.

use super::*;
use crate::c::ast::{ExpressionKind, TypeName};
use crate::c::suggest_declaration;
use crate::support::with_stack;

/// How many names in scope are compared with a misspelt one.
const MAX_CANDIDATES: usize = 10_000;

impl Checker<'_> {
    /// Checks an expression, which may stay an object.
    #[inline]
    pub(super) fn expression(&mut self, id: ExpressionId) -> Checked<NodeId> {
        let ast::Expression { ref kind, span } = self.ast.expressions[id];
        match *kind {
            ExpressionKind::Name(name) => self.name(Identifier { name, span }),
            ExpressionKind::Number { spelling, .. } => self.number(spelling, span),
            _ => with_stack(|| self.compound_expression(id)),
        }
    }

    fn compound_expression(&mut self, id: ExpressionId) -> Checked<NodeId> {
        use ExpressionKind::*;
        let ast::Expression { ref kind, span } = self.ast.expressions[id];
        match *kind {
            Invalid => None,
            Name(_) | Number { .. } => self.expression(id),
            Character(spelling) => self.character(spelling, span),
            Boolean(it) => Some(self.add(NodeKind::Integer(it.into()), self.env.types.bool, span)),
            NullPointer => Some(self.add(NodeKind::Integer(0), self.env.types.void_pointer, span)),
            String(ref parts) => self.string_literal(parts, span),
            Unary(operator, operand) => self.unary(operator, operand, span),
            Step { op, is_postfix, operand } => self.step(op, is_postfix, operand, span),
            Binary(..) => self.chain(id),
            Assign(op, target, value) => self.assignment(op, target, value, span),
            Conditional(test, Some(then), otherwise) => {
                self.conditional(test, then, otherwise, span)
            }
            Conditional(value, None, otherwise) => self.value_or_else(value, otherwise, span),
            Call(callee, ref arguments) => self.call(callee, arguments, span),
            Index(base, index) => self.subscript(base, index, bounds::ElementUse::Other, span),
            Member { base, member, through_pointer } => {
                self.member(base, Identifier { name: member, span }, through_pointer)
            }
            Cast(ty, operand) => self.with_lengths(|this| this.cast(ty, operand, span)),
            CompoundLiteral(ty, list) => {
                self.with_lengths(|this| this.compound_literal(ty, list, span))
            }
            SizeOf(operand) => self.size_operator(operand, span),
            AlignOf(operand) => self.align_operator(operand, span),
            OffsetOf(ty, ref path) => self.offset_of(ty, path, span),
            NextArgument(list, ty) => self.with_lengths(|this| this.next_argument(list, ty, span)),
            TypesCompatible(first, second) => {
                let first = self.unevaluated_type(first);
                let (first, second) = first.zip(self.unevaluated_type(second))?;
                Some(self.int(self.env.types.are_alike(first, second).into(), span))
            }
            LabelAddress(label) => self.label_address(label, span),
            Statements(block) => self.statement_expression(block, span),
            Generic(control, ref associations) => self.generic(control, associations, span),
        }
    }

    pub(super) fn name(&mut self, identifier: Identifier) -> Checked<NodeId> {
        let Identifier { name, span } = identifier;
        let Some(symbol) = self.env.symbols.get(name) else {
            return self.predefined_name(identifier);
        };
        if let Some(function) = &mut self.function {
            function.usage.mention(symbol.meaning);
        }
        match symbol.meaning {
            // The local of a variable-length array holds its address.
            Meaning::Local { id, ty, .. } if self.env.types.is_variable(ty) => {
                Some(self.object_at(NodeKind::Local(id), ty, span))
            }
            Meaning::Local { id, ty, .. } => Some(self.add_object(NodeKind::Local(id), ty, span)),
            Meaning::Static(global, ty) => Some(self.global_object(global, ty, span)),
            Meaning::Linked(entity, ty) => Some(self.linked_object(entity, ty, span)),
            Meaning::Enumerator { value, ty, enumeration } => {
                self.mention(enumeration);
                Some(self.add(NodeKind::Integer(value), ty, span))
            }
            Meaning::Typedef(_) => {
                let message = format!("{} is a type, not a value", self.quote(name));
                self.fail("type-mismatch", span, message)
            }
            Meaning::Poisoned => None,
        }
    }

    fn predefined_name(&mut self, name: Identifier) -> Checked<NodeId> {
        if matches!(&self.names[name.name], "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__")
            && self.function.is_some()
        {
            return Some(self.function_name(name.span));
        }
        if let Some(function) = self.library_builtin(name) {
            return Some(function);
        }
        if has_builtin(&self.names[name.name]) {
            let message = format!("{} can only be called", self.quote(name.name));
            return self.fail("not-a-function", name.span, message);
        }
        if self.is_first_complaint(name.name) {
            let error = self.undeclared(name, "unknown-variable", "name");
            return self.report(error);
        }
        None
    }

    pub(super) fn function_name(&mut self, span: Span) -> NodeId {
        let name = self.function.as_ref().map_or("", |function| &self.names[function.name]);
        let element = self.env.types.qualified(self.env.types.char, Qualifiers::CONST);
        self.string(name.into(), element, span)
    }

    /// An undeclared name is reported once for each function.
    pub(super) fn is_first_complaint(&mut self, name: Name) -> bool {
        self.function.as_mut().is_none_or(|it| it.excused.insert(name))
            && !self.env.excused.contains(&name)
    }

    #[cold]
    pub(super) fn undeclared(
        &mut self,
        name: Identifier,
        code: &'static str,
        noun: &str,
    ) -> Diagnostic {
        let names = self.names;
        let message = format!("undeclared {noun} {}", self.quote(name.name));
        let error = Diagnostic::error(code, name.span, message);
        if !self.may_suggest() {
            return error;
        }
        let candidates = self.env.symbols.names().take(MAX_CANDIDATES).map(|it| &names[it]);
        suggest_declaration(error, &names[name.name], candidates.chain(["printnum"]))
    }

    fn generic(
        &mut self,
        control: ExpressionId,
        associations: &[(Option<TypeName>, ExpressionId)],
        span: Span,
    ) -> Checked<NodeId> {
        let control = self.evaluated(Evaluation::Never, |this| this.value(control))?;
        let wanted = self.node(control).ty;
        let mut seen = Vec::new();
        let mut chosen = None;
        let mut default = None;
        for &(name, expression) in associations {
            let span = self.span_of(expression);
            let is_repeated = match name {
                None => default.replace(expression).is_some(),
                Some(name) => {
                    let ty = self.unevaluated_type(name)?;
                    self.complete(ty, span, "this association")?;
                    if self.env.types.are_compatible(ty, wanted) {
                        chosen = Some(expression);
                    }
                    let is_repeated = seen.iter().any(|&it| self.env.types.are_compatible(it, ty));
                    seen.push(ty);
                    is_repeated
                }
            };
            if is_repeated {
                let message = "an earlier association covers the same case";
                return self.fail("type-mismatch", span, message);
            }
        }
        let Some(chosen) = chosen.or(default) else {
            let message = format!("no association matches {}", self.describe(wanted));
            return self.fail("type-mismatch", span, message);
        };
        for &(_, other) in associations.iter().filter(|it| it.1 != chosen) {
            self.check_unchosen(other);
        }
        self.expression(chosen)
    }

    /// Checks an alternative that is not taken. It was written for other types, so its warnings
    /// mean nothing.
    pub(super) fn check_unchosen(&mut self, expression: ExpressionId) {
        let earlier = self.env.diagnostics.len();
        self.evaluated(Evaluation::Never, |this| this.expression(expression));
        let found = self.env.diagnostics.split_off(earlier);
        self.env.diagnostics.extend(found.into_iter().filter(Diagnostic::is_error));
    }
}
