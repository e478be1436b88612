//! Expressions (C17 6.5).

use super::*;
use crate::c::gnu_extension;
use crate::c::refuse_library_name;
use crate::ir::BinaryOp;

impl Parser<'_> {
    #[inline]
    pub(super) fn add_expression(&mut self, start: Span, kind: ExpressionKind) -> ExpressionId {
        self.ast.expressions.push(Expression { kind, span: self.since(start) })
    }

    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let mut left = self.assignment()?;
        while self.eat(TokenKind::Comma) {
            let kind = ExpressionKind::Binary(BinaryOperator::Comma, left, self.assignment()?);
            left = self.add_expression(start, kind);
        }
        Some(left)
    }

    pub(super) fn assignment(&mut self) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let target = self.conditional()?;
        let op = match self.token.kind {
            TokenKind::Equal => None,
            TokenKind::PlusEqual => Some(BinaryOp::Add),
            TokenKind::MinusEqual => Some(BinaryOp::Subtract),
            TokenKind::StarEqual => Some(BinaryOp::Multiply),
            TokenKind::SlashEqual => Some(BinaryOp::Divide),
            TokenKind::PercentEqual => Some(BinaryOp::Remainder),
            TokenKind::AmpersandEqual => Some(BinaryOp::And),
            TokenKind::PipeEqual => Some(BinaryOp::Or),
            TokenKind::CaretEqual => Some(BinaryOp::Xor),
            TokenKind::ShiftLeftEqual => Some(BinaryOp::ShiftLeft),
            TokenKind::ShiftRightEqual => Some(BinaryOp::ShiftRight),
            _ => return Some(target),
        };
        self.advance();
        let value = self.nested(Self::assignment)?;
        Some(self.add_expression(start, ExpressionKind::Assign(op, target, value)))
    }

    pub(super) fn conditional(&mut self) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let condition = self.binary(0)?;
        if !self.eat(TokenKind::Question) {
            return Some(condition);
        }
        if self.at(TokenKind::Colon) {
            return self
                .fail(gnu_extension(self.token.span, "conditionals with no middle operand"));
        }
        let then = self.nested(Self::expression)?;
        self.expect(TokenKind::Colon)?;
        let otherwise = self.nested(Self::conditional)?;
        Some(self.add_expression(start, ExpressionKind::Conditional(condition, then, otherwise)))
    }

    fn binary(&mut self, weakest: u8) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let mut left = self.unary()?;
        while let Some((operator, precedence)) = BinaryOperator::of(self.token.kind)
            && precedence >= weakest
        {
            self.advance();
            let right = self.binary(precedence + 1)?;
            left = self.add_expression(start, ExpressionKind::Binary(operator, left, right));
        }
        Some(left)
    }

    /// A cast expression, in the standard's terms.
    #[inline]
    fn unary(&mut self) -> Parsed<ExpressionId> {
        let Token { name, span: start, from_macro, .. } = self.token;
        let kind = match self.token.kind {
            TokenKind::Identifier if !self.is_typedef(self.token) => ExpressionKind::Name(name),
            TokenKind::Number => ExpressionKind::Number { spelling: name, from_macro },
            TokenKind::Character => ExpressionKind::Character(name),
            TokenKind::OpenParen => return self.parenthesized(),
            _ => return self.prefixed(),
        };
        let primary = self.ast.expressions.push(Expression { kind, span: start });
        self.advance();
        self.postfix(start, primary)
    }

    fn prefixed(&mut self) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let operator = match self.token.kind {
            TokenKind::Plus => UnaryOperator::Plus,
            TokenKind::Minus => UnaryOperator::Minus,
            TokenKind::Tilde => UnaryOperator::Complement,
            TokenKind::Bang => UnaryOperator::Not,
            TokenKind::Star => UnaryOperator::Dereference,
            TokenKind::Ampersand => UnaryOperator::AddressOf,
            TokenKind::PlusPlus | TokenKind::MinusMinus => {
                let op = self.step_operator();
                let operand = self.nested(Self::unary)?;
                let kind = ExpressionKind::Step { op, is_postfix: false, operand };
                return Some(self.add_expression(start, kind));
            }
            TokenKind::Sizeof => return self.size_of(),
            TokenKind::Alignof => return self.align_of(),
            TokenKind::String => return self.string().and_then(|it| self.postfix(start, it)),
            TokenKind::Generic => {
                return self.nested(Self::generic).and_then(|it| self.postfix(start, it));
            }
            TokenKind::AndAnd => {
                // Otherwise it is an `&&` that lacks its left operand.
                let next = self.peek();
                return match next.kind == TokenKind::Identifier && !next.follows_space {
                    true => self.fail(gnu_extension(start, "addresses of labels")),
                    false => self.expected("an expression"),
                };
            }
            _ => return self.expected("an expression"),
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        Some(self.add_expression(start, ExpressionKind::Unary(operator, operand)))
    }

    fn step_operator(&mut self) -> BinaryOp {
        if self.take().kind == TokenKind::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract }
    }

    /// A cast, a compound literal or an expression in parentheses.
    fn parenthesized(&mut self) -> Parsed<ExpressionId> {
        let start = self.take().span;
        if self.at(TokenKind::OpenBrace) {
            let error = gnu_extension(start, "statement expressions");
            return self.fail(error);
        }
        if !self.starts_specifiers(self.token) {
            let inner = self.nested(Self::expression)?;
            self.expect(TokenKind::CloseParen)?;
            return self.postfix(start, inner);
        }
        let ty = self.closed_type_name()?;
        if self.at(TokenKind::OpenBrace) {
            return self.compound_literal(start, ty);
        }
        let operand = self.nested(Self::unary)?;
        Some(self.add_expression(start, ExpressionKind::Cast(ty, operand)))
    }

    fn closed_type_name(&mut self) -> Parsed<TypeName> {
        let ty = self.nested(Self::type_name)?;
        self.expect(TokenKind::CloseParen).map(|()| ty)
    }

    fn compound_literal(&mut self, start: Span, ty: TypeName) -> Parsed<ExpressionId> {
        let list = self.nested(Self::initializer_list)?;
        let literal = self.add_expression(start, ExpressionKind::CompoundLiteral(ty, list));
        self.postfix(start, literal)
    }

    fn size_of(&mut self) -> Parsed<ExpressionId> {
        let start = self.take().span;
        let next = self.peek();
        let kind = if self.at(TokenKind::OpenParen) && self.starts_specifiers(next) {
            let opening = self.take().span;
            let ty = self.closed_type_name()?;
            if self.at(TokenKind::OpenBrace) {
                ExpressionKind::SizeOfValue(self.compound_literal(opening, ty)?)
            } else {
                ExpressionKind::SizeOfType(ty)
            }
        } else {
            ExpressionKind::SizeOfValue(self.nested(Self::unary)?)
        };
        Some(self.add_expression(start, kind))
    }

    fn align_of(&mut self) -> Parsed<ExpressionId> {
        let start = self.take().span;
        self.expect(TokenKind::OpenParen)?;
        let ty = self.closed_type_name()?;
        Some(self.add_expression(start, ExpressionKind::AlignOf(ty)))
    }

    fn generic(&mut self) -> Parsed<ExpressionId> {
        let start = self.take().span;
        self.expect(TokenKind::OpenParen)?;
        let control = self.assignment()?;
        let mut associations = Vec::new();
        while associations.is_empty() || !self.eat(TokenKind::CloseParen) {
            self.expect(TokenKind::Comma)?;
            let ty = if self.eat(TokenKind::Default) { None } else { Some(self.type_name()?) };
            self.expect(TokenKind::Colon)?;
            associations.push((ty, self.assignment()?));
        }
        Some(self.add_expression(start, ExpressionKind::Generic(control, associations.into())))
    }

    pub(super) fn string(&mut self) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let mut parts = Vec::new();
        while self.at(TokenKind::String) {
            let Token { name, span, .. } = self.take();
            parts.push(Identifier { name, span });
        }
        if parts.is_empty() {
            return self.expected("a string literal");
        }
        Some(self.add_expression(start, ExpressionKind::String(parts.into())))
    }

    #[inline]
    fn postfix(&mut self, start: Span, operand: ExpressionId) -> Parsed<ExpressionId> {
        use TokenKind::*;
        match self.token.kind {
            OpenParen | OpenBracket | Dot | Arrow | PlusPlus | MinusMinus => {
                self.postfix_chain(start, operand)
            }
            _ => Some(operand),
        }
    }

    fn postfix_chain(&mut self, start: Span, mut operand: ExpressionId) -> Parsed<ExpressionId> {
        for length in 1.. {
            let kind = match self.token.kind {
                TokenKind::OpenParen => {
                    self.check_callee(operand)?;
                    ExpressionKind::Call(operand, self.nested(Self::arguments)?)
                }
                TokenKind::OpenBracket => {
                    self.advance();
                    let index = self.nested(Self::expression)?;
                    self.expect(TokenKind::CloseBracket)?;
                    ExpressionKind::Index(operand, index)
                }
                TokenKind::Dot | TokenKind::Arrow => {
                    let through_pointer = self.take().kind == TokenKind::Arrow;
                    let member = self.identifier()?.name;
                    ExpressionKind::Member { base: operand, member, through_pointer }
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    ExpressionKind::Step { op: self.step_operator(), is_postfix: true, operand }
                }
                _ => break,
            };
            self.check_depth(length)?;
            operand = self.add_expression(start, kind);
        }
        Some(operand)
    }

    /// Refuses a call before its arguments are read, since those of `offsetof` are no expressions.
    fn check_callee(&mut self, callee: ExpressionId) -> Parsed<()> {
        let Expression { ref kind, span } = self.ast.expressions[callee];
        if let ExpressionKind::Name(name) = *kind
            && self.scopes.get(name).is_none()
            && let Some(refusal) = refuse_library_name(&self.preprocessor.names[name], span)
        {
            return self.fail(refusal);
        }
        Some(())
    }

    fn arguments(&mut self) -> Parsed<Box<[ExpressionId]>> {
        self.advance();
        let mut arguments = Vec::new();
        if !self.at(TokenKind::CloseParen) {
            arguments.push(self.assignment()?);
            while self.eat(TokenKind::Comma) {
                arguments.push(self.assignment()?);
            }
        }
        self.expect(TokenKind::CloseParen).map(|()| arguments.into())
    }
}
