//! Lets a program use names that glibc's standard headers also use, unknown to its author.

use super::macros::{Macro, MacroId};
use super::{Preprocessor, Provenance, header_declaring};
use crate::c::token::{Token, TokenKind};

const TYPE_WORDS: [&str; 6] = ["char", "double", "float", "int", "long", "unsigned"];

/// Whether a macro asks the C library for another set of declarations, as `_GNU_SOURCE` does.
pub fn is_feature_test(name: &str) -> bool {
    name.starts_with('_') && name.ends_with("_SOURCE") && name != "_FORTIFY_SOURCE"
}

impl Preprocessor<'_> {
    /// As in `#define BIG_ENDIAN 1` after `<stdlib.h>`.
    pub(super) fn takes_over_macro(&self, earlier: MacroId, later: MacroId) -> bool {
        self.macros[earlier].provenance == Provenance::StandardHeader
            && self.macros[later].provenance == Provenance::Program
            && header_declaring(&self.names[self.macros[later].name]).is_none()
    }

    /// As in `#define y1 3` before `<math.h>`, which declares a function of that name.
    pub(super) fn would_break_standard_header(&self, id: MacroId) -> bool {
        use TokenKind::*;
        let Macro { name, provenance, .. } = self.macros[id];
        self.file.provenance == Provenance::StandardHeader
            && provenance == Provenance::Program
            && !self.file.lexer.in_directive
            && self.names[name].starts_with(|it: char| it.is_ascii_lowercase())
            && self.macros.tokens(id).any(|it| matches!(it.kind, Number | Character | String))
            && self.macros.tokens(id).all(|it| it.kind != Identifier)
    }

    /// As in `int isdigit(int c)` after `<ctype.h>`, where that is a macro too. `parenthesis` has
    /// just been read, and no argument of such a macro starts with a type.
    pub(super) fn starts_parameters(&mut self, id: MacroId, parenthesis: Token) -> bool {
        let Macro { name, provenance, .. } = self.macros[id];
        if provenance != Provenance::StandardHeader
            || self.file.provenance != Provenance::Program
            || parenthesis.from_macro
            || self.names[name].starts_with('_')
        {
            return false;
        }
        let next = self.file.lexer.clone().next(&mut self.names);
        TYPE_WORDS.contains(&next.spelling(&self.names))
    }
}
