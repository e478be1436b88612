//! Checks that a scalar variable is set before it is read. Each that may not be gets a flag.
//!
//! Taking a variable's address counts as setting it, since the pointer is not followed.

use rustc_hash::FxHashMap;

use super::*;
use crate::support::Table;

#[derive(Default)]
pub struct Flags {
    /// In the order of the variables.
    watched: Vec<LocalId>,
    flags: FxHashMap<LocalId, Flag>,
    /// The variables that the block at hand has set or checked.
    known: FxHashSet<LocalId>,
}

#[derive(Clone, Copy)]
struct Flag {
    /// Holds 1 once the variable is set.
    local: LocalId,
    /// A pointer from an earlier round of a loop may set the variable unseen, so it stays set.
    is_exposed: bool,
}

/// What a function does with one of its locals.
#[derive(Clone, Copy, Default)]
struct Uses {
    first_store: Option<BlockId>,
    may_be_unset: bool,
    is_read: bool,
    is_exposed: bool,
}

impl Flags {
    pub fn new(module: &mut Module, id: FunctionId, body: &mut Body) -> Self {
        let mut this = Self::default();
        // After a `longjmp` a flag could have an older value than its variable.
        if body.calls().any(|(callee, _)| module.functions[callee].behaviour.returns_twice) {
            return this;
        }
        let byte = module.types.intern(BYTE);
        let parameter_count = module.functions[id].signature.parameters.len();
        for (local, uses) in uses(body).iter().skip(parameter_count) {
            let Local { ty, ref variable, .. } = body.locals[local];
            let is_scalar_variable = variable.is_some() && module.types.scalar(ty).is_some();
            if is_scalar_variable && uses.is_read && uses.may_be_unset {
                let flag = body.locals.push(Local { ty: byte, variable: None, align: None });
                this.watched.push(local);
                this.flags.insert(local, Flag { local: flag, is_exposed: uses.is_exposed });
            }
        }
        this
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }
}

/// A variable with an initialiser is unset too where a jump has passed over that.
fn uses(body: &Body) -> Table<LocalId, Uses> {
    let dominators = Dominators::new(body);
    let reachable = body.reachable();
    let mut uses = body.locals.map(|_| Uses::default());
    for (id, block) in body.blocks.iter().filter(|&(id, _)| reachable[id]) {
        for operation in &block.operations {
            match operation.op {
                Op::Unset(local) => uses[local].may_be_unset = true,
                Op::AddressOf(local) => uses[local].is_exposed = true,
                Op::Store(Place::Local(local), _) => {
                    uses[local].first_store.get_or_insert(id);
                }
                Op::Load(Place::Local(local)) => {
                    let is_first = |store| store == id || dominators.dominates(store, id);
                    uses[local].is_read = true;
                    uses[local].may_be_unset |= !uses[local].first_store.is_some_and(is_first);
                }
                _ => {}
            }
        }
    }
    uses
}

/// `int n = n;` is the idiom that quiets gcc's warning. It neither reads `n` nor sets it.
pub fn is_self_copy(first: &Operation, second: &Operation) -> bool {
    match (&first.op, &second.op) {
        (&Op::Load(from @ Place::Local(_)), &Op::Store(to, Operand::Temp(value))) => {
            from == to && first.result == Some(value)
        }
        _ => false,
    }
}

impl Guard<'_> {
    pub(super) fn clear_flags(&mut self) {
        for variable in std::mem::take(&mut self.flags.watched) {
            self.set_flag(self.flags.flags[&variable], false);
        }
    }

    pub(super) fn check_read(&mut self, op: &Op) {
        let Op::Load(Place::Local(local)) = *op else { return };
        let Some(&flag) = self.flags.flags.get(&local) else { return };
        if !self.flags.known.insert(local) {
            return;
        }
        let state = self.value(Scalar::I8, Op::Load(Place::Local(flag.local)));
        let is_unset = self.compare(state, Predicate::Equal, Operand::Integer(Scalar::I8, 0));
        let variable = self.body.locals[local].variable.as_ref().expect("it has a flag");
        let line = self.sources.position(variable.span).line;
        let label = format!("`{}`, from line {line}, has no value yet", variable.name);
        let report = Report::new(Kind::Unset, "a variable is read before it is set");
        self.check(is_unset, report.label(&label));
    }

    pub(super) fn track_assignment(&mut self, op: &Op, block: BlockId) {
        let (Op::Store(Place::Local(local), _) | Op::AddressOf(local) | Op::Unset(local)) = *op
        else {
            return;
        };
        let Some(&flag) = self.flags.flags.get(&local) else { return };
        match op {
            // The entry runs once, just after every flag is cleared.
            Op::Unset(_) if flag.is_exposed || block == BlockId::ENTRY => {}
            Op::Unset(_) => {
                self.flags.known.remove(&local);
                self.set_flag(flag, false);
            }
            _ if self.flags.known.insert(local) => self.set_flag(flag, true),
            _ => {}
        }
    }

    fn set_flag(&mut self, flag: Flag, is_set: bool) {
        let state = Operand::Integer(Scalar::I8, is_set.into());
        self.effect(Op::Store(Place::Local(flag.local), state));
    }
}
