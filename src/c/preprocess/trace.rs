//! Remembers where each token that came out of a macro was spelt.
//!
//! Such a token's span is the outermost use, and its [`ExpansionId`] leads here. A replacement
//! reserves one id for each token of the macro's definition, so it costs one record however long
//! it is.

use std::num::NonZeroU32;
use std::ops::Range;

use super::macros::{MacroId, Macros};
use crate::source::{ExpansionId, Span};

/// The ids from here on are those of arguments.
const FIRST_ARGUMENT: u32 = 1 << 31;

/// How many macros a token is followed through. It bounds the cost of a message.
const MAX_STEPS: usize = 1000;

#[derive(Default)]
pub struct Trace {
    replacements: Vec<Replacement>,
    ids_used: u32,
    /// Where each token that a file gave to a macro as an argument was written.
    arguments: Vec<Span>,
}

struct Replacement {
    first_id: u32,
    of: MacroId,
    /// The expansion of the macro's name, if that came out of a macro too.
    name: Option<ExpansionId>,
}

/// The ids of one replacement's tokens.
pub struct Numbering {
    /// `None` once the ids have run out.
    first_id: Option<NonZeroU32>,
    first_element: usize,
}

impl Numbering {
    #[inline]
    pub fn of(&self, element: usize) -> Option<ExpansionId> {
        Some(ExpansionId(self.first_id?.saturating_add((element - self.first_element) as u32)))
    }
}

/// A place where a token, or the name of a macro that led to it, was spelt.
pub struct Step {
    pub span: Span,
    /// The macro whose definition that is in; `None` for an argument.
    pub within: Option<MacroId>,
}

impl Trace {
    pub fn replacement(
        &mut self,
        of: MacroId,
        elements: Range<usize>,
        name: Option<ExpansionId>,
    ) -> Numbering {
        let first_id = self.ids_used + 1;
        let first_element = elements.start;
        if elements.is_empty() || first_id as usize + elements.len() >= FIRST_ARGUMENT as usize {
            return Numbering { first_id: None, first_element };
        }
        self.ids_used += elements.len() as u32;
        self.replacements.push(Replacement { first_id, of, name });
        Numbering { first_id: NonZeroU32::new(first_id), first_element }
    }

    pub fn argument(&mut self, written: Span) -> Option<ExpansionId> {
        let id = FIRST_ARGUMENT.checked_add(self.arguments.len() as u32)?;
        self.arguments.push(written);
        NonZeroU32::new(id).map(ExpansionId)
    }

    /// The way from where the token at `span` was spelt to the outermost use, which is left out.
    pub fn steps(&self, span: Span, macros: &Macros) -> impl Iterator<Item = Step> {
        let mut next = span.expansion;
        let steps = std::iter::from_fn(move || {
            let id = next.take()?.0.get();
            if let Some(index) = id.checked_sub(FIRST_ARGUMENT) {
                return Some(Step { span: self.arguments[index as usize], within: None });
            }
            let later = self.replacements.partition_point(|it| it.first_id <= id);
            let Replacement { first_id, of, name } = self.replacements[later - 1];
            next = name;
            let element = macros[of].replacement.start + (id - first_id) as usize;
            Some(Step { span: macros.elements[element].token.span, within: Some(of) })
        });
        steps.take(MAX_STEPS)
    }

    /// What the file has for the token at `span`: the token itself, or a macro that led to it.
    pub fn written(&self, span: Span, macros: &Macros) -> Span {
        let argument = self.steps(span, macros).find(|step| step.within.is_none());
        argument.map_or(Span { expansion: None, ..span }, |step| step.span)
    }
}
