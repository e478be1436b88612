//! Initialisers (C17 6.7.9).

use super::*;

impl Parser<'_> {
    pub(super) fn initializer(&mut self) -> Parsed<Initializer> {
        if self.at(TokenKind::OpenBrace) {
            self.nested(Self::initializer_list).map(Initializer::List)
        } else {
            self.assignment().map(Initializer::Expression)
        }
    }

    pub(super) fn initializer_list(&mut self) -> Parsed<ListId> {
        let start = self.take().span;
        let mut items = Vec::new();
        if self.eat(TokenKind::CloseBrace) {
            self.note_since(Standard::C23, start, "empty initialisers");
        } else {
            self.braced_items(|this| {
                items.push((this.designators()?, this.initializer()?));
                Some(())
            })?;
        }
        Some(self.ast.lists.push(InitializerList { items, span: self.since(start) }))
    }

    /// GNU C also has the older forms `member: value` and `[index] value`.
    fn designators(&mut self) -> Parsed<Vec<Designator>> {
        if self.at(TokenKind::Identifier) && self.peek().kind == TokenKind::Colon {
            let member = self.identifier()?;
            self.note_extension(member.span, "designators with a colon");
            self.advance();
            return Some(vec![Designator::Member(member)]);
        }
        if matches!(self.token.kind, TokenKind::Dot | TokenKind::OpenBracket) {
            self.note_since(Standard::C99, self.token.span, "designators");
        }
        let mut designators = Vec::new();
        loop {
            if self.eat(TokenKind::Dot) {
                designators.push(Designator::Member(self.identifier()?));
            } else if self.eat(TokenKind::OpenBracket) {
                designators.push(Designator::Index(self.range()?));
                self.expect(TokenKind::CloseBracket)?;
            } else {
                break;
            }
        }
        match designators[..] {
            [] => {}
            [Designator::Index(_)] if !self.at(TokenKind::Equal) => {}
            _ => self.expect(TokenKind::Equal)?,
        }
        Some(designators)
    }

    /// A constant, or `first ... last`.
    pub(super) fn range(&mut self) -> Parsed<Range> {
        let first = self.conditional()?;
        let last = if self.eat(TokenKind::Ellipsis) { Some(self.conditional()?) } else { None };
        if last.is_some() {
            self.note_extension(self.ast.expressions[first].span, "ranges");
        }
        Some(Range { first, last })
    }
}
