//! Gives parameters, variables and globals their storage, and frees it. This is where
//! Kaleidoscope's scopes are decided.

use super::lowerer::{Checked, Lowerer, Value};
use super::output::Output;
use super::place::Target;
use crate::ir::runtime::{Helper, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::{BindingId, VarBinding};
use crate::kaleidoscope::declarations::VariableId;
use crate::kaleidoscope::resolve::MAX_STACK_VARIABLE;
use crate::kaleidoscope::types::Ty;
use crate::source::{Sources, Span};
use crate::support::Id;

/// Where a parameter or a variable is.
#[derive(Clone, Copy)]
pub struct Slot {
    local: LocalId,
    /// The local holds only the address of the value.
    is_indirect: bool,
    /// The lengths that are known only at run time are in the locals from this one on.
    lengths: LocalId,
}

/// A block that frees a variable as an error passes.
pub struct Cleanup {
    block: BlockId,
    owner: BindingId,
    next: BlockId,
}

/// What a variable starts as.
struct Initial {
    lengths: Vec<Operand>,
    /// `None` for zeros.
    value: Option<Value>,
}

/// The parameters of `function`, hidden ones included, and the slot of each that is written.
pub fn parameters(
    checked: Checked,
    output: &mut Output,
    function: FunctionId,
    written: &[BindingId],
) -> (Vec<Parameter>, Vec<Slot>) {
    let types = &checked.declarations.types;
    let passed = output.module.functions[function].signature.parameters.clone();
    let mut locals: Vec<_> = passed
        .into_iter()
        .map(|ty| Local { ty, variable: None, align: None })
        .map(Parameter::from)
        .collect();
    let mut slots = Vec::with_capacity(written.len());
    let mut next_length = written.len();
    for (index, &binding) in written.iter().enumerate() {
        let ty = checked.resolution.binding_types[binding];
        let local = &mut locals[index].local;
        local.variable =
            Some(variable(checked.sources, checked.item.tree.bindings[binding], ScopeId::FUNCTION));
        slots.push(Slot {
            local: LocalId::new(index),
            is_indirect: ty.is_aggregate(),
            lengths: LocalId::new(next_length),
        });
        let open = next_length..next_length + types.open_lengths(ty);
        next_length = open.end;
        if !open.is_empty() {
            let lengths: Vec<_> =
                open.map(|it| Length::Local(function, LocalId::new(it))).collect();
            local.ty = output.type_with(types, ty, &lengths);
        }
    }
    (locals, slots)
}

fn variable(sources: &Sources, span: Span, scope: ScopeId) -> Variable {
    Variable { name: sources.text(span).to_owned(), span, scope }
}

impl Lowerer<'_> {
    pub(super) fn is_on_heap(&self, binding: BindingId) -> bool {
        let ty = self.found.binding_types[binding];
        ty.is_aggregate() && self.types.layout(ty).is_none_or(|it| it.size > MAX_STACK_VARIABLE)
    }

    fn slot(&self, binding: BindingId) -> Slot {
        self.slots[binding].expect("a variable is bound before it is used")
    }

    pub(super) fn local_target(&mut self, origin: Origin, binding: BindingId) -> Target {
        let slot = self.slot(binding);
        let ty = self.found.binding_types[binding];
        let place = Place::Local(slot.local);
        if !ty.is_aggregate() {
            return Target { place, base: ty, lengths: Vec::new() };
        }
        let address = if slot.is_indirect { Op::Load(place) } else { Op::AddressOf(slot.local) };
        let address = self.builder.value(origin, Scalar::Pointer, address);
        let lengths = self
            .lengths(origin, ty, |_, open| Place::Local(LocalId::new(slot.lengths.index() + open)));
        Target::at(address, self.types.base(ty), lengths)
    }

    pub(super) fn global_target(&mut self, origin: Origin, id: VariableId) -> Target {
        let ty = self.declarations.globals[id].ty;
        let global = Operand::Global(self.output.globals[&id]);
        if self.types.open_lengths(ty) == 0 {
            return self.fixed_target(global, ty);
        }
        let address = self.builder.value(origin, Scalar::Pointer, Op::Load(Place::at(global)));
        let lengths =
            self.lengths(origin, ty, |this, open| this.global_length(origin, global, open));
        Target::at(address, self.types.base(ty), lengths)
    }

    fn global_length(&mut self, origin: Origin, global: Operand, open: usize) -> Place {
        let word = Op::Offset {
            base: global,
            index: integer(1 + open as i64),
            stride: Scalar::I64.size(),
        };
        Place::at(self.builder.value(origin, Scalar::Pointer, word))
    }

    /// The lengths of an array. `holder` is asked for each that `ty` does not fix, counting from 0.
    fn lengths(
        &mut self,
        origin: Origin,
        ty: Ty,
        holder: impl Fn(&mut Self, usize) -> Place,
    ) -> Vec<Operand> {
        let types = self.types;
        let mut open = 0..;
        let length = |fixed: &Option<u64>| match fixed {
            Some(length) => integer(*length as i64),
            None => {
                let place = holder(self, open.next().expect("it has no end"));
                self.builder.value(origin, Scalar::I64, Op::Load(place))
            }
        };
        types.lengths(ty).iter().map(length).collect()
    }

    /// Those of `lengths` that `ty` does not fix.
    fn open_lengths(&self, ty: Ty, lengths: &[Operand]) -> Vec<Operand> {
        let pairs = lengths.iter().zip(self.types.lengths(ty));
        pairs.filter(|(_, fixed)| fixed.is_none()).map(|(&length, _)| length).collect()
    }

    /// Stops at a binding, and computes its lengths and its initialiser.
    fn initial(&mut self, binding: VarBinding) -> Initial {
        self.stop(binding.span);
        let ty = self.found.binding_types[binding.variable];
        let mut written = Vec::new();
        for (dimension, &fixed) in self.types.lengths(ty).iter().enumerate() {
            let annotation = self.tree.annotations.get(&binding.variable);
            written.push(match (fixed, annotation.and_then(|it| it.lengths[dimension])) {
                (Some(length), _) => Some(integer(length as i64)),
                (None, length) => length.map(|length| self.checked_length(length)),
            });
        }
        let Some(initialiser) = binding.initialiser else {
            return Initial { lengths: written.into_iter().flatten().collect(), value: None };
        };
        let value = self.value(initialiser, ty.as_value());
        let pairs = written.into_iter().zip(&value.lengths);
        let lengths: Vec<_> = pairs.map(|(written, &own)| written.unwrap_or(own)).collect();
        self.require_lengths(initialiser, &value.lengths, &lengths);
        Initial { lengths, value: Some(value) }
    }

    /// Stops at `binding`, sets the variable, and only then opens its scope, which ends with
    /// `extent`. So the initialiser sees an outer variable of that name, and so does the debugger.
    pub(super) fn bind(&mut self, binding: VarBinding, extent: Span) {
        let initial = self.initial(binding);
        self.open_scope(binding, initial, extent);
    }

    /// Like [`Self::bind`], for a variable whose value has been computed.
    pub(super) fn bind_to(&mut self, binding: VarBinding, value: Operand, extent: Span) {
        self.open_scope(
            binding,
            Initial { lengths: Vec::new(), value: Some(value.into()) },
            extent,
        );
    }

    fn open_scope(&mut self, binding: VarBinding, initial: Initial, extent: Span) {
        let origin = self.origin(binding.span);
        let ty = self.found.binding_types[binding.variable];
        let name = self.tree.bindings[binding.variable];
        let scope = self.builder.new_scope(self.scope, name.to(extent));
        let local =
            self.builder.new_local(TypeId::DOUBLE, Some(variable(self.sources, name, scope)));
        let is_indirect = self.is_on_heap(binding.variable);
        let slot = Slot { local, is_indirect, lengths: LocalId::new(local.index() + 1) };
        self.slots[binding.variable] = Some(slot);
        let mut holders = Vec::new();
        for length in self.open_lengths(ty, &initial.lengths) {
            let int = self.ir_type(Ty::Int);
            let holder = self.builder.new_local(int, None);
            self.builder.store(origin, Place::Local(holder), length);
            holders.push(Length::Local(self.function, holder));
        }
        self.builder.local_mut(local).ty = match (is_indirect, ty) {
            (true, Ty::Struct(_)) => self.output.passed_type(self.types, ty),
            _ => self.output.type_with(self.types, ty, &holders),
        };
        if is_indirect {
            self.make_on_heap(binding, initial, Place::Local(local));
            self.landings.push(None);
        } else {
            let target = self.local_target(origin, binding.variable);
            self.initialise(origin, &target, initial.value);
        }
        self.scope = scope;
    }

    fn initialise(&mut self, origin: Origin, target: &Target, value: Option<Value>) {
        match value {
            Some(value) => _ = self.write(origin, target, value),
            None => self.clear(origin, target),
        }
    }

    /// Makes the variable of `binding`, and leaves its address in `pointer`.
    fn make_on_heap(&mut self, binding: VarBinding, initial: Initial, pointer: Place) {
        let origin = self.origin(binding.span);
        let base = self.types.base(self.found.binding_types[binding.variable]);
        let count = initial.lengths.iter().copied().reduce(|product, length| {
            self.ask(Origin::Artificial, Helper::Product, &[product, length])
        });
        let size = integer(self.types.base_layout(base).size as i64);
        let address =
            self.ask(Origin::Artificial, Helper::Allocate, &[count.unwrap_or(integer(1)), size]);
        self.require_memory(binding.span, address, &initial.lengths);
        self.builder.store(origin, pointer, address);
        if let Some(value) = initial.value {
            self.write(origin, &Target::at(address, base, initial.lengths), value);
        }
    }

    /// Frees those of `bindings` that are on the heap, here and on the way out of an error.
    pub(super) fn release(&mut self, bindings: &[VarBinding]) {
        let variables = bindings.iter().rev().map(|binding| binding.variable);
        let owners: Vec<_> = variables.filter(|&variable| self.is_on_heap(variable)).collect();
        owners.iter().for_each(|&owner| self.free(owner));
        for owner in owners {
            if let Some(block) = self.landings.pop().expect("each has pushed one") {
                let next = self.landing();
                self.cleanups.push(Cleanup { block, owner, next });
            }
        }
    }

    /// Writes the [`Cleanup`]s from the `first` on. They go where no other code runs into them, so
    /// that they cut no statement in two.
    pub(super) fn write_cleanups(&mut self, first: usize) {
        for Cleanup { block, owner, next } in self.cleanups.split_off(first) {
            self.builder.start(block);
            self.free(owner);
            self.goto(next);
        }
    }

    fn free(&mut self, owner: BindingId) {
        let pointer = Op::Load(Place::Local(self.slot(owner).local));
        let address = self.scratch(Scalar::Pointer, pointer);
        self.perform(Helper::Release, &[address]);
    }

    /// Runs the binding of the global `id`.
    pub fn global(&mut self, binding: VarBinding, id: VariableId) {
        let origin = self.origin(binding.span);
        let ty = self.declarations.globals[id].ty;
        let global = Operand::Global(self.output.globals[&id]);
        let initial = self.initial(binding);
        let open = self.open_lengths(ty, &initial.lengths);
        if open.is_empty() {
            return self.initialise(origin, &self.fixed_target(global, ty), initial.value);
        }
        // Until it has its lengths, every index is out of range.
        self.make_on_heap(binding, initial, Place::at(global));
        for (index, length) in open.into_iter().enumerate() {
            let holder = self.global_length(origin, global, index);
            self.builder.store(origin, holder, length);
        }
    }
}
