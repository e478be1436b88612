//! Statements (C17 6.8).

use super::*;

impl Parser<'_> {
    fn add_statement(&mut self, start: Span, kind: StatementKind) -> StatementId {
        self.ast.statements.push(Statement { kind, span: self.since(start) })
    }

    /// `{ ... }`, in a scope that the caller has opened.
    pub(super) fn block(&mut self) -> Block {
        let opening = self.take().span;
        let mut items = Vec::new();
        while !self.at(TokenKind::CloseBrace) && !self.at(TokenKind::End) {
            match self.block_item() {
                Some(item) => {
                    self.note_late_declaration(items.last().copied(), item);
                    items.push(item);
                }
                None => self.recover(),
            }
        }
        if !self.eat(TokenKind::CloseBrace) && !self.has_lost_brace {
            let message = "expected `}`, found the end of the file";
            let error = Diagnostic::error("syntax", self.previous, message);
            self.fail::<()>(error.related(opening, "this block is never closed"));
        }
        Block { items, opening, closing: self.previous }
    }

    fn note_late_declaration(&mut self, previous: Option<StatementId>, item: StatementId) {
        let declares = |id: StatementId| {
            matches!(
                self.ast.statements[id].kind,
                StatementKind::Declaration(_) | StatementKind::LocalLabels(_)
            )
        };
        if self.dialect().standard == Standard::C89
            && declares(item)
            && !previous.is_none_or(declares)
        {
            self.note_extension(self.ast.statements[item].span, "declarations after statements");
        }
    }

    fn block_item(&mut self) -> Parsed<StatementId> {
        let start = self.token.span;
        let kind = if self.attributes_stand_alone()? {
            StatementKind::Empty
        } else if self.starts_declaration() {
            StatementKind::Declaration(self.declaration()?)
        } else {
            return self.statement();
        };
        Some(self.add_statement(start, kind))
    }

    pub(super) fn statement(&mut self) -> Parsed<StatementId> {
        let start = self.token.span;
        let starts_label = self.starts_label();
        let kind = match self.token.kind {
            TokenKind::OpenBrace => {
                StatementKind::Block(self.nested(|this| Some(this.scoped(Self::block)))?)
            }
            TokenKind::If => self.scoped(Self::if_statement)?,
            TokenKind::Switch | TokenKind::While => self.scoped(Self::switch_or_while)?,
            TokenKind::Do => self.scoped(Self::do_statement)?,
            TokenKind::For => self.scoped(Self::for_statement)?,
            _ if starts_label => self.labeled()?,
            _ => {
                let kind = self.simple_statement()?;
                self.expect_semicolon()?;
                kind
            }
        };
        Some(self.add_statement(start, kind))
    }

    /// A statement that ends in a semicolon, without it.
    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        Some(if self.at(TokenKind::Semicolon) {
            StatementKind::Empty
        } else if self.eat(TokenKind::Break) {
            StatementKind::Break
        } else if self.eat(TokenKind::Continue) {
            StatementKind::Continue
        } else if self.eat(TokenKind::Return) {
            StatementKind::Return(self.optional_expression(TokenKind::Semicolon)?)
        } else if self.eat(TokenKind::Goto) {
            match self.eat(TokenKind::Star) {
                true => StatementKind::ComputedGoto(self.expression()?),
                false => StatementKind::Goto(self.identifier()?),
            }
        } else if self.at(TokenKind::Asm) {
            StatementKind::Assembly(Box::new(self.assembly()?))
        } else if self.eat(TokenKind::Label) {
            let mut labels = vec![self.identifier()?];
            while self.eat(TokenKind::Comma) {
                labels.push(self.identifier()?);
            }
            StatementKind::LocalLabels(labels)
        } else {
            StatementKind::Expression(self.expression()?)
        })
    }

    fn optional_expression(&mut self, end: TokenKind) -> Parsed<Option<ExpressionId>> {
        if self.at(end) { Some(None) } else { self.expression().map(Some) }
    }

    /// The statement that another controls. An error in it does not spoil the outer one.
    pub(super) fn body(&mut self) -> Parsed<StatementId> {
        if self.at(TokenKind::OpenBrace) {
            return self.statement();
        }
        let start = self.token.span;
        let body = self.nested(Self::statement_not_declaration).unwrap_or_else(|| {
            self.recover();
            self.add_statement(start, StatementKind::Empty)
        });
        Some(body)
    }

    fn statement_not_declaration(&mut self) -> Parsed<StatementId> {
        let start = self.token.span;
        if self.attributes_stand_alone()? {
            return Some(self.add_statement(start, StatementKind::Empty));
        }
        if self.starts_declaration() {
            let message = "expected a statement, found a declaration";
            let error = Diagnostic::error("syntax", self.token.span, message);
            self.report(
                error.help("put the declaration in braces, or an empty statement before it"),
            );
        } else if self.at(TokenKind::CloseBrace) {
            return self.expected("a statement");
        }
        self.block_item()
    }

    /// Parses up to and including a `)`. After an error, the body that follows is still worth reading.
    fn header<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.expect(TokenKind::OpenParen)?;
        let parsed = parse(self).filter(|_| self.expect(TokenKind::CloseParen).is_some());
        if parsed.is_none() && !self.token.starts_line {
            self.recover_to_closing_parenthesis();
            // It may have closed an inner parenthesis only.
            while self.eat(TokenKind::CloseParen) {}
        }
        Some(parsed)
    }

    fn condition(&mut self) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let condition = self.header(Self::expression)?;
        Some(condition.unwrap_or_else(|| self.add_expression(start, ExpressionKind::Invalid)))
    }

    /// A condition that is tested for truth.
    fn test(&mut self) -> Parsed<ExpressionId> {
        self.condition().inspect(|&condition| self.check_condition(condition))
    }

    fn if_statement(&mut self) -> Parsed<StatementKind> {
        let mut arms = Vec::new();
        loop {
            let keyword = self.take();
            arms.push((self.test()?, self.guarded_body(keyword)?));
            let keyword = self.token;
            if !self.eat(TokenKind::Else) {
                return Some(StatementKind::If { arms, otherwise: None });
            }
            if !self.at(TokenKind::If) {
                let otherwise = Some(self.guarded_body(keyword)?);
                return Some(StatementKind::If { arms, otherwise });
            }
        }
    }

    fn switch_or_while(&mut self) -> Parsed<StatementKind> {
        let keyword = self.take();
        Some(match keyword.kind {
            TokenKind::Switch => {
                StatementKind::Switch { value: self.condition()?, body: self.body()? }
            }
            _ => {
                StatementKind::While { condition: self.test()?, body: self.guarded_body(keyword)? }
            }
        })
    }

    fn do_statement(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let body = self.body()?;
        if !self.eat(TokenKind::While) {
            return self.expected("`while`");
        }
        let condition = self.test()?;
        self.expect_semicolon().map(|()| StatementKind::DoWhile { body, condition })
    }

    fn for_statement(&mut self) -> Parsed<StatementKind> {
        let keyword = self.take();
        let clauses = self.header(|this| {
            let start = this.token.span;
            let first = if this.attributes_stand_alone()? {
                StatementKind::Empty
            } else if this.starts_declaration() {
                StatementKind::Declaration(this.declaration()?)
            } else {
                let expression = this.optional_expression(TokenKind::Semicolon)?;
                this.expect(TokenKind::Semicolon)?;
                expression.map_or(StatementKind::Empty, StatementKind::Expression)
            };
            let first = this.add_statement(start, first);
            let condition = this.optional_expression(TokenKind::Semicolon)?;
            condition.into_iter().for_each(|condition| this.check_condition(condition));
            this.expect(TokenKind::Semicolon)?;
            Some((first, condition, this.optional_expression(TokenKind::CloseParen)?))
        })?;
        let (start, condition, step) = clauses.unwrap_or_else(|| {
            self.excused.extend(self.scopes.innermost().map(|(name, _)| name));
            (self.add_statement(keyword.span, StatementKind::Empty), None, None)
        });
        Some(StatementKind::For { start, condition, step, body: self.guarded_body(keyword)? })
    }

    pub(super) fn starts_label(&mut self) -> bool {
        match self.token.kind {
            TokenKind::Case | TokenKind::Default => true,
            TokenKind::Identifier => self.peek().kind == TokenKind::Colon,
            _ => false,
        }
    }

    fn labeled(&mut self) -> Parsed<StatementKind> {
        let mut labels = Vec::new();
        while self.starts_label() {
            let Token { kind, name, span, .. } = self.take();
            labels.push(match kind {
                TokenKind::Case => Label::Case(self.range()?),
                TokenKind::Default => Label::Default(span),
                _ => Label::Named(Identifier { name, span }),
            });
            self.expect(TokenKind::Colon)?;
        }
        let start = self.previous;
        if self.at(TokenKind::CloseBrace) || self.starts_declaration() && !self.at_attributes() {
            self.note_since(Standard::C23, start, "labels with no statement");
        }
        // As in C23, a label may stand before a declaration or at the end of a block.
        let is_bare = self.attributes_stand_alone()?
            || self.starts_declaration()
            || self.at(TokenKind::CloseBrace);
        let body =
            if is_bare { self.add_statement(start, StatementKind::Empty) } else { self.body()? };
        Some(StatementKind::Labeled { labels, body })
    }
}
