//! The syntax tree. Each top-level item has a tree of its own, and names are spans of the source.

use super::operators::Builtin;
use crate::source::{Sources, Span};
use crate::support::{Table, define_id};

define_id!(
    /// Names an expression of one [`Item`].
    ExprId
);
define_id!(
    /// Names a parameter or variable of one [`Item`].
    BindingId
);

#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    pub tree: Tree,
}

#[derive(Debug)]
pub enum ItemKind {
    Definition(Prototype, ExprId),
    Extern(Prototype),
    Expression(ExprId),
}

/// A flat table, so that dropping a deep tree needs no recursion.
#[derive(Debug, Default)]
pub struct Tree {
    pub expressions: Table<ExprId, Expr>,
    /// The name of each binding. A prototype's parameters come first.
    pub bindings: Table<BindingId, Span>,
}

#[derive(Debug)]
pub struct Prototype {
    pub notation: Notation,
    /// The function's name, or the operator without its keyword.
    pub name: Span,
    /// `None` if a syntax error left them unknown.
    pub parameters: Option<Vec<BindingId>>,
}

impl Item {
    /// What a definition or an `extern` declares.
    pub fn prototype(&self) -> Option<&Prototype> {
        match &self.kind {
            ItemKind::Definition(prototype, _) | ItemKind::Extern(prototype) => Some(prototype),
            ItemKind::Expression(_) => None,
        }
    }
}

impl Prototype {
    /// An operator's has its notation in front: `binary|`.
    pub fn function_name(&self, sources: &Sources) -> String {
        [self.notation.prefix(), sources.text(self.name)].concat()
    }
}

/// How a function is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Function,
    Unary,
    Binary { precedence: u8 },
}

impl Notation {
    /// What comes before an operator in its function's name, as in `binary|`.
    pub fn prefix(self) -> &'static str {
        match self {
            Notation::Function => "",
            Notation::Unary => "unary",
            Notation::Binary { .. } => "binary",
        }
    }
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Without any parentheses around the whole.
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    /// Its text is its value.
    Number,
    Variable,
    Call {
        callee: Span,
        arguments: Box<[ExprId]>,
    },
    Unary {
        operator: Span,
        operand: ExprId,
    },
    /// `builtin` is `None` if the program has declared the operator.
    Binary {
        operator: Span,
        builtin: Option<Builtin>,
        left: ExprId,
        right: ExprId,
    },
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    For(Loop),
    Var {
        bindings: Box<[VarBinding]>,
        body: ExprId,
    },
    /// Stands for a body with a syntax error, which has been reported.
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub variable: BindingId,
    pub start: ExprId,
    pub condition: ExprId,
    pub step: Option<ExprId>,
    pub body: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct VarBinding {
    pub variable: BindingId,
    pub initialiser: Option<ExprId>,
    /// The name and the initialiser.
    pub span: Span,
}

impl std::ops::Index<ExprId> for Tree {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.expressions[id]
    }
}

impl Tree {
    /// Unrolls `a + b + c`, whose tree is as deep as it is long, so that it can be walked in a
    /// loop. Gives the leftmost operand, and each binary expression that `belongs` with its right
    /// operand, in source order.
    pub fn chain(
        &self,
        mut id: ExprId,
        belongs: impl Fn(ExprId) -> bool,
    ) -> (ExprId, Vec<(ExprId, ExprId)>) {
        let mut links = Vec::new();
        while let ExprKind::Binary { left, right, .. } = self[id].kind
            && belongs(id)
        {
            links.push((id, right));
            id = left;
        }
        links.reverse();
        (id, links)
    }
}
