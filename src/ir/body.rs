//! What a function is made of: scopes, locals, blocks and operations.

use super::{FunctionId, GlobalId, Layout, Scalar, Signedness, TypeId};
use crate::source::Span;
use crate::support::{Table, define_id};

define_id!(
    /// Names a [`Block`]. Ids follow the order in which the blocks are laid out.
    BlockId
);
define_id!(
    /// Names a [`Local`]. The parameters come first.
    LocalId
);
define_id!(
    /// Names a [`Scope`]. A scope's id is greater than its parent's.
    ScopeId
);
define_id!(
    /// The result of one operation, or an incoming argument; the arguments come first.
    /// Its definition dominates each use, and precedes it in the layout.
    Temp
);

impl BlockId {
    /// Where a call starts. Nothing jumps to it.
    pub const ENTRY: BlockId = BlockId(0);
}

impl ScopeId {
    /// The whole function, where the parameters live.
    pub const FUNCTION: ScopeId = ScopeId(0);
}

#[derive(Clone, Debug)]
pub struct Body {
    pub scopes: Table<ScopeId, Scope>,
    pub locals: Table<LocalId, Local>,
    pub temps: Table<Temp, Scalar>,
    pub blocks: Table<BlockId, Block>,
    pub labels: Vec<Label>,
}

/// A stretch of code in which the same variables are visible.
///
/// Each variable opens a scope of its own just after it is bound, so that no debugger shows it,
/// or lets it hide an outer variable, any earlier.
#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// Starts where the scope opens. `None` in the runtime, which has no source.
    pub span: Option<Span>,
}

/// A slot in the stack frame.
#[derive(Clone, Debug)]
pub struct Local {
    pub ty: TypeId,
    /// `None` for a slot that the compiler made for itself.
    pub variable: Option<Variable>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// The name in its declaration.
    pub span: Span,
    pub scope: ScopeId,
}

/// A `goto` target, as a debugger knows it.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    pub span: Span,
    pub scope: ScopeId,
    pub block: BlockId,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub operations: Vec<Operation>,
    pub terminator: Terminator,
    pub terminator_origin: Origin,
}

/// Why a piece of code exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It computes the source at `span`. For a stop point that is the statement; for a call it
    /// starts at the function's name or the operator, which is the line a backtrace shows.
    Source { span: Span, scope: ScopeId },
    /// It sets up the frame, before any debugger stops.
    Prologue,
    /// It stands for nothing that was written: the runtime, or the jump to a join.
    Artificial,
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub op: Op,
    pub result: Option<Temp>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Temp(Temp),
    /// An integer, a `Bool` or a pointer such as null. Only the scalar's own bits count.
    Integer(Scalar, i64),
    /// An `F32` is held exactly, widened.
    Float(Scalar, f64),
    /// The address of a global.
    Global(GlobalId),
}

impl Operand {
    pub fn double(value: f64) -> Self {
        Operand::Float(Scalar::F64, value)
    }

    pub fn int(value: i32) -> Self {
        Operand::Integer(Scalar::I32, value.into())
    }

    pub fn scalar(self, temps: &Table<Temp, Scalar>) -> Scalar {
        match self {
            Operand::Temp(temp) => temps[temp],
            Operand::Integer(scalar, _) | Operand::Float(scalar, _) => scalar,
            Operand::Global(_) => Scalar::Pointer,
        }
    }
}

/// Memory that holds one scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// A whole local of scalar type.
    Local(LocalId),
    /// What a pointer points at.
    Memory(Operand),
}

