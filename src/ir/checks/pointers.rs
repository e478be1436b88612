//! Checks that no null pointer is followed.
//!
//! The pointer that counts is the one before any offset: `p->next` is not null when `p` is.

use super::*;
use crate::source::Span;
use crate::support::Table;

/// Where an address comes from.
#[derive(Clone, Copy)]
enum Root {
    /// It is inside an object that the compiler made.
    Sound,
    /// This pointer, which the source at this place gave.
    Pointer(Operand, Option<Span>),
}

pub struct Pointers {
    roots: Table<Temp, Root>,
    /// Those that the block at hand has checked.
    checked: FxHashSet<Temp>,
}

impl Pointers {
    pub fn new(body: &Body) -> Self {
        // An argument is used as it comes only if it is the address of an aggregate.
        let roots = body.temps.map(|_| Root::Sound);
        let mut this = Self { roots, checked: FxHashSet::default() };
        for operation in body.operations() {
            let Some(temp) = operation.result else { continue };
            this.roots[temp] = match (&operation.op, operation.origin) {
                (&Op::Offset { base, .. }, _) => this.root(base),
                (Op::AddressOf(_) | Op::ThreadAddress(_), _) => Root::Sound,
                (_, Origin::Source { span, .. }) => Root::Pointer(Operand::Temp(temp), Some(span)),
                _ => Root::Sound,
            };
        }
        this
    }

    fn root(&self, address: Operand) -> Root {
        match address {
            Operand::Temp(temp) => self.roots[temp],
            // The front end has folded `((struct pair *)0)->second` to a small number.
            Operand::Integer(_, 0..FIRST_PAGE_END) => Root::Pointer(NULL, None),
            _ => Root::Sound,
        }
    }

    pub fn forget(&mut self) {
        self.checked.clear();
    }
}

const NULL: Operand = Operand::Integer(Scalar::Pointer, 0);
const FIRST_PAGE_END: i64 = 4096;

impl Guard<'_> {
    pub(super) fn check_pointers(&mut self, op: &Op) {
        const READ: &str = "read through a null pointer";
        const WRITE: &str = "write through a null pointer";
        if !self.kinds.has(Kind::Null) {
            return;
        }
        match *op {
            Op::Load(Place::Memory(from, _)) => self.check_pointer(from, READ),
            Op::Store(Place::Memory(to, _), _) | Op::Zero { to, .. } => {
                self.check_pointer(to, WRITE);
            }
            Op::Copy { to, from, .. } => {
                self.check_pointer(from, READ);
                self.check_pointer(to, WRITE);
            }
            Op::Intrinsic(
                Intrinsic::AtomicUpdate(..) | Intrinsic::CompareExchange { .. },
                ref operands,
            ) => self.check_pointer(operands[0], WRITE),
            Op::Call(ref call) => {
                self.check_pointer(call.callee, "call through a null pointer");
                for argument in &call.arguments {
                    if self.module.types.scalar(argument.ty).is_none() {
                        self.check_pointer(argument.value, READ);
                    }
                }
            }
            _ => {}
        }
    }

    /// An aggregate is returned by its address, and read from there.
    pub(super) fn check_returned_pointer(&mut self, value: Operand) {
        let result = self.module.functions[self.id].signature.result;
        if self.kinds.has(Kind::Null) && self.module.types.scalar(result).is_none() {
            self.check_pointer(value, "read through a null pointer");
        }
    }

    fn check_pointer(&mut self, address: Operand, title: &str) {
        let Root::Pointer(pointer, span) = self.pointers.root(address) else { return };
        if matches!(pointer, Operand::Temp(temp) if !self.pointers.checked.insert(temp)) {
            return;
        }
        let name = span.and_then(|span| sites::quote(self.sources, span));
        let label = format!("{} is null", name.as_deref().unwrap_or("the pointer"));
        let is_null = self.compare(pointer, Predicate::Equal, NULL);
        self.check(is_null, Report::new(Kind::Null, title).label(&label));
    }
}
