//! How the code of one translation unit came out of macros, as plain data.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{ExpansionId, Span};

#[derive(Debug, Default)]
pub struct Expansions {
    /// What each use of a macro in a file became.
    pub texts: Vec<String>,
    pub tokens: FxHashMap<ExpansionId, ExpandedToken>,
}

#[derive(Debug)]
pub struct ExpandedToken {
    /// Which of the texts it is in.
    pub text: usize,
    /// Its bytes there. An argument that is used twice has those of the first use.
    pub range: Range<usize>,
    /// Where it was spelt, then where the macro with that spelling was named, and so on. The use in
    /// the file is left out.
    pub spellings: Vec<Spelling>,
}

#[derive(Debug)]
pub struct Spelling {
    pub span: Span,
    /// The macro whose definition that is in; `None` for an argument of the use in the file.
    pub within: Option<String>,
}
