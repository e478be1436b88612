//! Expressions (C17 6.5).

use super::*;
use crate::ir::BinaryOp;

impl Parser<'_> {
    #[inline]
    pub(super) fn add_expression(&mut self, start: Span, kind: ExpressionKind) -> ExpressionId {
        self.ast.expressions.push(Expression { kind, span: self.since(start) })
    }

    /// For an expression whose operator is not its first token.
    #[inline]
    fn add_operation(&mut self, start: Span, operator: Span, kind: ExpressionKind) -> ExpressionId {
        let mut span = self.since(start);
        if span.expansion.is_some() && self.preprocessor.options.keeps_expansions {
            span.expansion = operator.expansion.or(span.expansion);
        }
        self.ast.expressions.push(Expression { kind, span })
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
        let operator = self.take().span;
        let value = self.nested(Self::assignment)?;
        Some(self.add_operation(start, operator, ExpressionKind::Assign(op, target, value)))
    }

    pub(super) fn conditional(&mut self) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let condition = self.binary(0)?;
        let operator = self.token.span;
        if !self.eat(TokenKind::Question) {
            return Some(condition);
        }
        let then =
            if self.at(TokenKind::Colon) { None } else { Some(self.nested(Self::expression)?) };
        if then.is_none() {
            self.note_extension(self.token.span, "conditionals with no middle operand");
        }
        self.expect(TokenKind::Colon)?;
        let otherwise = self.nested(Self::conditional)?;
        let kind = ExpressionKind::Conditional(condition, then, otherwise);
        Some(self.add_operation(start, operator, kind))
    }

    fn binary(&mut self, weakest: u8) -> Parsed<ExpressionId> {
        let start = self.token.span;
        let mut left = self.unary()?;
        while let Some((operator, precedence)) = BinaryOperator::of(self.token.kind)
            && precedence >= weakest
        {
            let bare_left = self.bare(left);
            let sign = self.token.span;
            self.advance();
            let right = self.binary(precedence + 1)?;
            let bare_right = self.bare(right);
            if bare_left.is_some() || bare_right.is_some() {
                self.check_grouping(operator, [bare_left, bare_right]);
            }
            left = self.add_operation(start, sign, ExpressionKind::Binary(operator, left, right));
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
            TokenKind::True | TokenKind::False => ExpressionKind::Boolean(self.at(TokenKind::True)),
            TokenKind::Nullptr => ExpressionKind::NullPointer,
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
            TokenKind::Real => UnaryOperator::RealPart,
            TokenKind::Imaginary => UnaryOperator::ImaginaryPart,
            TokenKind::PlusPlus | TokenKind::MinusMinus => {
                let op = self.step_operator();
                let operand = self.nested(Self::unary)?;
                let kind = ExpressionKind::Step { op, is_postfix: false, operand };
                return Some(self.add_expression(start, kind));
            }
            TokenKind::Sizeof => return self.measure(ExpressionKind::SizeOf),
            TokenKind::Alignof => return self.measure(ExpressionKind::AlignOf),
            TokenKind::String => return self.string().and_then(|it| self.postfix(start, it)),
            TokenKind::Generic => return self.keyword_call(Self::generic),
            TokenKind::OffsetOf => return self.keyword_call(Self::offset_of),
            TokenKind::VaArg => return self.keyword_call(Self::next_argument),
            TokenKind::TypesCompatible => return self.keyword_call(Self::types_compatible),
            TokenKind::AndAnd => {
                self.advance();
                self.note_extension(start, "addresses of labels");
                let label = self.identifier()?;
                return Some(self.add_expression(start, ExpressionKind::LabelAddress(label)));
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
            self.note_extension(start, "statement expressions");
            // A syntax error in the block must not be taken to leave an initialiser's braces open.
            let unclosed_braces = std::mem::take(&mut self.unclosed_braces);
            let block = self.statement();
            self.unclosed_braces = unclosed_braces;
            self.expect(TokenKind::CloseParen)?;
            let whole = self.add_expression(start, ExpressionKind::Statements(block?));
            return self.postfix(start, whole);
        }
        if !self.starts_specifiers(self.token) {
            let inner = self.nested(Self::expression)?;
            self.expect(TokenKind::CloseParen)?;
            self.parenthesized = Some(inner);
            return self.postfix(start, inner);
        }
        let ty = self.closed_type_name()?;
        if self.at(TokenKind::OpenBrace) {
            return self.compound_literal(start, ty);
        }
        let operand = self.nested(Self::unary)?;
        Some(self.add_expression(start, ExpressionKind::Cast(ty, operand)))
    }

    pub(super) fn closed_type_name(&mut self) -> Parsed<TypeName> {
        let ty = self.nested(Self::type_name)?;
        self.expect(TokenKind::CloseParen).map(|()| ty)
    }

    fn compound_literal(&mut self, start: Span, ty: TypeName) -> Parsed<ExpressionId> {
        self.note_since(Standard::C99, start, "compound literals");
        let list = self.nested(Self::initializer_list)?;
        let literal = self.add_expression(start, ExpressionKind::CompoundLiteral(ty, list));
        self.postfix(start, literal)
    }

    /// `sizeof` or `_Alignof`.
    fn measure(&mut self, kind: fn(TypeOrValue) -> ExpressionKind) -> Parsed<ExpressionId> {
        let start = self.take().span;
        let operand = if self.at(TokenKind::OpenParen) && self.next_starts_specifiers() {
            let opening = self.take().span;
            let ty = self.closed_type_name()?;
            match self.at(TokenKind::OpenBrace) {
                true => TypeOrValue::Value(self.compound_literal(opening, ty)?),
                false => TypeOrValue::Type(ty),
            }
        } else {
            TypeOrValue::Value(self.nested(Self::unary)?)
        };
        Some(self.add_expression(start, kind(operand)))
    }

    /// A keyword that is written like a call. `operands` reads what is between the parentheses.
    fn keyword_call(
        &mut self,
        operands: fn(&mut Self) -> Parsed<ExpressionKind>,
    ) -> Parsed<ExpressionId> {
        let start = self.take().span;
        self.expect(TokenKind::OpenParen)?;
        let kind = self.nested(operands)?;
        self.expect(TokenKind::CloseParen)?;
        let whole = self.add_expression(start, kind);
        self.postfix(start, whole)
    }

    fn generic(&mut self) -> Parsed<ExpressionKind> {
        let control = self.assignment()?;
        let mut associations = Vec::new();
        while associations.is_empty() || !self.at(TokenKind::CloseParen) {
            self.expect(TokenKind::Comma)?;
            let ty = if self.eat(TokenKind::Default) { None } else { Some(self.type_name()?) };
            self.expect(TokenKind::Colon)?;
            associations.push((ty, self.assignment()?));
        }
        Some(ExpressionKind::Generic(control, associations.into()))
    }

    fn offset_of(&mut self) -> Parsed<ExpressionKind> {
        let ty = self.type_name()?;
        self.expect(TokenKind::Comma)?;
        let mut path = vec![Designator::Member(self.identifier()?)];
        loop {
            if self.eat(TokenKind::Dot) {
                path.push(Designator::Member(self.identifier()?));
            } else if self.eat(TokenKind::OpenBracket) {
                path.push(Designator::Index(Range { first: self.expression()?, last: None }));
                self.expect(TokenKind::CloseBracket)?;
            } else {
                return Some(ExpressionKind::OffsetOf(ty, path.into()));
            }
            self.check_depth(path.len())?;
        }
    }

    fn next_argument(&mut self) -> Parsed<ExpressionKind> {
        let list = self.assignment()?;
        self.expect(TokenKind::Comma)?;
        Some(ExpressionKind::NextArgument(list, self.type_name()?))
    }

    fn types_compatible(&mut self) -> Parsed<ExpressionKind> {
        let first = self.type_name()?;
        self.expect(TokenKind::Comma)?;
        Some(ExpressionKind::TypesCompatible(first, self.type_name()?))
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
            let operator = self.token.span;
            let kind = match self.token.kind {
                TokenKind::OpenParen => {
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
            operand = self.add_operation(start, operator, kind);
        }
        Some(operand)
    }

    pub(super) fn arguments(&mut self) -> Parsed<Box<[ExpressionId]>> {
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
