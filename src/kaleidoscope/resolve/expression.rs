//! The type of each kind of expression but calls.

use super::*;
use crate::support::with_stack;

impl Resolver<'_> {
    /// The type of `id`, which may be [`Ty::Unusable`].
    #[inline]
    pub(super) fn expr(&mut self, tree: &Tree, id: ExprId) -> Ty {
        let ty = match tree[id].kind {
            ExprKind::Number if self.sources.text(tree[id].span).parse::<i64>().is_ok() => {
                Ty::Whole
            }
            ExprKind::Number => Ty::Double,
            ExprKind::Variable => self.variable(id, tree[id].span).as_value(),
            _ => with_stack(|| self.compound(tree, id)),
        };
        self.found.types[id] = ty;
        ty
    }

    fn compound(&mut self, tree: &Tree, id: ExprId) -> Ty {
        match tree[id].kind {
            ExprKind::Number | ExprKind::Variable => self.expr(tree, id),
            ExprKind::Error => Ty::Error,
            ExprKind::String => Ty::String,
            ExprKind::Index { array, index } => self.element(tree, array, index).as_value(),
            ExprKind::Field { object, name } => self.field(tree, id, object, name).as_value(),
            ExprKind::Call { callee, ref arguments } => self.call(tree, id, callee, arguments),
            ExprKind::Unary { operator, operand } => self.unary(tree, id, operator, operand),
            ExprKind::Binary { operator, builtin: None, left, right } => {
                self.declared_operator(tree, id, operator, [left, right])
            }
            ExprKind::Binary { builtin: Some(builtin), left, right, .. } => {
                self.binary(tree, builtin, left, right)
            }
            ExprKind::If { condition, then, otherwise } => {
                self.check(tree, condition, Ty::Double);
                let then = self.expr(tree, then);
                let otherwise = self.expr(tree, otherwise);
                self.declarations.types.join(then, otherwise)
            }
            ExprKind::For(for_loop) => self.for_loop(tree, for_loop),
            ExprKind::While { condition, body } => {
                self.check(tree, condition, Ty::Double);
                self.expr(tree, body);
                Ty::Whole
            }
            ExprKind::Try(Attempt { body, variable, handler, .. }) => {
                let body = self.expr(tree, body);
                let hidden = self.bind(tree, variable);
                let handler = self.expr(tree, handler);
                self.unbind(tree, variable, hidden);
                self.declarations.types.join(body, handler)
            }
            ExprKind::Var { ref bindings, body } => self.var(tree, bindings, body),
        }
    }

    fn element(&mut self, tree: &Tree, array: ExprId, index: ExprId) -> Ty {
        let ty = self.value(tree, array);
        self.check(tree, index, Ty::Double);
        let types = &mut self.declarations.types;
        match (ty, types.lengths(ty)) {
            (Ty::Error, _) => Ty::Error,
            (_, [_, inner @ ..]) => types.array(types.base(ty), inner.to_vec()),
            (_, []) => self.not_an_array(tree[array].span, ty),
        }
    }

    pub(super) fn not_an_array(&mut self, span: Span, ty: Ty) -> Ty {
        let message = format!("expected an array, found {}", self.describe(ty));
        let error = Diagnostic::error("type-mismatch", span, message);
        self.fail(error.help("an array has brackets in its type, as in `a: double[]`"))
    }

    fn field(&mut self, tree: &Tree, id: ExprId, object: ExprId, span: Span) -> Ty {
        let name = self.sources.text(span);
        let structure = match self.value(tree, object) {
            Ty::Error => return Ty::Error,
            Ty::Struct(structure) => &self.declarations.types.structs[structure],
            other => {
                let message = format!("expected a struct, found {}", self.describe(other));
                let error = Diagnostic::error("type-mismatch", tree[object].span, message);
                return self.fail(error.help(match other {
                    Ty::Array(_) => "pick an element with `[...]`, or ask for the length with `len(...)`",
                    _ => "a variable or a parameter is a double unless it has a type, as in `p: Point`",
                }));
            }
        };
        let Some(index) = structure.fields.iter().position(|field| field.name == name) else {
            let message =
                format!("`{}` has no field `{}`", abbreviate(&structure.name), abbreviate(name));
            let error = Diagnostic::error("unknown-field", span, message)
                .related(structure.span, "defined here")
                .suggest(name, structure.fields.iter().map(|field| field.name.as_str()));
            return self.fail(error);
        };
        self.found.meanings[id] = Meaning::Field(index as u32);
        structure.fields[index].ty
    }

    fn unary(&mut self, tree: &Tree, id: ExprId, operator: Span, operand: ExprId) -> Ty {
        let spelling = self.sources.text(operator);
        if let Some(function) = self.declarations.find(&["unary", spelling].concat()) {
            return self.apply(tree, id, function, &[operand]);
        }
        match self.number(tree, operand) {
            _ if spelling == "!" => Ty::Bool,
            Ty::Bool => Ty::Double,
            other => other,
        }
    }

    fn declared_operator(
        &mut self,
        tree: &Tree,
        id: ExprId,
        operator: Span,
        operands: [ExprId; 2],
    ) -> Ty {
        let function = self.declarations.find(&["binary", self.sources.text(operator)].concat());
        let sequence = function.and_then(|function| self.declarations.table[function].sequence);
        if let Some(function) = function.filter(|_| sequence.is_none()) {
            return self.apply(tree, id, function, &operands);
        }
        self.found.meanings[id] = function.map_or(Meaning::None, Meaning::Function);
        let [left, right] = operands.map(|operand| self.expr(tree, operand));
        match sequence {
            Some(Sequence::Left) => left,
            Some(Sequence::Right) => right,
            Some(Sequence::Constant(_)) => Ty::Double,
            None => Ty::Error,
        }
    }

    fn binary(&mut self, tree: &Tree, builtin: Builtin, left: ExprId, right: ExprId) -> Ty {
        match builtin {
            Builtin::Assign => return self.assignment(tree, left, right),
            Builtin::Sequence => {
                self.expr(tree, left);
                return self.expr(tree, right);
            }
            _ => {}
        }
        self.expr(tree, left);
        if self.found.types[left] == Ty::String
            && matches!(builtin, Builtin::Equal | Builtin::NotEqual)
        {
            self.check(tree, right, Ty::String);
            return Ty::Bool;
        }
        let left = self.as_number(tree, left);
        let right = self.number(tree, right);
        match builtin {
            Builtin::Add | Builtin::Subtract | Builtin::Multiply | Builtin::Remainder => {
                match self.declarations.types.join(left, right) {
                    Ty::Bool => Ty::Double,
                    other => other,
                }
            }
            Builtin::Divide => Ty::Double,
            _ => Ty::Bool,
        }
    }

    /// It gives the number that it assigns. Anything else would only be in the way as the last step
    /// of a function, so then it gives 0.
    fn assignment(&mut self, tree: &Tree, target: ExprId, value: ExprId) -> Ty {
        let mut root = target;
        while let ExprKind::Index { array: whole, .. } | ExprKind::Field { object: whole, .. } =
            tree[root].kind
        {
            root = whole;
        }
        let known = self.diagnostics.len();
        let mut ty = self.expr(tree, target);
        let is_constant = matches!(self.found.meanings[root], Meaning::Truth(_));
        if is_constant || !matches!(tree[root].kind, ExprKind::Variable) {
            let message = "only a variable can be assigned to";
            let error = Diagnostic::error("bad-assignment", tree[target].span, message);
            self.diagnostics
                .insert(known, error.label("not a variable").help("to compare, use `==`"));
            ty = Ty::Error;
        }
        self.check(tree, value, ty);
        if ty.is_aggregate() || ty == Ty::String { Ty::Whole } else { ty }
    }

    fn for_loop(&mut self, tree: &Tree, for_loop: Loop) -> Ty {
        let Loop { variable, start, condition, step, body } = for_loop;
        let mut ty = self.binding(tree, variable, Some(start), MAX_STACK_VARIABLE).as_value();
        if !matches!(ty, Ty::Double | Ty::Int | Ty::Error) {
            let message =
                format!("a `for` counts with `double` or `int`, not {}", self.describe(ty));
            let error = Diagnostic::error("type-mismatch", tree.bindings[variable], message);
            ty = self.fail(error.help("count the indices, from 0"));
            self.found.binding_types[variable] = ty;
        }
        let hidden = self.bind(tree, variable);
        self.check(tree, condition, Ty::Double);
        step.into_iter().for_each(|step| self.check(tree, step, ty));
        self.expr(tree, body);
        self.unbind(tree, variable, hidden);
        Ty::Whole
    }

    fn var(&mut self, tree: &Tree, bindings: &[VarBinding], body: ExprId) -> Ty {
        let mut hidden = Vec::new();
        for binding in bindings {
            self.binding(tree, binding.variable, binding.initialiser, MAX_STACK_VARIABLE);
            hidden.push(self.bind(tree, binding.variable));
        }
        let ty = self.expr(tree, body);
        for (binding, hidden) in bindings.iter().zip(hidden).rev() {
            self.unbind(tree, binding.variable, hidden);
        }
        // The array may be one that ends with this scope. A struct is copied out.
        if matches!(ty, Ty::Array(_)) { Ty::Unusable } else { ty }
    }
}
