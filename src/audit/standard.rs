//! How much a build is held to. `docs/audit.md` says the same for users.

use crate::ir::OptLevel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standard {
    pub level: OptLevel,
    /// kaleidoc's whole promise, with no allowance for the habits of other compilers.
    pub is_strict: bool,
}

impl Standard {
    /// Whether a line may be skipped, a variable be unavailable, and the order change.
    pub fn allows_gaps(self) -> bool {
        !self.is_strict && self.level > OptLevel::Og
    }

    /// Whether a stop may come after its statement has taken effect.
    pub fn allows_late_stops(self) -> bool {
        !self.is_strict && self.level > OptLevel::O0
    }
}
