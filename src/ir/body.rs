//! What a function is made of: scopes, locals, blocks and operations.

use super::{FunctionId, Op, Operand, Scalar, TypeId};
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
define_id!(
    /// Names a block whose address is taken, for a computed `goto`.
    LandingId
);

impl BlockId {
    /// Where a call starts. Nothing jumps to it.
    pub const ENTRY: BlockId = BlockId(0);
}

impl ScopeId {
    /// The whole function, where the parameters live.
    pub const FUNCTION: ScopeId = ScopeId(0);
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub scopes: Table<ScopeId, Scope>,
    pub locals: Table<LocalId, Local>,
    pub temps: Table<Temp, Scalar>,
    pub blocks: Table<BlockId, Block>,
    pub labels: Vec<Label>,
    /// Each counts as reachable, since its address must exist.
    pub landings: Table<LandingId, BlockId>,
    /// The block that reaches the closing brace of a function that should give a result.
    pub open_end: Option<BlockId>,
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

/// A slot in the stack frame. That of a variable-length array holds a pointer to the array.
#[derive(Clone, Debug)]
pub struct Local {
    pub ty: TypeId,
    /// `None` for a slot that the compiler made for itself.
    pub variable: Option<Variable>,
    /// What `_Alignas` or an attribute asks for, if that is more than the type has.
    pub align: Option<u64>,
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

// Operations are most of a build's memory, and touching new memory is much of its time.
const _: () = assert!(size_of::<Operation>() <= 80);

#[derive(Clone, Debug)]
pub enum Terminator {
    Goto(BlockId),
    /// The condition is a `Bool`.
    Branch {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
    },
    /// The value is an `I32` or an `I64`, and the cases are distinct in its bits.
    Switch {
        value: Operand,
        cases: Box<[(i64, BlockId)]>,
        default: BlockId,
    },
    /// Jumps to the address of one of `targets`, which are distinct landings. A function should
    /// have only one, since LLVM cannot split its edges and optimises several badly.
    ComputedGoto {
        address: Operand,
        targets: Box<[BlockId]>,
    },
    /// An aggregate is given by its address.
    Return(Option<Operand>),
    /// Control never gets here.
    Unreachable,
}

impl Block {
    /// The origin of the operation at `index`, or just past the last, of the terminator.
    pub fn origin(&self, index: usize) -> Origin {
        self.operations.get(index).map_or(self.terminator_origin, |operation| operation.origin)
    }
}

impl Terminator {
    pub fn operand(&self) -> Option<Operand> {
        match *self {
            Terminator::Goto(_) | Terminator::Unreachable => None,
            Terminator::Branch { condition: value, .. }
            | Terminator::ComputedGoto { address: value, .. }
            | Terminator::Switch { value, .. } => Some(value),
            Terminator::Return(value) => value,
        }
    }

    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        (0..).map_while(|index| self.successor(index))
    }

    /// One of the blocks that it can jump to, counting from 0. They need not be distinct.
    #[inline]
    pub fn successor(&self, index: usize) -> Option<BlockId> {
        match *self {
            Terminator::Goto(target) => (index == 0).then_some(target),
            Terminator::Branch { then, otherwise, .. } => [then, otherwise].get(index).copied(),
            Terminator::Switch { ref cases, default, .. } => match cases.get(index) {
                Some(&(_, target)) => Some(target),
                None => (index == cases.len()).then_some(default),
            },
            Terminator::ComputedGoto { ref targets, .. } => targets.get(index).copied(),
            Terminator::Return(_) | Terminator::Unreachable => None,
        }
    }
}

impl Body {
    /// Every operation, in layout order.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.blocks.values().flat_map(|block| &block.operations)
    }

    /// Every call that names its function.
    pub fn calls(&self) -> impl Iterator<Item = (FunctionId, Origin)> {
        self.operations().filter_map(|operation| Some((operation.op.callee()?, operation.origin)))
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

    /// For each block, whether a path leads to it from the entry or a landing. No code is made for the others.
    pub fn reachable(&self) -> Table<BlockId, bool> {
        let mut reachable = self.blocks.map(|_| false);
        let mut pending = vec![BlockId::ENTRY];
        pending.extend(self.landings.values());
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
