//! Where an instruction came from, as its location in the twin tells.

use crate::annotate::catalog::{Catalog, OperationId};
use crate::backend::locations::Style;
use crate::ir::Origin;

/// An operation, then the inlined call that it is in, then the call that that is in, and so on.
pub type Trail = Vec<OperationId>;

/// Where an instruction came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// Each operation of the trail has a span.
    Written(Trail),
    /// The same, but a pass has moved it or merged others into it. A debugger sees another line.
    Moved(Trail),
    /// It runs on entry, before the first statement.
    Entry,
    /// Our front end added it.
    Added,
    /// A `phi` that stands for several assignments.
    Join,
    /// It saves a register in the frame, or brings it back.
    Spill,
    /// A pass made, moved or merged it, and so gave it no location.
    Unlocated,
    /// The twin has no such instruction.
    #[default]
    Unknown,
}

impl Source {
    /// Reads a location of the twin: `MODULE:NUMBER:COLUMN`, with `@[ CALL ]` for each inlined
    /// call. With no column, or column 0, it names no operation.
    pub fn parse(catalog: &Catalog, location: &str) -> Self {
        let operation = |place: &str| {
            let (operation, _) = place.rsplit_once(':').filter(|&(_, column)| column != "0")?;
            let (module, number) = operation.split_once(':')?;
            catalog.operation(module.parse().ok()?, number.parse().ok()?)
        };
        let places = location.split_whitespace().filter(|word| word.contains(':'));
        let mut trail: Vec<_> = places.map(operation).collect();
        // What an inlined function does without a source of its own is part of the call.
        let is_written =
            |it: &Option<_>| it.is_some_and(|id| catalog.operations[id].span().is_some());
        let written = trail.iter().rev().take_while(|it| is_written(it)).count();
        match trail.last() {
            Some(&Some(id)) if written == trail.len() && has_no_line(catalog, id, location) => {
                Source::Moved(trail.into_iter().flatten().collect())
            }
            _ if written > 0 => {
                Source::Written(trail.drain(trail.len() - written..).flatten().collect())
            }
            Some(&Some(id)) if catalog.operations[id].origin == Origin::Prologue => Source::Entry,
            Some(Some(_)) => Source::Added,
            _ => Source::Unlocated,
        }
    }

    pub fn trail(&self) -> &[OperationId] {
        if let Source::Written(trail) | Source::Moved(trail) = self { trail } else { &[] }
    }

    /// What to say of an instruction that has no span.
    pub fn explanation(&self) -> Option<&'static str> {
        match self {
            Source::Written(_) | Source::Moved(_) => None,
            Source::Entry => Some("on entry"),
            Source::Added => Some("added by the compiler"),
            Source::Join => Some("paths join: each value is picked by the block that ran before"),
            Source::Spill => Some("a value is kept on the stack while its register is needed"),
            Source::Unlocated => {
                Some("made, moved or merged while compiling, so no one piece of source")
            }
            Source::Unknown => Some("source unknown: debug information changes this code"),
        }
    }
}

/// Whether the real build has lost the location of an instruction in the function of `outermost`.
/// Optimised code starts with a line for all that is written, and column 1 stands for line 0.
fn has_no_line(catalog: &Catalog, outermost: OperationId, location: &str) -> bool {
    let own = location.split_whitespace().find(|word| word.contains(':'));
    catalog.function_of(outermost).style == Style::Optimised
        && own.is_some_and(|place| place.ends_with(":1"))
}