#[derive(Clone, Debug)]
pub enum Op {
    /// A statement is about to run: a debugger stops here.
    Stop,
    /// The local's declaration is reached without an initialiser, so its value is unset again.
    Unset(LocalId),
    Load(Place),
    Store(Place, Operand),
    AddressOf(LocalId),
    /// The pointer `base + index * stride`, in bytes, within one object. `index` is an `I64`.
    Offset {
        base: Operand,
        index: Operand,
        stride: u64,
    },
    /// Both operands have the result's type. `Signed` overflow of `+ - *` is undefined, and floats
    /// ignore the signedness.
    Binary(BinaryOp, Signedness, Operand, Operand),
    /// Flips a float's sign.
    Negate(Operand),
    /// Gives a `Bool`. Both operands have one type.
    Compare(Predicate, Signedness, Operand, Operand),
    /// Converts to the result's type, which differs from the operand's and is not `Bool`. The
    /// signedness is the operand's, except from float to integer, where it is the result's.
    /// Pointers convert only to and from `I64`, and a `Bool` only to integers, as `Unsigned`.
    Convert(Signedness, Operand),
    Call(FunctionId, Box<[Operand]>),
    /// Copies an aggregate between two pointers, which are equal or do not overlap.
    Copy {
        to: Operand,
        from: Operand,
        layout: Layout,
    },
    /// Fills an aggregate with zeros.
    Zero {
        to: Operand,
        layout: Layout,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Integers only, like all that follow. `And`, `Or` and `Xor` also take `Bool`s.
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// With a NaN operand, only `NotEqual` and `LessOrUnordered` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// Floats only: Kaleidoscope's `<`.
    LessOrUnordered,
    /// Floats only: Kaleidoscope's test of a condition against zero.
    LessOrGreater,
}

#[derive(Clone, Debug)]
pub enum Terminator {
    Goto(BlockId),
    /// The condition is a `Bool`.
    Branch {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
    },
    /// The cases are distinct in the bits of the value's type.
    Switch {
        value: Operand,
        cases: Box<[(i64, BlockId)]>,
        default: BlockId,
    },
    Return(Option<Operand>),
}

impl Op {
    /// Every operand that it reads.
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        let (pair, rest): (_, &[Operand]) = match *self {
            Op::Stop | Op::Unset(_) | Op::AddressOf(_) | Op::Load(Place::Local(_)) => {
                ([None, None], &[])
            }
            Op::Load(Place::Memory(only))
            | Op::Store(Place::Local(_), only)
            | Op::Negate(only)
            | Op::Convert(_, only)
            | Op::Zero { to: only, .. } => ([Some(only), None], &[]),
            Op::Store(Place::Memory(first), second)
            | Op::Offset { base: first, index: second, .. }
            | Op::Binary(_, _, first, second)
            | Op::Compare(_, _, first, second)
            | Op::Copy { to: first, from: second, .. } => ([Some(first), Some(second)], &[]),
            Op::Call(_, ref arguments) => ([None, None], arguments),
        };
        pair.into_iter().flatten().chain(rest.iter().copied())
    }
}

impl Terminator {
    pub fn operand(&self) -> Option<Operand> {
        match *self {
            Terminator::Goto(_) => None,
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                Some(value)
            }
            Terminator::Return(value) => value,
        }
    }

    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        let (cases, pair): (&[_], _) = match *self {
            Terminator::Goto(target) => (&[], [Some(target), None]),
            Terminator::Branch { then, otherwise, .. } => (&[], [Some(then), Some(otherwise)]),
            Terminator::Switch { ref cases, default, .. } => (cases, [Some(default), None]),
            Terminator::Return(_) => (&[], [None, None]),
        };
        cases.iter().map(|&(_, target)| target).chain(pair.into_iter().flatten())
    }
}

impl Body {
    /// Every operation, in layout order.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.blocks.values().flat_map(|block| &block.operations)
    }

    /// Every call, with the function it calls.
    pub fn calls(&self) -> impl Iterator<Item = (FunctionId, Origin)> {
        self.operations().filter_map(|operation| match operation.op {
            Op::Call(callee, _) => Some((callee, operation.origin)),
            _ => None,
        })
    }

    /// For each block, the blocks that jump to it.
    pub fn predecessors(&self) -> Table<BlockId, Vec<BlockId>> {
        let mut predecessors = self.blocks.map(|_| Vec::new());
        for (id, block) in self.blocks.iter() {
            for successor in block.terminator.successors() {
                if predecessors[successor].last() != Some(&id) {
                    predecessors[successor].push(id);
                }
            }
        }
        predecessors
    }

    /// For each block, whether a path leads to it from the entry. No code is made for the others.
    pub fn reachable(&self) -> Table<BlockId, bool> {
        let mut reachable = self.blocks.map(|_| false);
        let mut pending = vec![BlockId::ENTRY];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut reachable[id], true) {
                pending.extend(self.blocks[id].terminator.successors());
            }
        }
        reachable
    }

    /// `scope` and the scopes around it, innermost first.
    pub fn enclosing_scopes(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }
}
