//! Function calls (C17 6.5.2.2).

use super::assignment::Purpose;
use super::*;
use crate::c::ast::ExpressionKind;
use crate::c::real::Real;
use crate::diagnostic::count;
use crate::ir::{Precision, Signature};

/// How many arguments a function takes.
#[derive(Clone, Copy)]
pub struct Arity {
    pub least: usize,
    pub takes_more: bool,
}

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: ExpressionId,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Checked<NodeId> {
        let ast::Expression { ref kind, span: callee_span } = self.ast.expressions[callee];
        let span = callee_span.to(span);
        let name = match *kind {
            ExpressionKind::Name(name) => Some(Identifier { name, span: callee_span }),
            _ => None,
        };
        if let Some(name) = name
            && let Some(builtin) = self.builtin_named(name.name, arguments)
        {
            return self.builtin_call(builtin, name.name, arguments, span);
        }
        let function = match name {
            Some(name) if self.env.symbols.get(name.name).is_none() => self.undeclared_callee(name),
            _ => self.value(callee),
        };
        let values: Vec<_> = arguments.iter().map(|&argument| self.value(argument)).collect();
        let call = self.call_with(function?, name.map(|name| name.name), values, span)?;
        name.and_then(|name| self.check_format(name.name, arguments, call));
        Some(self.known_result(call).unwrap_or(call))
    }

    /// As in gcc, a static object's initialiser may call libm on constants: `4 * atan(1)`.
    fn known_result(&mut self, call: NodeId) -> Option<NodeId> {
        let Node { kind: NodeKind::Call { callee, arguments, .. }, ty, span, .. } =
            *self.node(call)
        else {
            return None;
        };
        let (Evaluation::InStaticInitializer, NodeKind::Address(ir::Symbol::Function(id), 0)) =
            (self.evaluation, self.node(callee).kind)
        else {
            return None;
        };
        let function = &self.env.output.functions[id];
        let is_own = self.env.output.lowered.contains(&id);
        let name = match self.env.types.class(ty) {
            _ if is_own || function.linkage == ir::Linkage::Internal => {
                return None;
            }
            Class::Floating(Precision::Double) => &function.name,
            Class::Floating(Precision::Float) => function.name.strip_suffix('f')?,
            _ => return None,
        };
        let arguments = self.env.tree.argument_lists[arguments].iter();
        let arguments: Vec<_> =
            arguments.map(|&it| self.known_float(it)?.to_double()).collect::<Option<_>>()?;
        let result = ir::math::call(name, &arguments).filter(|result| result.is_finite())?;
        let result = Real::from_bits(result.to_bits().into(), ir::Scalar::F64);
        Some(self.add(NodeKind::Float(result.rounded(self.env.types.scalar(ty))), ty, span))
    }

    /// `function` is a pointer. It was written as `name`, if it has one.
    pub(super) fn call_with(
        &mut self,
        function: NodeId,
        name: Option<Name>,
        values: Vec<Checked<NodeId>>,
        span: Span,
    ) -> Checked<NodeId> {
        let signature = match self.class(function) {
            Class::Pointer(pointee) => self.env.types.signature(pointee).cloned(),
            _ => None,
        };
        let Some(Signature { parameters, result, variadic, is_prototyped }) = signature else {
            let Node { ty, span, .. } = *self.node(function);
            let message = format!("this is {}, not a function", self.describe(ty));
            return self.fail("not-a-function", span, message);
        };
        let given = values.len();
        let arity = Arity { least: parameters.len(), takes_more: variadic || !is_prototyped };
        self.check_argument_count(arity, name, given, span)?;
        let mut arguments = Vec::with_capacity(given);
        for (position, value) in values.into_iter().enumerate() {
            let parameter = parameters.get(position).copied();
            arguments.extend(value.and_then(|value| self.argument(value, parameter)));
        }
        let result = self.env.types.unqualified(result);
        if self.env.types.class(result) != Class::Void {
            self.passable(result, span, "the result")?;
        }
        if arguments.len() < given {
            return None;
        }
        let named = if is_prototyped { variadic.then_some(parameters.len()) } else { Some(given) };
        let named = named.map(|count| count as u32);
        let arguments = self.env.tree.argument_lists.push(arguments);
        Some(self.add(NodeKind::Call { callee: function, arguments, named }, result, span))
    }

    /// With no `parameter`, it gets the default argument promotions.
    fn argument(&mut self, value: NodeId, parameter: Option<TypeId>) -> Checked<NodeId> {
        let Node { ty, span, .. } = *self.node(value);
        let Some(parameter) = parameter else {
            if self.class(value) == Class::Void {
                return self.require_scalar(value);
            }
            self.passable(ty, span, "this argument")?;
            let promoted = self.env.types.promoted_as_argument(ty);
            return Some(self.convert(value, promoted));
        };
        self.passable(parameter, span, "this parameter")?;
        self.assignable(value, parameter, Purpose::Argument)
    }

    /// Checks that a value of the type can be an argument or a result.
    pub(super) fn passable(&mut self, ty: TypeId, span: Span, subject: &str) -> Checked<()> {
        match self.env.types.class(ty) {
            Class::Vector(_) => self.refuse(span, "values of vector types are"),
            Class::Struct(id) if self.facts_of(id).has_vector => {
                self.refuse(span, "passing a struct that holds a vector is")
            }
            _ => self.complete(ty, span, subject).and_then(|_| self.storable(ty, span, None)),
        }
    }

    fn undeclared_callee(&mut self, name: Identifier) -> Checked<NodeId> {
        let function = match self.library_builtin(name) {
            Some(function) => function,
            None => self.implicit_function(name)?,
        };
        self.value_of(function)
    }

    pub(super) fn check_argument_count(
        &mut self,
        arity: Arity,
        name: Option<Name>,
        given: usize,
        span: Span,
    ) -> Checked<()> {
        if given == arity.least || arity.takes_more && given > arity.least {
            return Some(());
        }
        let message = format!(
            "{} takes {}{}, but is given {given}",
            name.map_or("this function".to_owned(), |name| self.quote(name)),
            if arity.takes_more { "at least " } else { "" },
            count(arity.least, "argument"),
        );
        let error = Diagnostic::error("argument-count", span, message);
        self.report(match name.and_then(|name| self.env.symbols.get(name)) {
            Some(symbol) => error.related(symbol.span, "it is declared here"),
            None => error,
        })
    }
}
