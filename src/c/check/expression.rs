//! Dispatches on the kind of expression, and checks names, literals, `sizeof` and `_Generic`.

use super::*;
use crate::c::ast::{ExpressionKind, TypeName};

use crate::c::{gnu_extension, literal, suggest_declaration, unsupported};
use crate::ir::Type;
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
        let ast::Expression { ref kind, span } = self.ast.expressions[id];
        match *kind {
            ExpressionKind::Invalid => None,
            ExpressionKind::Name(_) | ExpressionKind::Number { .. } => self.expression(id),
            ExpressionKind::Character(spelling) => self.character(spelling, span),
            ExpressionKind::String(ref parts) => {
                let bytes = self.string_bytes(parts)?;
                Some(self.string(bytes, self.unit.types.char, span))
            }
            ExpressionKind::Unary(operator, operand) => self.unary(operator, operand, span),
            ExpressionKind::Step { op, is_postfix, operand } => {
                self.step(op, is_postfix, operand, span)
            }
            ExpressionKind::Binary(..) => self.chain(id),
            ExpressionKind::Assign(op, target, value) => self.assignment(op, target, value, span),
            ExpressionKind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, span)
            }
            ExpressionKind::Call(callee, ref arguments) => self.call(callee, arguments, span),
            ExpressionKind::Index(base, index) => self.subscript(base, index, span),
            ExpressionKind::Member { base, member, through_pointer } => {
                self.member(base, Identifier { name: member, span }, through_pointer)
            }
            ExpressionKind::Cast(ty, operand) => self.cast(ty, operand, span),
            ExpressionKind::CompoundLiteral(ty, list) => self.compound_literal(ty, list, span),
            ExpressionKind::SizeOfValue(operand) => {
                let operand = self.evaluated(Evaluation::Never, |this| this.expression(operand))?;
                self.measure(self.node(operand).ty, span, |layout| layout.size)
            }
            ExpressionKind::SizeOfType(ty) => {
                self.type_name(ty).and_then(|ty| self.measure(ty, span, |layout| layout.size))
            }
            ExpressionKind::AlignOf(ty) => {
                self.type_name(ty).and_then(|ty| self.measure(ty, span, |layout| layout.align))
            }
            ExpressionKind::Generic(control, ref associations) => {
                self.generic(control, associations, span)
            }
        }
    }

    fn name(&mut self, identifier: Identifier) -> Checked<NodeId> {
        let Identifier { name, span } = identifier;
        let Some(symbol) = self.unit.symbols.get(name) else {
            return self.predefined_name(identifier);
        };
        match symbol.meaning {
            Meaning::Local { id, ty, .. } => Some(self.add_object(NodeKind::Local(id), ty, span)),
            Meaning::Static(global, ty) => Some(self.global_object(global, ty, span)),
            Meaning::Object(object, ty) => {
                self.note_use(identifier);
                let global = self.global_of(object);
                Some(self.global_object(global, ty, span))
            }
            Meaning::Enumerator(value, enumeration) => {
                // Inside its own definition the enum is not a type yet.
                if !self.unit.types.ir.enums[enumeration].enumerators.is_empty() {
                    let ty = self.unit.types.intern(Type::Enum(enumeration));
                    self.mention(ty);
                }

                Some(self.add(NodeKind::Integer(value.into()), TypeId::INT, span))
            }
            Meaning::Function(_) => {
                let label = format!("{} is a function, and can only be called", self.quote(name));
                self.report(unsupported(span, "function pointers are").label(label))
            }
            Meaning::Typedef(_) => self.fail(
                "type-mismatch",
                span,
                format!("{} is a type, not a value", self.quote(name)),
            ),
            Meaning::Poisoned => None,
        }
    }

    fn predefined_name(&mut self, name: Identifier) -> Checked<NodeId> {
        match &self.function {
            Some(function) if &self.names[name.name] == "__func__" => {
                let bytes = self.names[function.name].into();
                let element = self.unit.types.with_const(self.unit.types.char, true);
                Some(self.string(bytes, element, name.span))
            }
            _ => self.undeclared(name, "unknown-variable", "name"),
        }
    }

    /// Reports an undeclared name, once for each function.
    #[cold]
    pub(super) fn undeclared<T>(
        &mut self,
        name: Identifier,
        code: &'static str,
        noun: &str,
    ) -> Checked<T> {
        let is_new = self.function.as_mut().is_none_or(|it| it.excused.insert(name.name));
        if !is_new || self.unit.excused.contains(&name.name) {
            return None;
        }
        let names = self.names;
        let spelling = &names[name.name];
        if spelling.starts_with("__builtin_")
            || matches!(spelling, "__FUNCTION__" | "__PRETTY_FUNCTION__")
        {
            return self.report(gnu_extension(
                name.span,
                &format!("built-ins such as {}", self.quote(name.name)),
            ));
        }
        let mut error = Diagnostic::error(
            code,
            name.span,
            format!("undeclared {noun} {}", self.quote(name.name)),
        );
        if self.may_suggest() {
            let candidates = self.unit.symbols.names().take(MAX_CANDIDATES).map(|it| &names[it]);
            error = suggest_declaration(error, spelling, candidates.chain(["printnum"]));
        }
        self.report(error)
    }

    fn number(&mut self, spelling: Name, span: Span) -> Checked<NodeId> {
        let number = match self.unit.numbers.get(spelling) {
            Some(&number) => number,
            None => match literal::number(&self.names[spelling], span) {
                Ok(number) => *self.unit.numbers.slot(spelling).insert(number),
                Err(error) => return self.report(*error),
            },
        };
        let types = &mut self.unit.types;
        let (kind, ty) = match number {
            Number::Integer(bits, width, sign) => {
                (NodeKind::Integer(bits as i64), types.integer(width, sign))
            }
            Number::Float(value) => (
                NodeKind::Float(value.into()),
                types.intern(Type::Floating(crate::ir::Precision::Float)),
            ),
            Number::Double(value) => (NodeKind::Float(value), TypeId::DOUBLE),
        };
        Some(self.add(kind, ty, span))
    }

    fn character(&mut self, spelling: Name, span: Span) -> Checked<NodeId> {
        match literal::character(&self.names[spelling], span, self.unit.target) {
            Ok(value) => {
                if !(-128..256).contains(&value) {
                    self.warn("multi-character", span, "this constant holds more than one byte");
                }
                Some(self.add(NodeKind::Integer(value.into()), TypeId::INT, span))
            }
            Err(error) => self.report(*error),
        }
    }

    /// The bytes of adjacent string literals, without a terminator.
    pub(super) fn string_bytes(&mut self, parts: &[Identifier]) -> Checked<Vec<u8>> {
        let mut bytes = Vec::new();
        for part in parts {
            if let Err(error) = literal::string(&self.names[part.name], part.span, &mut bytes) {
                return self.report(*error);
            }
        }
        Some(bytes)
    }

    /// The array that holds `bytes` and a terminator. Equal strings share one.
    fn string(&mut self, bytes: Vec<u8>, element: TypeId, span: Span) -> NodeId {
        let ty = self.unit.types.array_of(element, Some(bytes.len() as u64 + 1));
        let global = self.unit.strings.get(&bytes).copied().unwrap_or_else(|| {
            let piece = ir::Piece { offset: 0, data: ir::Data::Bytes(bytes.clone()) };
            let contents = if bytes.is_empty() { Vec::new() } else { vec![piece] };
            let global = self.anonymous_global("str", ty, contents, true);
            self.unit.strings.insert(bytes, global);
            global
        });
        self.global_object(global, ty, span)
    }

    fn measure(&mut self, ty: TypeId, span: Span, pick: fn(ir::Layout) -> u64) -> Checked<NodeId> {
        let layout = self.complete(ty, span, "the operand")?;
        Some(self.add(NodeKind::Integer(pick(layout) as i64), self.unit.types.size, span))
    }

    fn generic(
        &mut self,
        control: ExpressionId,
        associations: &[(Option<TypeName>, ExpressionId)],
        span: Span,
    ) -> Checked<NodeId> {
        let control = self.evaluated(Evaluation::Never, |this| this.value(control))?;
        let wanted = self.node(control).ty;
        let (mut seen, mut chosen, mut default) = (Vec::new(), None, None);
        for &(name, expression) in associations {
            let span = self.ast.expressions[expression].span;
            let is_repeated = match name {
                None => default.replace(expression).is_some(),
                Some(name) => {
                    let ty = self.type_name(name)?;
                    self.complete(ty, span, "this association")?;
                    if self.unit.types.are_compatible(ty, wanted) {
                        chosen = Some(expression);
                    }
                    let is_repeated = seen.iter().any(|&it| self.unit.types.are_compatible(it, ty));
                    seen.push(ty);
                    is_repeated
                }
            };
            if is_repeated {
                return self.fail(
                    "type-mismatch",
                    span,
                    "an earlier association covers the same case",
                );
            }
        }
        let Some(chosen) = chosen.or(default) else {
            return self.fail(
                "type-mismatch",
                span,
                format!("no association matches {}", self.describe(wanted)),
            );
        };
        for &(_, other) in associations.iter().filter(|it| it.1 != chosen) {
            self.evaluated(Evaluation::Never, |this| this.expression(other));
        }
        self.expression(chosen)
    }
}
