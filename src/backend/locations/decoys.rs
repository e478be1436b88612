//! Keeps lldb's breakpoint from firing twice in one statement.
//!
//! lldb puts a breakpoint on a line's first row in each lexical block. A macro's own variables open
//! blocks within one statement:
//!
//! ```c
//! #define SWAP(a, b) do { int t = a; note(t); a = b; b = t; } while (0)
//! ```
//!
//! The call must be in the scope of `t`, for a backtrace to show that. So a silent row goes before
//! it, and takes that block's breakpoint to an address that is never reached.

use rustc_hash::FxHashSet;

use super::follow::row_start;
use super::{Line, Location, Plan, Preface};
use crate::ir::{Body, Op};
use crate::source::Sources;

pub fn place(sources: &Sources, body: &Body, plan: &mut Plan) {
    let mut line = None;
    // The scopes that have a row on that line.
    let mut scopes = FxHashSet::default();
    for (block, steps) in body.blocks.values().zip(plan.values_mut()) {
        for (operation, step) in block.operations.iter().zip(steps) {
            let (Some(span), Location::At(_, scope)) = (row_start(operation), step.location) else {
                continue;
            };
            let here = Some(Line::of(sources, span));
            if matches!(operation.op, Op::Stop) {
                if std::mem::replace(&mut line, here) != here {
                    scopes.clear();
                }
                scopes.insert(scope);
            } else if here == line && scopes.insert(scope) {
                step.preface = Some(Preface::SilentRow(span, scope));
            }
        }
    }
}
