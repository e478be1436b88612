//! Builds a [`Body`]. Every method that adds code takes its [`Origin`]: there is no "current
//! location" to forget to update.

use super::*;
use crate::support::Id;

/// A parameter of the function being built.
pub struct Parameter {
    /// The type of the argument. In an old-style definition it is wider than the local's.
    pub passed_as: TypeId,
    pub local: Local,
}

impl From<Local> for Parameter {
    fn from(local: Local) -> Self {
        Self { passed_as: local.ty, local }
    }
}

pub struct BodyBuilder {
    body: Body,
    /// For each id handed out by [`Self::new_block`], its place in the layout once it is started.
    layout: Table<BlockId, Option<BlockId>>,
    /// The operations of the block being filled.
    operations: Vec<Operation>,
    is_open: bool,
}

impl BodyBuilder {
    /// Starts a function at `span`, with a prologue that stores each argument in its local.
    /// The parameters are the first locals, in order. An aggregate arrives as its address.
    pub fn new(span: Option<Span>, types: &Types, parameters: Vec<Parameter>) -> Self {
        let mut this = Self {
            body: Body::default(),
            layout: Table::default(),
            operations: Vec::new(),
            is_open: false,
        };
        this.body.scopes.push(Scope { parent: None, span });
        let entry = this.new_block();
        this.start(entry);
        for parameter in &parameters {
            this.body.temps.push(types.scalar(parameter.passed_as).unwrap_or(Scalar::Pointer));
        }
        for (index, parameter) in parameters.into_iter().enumerate() {
            this.receive(types, parameter.local, Operand::Temp(Temp::new(index)));
        }
        this
    }

    fn receive(&mut self, types: &Types, local: Local, mut argument: Operand) {
        let ty = local.ty;
        let local = self.body.locals.push(local);
        let Some(scalar) = types.slot_scalar(ty) else {
            let layout = types.layout(ty).expect("a parameter has a complete type");
            let to = self.value(Origin::Prologue, Scalar::Pointer, Op::AddressOf(local));
            let copy = Op::Copy { to, from: argument, layout: layout.into(), is_volatile: false };
            return self.effect(Origin::Prologue, copy);
        };
        if self.scalar(argument) != scalar {
            let narrow = Op::Convert(Signedness::Signed, argument);
            argument = self.value(Origin::Prologue, scalar, narrow);
        }
        self.store(Origin::Prologue, Place::Local(local), argument);
    }

    pub fn new_scope(&mut self, parent: ScopeId, span: Span) -> ScopeId {
        self.body.scopes.push(Scope { parent: Some(parent), span: Some(span) })
    }

    pub fn new_local(&mut self, ty: TypeId, variable: Option<Variable>) -> LocalId {
        self.body.locals.push(Local { ty, variable, align: None })
    }

    pub fn local_mut(&mut self, local: LocalId) -> &mut Local {
        &mut self.body.locals[local]
    }

    pub fn add_label(&mut self, label: Label) {
        self.body.labels.push(label);
    }

    /// Lets the address of `block` be taken. Ids are given out in order.
    pub fn add_landing(&mut self, block: BlockId) -> LandingId {
        self.body.landings.push(block)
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

    /// The block that was terminated last, by its place in the layout.
    pub fn last_block(&self) -> BlockId {
        BlockId::new(self.body.blocks.len() - 1)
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
        self.operations.push(operation);
    }

    /// Calls a function that takes and gives only scalars, and gives its result if it has one.
    pub fn call(
        &mut self,
        origin: Origin,
        module: &mut Module,
        function: FunctionId,
        values: &[Operand],
    ) -> Option<Operand> {
        let Signature { parameters, result, variadic, .. } = &module.functions[function].signature;
        let argument = |(index, &value): (usize, &Operand)| {
            let named = parameters.get(index).copied();
            Argument { ty: named.unwrap_or_else(|| module.types.holder(self.scalar(value))), value }
        };
        let call = Op::Call(Box::new(Call {
            callee: Operand::Function(function),
            arguments: values.iter().enumerate().map(argument).collect(),
            named: variadic.then_some(parameters.len()),
            result: *result,
            result_address: None,
        }));
        let Some(scalar) = module.types.scalar(*result) else {
            self.effect(origin, call);
            return None;
        };
        Some(self.value(origin, scalar, call))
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
                Terminator::ComputedGoto { targets, .. } => targets.iter_mut().for_each(renumber),
                Terminator::Return(_) | Terminator::Unreachable => {}
            }
        }
        self.body.labels.iter_mut().for_each(|label| renumber(&mut label.block));
        self.body.landings.values_mut().for_each(renumber);
        self.body
    }
}
