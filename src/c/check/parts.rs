//! What an initialiser has put where. A later designator can override any of it.

use std::collections::BTreeMap;

use crate::c::typed::NodeId;
use crate::ir::Data;

#[derive(Clone)]
pub enum Content {
    Value(NodeId),
    /// The value of a bit-field.
    Field(NodeId),
    Data(Data),
}

/// A stretch of an object, in bits.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub start: u64,
    pub length: u64,
}

impl Stretch {
    pub fn of_bytes(offset: u64, size: u64) -> Self {
        Self { start: offset.saturating_mul(8), length: size.saturating_mul(8) }
    }

    pub fn end(self) -> u64 {
        self.start.saturating_add(self.length)
    }
}

#[derive(Clone)]
pub struct Part {
    pub stretch: Stretch,
    pub content: Content,
}

/// The parts do not overlap, and none is empty.
#[derive(Default)]
pub struct Parts {
    by_start: BTreeMap<u64, Part>,
    /// No part reaches further.
    end: u64,
}

impl Parts {
    pub fn len(&self) -> usize {
        self.by_start.len()
    }

    pub fn insert(&mut self, stretch: Stretch, content: Content) {
        self.erase(stretch);
        if stretch.length > 0 {
            self.by_start.insert(stretch.start, Part { stretch, content });
            self.end = self.end.max(stretch.end());
        }
    }

    /// Forgets what earlier items put in a stretch.
    pub fn erase(&mut self, erased: Stretch) {
        while erased.start < self.end
            && erased.length > 0
            && let Some((&start, part)) = self.by_start.range(..erased.end()).next_back()
            && part.stretch.end() > erased.start
        {
            let end = part.stretch.end();
            // Only bytes can be overridden in part.
            let Some(Part { content: Content::Data(Data::Bytes(bytes)), .. }) =
                self.by_start.remove(&start)
            else {
                continue;
            };
            for (from, to) in [(start, erased.start), (erased.end(), end)] {
                let kept = (from - start).div_ceil(8)..to.saturating_sub(start) / 8;
                if !kept.is_empty() {
                    let stretch = Stretch::of_bytes(start / 8 + kept.start, kept.end - kept.start);
                    let bytes = bytes[kept.start as usize..kept.end as usize].to_vec();
                    let content = Content::Data(Data::Bytes(bytes));
                    self.by_start.insert(stretch.start, Part { stretch, content });
                }
            }
        }
    }

    /// The parts that start in a stretch.
    pub fn within(&mut self, stretch: Stretch) -> impl Iterator<Item = &mut Part> {
        self.by_start.range_mut(stretch.start..stretch.end()).map(|(_, part)| part)
    }

    pub fn into_sorted(self) -> impl Iterator<Item = Part> {
        self.by_start.into_values()
    }
}
