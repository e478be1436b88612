//! The syntax tree. Each top-level item has a tree of its own, and names are spans of the source.

use rustc_hash::FxHashMap;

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
    /// One binding of a `def var`.
    Global(VarBinding),
    /// `fields` is `None` if a syntax error left them unknown.
    Struct {
        name: Span,
        fields: Option<Vec<BindingId>>,
    },
}

/// A flat table, so that dropping a deep tree needs no recursion.
#[derive(Debug, Default)]
pub struct Tree {
    pub expressions: Table<ExprId, Expr>,
    /// The name of each binding. A prototype's parameters come first.
    pub bindings: Table<BindingId, Span>,
    /// The types that are written, which most are not.
    pub annotations: FxHashMap<BindingId, Annotation>,
}

/// A type as it is written: `Body[n][]`.
#[derive(Debug)]
pub struct Annotation {
    pub name: Span,
    /// What is in each pair of brackets, outermost first.
    pub lengths: Vec<Option<ExprId>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Prototype {
    pub notation: Notation,
    /// The function's name, or the operator without its keyword.
    pub name: Span,
    /// `None` if a syntax error left them unknown.
    pub parameters: Option<Vec<BindingId>>,
    pub result: Option<Annotation>,
}

impl Item {
    /// The top-level expression that calls the function named at `name`, with no arguments.
    pub fn call_of(name: Span) -> Self {
        let mut tree = Tree::default();
        let kind = ExprKind::Call { callee: name, arguments: [].into() };
        let call = tree.expressions.push(Expr { kind, span: name });
        Self { kind: ItemKind::Expression(call), span: name, tree }
    }

    /// The name that it declares; for an operator, without its keyword.
    pub fn name(&self) -> Option<Span> {
        match self.kind {
            ItemKind::Global(binding) => Some(self.tree.bindings[binding.variable]),
            ItemKind::Struct { name, .. } => Some(name),
            _ => self.prototype().map(|prototype| prototype.name),
        }
    }

    pub fn has_try(&self) -> bool {
        self.tree.expressions.values().any(|expr| matches!(expr.kind, ExprKind::Try(_)))
    }

    /// What a definition or an `extern` declares.
    pub fn prototype(&self) -> Option<&Prototype> {
        match &self.kind {
            ItemKind::Definition(prototype, _) | ItemKind::Extern(prototype) => Some(prototype),
            ItemKind::Expression(_) | ItemKind::Global(_) | ItemKind::Struct { .. } => None,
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
    /// With its quotes and escapes.
    String,
    Variable,
    Index {
        array: ExprId,
        index: ExprId,
    },
    Field {
        object: ExprId,
        name: Span,
    },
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
    While {
        condition: ExprId,
        body: ExprId,
    },
    Try(Attempt),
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

/// `try body catch variable in handler`.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub body: ExprId,
    /// Where the word `catch` starts.
    pub catch: u32,
    pub variable: BindingId,
    pub handler: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct VarBinding {
    pub variable: BindingId,
    pub initialiser: Option<ExprId>,
    /// The name, the type and the initialiser.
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
