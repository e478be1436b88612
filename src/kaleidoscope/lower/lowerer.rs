//! The state of one item's lowering, and what every part of it needs.

use rustc_hash::FxHashMap;

use super::output::Output;
use super::storage::{Cleanup, Slot};
use crate::ir::runtime::{Helper, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::{BindingId, ExprId, Item, Tree};
use crate::kaleidoscope::declarations::{Declarations, Sequence};
use crate::kaleidoscope::resolve::Resolution;
use crate::kaleidoscope::types::{self, Ty};
use crate::source::{Sources, Span};
use crate::support::Table;

/// An item without errors, and all that is known of it.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    pub sources: &'a Sources,
    pub item: &'a Item,
    pub resolution: &'a Resolution,
    pub declarations: &'a Declarations,
}

/// A function whose body is being built.
pub struct Draft {
    pub id: FunctionId,
    pub builder: BodyBuilder,
    /// Where to stop if a loop comes first, since a breakpoint on the function must not fall
    /// inside it. `None` once there is a stop point.
    pub heading: Option<Span>,
}

/// What an expression gives. A `bool` is a [`Scalar::Bool`], and an aggregate is its address.
#[derive(Clone)]
pub struct Value {
    pub operand: Operand,
    /// All of an array's, outermost first.
    pub lengths: Vec<Operand>,
}

impl From<Operand> for Value {
    fn from(operand: Operand) -> Self {
        Self { operand, lengths: Vec::new() }
    }
}

pub struct Lowerer<'a> {
    pub(super) sources: &'a Sources,
    pub(super) tree: &'a Tree,
    pub(super) found: &'a Resolution,
    pub(super) declarations: &'a Declarations,
    pub(super) types: &'a types::Types,
    pub(super) output: &'a mut Output,
    pub(super) function: FunctionId,
    pub(super) builder: &'a mut BodyBuilder,
    pub(super) heading: &'a mut Option<Span>,
    /// Each is set as its variable is bound.
    pub(super) slots: Table<BindingId, Option<Slot>>,
    pub(super) scope: ScopeId,
    /// The stop point or call whose line a debugger is on.
    pub(super) row: Span,
    /// Where an error goes from each `try`, heap variable and function around the present code,
    /// innermost last. A block is made when something first jumps to it.
    pub(super) landings: Vec<Option<BlockId>>,
    /// The landings of heap variables that have no code yet, innermost first.
    pub(super) cleanups: Vec<Cleanup>,
    /// Whether an error that is raised here could reach a `try`.
    pub(super) may_be_caught: bool,
    /// The parts of the present assertion that it shows, with their values once they have them.
    pub(super) evidence: FxHashMap<ExprId, Option<Value>>,
}

impl<'a> Lowerer<'a> {
    pub fn new(checked: Checked<'a>, output: &'a mut Output, draft: &'a mut Draft) -> Self {
        Self {
            sources: checked.sources,
            tree: &checked.item.tree,
            found: checked.resolution,
            declarations: checked.declarations,
            types: &checked.declarations.types,
            output,
            function: draft.id,
            builder: &mut draft.builder,
            heading: &mut draft.heading,
            slots: checked.item.tree.bindings.map(|_| None),
            scope: ScopeId::FUNCTION,
            row: checked.item.span,
            landings: Vec::new(),
            cleanups: Vec::new(),
            may_be_caught: false,
            evidence: FxHashMap::default(),
        }
    }

    pub(super) fn origin(&self, span: Span) -> Origin {
        Origin::Source { span, scope: self.scope }
    }

    pub(super) fn origin_of(&self, id: ExprId) -> Origin {
        self.origin(self.tree[id].span)
    }

    pub(super) fn emit(&mut self, id: ExprId, scalar: Scalar, op: Op) -> Operand {
        self.builder.value(self.origin_of(id), scalar, op)
    }

    /// What `id` is computed as when nothing in particular is wanted of it.
    pub(super) fn type_of(&self, id: ExprId) -> Ty {
        self.found.types[id].settled(Ty::Double)
    }

    pub(super) fn sequence(&self, id: ExprId) -> Option<Sequence> {
        self.found.sequence(self.tree, id, self.declarations)
    }

    pub(super) fn ir_type(&mut self, ty: Ty) -> TypeId {
        self.output.ty(self.types, ty)
    }

    pub(super) fn call_function(
        &mut self,
        origin: Origin,
        id: FunctionId,
        arguments: &[Operand],
    ) -> Option<Operand> {
        if let Origin::Source { span, .. } = origin {
            self.row = span;
        }
        self.builder.call(origin, &mut self.output.module, id, arguments)
    }

    /// Has the runtime do something, on whatever line the debugger is on.
    pub(super) fn perform(&mut self, helper: Helper, arguments: &[Operand]) {
        let function = self.output.helper(helper);
        self.call_function(Origin::Artificial, function, arguments);
    }

    /// Has the runtime compute something.
    pub(super) fn ask(&mut self, origin: Origin, helper: Helper, arguments: &[Operand]) -> Operand {
        let function = self.output.helper(helper);
        self.call_function(origin, function, arguments).expect("this helper gives a value")
    }

    pub(super) fn text(&mut self, text: &str) -> Operand {
        Operand::Global(self.output.text(text))
    }

    /// The value that a variable starts with. For an aggregate it only stands in, where no value
    /// can arrive.
    pub(super) fn zero(&self, ty: Ty) -> Value {
        let lengths = self.types.lengths(ty).iter();
        let lengths = lengths.map(|length| integer(length.unwrap_or(0) as i64)).collect();
        let operand = match ty {
            Ty::Double => Operand::double(0.0),
            Ty::Bool => Operand::Integer(Scalar::Bool, 0),
            _ => Operand::Integer(stored_scalar(ty.as_value()), 0),
        };
        Value { operand, lengths }
    }

    /// `value` as memory holds it, and as it is passed.
    pub(super) fn narrow(&mut self, origin: Origin, value: Operand, ty: Ty) -> Operand {
        match ty {
            Ty::Bool | Ty::CInt => self.builder.value(
                origin,
                stored_scalar(ty),
                Op::Convert(Signedness::Unsigned, value),
            ),
            _ => value,
        }
    }

    /// Undoes [`Self::narrow`].
    pub(super) fn widen(&mut self, origin: Origin, value: Operand, ty: Ty) -> Operand {
        match ty {
            Ty::Bool => {
                let zero = Operand::Integer(Scalar::I8, 0);
                let is_set = Op::Compare(Predicate::NotEqual, Signedness::Unsigned, value, zero);
                self.builder.value(origin, Scalar::Bool, is_set)
            }
            Ty::CInt => {
                self.builder.value(origin, Scalar::I64, Op::Convert(Signedness::Signed, value))
            }
            _ => value,
        }
    }

    pub(super) fn new_blocks<const COUNT: usize>(&mut self) -> [BlockId; COUNT] {
        std::array::from_fn(|_| self.builder.new_block())
    }

    pub(super) fn goto(&mut self, target: BlockId) {
        self.builder.terminate(Origin::Artificial, Terminator::Goto(target));
    }
}

/// How a value of type `ty` lies in memory. For an aggregate, that is how its address does.
pub fn stored_scalar(ty: Ty) -> Scalar {
    match ty {
        Ty::Double => Scalar::F64,
        Ty::Int => Scalar::I64,
        Ty::Bool => Scalar::I8,
        Ty::CInt => Scalar::I32,
        _ => Scalar::Pointer,
    }
}
