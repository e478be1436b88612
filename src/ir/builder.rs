//! Builds a [`Body`]. Every method that adds code takes its [`Origin`]: there is no "current
//! location" to forget to update.

use super::*;
use crate::support::Id;

/// How much of a body is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// Scopes, locals, blocks, stop points and calls: what debug information must describe. It is
    /// quick to make and small, but not valid IR.
    Outline,
}

pub struct BodyBuilder {
    detail: Detail,
    body: Body,
    /// For each id handed out by [`Self::new_block`], its place in the layout once it is started.
    layout: Table<BlockId, Option<BlockId>>,
    /// The operations of the block being filled.
    operations: Vec<Operation>,
    is_open: bool,
}

impl BodyBuilder {
    /// Starts a function at `span`, with a prologue that stores each argument in its local.
    /// The parameters are the first locals, in order.
    pub fn new(span: Option<Span>, types: &Types, parameters: Vec<Local>) -> Self {
        let (scopes, locals, temps, blocks, labels) = Default::default();
        let body = Body { scopes, locals, temps, blocks, labels };
        let mut this = Self {
            detail: Detail::Full,
            body,
            layout: Table::default(),
            operations: Vec::new(),
            is_open: false,
        };
        this.body.scopes.push(Scope { parent: None, span });
        let entry = this.new_block();
        this.start(entry);
        for parameter in parameters {
            let scalar = types.scalar(parameter.ty).expect("parameters are scalars");
            let argument = Operand::Temp(this.body.temps.push(scalar));
            let local = this.body.locals.push(parameter);
            this.store(Origin::Prologue, Place::Local(local), argument);
        }
        this
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    pub fn new_scope(&mut self, parent: ScopeId, span: Span) -> ScopeId {
        self.body.scopes.push(Scope { parent: Some(parent), span: Some(span) })
    }

    pub fn new_local(&mut self, ty: TypeId, variable: Option<Variable>) -> LocalId {
        self.body.locals.push(Local { ty, variable })
    }

    pub fn local_mut(&mut self, local: LocalId) -> &mut Local {
        &mut self.body.locals[local]
    }

    pub fn add_label(&mut self, label: Label) {
        self.body.labels.push(label);
    }

    /// Names a block to jump to. It must be started before [`Self::finish`] if anything does.
    pub fn new_block(&mut self) -> BlockId {
        self.layout.push(None)
    }

    /// Lays `block` out next and fills it from now on. An open block falls through into it.
    pub fn start(&mut self, block: BlockId) {
        if self.is_open {
            self.terminate(Origin::Artificial, Terminator::Goto(block));
        }
        self.layout[block] = Some(BlockId::new(self.body.blocks.len()));
        self.is_open = true;
    }

    /// Whether the latest block still lacks its terminator.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn scalar(&self, operand: Operand) -> Scalar {
        operand.scalar(&self.body.temps)
    }

    /// Adds an operation that gives no value.
    #[inline]
    pub fn effect(&mut self, origin: Origin, op: Op) {
        self.push(Operation { op, result: None, origin });
    }

    /// Adds an operation that gives a value of type `scalar`.
    #[inline]
    pub fn value(&mut self, origin: Origin, scalar: Scalar, op: Op) -> Operand {
        let temp = self.body.temps.push(scalar);
        self.push(Operation { op, result: Some(temp), origin });
        Operand::Temp(temp)
    }

    #[inline]
    fn push(&mut self, operation: Operation) {
        self.ensure_open();
        if self.detail == Detail::Full || matches!(operation.op, Op::Stop | Op::Call(..)) {
            self.operations.push(operation);
        }
    }

    /// Marks the statement at `span` as about to run.
    pub fn stop(&mut self, span: Span, scope: ScopeId) {
        self.effect(Origin::Source { span, scope }, Op::Stop);
    }

    pub fn store(&mut self, origin: Origin, place: Place, value: Operand) {
        self.effect(origin, Op::Store(place, value));
    }

    pub fn terminate(&mut self, origin: Origin, terminator: Terminator) {
        self.ensure_open();
        // Draining leaves each block with no spare capacity, and keeps the buffer for the next.
        let operations = self.operations.drain(..).collect();
        self.body.blocks.push(Block { operations, terminator, terminator_origin: origin });
        self.is_open = false;
    }

    /// Code after a terminator goes into a block that nothing jumps to.
    fn ensure_open(&mut self) {
        if !self.is_open {
            let unreachable = self.new_block();
            self.start(unreachable);
        }
    }

    /// Renumbers the blocks in layout order.
    pub fn finish(mut self) -> Body {
        assert!(!self.is_open, "the last block has no terminator");
        let renumber = |block: &mut BlockId| {
            *block = self.layout[*block].expect("every block that is jumped to is started");
        };
        for block in self.body.blocks.values_mut() {
            match &mut block.terminator {
                Terminator::Goto(target) => renumber(target),
                Terminator::Branch { then, otherwise, .. } => {
                    renumber(then);
                    renumber(otherwise);
                }
                Terminator::Switch { cases, default, .. } => {
                    cases.iter_mut().for_each(|(_, target)| renumber(target));
                    renumber(default);
                }
                Terminator::Return(_) => {}
            }
        }
        self.body.labels.iter_mut().for_each(|label| renumber(&mut label.block));
        self.body
    }
}
