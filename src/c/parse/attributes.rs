//! `__attribute__((...))`, `[[...]]` and `_Alignas`.

use super::*;
use crate::c::attribute::{AttributeKind, bare};
use crate::c::unsupported;

impl Parser<'_> {
    #[inline]
    pub(super) fn at_attributes(&mut self) -> bool {
        self.at(TokenKind::Attribute)
            || (self.at(TokenKind::OpenBracket) && self.peek().kind == TokenKind::OpenBracket)
    }

    /// Appends the attributes that stand here, if there are any.
    #[inline]
    pub(super) fn attributes(&mut self, found: &mut Vec<Attribute>) -> Parsed<()> {
        while self.at_attributes() {
            self.attribute_list(found)?;
        }
        Some(())
    }

    /// Reads attributes where none has any effect, as after a label.
    pub(super) fn idle_attributes(&mut self) -> Parsed<()> {
        self.attributes(&mut Vec::new())
    }

    pub(super) fn attribute_list(&mut self, found: &mut Vec<Attribute>) -> Parsed<()> {
        let (opening, closing) = match self.eat(TokenKind::Attribute) {
            true => (TokenKind::OpenParen, TokenKind::CloseParen),
            false => (TokenKind::OpenBracket, TokenKind::CloseBracket),
        };
        self.expect(opening)?;
        self.expect(opening)?;
        while !self.at(closing) {
            if !self.at(TokenKind::Comma) {
                found.extend(self.attribute()?);
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(closing)?;
        self.expect(closing)
    }

    /// Gives `None` for an attribute that has no effect on the program.
    fn attribute(&mut self) -> Parsed<Option<Attribute>> {
        let mut name = self.word()?;
        let mut is_foreign = false;
        if self.eat(TokenKind::Colon) {
            self.expect(TokenKind::Colon)?;
            is_foreign = !matches!(bare(&self.preprocessor.names[name.name]), "gnu" | "clang");
            name = self.word()?;
        }
        let spelling = &self.preprocessor.names[name.name];
        match AttributeKind::of(spelling).filter(|_| !is_foreign) {
            Some(AttributeKind::Advice) => {}
            Some(AttributeKind::Unsupported) => {
                let subject = format!("the attribute `{}` is", bare(spelling));
                self.preprocessor.report(unsupported(name.span, &subject));
            }
            Some(kind) => {
                let arguments = self.attribute_arguments(kind)?;
                return Some(Some(Attribute { kind, name, arguments }));
            }
            None => {
                let message =
                    format!("the unknown attribute `{}` is ignored", abbreviate(spelling));
                let warning = Diagnostic::warning("ignored-attribute", name.span, message);
                self.preprocessor.report(warning.switch("attributes"));
            }
        }
        self.skip_parenthesized().map(|()| None)
    }

    /// An identifier or a keyword, as in `__attribute__((const))`.
    fn word(&mut self) -> Parsed<Identifier> {
        if !self.token.kind.is_word() {
            return self.expected("the name of an attribute");
        }
        let Token { name, span, .. } = self.take();
        Some(Identifier { name, span })
    }

    fn attribute_arguments(&mut self, kind: AttributeKind) -> Parsed<Box<[ExpressionId]>> {
        if !self.at(TokenKind::OpenParen) {
            return Some(Box::default());
        }
        if !matches!(kind, AttributeKind::Mode | AttributeKind::Format) {
            return self.nested(Self::arguments);
        }
        // A mode or a kind of format is a bare word, even if a typedef has the same name.
        self.advance();
        let word = self.identifier()?;
        let mut arguments = vec![self.add_expression(word.span, ExpressionKind::Name(word.name))];
        while kind == AttributeKind::Format && self.eat(TokenKind::Comma) {
            arguments.push(self.nested(Self::assignment)?);
        }
        self.expect(TokenKind::CloseParen).map(|()| arguments.into())
    }

    fn skip_parenthesized(&mut self) -> Parsed<()> {
        let mut depth = usize::from(self.eat(TokenKind::OpenParen));
        while depth > 0 {
            match self.token.kind {
                TokenKind::End | TokenKind::Semicolon => {
                    return self.missing(TokenKind::CloseParen);
                }
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            self.advance();
        }
        Some(())
    }

    pub(super) fn alignment_specifier(&mut self) -> Parsed<Attribute> {
        let Token { name, span, .. } = self.take();
        let argument = match self.type_or_expression()? {
            TypeOrValue::Value(expression) => expression,
            ty => self.add_expression(span, ExpressionKind::AlignOf(ty)),
        };
        let name = Identifier { name, span };
        Some(Attribute { kind: AttributeKind::Alignas, name, arguments: [argument].into() })
    }
}
