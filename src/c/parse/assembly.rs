//! GNU C's `asm`: as a statement, outside a function, and as the symbol of a declaration.

use super::*;
use crate::c::unsupported;

impl Parser<'_> {
    /// `asm("text")`.
    pub(super) fn simple_assembly(&mut self) -> Parsed<ExpressionId> {
        self.advance();
        self.expect(TokenKind::OpenParen)?;
        let text = self.string()?;
        self.expect(TokenKind::CloseParen).map(|()| text)
    }

    /// An `asm` statement, without its semicolon.
    pub(super) fn assembly(&mut self) -> Parsed<Assembly> {
        self.advance();
        let mut is_volatile = false;
        loop {
            match self.token.kind {
                TokenKind::Volatile => is_volatile = true,
                TokenKind::Inline => {}
                TokenKind::Goto => return self.fail(unsupported(self.token.span, "`asm goto` is")),
                _ => break,
            }
            self.advance();
        }
        self.expect(TokenKind::OpenParen)?;
        let assembly = Assembly {
            template: self.string()?,
            is_volatile,
            is_extended: self.at(TokenKind::Colon),
            outputs: self.assembly_section(Self::assembly_operand)?,
            inputs: self.assembly_section(Self::assembly_operand)?,
            clobbers: self.assembly_section(Self::string)?,
        };
        self.expect(TokenKind::CloseParen).map(|()| assembly)
    }

    /// A colon and the list after it, either of which may be missing.
    fn assembly_section<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        let mut has_more = self.eat(TokenKind::Colon)
            && !matches!(self.token.kind, TokenKind::Colon | TokenKind::CloseParen);
        while has_more {
            items.push(item(self)?);
            has_more = self.eat(TokenKind::Comma);
        }
        Some(items)
    }

    fn assembly_operand(&mut self) -> Parsed<AssemblyOperand> {
        let mut name = None;
        if self.eat(TokenKind::OpenBracket) {
            name = Some(self.identifier()?);
            self.expect(TokenKind::CloseBracket)?;
        }
        let constraint = self.string()?;
        self.expect(TokenKind::OpenParen)?;
        let value = self.nested(Self::expression)?;
        self.expect(TokenKind::CloseParen).map(|()| AssemblyOperand { name, constraint, value })
    }
}
