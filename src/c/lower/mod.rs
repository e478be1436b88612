//! Lowers a checked function to the IR, and so decides where a debugger stops and what it sees.
//!
//! Each statement that does something starts with a stop point, and so does each evaluation of a
//! condition. Each variable opens a scope just after its declarator.

mod expression;
mod statement;

use super::names::Names;
use super::typed::{Definition, NodeId, TargetId, Tree};
use super::types::{Class, Types};
use crate::ir::{
    self, BlockId, BodyBuilder, FunctionId, GlobalId, Operand, Origin, ScopeId, Terminator, TypeId,
};
use crate::source::Span;
use crate::support::Table;

/// What a function is lowered for. Only `Code` gives valid IR: the others leave out arithmetic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Code,
    /// What `flow` reads.
    Warnings,
}

pub struct Lowered {
    pub body: ir::Body,
    /// For each stop point in layout order, whether it is nothing to warn of if it is unreachable.
    pub may_be_dead: Vec<bool>,
    /// Whether the last block is the one that falls off the closing brace.
    pub ends_open: bool,
}

struct Lowerer<'a> {
    tree: &'a Tree,
    types: &'a Types,
    names: &'a Names,
    globals: &'a mut Table<GlobalId, ir::Global>,
    goal: Goal,
    function: FunctionId,
    opening_brace: Span,
    builder: BodyBuilder,
    scope: ScopeId,
    /// The block of the source that the scopes opened now last to the end of.
    enclosing: Span,
    targets: Table<TargetId, BlockId>,
    may_be_dead: Vec<bool>,
    /// Set in code that a constant such as `DEBUG` switches on or off.
    is_configured: bool,
    /// The operators of a chain that wait for their left operand.
    spine: Vec<NodeId>,
}

pub fn lower(
    definition: &Definition,
    goal: Goal,
    tree: &Tree,
    types: &Types,
    names: &Names,
    globals: &mut Table<GlobalId, ir::Global>,
) -> Lowered {
    let mut locals = tree.locals.values().map(|&(name, ty)| {
        let variable = name.map(|name| ir::Variable {
            name: names[name.name].to_owned(),
            span: name.span,
            scope: ScopeId::FUNCTION,
        });
        ir::Local { ty, variable, align: None }
    });
    let parameters =
        locals.by_ref().take(definition.parameter_count).map(ir::Parameter::from).collect();
    let whole = definition.name.to(definition.closing);
    let mut builder = BodyBuilder::new(Some(whole), &types.ir, parameters);
    for local in locals {
        builder.new_local(local.ty, local.variable);
    }
    let mut lowerer = Lowerer {
        tree,
        types,
        names,
        globals,
        goal,
        function: definition.function,
        opening_brace: definition.opening,
        targets: tree.targets.map(|_| builder.new_block()),
        builder,
        scope: ScopeId::FUNCTION,
        enclosing: whole,
        may_be_dead: Vec::new(),
        is_configured: false,
        spine: Vec::new(),
    };
    for &statement in &definition.body {
        lowerer.statement(statement);
    }
    let ends_open = lowerer.builder.is_open();
    if ends_open {
        // C asks for zero only from `main`; any other result must not be used.
        let result = (types.class(definition.result) != Class::Void)
            .then(|| lowerer.zero(definition.result));
        lowerer.quiet_stop(definition.closing);
        lowerer.terminate(definition.closing, Terminator::Return(result));
    }
    Lowered { body: lowerer.builder.finish(), may_be_dead: lowerer.may_be_dead, ends_open }
}

impl Lowerer<'_> {
    #[inline]
    fn origin(&self, span: Span) -> Origin {
        Origin::Source { span, scope: self.scope }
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

    fn zero(&self, ty: TypeId) -> Operand {
        let scalar = self.types.scalar(ty);
        if scalar.is_float() { Operand::Float(scalar, 0.0) } else { Operand::Integer(scalar, 0) }
    }
}
