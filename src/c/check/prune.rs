//! Takes out the `inline` functions that nothing uses. Headers hold many, and an unused one may
//! call what the program is not linked with.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Data, FunctionId, Global, Linkage, Module, Op, Operand, Symbol};

/// `inline` has each such function, and whether it may be made private if it is only called.
pub fn prune(module: &mut Module, inline: &FxHashMap<FunctionId, bool>) {
    let Uses { live, addressed, .. } = Uses::of(module, inline);
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if function.body.is_some() && !live.contains(&Symbol::Function(id)) {
            function.body = None;
            function.linkage = Linkage::External;
            module.types.mentioned.remove(&id);
        } else if function.linkage == Linkage::InlineOnly
            && inline.get(&id) == Some(&true)
            && !addressed.contains(&id)
        {
            function.linkage = Linkage::Internal;
            function.placement.visibility = Default::default();
        }
    }
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        if global.contents.is_some() && !live.contains(&Symbol::Global(id)) {
            global.contents = None;
            global.variable = None;
            global.linkage = Linkage::External;
        }
    }
}

#[derive(Default)]
struct Uses {
    live: FxHashSet<Symbol>,
    /// The functions that are used other than by calling them.
    addressed: FxHashSet<FunctionId>,
    pending: Vec<Symbol>,
}

impl Uses {
    fn of(module: &Module, inline: &FxHashMap<FunctionId, bool>) -> Uses {
        let mut uses = Uses::default();
        for (id, function) in module.functions.iter() {
            let is_optional = inline.contains_key(&id)
                && matches!(function.linkage, Linkage::Internal | Linkage::InlineOnly)
                && !function.placement.is_used
                && function.behaviour.constructor.or(function.behaviour.destructor).is_none();
            if !is_optional {
                uses.reach(Symbol::Function(id));
            }
        }
        // A `static` local lives as long as its function does, and what has no name while it is used.
        let mut statics: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, global) in module.globals.iter() {
            match global.variable.as_ref().map(|variable| variable.owner) {
                Some(Some((function, _))) => statics.entry(function).or_default().push(id),
                Some(None) => uses.reach(Symbol::Global(id)),
                None => {}
            }
        }
        module.aliases.iter().for_each(|alias| uses.take_address(alias.target));
        while let Some(symbol) = uses.pending.pop() {
            match symbol {
                Symbol::Global(id) => uses.in_global(&module.globals[id]),
                Symbol::Function(id) => {
                    statics
                        .get(&id)
                        .into_iter()
                        .flatten()
                        .for_each(|&it| uses.reach(Symbol::Global(it)));
                    uses.in_function(module, id);
                }
                Symbol::Landing(..) => {}
            }
        }
        uses
    }

    fn reach(&mut self, symbol: Symbol) {
        if self.live.insert(symbol) {
            self.pending.push(symbol);
        }
    }

    fn take_address(&mut self, symbol: Symbol) {
        if let Symbol::Function(id) = symbol {
            self.addressed.insert(id);
        }
        self.reach(symbol);
    }

    fn in_global(&mut self, global: &Global) {
        for piece in global.contents.iter().flatten() {
            if let Data::Address { symbol, .. } = piece.data {
                self.take_address(symbol);
            }
        }
    }

    fn in_function(&mut self, module: &Module, id: FunctionId) {
        for block in module.functions[id].body.iter().flat_map(|body| body.blocks.values()) {
            for operation in &block.operations {
                match operation.op {
                    Op::ThreadAddress(global) => self.reach(Symbol::Global(global)),
                    Op::Call(ref call) => {
                        match call.callee {
                            Operand::Function(callee) => self.reach(Symbol::Function(callee)),
                            other => self.in_operand(other),
                        }
                        call.arguments.iter().for_each(|argument| self.in_operand(argument.value));
                    }
                    ref op => op.operands().for_each(|operand| self.in_operand(operand)),
                }
            }
            block.terminator.operand().into_iter().for_each(|operand| self.in_operand(operand));
        }
    }

    fn in_operand(&mut self, operand: Operand) {
        match operand {
            Operand::Global(id) => self.take_address(Symbol::Global(id)),
            Operand::Function(id) => self.take_address(Symbol::Function(id)),
            _ => {}
        }
    }
}
