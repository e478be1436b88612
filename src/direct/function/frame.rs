//! Lays out a frame. Offsets are from `rbp`, and the frame grows as its code is written.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Position;
use crate::backend::Job;
use crate::backend::storage::local_layout;
use crate::ir::{Body, Function, Intrinsic, Layout, LocalId, Op, Scalar, StackProtector};
use crate::support::Table;

/// What `rsp` is aligned to at a call, and so `rbp` too.
pub const STACK_ALIGN: u64 = 16;

/// Where a local is.
#[derive(Clone, Copy, Debug)]
pub enum Home {
    At(i32),
    /// It needs more alignment than the frame has, so this slot points at it.
    Behind(i32),
}

/// A local that the prologue must align.
pub struct Aligned {
    pub pointer: i32,
    /// It starts at the last aligned address up to here.
    pub latest: i32,
    pub align: u64,
}

pub struct Frame {
    size: u64,
    pub homes: Table<LocalId, Home>,
    pub aligned: Vec<Aligned>,
    /// The word that an overflowing array destroys first.
    pub canary: Option<i32>,
    /// Slots of 8 bytes and of 16, each with the last position that needs it.
    spills: [BinaryHeap<Reverse<(Position, i32)>>; 2],
    /// `setjmp` returns a second time, to temps that seem long dead by then.
    reuses_spills: bool,
}

impl Frame {
    pub fn new(job: Job, function: &Function, body: &Body) -> Self {
        let returns_twice = |(callee, _)| job.module.functions[callee].behaviour.returns_twice;
        let mut this = Self {
            size: 0,
            homes: body.locals.map(|_| Home::At(0)),
            aligned: Vec::new(),
            canary: None,
            spills: Default::default(),
            reuses_spills: !body.calls().any(returns_twice),
        };
        this.canary = is_protected(job, function, body).then(|| this.add(Scalar::I64.layout()));
        // Scalars go near `rbp`, where their offsets fit in a byte. But with a canary they go below
        // the arrays, out of an overflow's way.
        let scalars_first = this.canary.is_none();
        for is_scalar in [scalars_first, !scalars_first] {
            for (id, local) in body.locals.iter() {
                if job.module.types.slot_scalar(local.ty).is_some() == is_scalar {
                    this.homes[id] = this.home(local_layout(job, local));
                }
            }
        }
        this
    }

    fn home(&mut self, layout: Layout) -> Home {
        if layout.align <= STACK_ALIGN {
            return Home::At(self.add(layout));
        }
        let pointer = self.add(Scalar::Pointer.layout());
        let latest = self.add_unaligned(layout);
        self.aligned.push(Aligned { pointer, latest, align: layout.align });
        Home::Behind(pointer)
    }

    /// A slot that nothing else ever uses. Its alignment is at most the stack's.
    pub fn add(&mut self, layout: Layout) -> i32 {
        // Even an empty object has an address of its own.
        let end = self.size.saturating_add(layout.size.max(1));
        self.size = end.checked_next_multiple_of(layout.align).unwrap_or(u64::MAX);
        (self.size as i32).wrapping_neg()
    }

    /// Room for an object of any alignment, which starts at the last aligned address up to the result.
    pub fn add_unaligned(&mut self, layout: Layout) -> i32 {
        let latest = self.add(Layout { align: STACK_ALIGN, ..layout });
        self.size = self.size.saturating_add(layout.align.saturating_sub(STACK_ALIGN));
        latest
    }

    /// A slot for `scalar` from the position `now` to `until`, in one block.
    pub fn spill_slot(&mut self, scalar: Scalar, now: Position, until: Position) -> i32 {
        let layout = if scalar.size() > 8 { scalar.layout() } else { Scalar::I64.layout() };
        let kind = usize::from(scalar.size() > 8);
        let offset = match self.spills[kind].peek() {
            Some(&Reverse((last, offset))) if last < now && self.reuses_spills => {
                self.spills[kind].pop();
                offset
            }
            _ => self.add(layout),
        };
        self.spills[kind].push(Reverse((until, offset)));
        offset
    }

    /// `None` if an offset cannot reach all of it.
    pub fn size(&self) -> Option<i32> {
        self.size.checked_next_multiple_of(STACK_ALIGN)?.try_into().ok()
    }
}

/// Both of the choosy protectors cover every function that has the address of part of its frame.
fn is_protected(job: Job, function: &Function, body: &Body) -> bool {
    let exposes_frame =
        |op: &Op| matches!(op, Op::AddressOf(_) | Op::Intrinsic(Intrinsic::Allocate { .. }, _));
    match job.module.settings.stack_protector {
        _ if function.behaviour.no_stack_protector => false,
        StackProtector::None => false,
        StackProtector::Basic | StackProtector::Strong => {
            body.operations().any(|operation| exposes_frame(&operation.op))
        }
        StackProtector::All => true,
    }
}
