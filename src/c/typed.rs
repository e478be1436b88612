//! A function after checking: names are resolved, conversions are explicit, constants are folded
//! and every jump knows its target. Lowering it cannot fail.

use super::ast::Identifier;
use super::real::Real;
use crate::ir::{
    Access, AtomicOp, BinaryOp, Bits, FunctionId, GlobalId, Intrinsic, LandingId, LocalId,
    Ordering, Predicate, Signedness, Symbol, TemplatePart, TypeId,
};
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
    /// Names a [`Target`].
    TargetId
);
define_id!(
    /// Names an [`Initial`].
    InitialId
);
define_id!(
    /// Names the arguments of a call.
    ArgumentsId
);
define_id!(
    /// Names a [`Region`]. A region's id is greater than its parent's.
    RegionId
);

#[derive(Default)]
pub struct Tree {
    pub nodes: Table<NodeId, Node>,
    pub statements: Table<StatementId, Statement>,
    /// The parameters come first.
    pub locals: Table<LocalId, Local>,
    pub targets: Table<TargetId, Target>,
    /// The labels whose address is taken.
    pub landings: Table<LandingId, TargetId>,
    pub regions: Table<RegionId, Region>,
    /// The initialisers of locals and compound literals.
    pub initials: Table<InitialId, Initial>,
    pub argument_lists: Table<ArgumentsId, Vec<NodeId>>,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.statements.clear();
        self.locals.clear();
        self.targets.clear();
        self.landings.clear();
        self.regions.clear();
        self.initials.clear();
        self.argument_lists.clear();
    }

    /// The regions that a jump leaves, innermost first. Swap the two for those that it enters.
    pub fn regions_left(
        &self,
        mut from: Option<RegionId>,
        mut to: Option<RegionId>,
    ) -> impl Iterator<Item = &Region> {
        std::iter::from_fn(move || {
            while to > from {
                to = self.regions[to?].parent;
            }
            let region = &self.regions[from.filter(|_| from != to)?];
            from = region.parent;
            Some(region)
        })
    }
}

pub struct Definition {
    pub function: FunctionId,
    /// The type in which each parameter arrives.
    pub passed_as: Vec<TypeId>,
    /// Sets the lengths of arrays in the parameters' types. It has no call or branch.
    pub prologue: Vec<NodeId>,
    pub result: TypeId,
    /// False where falling off the end is fine: in `main`, and with no result.
    pub must_return: bool,
    pub body: Vec<StatementId>,
    pub name: Span,
    pub opening: Span,
    pub closing: Span,
}

#[derive(Clone, Copy)]
pub struct Local {
    /// `None` for a compound literal or a temporary.
    pub name: Option<Identifier>,
    pub ty: TypeId,
    pub align: Option<u64>,
}

/// A place that something jumps to: a label, a case, or the end or next round of a loop.
#[derive(Clone, Copy)]
pub struct Target {
    pub label: Option<Identifier>,
    /// The innermost region that it is in.
    pub region: Option<RegionId>,
}

/// A stretch of code that a jump cannot simply enter or leave.
pub struct Region {
    pub parent: Option<RegionId>,
    pub kind: RegionKind,
    /// What opens it.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum RegionKind {
    /// The scope of a variable-length array. The local holds the top of the stack before it.
    VariableArray(LocalId),
    /// The scope of a pointer or typedef whose type has a variable length.
    VariableType,
    /// The scope of a variable with the attribute `cleanup`, and the call that ends it.
    Cleanup(NodeId),
    StatementExpression,
}

/// An expression. The value of an aggregate or a complex number is its address.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub ty: TypeId,
    pub span: Span,
    pub is_lvalue: bool,
    /// How an object is read and written. It outlasts the qualifiers of the type. A pointer into a
    /// packed struct passes on that it is unaligned.
    pub access: Access,
}

#[derive(Clone, Copy, Debug)]
pub enum NodeKind {
    /// An integer or a pointer, extended as its type's signedness says.
    Integer(i128),
    Float(Real),
    /// A number of bytes past a symbol.
    Address(Symbol, i64),
    ThreadAddress(GlobalId),

    // These four are objects, whose value is what they hold.
    Local(LocalId),
    Dereference(NodeId),
    /// With a pointer to its first byte.
    BitField(NodeId, Bits),
    CompoundLiteral(LocalId, InitialId),

