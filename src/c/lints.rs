//! The warnings of valid C that is probably a mistake, with gcc's names and groups.
//!
//! Those that are hardly ever wrong are shown unasked, as clang shows them.

use crate::diagnostic::Lint;

pub static ARRAY_BOUNDS: Lint = Lint::shown("array-bounds", &["all"]);
