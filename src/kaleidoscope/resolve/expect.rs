//! Holds an expression against the type that is wanted of it, and words the mistakes.

use super::*;
use crate::support::with_stack;

impl Resolver<'_> {
    /// Resolves `id`, which must give a `wanted`.
    #[inline]
    pub(super) fn check(&mut self, tree: &Tree, id: ExprId, wanted: Ty) {
        self.expr(tree, id);
        self.expect(tree, id, wanted);
    }

    /// Resolves `id`, which must give a value of some type.
    pub(super) fn value(&mut self, tree: &Tree, id: ExprId) -> Ty {
        match self.expr(tree, id) {
            Ty::Unusable => self.explain_unusable(tree, id),
            ty => ty,
        }
    }

    /// Resolves `id`, which must give a number.
    #[inline]
    pub(super) fn number(&mut self, tree: &Tree, id: ExprId) -> Ty {
        self.expr(tree, id);
        self.as_number(tree, id)
    }

    /// The type of the resolved operand `id`, which must be a number.
    #[inline]
    pub(super) fn as_number(&mut self, tree: &Tree, id: ExprId) -> Ty {
        match self.found.types[id] {
            Ty::Never => Ty::Whole,
            ty if ty.is_number() => ty,
            _ => {
                self.expect(tree, id, Ty::Double);
                Ty::Error
            }
        }
    }

    /// Reports each place where the resolved `id` gives what is no `wanted`.
    #[inline]
    pub(super) fn expect(&mut self, tree: &Tree, id: ExprId, wanted: Ty) {
        if !self.declarations.types.converts(self.found.types[id], wanted) {
            with_stack(|| self.blame(tree, id, wanted));
        }
    }

    fn blame(&mut self, tree: &Tree, id: ExprId, wanted: Ty) {
        let found = self.found.types[id];
        let sources = self.sources_of_value(tree, id);
        if found == Ty::Unusable && matches!(wanted, Ty::Array(_)) {
            self.explain_unusable(tree, id);
        } else if !sources.is_empty() {
            sources.into_iter().for_each(|source| self.expect(tree, source, wanted));
        } else if wanted != Ty::Int || self.found.whole_literal(self.sources, tree, id).is_none() {
            let message =
                format!("expected {}, found {}", self.describe(wanted), self.describe(found));
            let error = Diagnostic::error("type-mismatch", tree[id].span, message);
            self.fail(error.help(self.conversion(tree, id, wanted)));
        }
    }

    /// The parts whose value `id` hands on as its own.
    fn sources_of_value(&self, tree: &Tree, id: ExprId) -> Vec<ExprId> {
        match (&tree[id].kind, self.found.sequence(tree, id, &self.declarations)) {
            (&ExprKind::If { then, otherwise, .. }, _) => vec![then, otherwise],
            (&ExprKind::Try(attempt), _) => vec![attempt.body, attempt.handler],
            (&ExprKind::Var { body, .. }, _) => vec![body],
            (&ExprKind::Binary { left, .. }, Some(Sequence::Left)) => vec![left],
            (&ExprKind::Binary { right, .. }, Some(Sequence::Right)) => vec![right],
            _ => Vec::new(),
        }
    }

    fn explain_unusable(&mut self, tree: &Tree, mut id: ExprId) -> Ty {
        let types = &self.found.types;
        let is_unusable = |&source: &ExprId| types[source] == Ty::Unusable;
        while let Some(inner) = self.sources_of_value(tree, id).into_iter().find(is_unusable) {
            id = inner;
        }
        let error = match self.sources_of_value(tree, id)[..] {
            [first, second] => {
                let [this, other] = [second, first].map(|branch| self.describe(types[branch]));
                let message = format!("this branch gives {this}, but the other gives {other}");
                Diagnostic::error("type-mismatch", tree[second].span, message)
                    .related(tree[first].span, "the other branch")
                    .help("make both give one type, or use the value inside each branch")
            }
            _ => {
                let mut last = id;
                while let [inner] = self.sources_of_value(tree, last)[..] {
                    last = inner;
                }
                let message = "an array cannot be the value of a `var`, which it might not outlive";
                Diagnostic::error("escaping-array", tree[last].span, message)
                    .help("use it inside the `var`, or assign it to an array from outside")
            }
        };
        self.fail(error)
    }

    /// How to get a `wanted` from `id`.
    fn conversion(&self, tree: &Tree, id: ExprId, wanted: Ty) -> String {
        const LONGEST_QUOTE: usize = 40;
        let text = self.sources.text(tree[id].span);
        let is_short = text.len() <= LONGEST_QUOTE && !text.contains(['\n', '\r', '#']);
        let text = if is_short { text } else { "..." };
        let types = &self.declarations.types;
        let found = self.found.types[id];
        match (found, wanted) {
            (Ty::Double | Ty::Bool, Ty::Int) => format!("convert it with `int({text})`"),
            (Ty::Whole, Ty::Bool) => "write `true` or `false`".into(),
            (Ty::Double | Ty::Int, Ty::Bool) => format!("compare it: `({text}) != 0`"),
            (Ty::Array(_), Ty::Array(_)) if types.have_one_shape(found, wanted) => {
                "the lengths must be equal; a parameter written with `[]` takes any".into()
            }
            (Ty::Array(_), Ty::Array(_)) if types.base(found) != types.base(wanted) => {
                "arrays do not convert; copy the elements in a loop".into()
            }
            (Ty::Array(_), _) if types.lengths(found).len() > types.lengths(wanted).len() => {
                format!("pick one element, as in `{text}[0]`")
            }
            (Ty::Struct(one), Ty::Struct(other))
                if !types.has_name(one) || !types.has_name(other) =>
            {
                "enter again what was defined before the struct changed".into()
            }
            (_, Ty::Struct(_)) => format!("make one with `{}(...)`", types.spell(wanted)),
            (Ty::Struct(structure), _) => {
                let field = abbreviate(&types.structs[structure].fields[0].name);
                format!("pick a field, as in `{text}.{field}`")
            }
            (_, Ty::Array(_)) => "declare an array with `var`, and use its name here".into(),
            _ => "numbers and strings do not convert; `print` writes both side by side".into(),
        }
    }
}