    /// Of an object, or of the value of an aggregate.
    AddressOf(NodeId),
    /// A pointer moved by a number of bytes.
    Displace(NodeId, i64),
    /// A pointer moved by a `long` number of strides.
    Offset {
        base: NodeId,
        index: NodeId,
        stride: u64,
    },
    /// To the node's type, which may be `void`.
    Convert(NodeId),
    /// From its real and imaginary parts.
    Complex(NodeId, NodeId),
    Negate(NodeId),
    Not(NodeId),
    /// The operands have the node's type, except that one of a complex operation may be real.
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
    Update(Update),
    Call {
        callee: NodeId,
        arguments: ArgumentsId,
        /// As in [`crate::ir::Call`].
        named: Option<u32>,
    },
    Intrinsic(Intrinsic, ArgumentsId),
    /// `va_arg`, with a pointer to the list.
    NextArgument(NodeId),
    /// Changes an object of the node's type in one step, and gives its old value.
    AtomicUpdate {
        op: AtomicOp,
        ordering: Ordering,
        pointer: NodeId,
        value: NodeId,
    },
    CompareExchange(CompareExchange),
    /// `({ ... })`: a block, which may leave a value in a temporary.
    Statements(StatementId),
    Unreachable,
}

/// `target op= operand`, `++` or `--`.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    /// A pointer is always added to.
    pub op: BinaryOp,
    pub target: NodeId,
    pub operand: NodeId,
    /// The type in which it is worked out.
    pub working: TypeId,
    /// For a pointer, the bytes that one of the operand stands for.
    pub stride: u64,
    pub gives_old: bool,
}

/// Gives whether `*pointer` equalled `*expected`. If not, `*expected` gets its value.
#[derive(Clone, Copy, Debug)]
pub struct CompareExchange {
    pub pointer: NodeId,
    pub expected: NodeId,
    pub desired: NodeId,
    pub success: Ordering,
    pub failure: Ordering,
}

/// How an object on the stack gets its first value.
pub struct Initial {
    /// The values that several parts share are worked out first.
    pub preparations: Vec<NodeId>,
    /// Whether the parts leave gaps, which must be zero.
    pub needs_zeroing: bool,
    pub parts: Vec<InitialPart>,
}

#[derive(Clone, Copy)]
pub struct InitialPart {
    pub offset: u64,
    pub bits: Option<Bits>,
    /// Unless it is a bit-field, its type says how much it fills.
    pub value: NodeId,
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
    /// Gives a local its whole first value: the commonest declaration, or the last statement of a
    /// statement expression.
    Bind(LocalId, NodeId, Span),
    Declare(LocalId, Option<InitialId>, Span),
    DeclareVariableArray(VariableArray),
    DeclareStatic(GlobalId, Span),
    /// The rest of the block is in this region.
    Enter(RegionId),
    Block(Vec<StatementId>, Span),
    If {
        arms: Vec<(Condition, StatementId)>,
        otherwise: Option<StatementId>,
    },
    Switch(Switch),
    Loop(Loop),
    Labeled(Vec<TargetId>, StatementId),
    Goto(TargetId, Span),
    ComputedGoto(NodeId, Span),
    Break(TargetId, Span),
    Return(Option<NodeId>, Span),
    Assembly(Box<Assembly>, Span),
}

#[derive(Clone, Copy)]
pub struct VariableArray {
    pub local: LocalId,
    /// Sets the lengths, and gives the size in bytes.
    pub size: NodeId,
    /// Gets the top of the stack before it.
    pub mark: LocalId,
    /// It has the initialiser `{}`, which is this.
    pub zeroing: Option<NodeId>,
    pub span: Span,
}

pub struct Switch {
    pub value: Condition,
    pub cases: Vec<Case>,
    pub default: TargetId,
    pub body: StatementId,
    pub end: TargetId,
}

/// The values from `first` to `last`, which are equal unless it is one of GNU C's ranges.
#[derive(Clone, Copy)]
pub struct Case {
    pub first: i128,
    pub last: i128,
    pub target: TargetId,
}

pub struct Loop {
    pub tests_first: bool,
    pub condition: Condition,
    pub step: Option<(NodeId, Span)>,
    pub body: StatementId,
    pub next_round: TargetId,
    pub end: TargetId,
}

pub struct Assembly {
    pub template: Vec<TemplatePart>,
    pub outputs: Vec<AssemblyOperand>,
    pub inputs: Vec<AssemblyOperand>,
    pub clobbers: Vec<String>,
    pub is_volatile: bool,
}

pub struct AssemblyOperand {
    pub constraint: String,
    pub is_in_memory: bool,
    /// An object for an output, and for an input in memory.
    pub node: NodeId,
}
