//! Expressions:
//!
//! ```text
//! expr    = unary { op unary }
//! unary   = op unary | primary { "[" expr "]" | "." name }
//! primary = number | string | name | name "(" [ expr { "," expr } ] ")" | "(" expr ")"
//!         | "if" expr "then" expr "else" expr
//!         | "for" name [ ":" type ] "=" expr "," expr [ "," expr ] "in" expr
//!         | "while" expr "in" expr
//!         | "try" expr "catch" name "in" expr
//!         | "var" binding { "," binding } "in" expr
//! binding = name [ ":" type ] [ "=" expr ]
//! ```

use super::*;
use crate::diagnostic::MAX_NESTING;
use crate::kaleidoscope::operators::{BinaryOperator, Builtin};
use crate::support::with_stack;

/// A binary operator that is next in the input, and its length. It is small enough to be returned
/// in a register, together with an expression.
type Upcoming = Option<(u8, BinaryOperator)>;

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<ExprId> {
        let (expr, _) = self.operands_above(0, false)?;
        Ok(expr)
    }

    /// Parses an operand and every operator that binds tighter than `floor`, and gives the
    /// operator that it stopped at. `=` also binds at `floor` when it follows another.
    fn operands_above(&mut self, floor: u8, after_assign: bool) -> Parsed<(ExprId, Upcoming)> {
        let start = self.token.span;
        let mut left = self.unary()?;
        let mut upcoming = self.upcoming_operator()?;
        while let Some((length, BinaryOperator { precedence, builtin })) = upcoming {
            let is_assign = builtin == Some(Builtin::Assign);
            if precedence <= floor && !(is_assign && after_assign) {
                break;
            }
            let operator = self.advance_over(length.into());
            let right;
            // Only a chain of `=` recurses further than there are precedences.
            (right, upcoming) = match is_assign {
                true => with_stack(|| self.operands_above(precedence, true))?,
                false => self.operands_above(precedence, false)?,
            };
            left = self
                .add(ExprKind::Binary { operator, builtin, left, right }, start.to(self.previous));
        }
        Ok((left, upcoming))
    }

    #[inline]
    fn upcoming_operator(&mut self) -> Parsed<Upcoming> {
        let TokenKind::Punctuation(first) = self.token.kind else { return Ok(None) };
        let operator = self.operators.binary_at(self.rest());
        // A unary operator ends the expression, and starts the next top-level one.
        let is_unary = || self.operators.unary_at(self.rest()).is_some();
        if operator.is_some_and(|(_, it)| it.builtin == Some(Builtin::Remainder)) && is_unary() {
            return Ok(None);
        }
        if operator.is_none() && !b"(),;]\"".contains(&first) && !is_unary() {
            return self.fail(self.unknown_operator("binary", "10 (a b)"));
        }
        Ok(operator.map(|(length, operator)| (length as u8, operator)))
    }

    /// Every kind of nesting passes through here.
    #[inline]
    fn unary(&mut self) -> Parsed<ExprId> {
        if self.nesting > MAX_NESTING {
            return self.fail(Diagnostic::too_deep(self.previous));
        }
        self.nesting += 1;
        let start = self.token.span;
        let mut expr = match self.token.kind {
            TokenKind::Number => {
                let span = self.advance();
                Ok(self.add(ExprKind::Number, span))
            }
            TokenKind::Name if self.soft_keyword().is_none() => self.variable_or_call(),
            _ => with_stack(|| self.nested()),
        };
        if let (&Ok(whole), TokenKind::Punctuation(b'[' | b'.')) = (&expr, self.token.kind) {
            expr = with_stack(|| self.parts(whole, start));
        }
        self.nesting -= 1;
        expr
    }

    fn nested(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        let kind = match self.token.kind {
            TokenKind::Punctuation(b'(') => return self.parenthesised(),
            TokenKind::Keyword(Keyword::If) => self.conditional()?,
            TokenKind::Keyword(Keyword::For) => ExprKind::For(self.for_loop()?),
            TokenKind::Keyword(Keyword::Var) => self.var()?,
            TokenKind::Name if self.soft_keyword() == Some("while") => self.while_loop()?,
            TokenKind::Name => ExprKind::Try(self.attempt()?),
            _ => match self.operators.unary_at(self.rest()) {
                Some(length) => {
                    let operator = self.advance_over(length);
                    ExprKind::Unary { operator, operand: self.unary()? }
                }
                None if self.token.kind == TokenKind::Punctuation(b'"') => self.string()?,
                None => return self.fail(self.missing_operand()),
            },
        };
        Ok(self.add(kind, start.to(self.previous)))
    }

    fn parenthesised(&mut self) -> Parsed<ExprId> {
        let open = self.open("`(`")?;
        let expr = self.expr()?;
        self.close(open, "`)`")?;
        Ok(expr)
    }

    fn variable_or_call(&mut self) -> Parsed<ExprId> {
        let name = self.advance();
        if self.token.kind != TokenKind::Punctuation(b'(') {
            return Ok(self.add(ExprKind::Variable, name));
        }
        let arguments = with_stack(|| self.arguments())?;
        Ok(self.add(ExprKind::Call { callee: name, arguments }, name.to(self.previous)))
    }

    fn arguments(&mut self) -> Parsed<Box<[ExprId]>> {
        let open = self.open("`(`")?;
        let mut arguments = Vec::new();
        if self.token.kind != TokenKind::Punctuation(b')') {
            arguments.push(self.expr()?);
            while self.eat(b',') {
                arguments.push(self.expr()?);
            }
        }
        self.close(open, "`,` or `)`")?;
        Ok(arguments.into())
    }

    fn conditional(&mut self) -> Parsed<ExprKind> {
        let keyword = self.advance();
        let condition = self.expr()?;
        self.expect(TokenKind::Keyword(Keyword::Then), "`then`", keyword)?;
        let then = self.expr()?;
        self.expect(TokenKind::Keyword(Keyword::Else), "`else`", keyword)?;
        Ok(ExprKind::If { condition, then, otherwise: self.expr()? })
    }

    fn for_loop(&mut self) -> Parsed<Loop> {
        let keyword = self.advance();
        let variable = self.typed_binding("the loop variable's name")?;
        self.expect(TokenKind::Punctuation(b'='), "`=`", keyword)?;
        let start = self.expr()?;
        self.shadow(variable);
        self.expect(TokenKind::Punctuation(b','), "`,`", keyword)?;
        let condition = self.expr()?;
        let step = if self.eat(b',') { Some(self.expr()?) } else { None };
        self.expect(TokenKind::Keyword(Keyword::In), "`in`", keyword)?;
        Ok(Loop { variable, start, condition, step, body: self.expr()? })
    }

    fn while_loop(&mut self) -> Parsed<ExprKind> {
        let keyword = self.advance();
        let condition = self.expr()?;
        self.expect(TokenKind::Keyword(Keyword::In), "`in`", keyword)?;
        Ok(ExprKind::While { condition, body: self.expr()? })
    }

    fn attempt(&mut self) -> Parsed<Attempt> {
        let keyword = self.advance();
        let body = self.expr()?;
        if self.text(self.token.span) != "catch" {
            return self.missing("`catch`", keyword);
        }
        let catch = self.advance();
        let variable = self.binding("a name for the error")?;
        self.shadow(variable);
        self.expect(TokenKind::Keyword(Keyword::In), "`in`", catch)?;
        Ok(Attempt { body, catch: catch.start, variable, handler: self.expr()? })
    }

    fn var(&mut self) -> Parsed<ExprKind> {
        let keyword = self.advance();
        let mut bindings = vec![self.var_binding()?];
        while self.eat(b',') {
            bindings.push(self.var_binding()?);
        }
        self.expect(TokenKind::Keyword(Keyword::In), "`in`", keyword)?;
        Ok(ExprKind::Var { bindings: bindings.into(), body: self.expr()? })
    }

    fn var_binding(&mut self) -> Parsed<VarBinding> {
        let start = self.token.span;
        let variable = self.typed_binding("a variable's name")?;
        let initialiser = if self.eat(b'=') { Some(self.expr()?) } else { None };
        self.shadow(variable);
        Ok(VarBinding { variable, initialiser, span: start.to(self.previous) })
    }
}
