//! The pragmas that change what a program means.

use crate::c::ast::Identifier;
use crate::ir::Visibility;

/// What the pragmas read so far ask of the later stages.
#[derive(Default)]
pub struct Pragmas {
    /// `#pragma pack`: the greatest alignment of a member, in bytes.
    pub pack: Option<u64>,
    /// `#pragma GCC visibility`.
    pub visibility: Option<Visibility>,
    pub symbols: Vec<SymbolPragma>,
}

#[derive(Clone, Copy)]
pub enum SymbolPragma {
    /// `#pragma weak name`, or `#pragma weak name = target`.
    Weak { name: Identifier, target: Option<Identifier> },
    /// `#pragma redefine_extname name symbol`.
    Rename { name: Identifier, symbol: Identifier },
}
