//! Globals, structs, types, strings, and the parts of an array or a struct:
//!
//! ```text
//! type = name { "[" [ expr ] "]" }
//! ```

use super::*;
use crate::kaleidoscope::strings::{self, Mistake};

/// Each is an argument of its own when an array is passed, and debuggers nest a level for it.
const MAX_DIMENSIONS: usize = 16;

impl Parser<'_> {
    /// One binding of a `def var`. A broken one still declares its name.
    pub(super) fn global(&mut self, item: Span) -> Option<ItemKind> {
        let variable = self.binding("a variable's name");
        let variable = self.or_recover(variable, item)?;
        let name = self.tree.bindings[variable];
        let initialiser = self
            .annotate(variable)
            .and_then(|()| if self.eat(b'=') { self.expr().map(Some) } else { Ok(None) });
        let initialiser = self.or_recover(initialiser, item);
        let initialiser = initialiser.unwrap_or_else(|| Some(self.add(ExprKind::Error, name)));
        self.operators.declare_name(self.text(name));
        Some(ItemKind::Global(VarBinding { variable, initialiser, span: name.to(self.previous) }))
    }

    /// `def struct(x)` defines a function, so it takes a second name to start a struct.
    pub(super) fn struct_follows(&self) -> bool {
        self.text(self.token.span) == "struct"
            && self.lexer.clone().next_token().kind == TokenKind::Name
    }

    pub(super) fn structure(&mut self, item: Span) -> Option<ItemKind> {
        self.advance();
        let name = self.advance();
        self.operators.declare_name(self.text(name));
        let fields = self.parameters("field");
        Some(ItemKind::Struct { name, fields: self.or_recover(fields, item) })
    }

    pub(super) fn typed_binding(&mut self, what: &str) -> Parsed<BindingId> {
        let binding = self.binding(what)?;
        self.annotate(binding)?;
        Ok(binding)
    }

    fn annotate(&mut self, binding: BindingId) -> Parsed<()> {
        if let Some(annotation) = self.annotation()? {
            self.tree.annotations.insert(binding, annotation);
        }
        Ok(())
    }

    /// `[ ":" type ]`.
    pub(super) fn annotation(&mut self) -> Parsed<Option<Annotation>> {
        if !self.eat(b':') {
            return Ok(None);
        }
        let name = self.name("a type")?;
        let mut lengths = Vec::new();
        while self.eat(b'[') {
            let open = self.previous;
            if lengths.len() == MAX_DIMENSIONS {
                let message = format!("an array has at most {MAX_DIMENSIONS} dimensions");
                return self.fail(Diagnostic::error("too-many-dimensions", open, message));
            }
            lengths.push(if self.eat(b']') { None } else { Some(self.bracketed(open)?) });
        }
        Ok(Some(Annotation { name, lengths, span: name.to(self.previous) }))
    }

    /// The expression after the `[` at `open`, and the `]`.
    fn bracketed(&mut self, open: Span) -> Parsed<ExprId> {
        self.open_parentheses += 1;
        let expr = self.expr()?;
        self.expect(TokenKind::Punctuation(b']'), "`]`", open)?;
        self.open_parentheses -= 1;
        Ok(expr)
    }

    /// Any indices and fields after `whole`, which begins at `start`.
    pub(super) fn parts(&mut self, mut whole: ExprId, start: Span) -> Parsed<ExprId> {
        loop {
            let kind = match self.token.kind {
                TokenKind::Punctuation(b'.') => {
                    self.advance();
                    ExprKind::Field { object: whole, name: self.name("a field's name")? }
                }
                TokenKind::Punctuation(b'[') if !self.operators.starts(self.rest()) => {
                    let open = self.advance();
                    ExprKind::Index { array: whole, index: self.bracketed(open)? }
                }
                _ => return Ok(whole),
            };
            whole = self.add(kind, start.to(self.previous));
        }
    }

    pub(super) fn string(&mut self) -> Parsed<ExprKind> {
        let literal = strings::scan(self.rest());
        let whole = self.advance_over(literal.length);
        let Some((mistake, bytes)) = literal.mistake else { return Ok(ExprKind::String) };
        let at = |offset| whole.start + offset as u32;
        let span = Span::new(whole.file, at(bytes.start), at(bytes.end));
        let error = |message| Diagnostic::error("malformed-string", span, message);
        self.fail(match mistake {
            Mistake::Unclosed => error("this string is not closed")
                .help("a string ends on its line; write `\\n` for a line break"),
            Mistake::UnknownEscape => {
                error("unknown escape").help(r#"the escapes are `\n`, `\t`, `\r`, `\"` and `\\`"#)
            }
            Mistake::NotText => error("this is not UTF-8 text"),
        })
    }
}
