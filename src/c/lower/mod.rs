//! Lowers a checked function to the IR, and so decides where a debugger stops and what it sees.
//!
//! Each statement that does something starts with a stop point, and so does each evaluation of a
//! condition. Each variable opens a scope just after its declarator.

mod atomic;
mod bit_field;
mod branch;
mod call;
mod complex;
mod declaration;
mod expression;
mod macros;
mod place;
mod statement;
mod switch;

pub use macros::merge_stops_of_macros;

use super::names::Names;
use super::output::Output;
use super::typed::{Definition, Node, NodeId, NodeKind, RegionId, TargetId, Tree};
use super::types::{Class, Types};
use crate::ir::{
    self, Access, BinaryOp, BlockId, BodyBuilder, FunctionId, Layout, LocalId, Op, Operand, Origin,
    Place, Predicate, Scalar, ScopeId, Signedness, Terminator, TypeId,
};
use crate::source::Span;
use crate::support::{Table, with_stack};

/// What a `void` expression gives. Nothing reads it.
const NOTHING: Operand = Operand::Integer(Scalar::I32, 0);

pub struct Lowered {
    pub body: ir::Body,
    /// For each stop point in layout order, whether it is nothing to warn of if it is unreachable.
    pub may_be_dead: Vec<bool>,
}

/// What lowering reads and adds to, besides the function itself.
pub struct Context<'a> {
    pub tree: &'a Tree,
    pub types: &'a mut Types,
    pub names: &'a Names,
    pub output: &'a mut Output,
    /// `-fwrapv`.
    pub signed_overflow_wraps: bool,
}

struct Lowerer<'a> {
    tree: &'a Tree,
    types: &'a mut Types,
    names: &'a Names,
    output: &'a mut Output,
    signed_overflow_wraps: bool,
    function: FunctionId,
    result: TypeId,
    opening_brace: Span,
    builder: BodyBuilder,
    scope: ScopeId,
    region: Option<RegionId>,
    /// The block of the source that the scopes opened now last to the end of.
    enclosing: Span,
    targets: Table<TargetId, BlockId>,
    /// The labels that have been laid out. One in an operand of `sizeof` never is.
    is_placed: Table<TargetId, bool>,
    /// Every computed `goto` leaves its address in this local and goes to this block.
    dispatcher: Option<(LocalId, BlockId)>,
    /// In place of the origin that a node's span would give.
    forced_origin: Option<Origin>,
    may_be_dead: Vec<bool>,
    /// Set in code that a constant such as `DEBUG` switches on or off.
    is_configured: bool,
    /// The operators of a chain that wait for their left operand.
    spine: Vec<NodeId>,
}

pub fn lower(definition: &Definition, context: Context) -> Lowered {
    let mut lowerer = Lowerer::new(definition, context);
    lowerer.with_origin(Origin::Prologue, |this| {
        definition.prologue.iter().for_each(|&it| this.discard(it))
    });
    definition.body.iter().for_each(|&statement| lowerer.statement(statement));
    let open_end = lowerer.builder.is_open().then(|| {
        lowerer.quiet_stop(definition.closing);
        lowerer.leave_function(None, definition.closing);
        lowerer.builder.last_block()
    });
    lowerer.finish_landings();
    let open_end = open_end.filter(|_| definition.must_return);
    let body = ir::Body { open_end, ..lowerer.builder.finish() };
    Lowered { body, may_be_dead: lowerer.may_be_dead }
}

impl<'a> Lowerer<'a> {
    fn new(definition: &Definition, context: Context<'a>) -> Self {
        let Context { tree, types, names, output, signed_overflow_wraps } = context;
        let parameters =
            definition.passed_as.iter().zip(tree.locals.values()).map(|(&passed_as, local)| {
                let variable = local.name.map(|name| ir::Variable {
                    name: names[name.name].to_owned(),
                    span: name.span,
                    scope: ScopeId::FUNCTION,
                });
                ir::Parameter {
                    passed_as,
                    local: ir::Local { ty: local.ty, variable, align: None },
                }
            });
        let whole = definition.name.to(definition.closing);
        let mut builder = BodyBuilder::new(Some(whole), &types.ir, parameters.collect());
        // The others get their names when their declarations are reached.
        for local in tree.locals.values().skip(definition.passed_as.len()) {
            let id = builder.new_local(local.ty, None);
            builder.local_mut(id).align = local.align;
        }
        let targets = tree.targets.map(|_| builder.new_block());
        for &target in tree.landings.values() {
            builder.add_landing(targets[target]);
        }
        Lowerer {
            tree,
            types,
            names,
            output,
            signed_overflow_wraps,
            function: definition.function,
            result: definition.result,
            opening_brace: definition.opening,
            builder,
            scope: ScopeId::FUNCTION,
            region: None,
            enclosing: whole,
            targets,
            is_placed: tree.targets.map(|_| false),
            dispatcher: None,
            forced_origin: None,
            may_be_dead: Vec::new(),
            is_configured: false,
            spine: Vec::new(),
        }
    }

    #[inline]
    fn origin(&self, span: Span) -> Origin {
        self.forced_origin.unwrap_or(Origin::Source { span, scope: self.scope })
    }

    fn with_origin(&mut self, origin: Origin, lower: impl FnOnce(&mut Self)) {
        let outer = self.forced_origin.replace(origin);
        lower(self);
        self.forced_origin = outer;
    }

    #[inline(always)]
    fn emit(&mut self, span: Span, scalar: Scalar, op: Op) -> Operand {
        self.builder.value(self.origin(span), scalar, op)
    }

    fn effect(&mut self, span: Span, op: Op) {
        self.builder.effect(self.origin(span), op);
    }

    fn stop(&mut self, span: Span) {
        self.may_be_dead.push(self.is_configured);
        self.builder.stop(span, self.scope);
    }

    /// A stop point in code that is often written though it cannot run.
    fn quiet_stop(&mut self, span: Span) {
        self.may_be_dead.push(true);
        self.builder.stop(span, self.scope);
    }

    fn terminate(&mut self, span: Span, terminator: Terminator) {
        self.builder.terminate(self.origin(span), terminator);
    }

    /// Starts a block. If that leaves the entry with no stop point, the opening brace is one.
    fn start(&mut self, block: BlockId) {
        if self.may_be_dead.is_empty() {
            self.may_be_dead.push(true);
            self.builder.stop(self.opening_brace, ScopeId::FUNCTION);
        }
        self.builder.start(block);
    }

    /// Jumps to a join, if control gets here.
    fn join(&mut self, block: BlockId) {
        if self.builder.is_open() {
            self.builder.terminate(Origin::Artificial, Terminator::Goto(block));
        }
    }

    fn layout(&self, ty: TypeId) -> Layout {
        self.types.layout(ty).expect("the checker requires a complete type")
    }

    fn zero(&self, ty: TypeId) -> Operand {
        let scalar = self.types.scalar(ty);
        if scalar.is_float() { Operand::Float(scalar, 0.0) } else { Operand::Integer(scalar, 0) }
    }

    /// The address of a new slot for a value of type `ty`.
    fn scratch(&mut self, ty: TypeId, span: Span) -> Operand {
        let local = self.builder.new_local(ty, None);
        self.emit(span, Scalar::Pointer, Op::AddressOf(local))
    }
}
