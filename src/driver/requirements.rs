//! What the source requires of its debug information.

pub fn requirements() {}
