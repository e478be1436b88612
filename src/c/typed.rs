//! A function after checking: names are resolved, conversions are explicit, constants are folded
//! and every jump knows its target. Lowering it cannot fail.

use super::ast::Identifier;
use crate::ir::{BinaryOp, FunctionId, GlobalId, LocalId, Predicate, Signedness, TypeId};
use crate::source::Span;
use crate::support::{Table, define_id};

define_id!(
    /// Names a [`Node`].
    NodeId
);
define_id!(
    /// Names a [`Statement`].
    StatementId
);
define_id!(
    /// Names a place that something jumps to: a label, a case, or the end or next round of a loop.
    TargetId
);

#[derive(Default)]
pub struct Tree {
    pub nodes: Table<NodeId, Node>,
    pub statements: Table<StatementId, Statement>,
    /// The parameters come first. A compound literal has no name.
    pub locals: Table<LocalId, (Option<Identifier>, TypeId)>,
    /// A label has a name.
    pub targets: Table<TargetId, Option<Identifier>>,
    /// The initialisers of locals and compound literals.
    pub initials: Table<InitialId, Initial>,
    pub argument_lists: Table<ArgumentsId, Vec<NodeId>>,
}

define_id!(
    /// Names an [`Initial`].
    InitialId
);
define_id!(
    /// Names the arguments of a call.
    ArgumentsId
);

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.statements.clear();
        self.locals.clear();
        self.targets.clear();
        self.initials.clear();
        self.argument_lists.clear();
    }
}

pub struct Definition {
    pub function: FunctionId,
    pub parameter_count: usize,
    pub result: TypeId,
    /// False where falling off the end is fine: in `main`, and with no result.
    pub must_return: bool,
    pub body: Vec<StatementId>,
    pub name: Span,
    pub opening: Span,
    pub closing: Span,
}

/// An expression. The value of an array or struct is its address.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub ty: TypeId,
    pub span: Span,
    pub is_lvalue: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum NodeKind {
    /// An integer or a pointer, extended as its type's signedness says.
    Integer(i64),
    Float(f64),
    /// A number of bytes into a global.
    Address(GlobalId, i64),

    // These three are objects, whose value is what they hold.
    Local(LocalId),
    Dereference(NodeId),
    CompoundLiteral(LocalId, InitialId),

    AddressOf(NodeId),
    /// A pointer moved by a number of bytes.
    Displace(NodeId, i64),
    /// A pointer moved by a `long` number of elements.
    Offset {
        base: NodeId,
        index: NodeId,
    },
    /// To the node's type, which may be `void`.
    Convert(NodeId),
    Negate(NodeId),
    Not(NodeId),
    Binary(BinaryOp, NodeId, NodeId),
    Compare(Predicate, Signedness, NodeId, NodeId),
    And(NodeId, NodeId),
    Or(NodeId, NodeId),
    Comma(NodeId, NodeId),
    Conditional(NodeId, NodeId, NodeId),
    Assign {
        target: NodeId,
        value: NodeId,
    },
    /// `target op= operand`, worked out in the operand's type. A pointer is always added to.
    Update {
        op: BinaryOp,
        target: NodeId,
        operand: NodeId,
        gives_old: bool,
    },
    Call(FunctionId, ArgumentsId),
}

/// How an object on the stack gets its first value.
pub struct Initial {
    /// Whether the parts leave gaps, which must be zero.
    pub needs_zeroing: bool,
    /// Each at its offset. The type of a part says how much it fills.
    pub parts: Vec<(u64, NodeId)>,
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub node: NodeId,
    pub span: Span,
    /// If it is constant, it may be so only in this configuration: it is not a plain number.
    pub is_configurable: bool,
}

pub enum Statement {
    Empty,
    Evaluate(NodeId, Span),
    /// A scalar with an initialiser, the commonest declaration.
    Bind(LocalId, NodeId, Span),
    Declare(LocalId, Option<InitialId>, Span),
    DeclareStatic(GlobalId, Span),
    Block(Vec<StatementId>, Span),
    If {
        arms: Vec<(Condition, StatementId)>,
        otherwise: Option<StatementId>,
    },
    Switch {
        value: Condition,
        cases: Vec<(i64, TargetId)>,
        default: TargetId,
        body: StatementId,
        end: TargetId,
    },
    Loop(Loop),
    Labeled(Vec<TargetId>, StatementId),
    Goto(TargetId, Span),
    Break(TargetId, Span),
    Return(Option<NodeId>, Span),
}

pub struct Loop {
    pub tests_first: bool,
    pub condition: Condition,
    pub step: Option<(NodeId, Span)>,
    pub body: StatementId,
    pub next_round: TargetId,
    pub end: TargetId,
}
