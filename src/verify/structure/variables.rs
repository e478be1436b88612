//! Variables lie where they can, and no two live ones share stack memory.

use std::collections::BTreeMap;

use gimli::constants::*;

use crate::verify::addresses;
use crate::verify::dwarf::{Compiler, Die, Language, Location, Storage, UnitView};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

/// Even at `-O0`, GCC lets variables this large share memory until they are first used.
const GCC_SHARES_FROM_BYTES: i64 = 32;

pub fn check(unit: UnitView, findings: &mut Findings) {
    for die in unit.dies().filter(|die| !die.flags.is_discarded) {
        let function = die.function().filter(|function| !function.code().is_empty());
        if die.flags.needs_frame_base
            && function.is_some_and(|function| !function.flags.has_frame_base)
        {
            let message =
                format!("`{}` uses DW_OP_fbreg, but its function has no frame base", die.label());
            findings.error(Rule::LocationExpression, die.site(), message);
        }
        match (die.location, function) {
            (Location::Single(Storage::Static(address)), _) if die.tag == DW_TAG_variable => {
                check_static(die, address, findings);
            }
            (Location::List(list), Some(function)) => {
                if let Some(address) = addresses::first_outside(function.code(), unit.ranges(list))
                {
                    let message = format!(
                        "`{}` has a location at {address:#x}, outside its function",
                        die.label()
                    );
                    findings.report(
                        Rule::LocationRange,
                        unit.producer.is_plain(),
                        die.site(),
                        message,
                    );
                }
            }
            _ => {}
        }
    }
    unit.functions().for_each(|function| check_slots(function, findings));
}

fn check_static(variable: Die, address: u64, findings: &mut Findings) {
    let elf = variable.unit.program.elf;
    let size = variable.value_size().map(|bits| bits / 8);
    if elf.is_tombstone(address, &elf.memory) || size == Some(0) {
        return;
    }
    let room = elf.symbols_at(address).iter().map(|symbol| symbol.size).max();
    let problem = match size.zip(room) {
        _ if addresses::find(&elf.memory, address).is_none() => {
            format!("is at {address:#x}, which is in no section")
        }
        Some((size, room)) if size > room => format!("has {size} bytes, but its symbol has {room}"),
        _ => return,
    };
    let is_certain = variable.unit.producer.is_plain() && size.is_some();
    findings.report(
        Rule::StaticAddress,
        is_certain,
        variable.site(),
        format!("`{}` {problem}", variable.label()),
    );
}

/// A variable that keeps one place in the frame throughout its scope.
#[derive(Clone, Copy)]
struct Slot<'a> {
    variable: Die<'a>,
    scope: Die<'a>,
    /// The function or inlined call that the variable belongs to.
    frame: Die<'a>,
    register: Option<u16>,
    start: i64,
    end: i64,
}

/// Walks the scopes from the outside in, keeping the slots of those that are open.
fn check_slots(function: Die, findings: &mut Findings) {
    let mut live: BTreeMap<(Option<u16>, i64), Slot> = BTreeMap::new();
    let mut opened: Vec<Slot> = Vec::new();
    let mut frames = vec![function];
    for scope in function.body().filter(|die| die.is_scope() && !die.code().is_empty()) {
        while let Some(closed) = opened.pop_if(|slot| !slot.scope.holds(scope)) {
            live.remove(&(closed.register, closed.start));
        }
        while frames.pop_if(|frame| !frame.holds(scope)).is_some() {}
        frames.extend((scope.tag == DW_TAG_inlined_subroutine).then_some(scope));
        let frame = frames[frames.len() - 1];
        for slot in scope.children().filter_map(|variable| Slot::of(variable, scope, frame)) {
            let before_end = live.range((slot.register, i64::MIN)..(slot.register, slot.end));
            match before_end.map(|(_, other)| other).next_back() {
                Some(other) if other.end > slot.start => report_clash(*other, slot, findings),
                _ => {
                    live.insert((slot.register, slot.start), slot);
                    opened.push(slot);
                }
            }
        }
    }
}

impl<'a> Slot<'a> {
    fn of(variable: Die<'a>, scope: Die<'a>, frame: Die<'a>) -> Option<Self> {
        let Location::Single(Storage::Stack { register, offset }) = variable.location else {
            return None;
        };
        if !variable.is_variable() || variable.flags.is_irregular || variable.is_artificial() {
            return None;
        }
        variable.name()?;
        let size =
            i64::try_from(variable.value_size()?.div_ceil(8)).ok().filter(|&size| size > 0)?;
        Some(Self {
            variable,
            scope,
            frame,
            register,
            start: offset,
            end: offset.checked_add(size)?,
        })
    }

    fn line(self) -> u32 {
        self.variable.declaration().map_or(0, |place| place.line)
    }
}

/// `outer` is in the same scope as `inner`, or in one around it.
fn report_clash(outer: Slot, inner: Slot, findings: &mut Findings) {
    let producer = &inner.variable.unit.producer;
    // An inlined call may work on its caller's memory in place.
    if outer.frame != inner.frame {
        return;
    }
    // A moved Rust value stays where it was, and the old name stays in scope.
    let is_move = (outer.start..outer.end).contains(&inner.start) && inner.end <= outer.end;
    if producer.language == Language::Rust && (is_move || producer.is_optimised) {
        return;
    }
    let is_large = |slot: Slot| slot.end - slot.start >= GCC_SHARES_FROM_BYTES;
    let may_share = match producer.compiler {
        Compiler::Kaleidoc => producer.is_optimised && inner.frame.tag != DW_TAG_subprogram,
        Compiler::Gcc if !producer.is_optimised => {
            is_large(outer) && is_large(inner) && outer.scope.tag != DW_TAG_subprogram
        }
        _ => producer.is_optimised,
    };
    // A variable declared after the inner block has ended is in scope there, but not yet live.
    if may_share && outer.scope != inner.scope && outer.line() > inner.line() {
        return;
    }
    let base =
        inner.register.map_or("the frame base".to_owned(), |number| format!("register {number}"));
    let message = format!(
        "`{}` ({}..{} from {base}) shares memory with `{}` ({}..{}), which is also in scope",
        inner.variable.label(),
        inner.start,
        inner.end,
        outer.variable.label(),
        outer.start,
        outer.end
    );
    findings.report(
        Rule::StackSlot,
        producer.is_plain() && !may_share,
        inner.variable.site(),
        message,
    );
}
