//! Evaluates the condition of `#if` and `#elif`, in which every integer is 64 bits wide.

use super::Preprocessor;
use crate::c::ast::BinaryOperator;
use crate::c::literal;
use crate::c::token::{Token, TokenKind};
use crate::c::{fold, unsupported};
use crate::diagnostic::{Diagnostic, MAX_NESTING};
use crate::ir::{BinaryOp, Scalar, Signedness};
use crate::source::Span;
use crate::support::with_stack;

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    signedness: Signedness,
}

impl Value {
    fn signed(bits: impl Into<i64>) -> Self {
        Self { bits: bits.into(), signedness: Signedness::Signed }
    }

    fn common_signedness(self, other: Value) -> Signedness {
        if self.signedness == other.signedness { self.signedness } else { Signedness::Unsigned }
    }
}

/// `None` once an error has been reported.
type Evaluated = Option<Value>;

struct Evaluator<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    token: Token,
    depth: u32,
}

impl Preprocessor<'_> {
    /// Reads a condition. One with a mistake in it is false.
    pub(super) fn condition(&mut self) -> bool {
        let token = self.expanded();
        let mut evaluator = Evaluator { preprocessor: self, token, depth: 0 };
        let value = evaluator.conditional(true);
        value.is_some_and(|value| {
            evaluator.expect(TokenKind::End, "an operator").is_some() && value.bits != 0
        })
    }
}

// Where `is_live` is false the operand is not evaluated, so it may divide by zero.
impl Evaluator<'_, '_> {
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.token, self.preprocessor.expanded())
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.preprocessor.error("invalid-directive", span, message);
        None
    }

    fn expect(&mut self, kind: TokenKind, description: &str) -> Option<Token> {
        if self.token.kind != kind {
            return self.fail(self.token.span, format!("expected {description} in this condition"));
        }
        Some(self.advance())
    }

    fn nested(&mut self, step: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        if self.depth >= MAX_NESTING {
            self.preprocessor.halt(Diagnostic::too_deep(self.token.span));
            return None;
        }
        self.depth += 1;
        let value = with_stack(|| step(self));
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, is_live: bool) -> Evaluated {
        let condition = self.binary(0, is_live)?;
        if self.token.kind != TokenKind::Question {
            return Some(condition);
        }
        self.advance();
        let holds = condition.bits != 0;
        let then = self.nested(|this| this.conditional(is_live && holds))?;
        self.expect(TokenKind::Colon, "`:`")?;
        let otherwise = self.nested(|this| this.conditional(is_live && !holds))?;
        let bits = if holds { then.bits } else { otherwise.bits };
        Some(Value { bits, signedness: then.common_signedness(otherwise) })
    }

    fn binary(&mut self, weakest: u8, is_live: bool) -> Evaluated {
        let mut left = self.unary(is_live)?;
        while let Some((operator, precedence)) = BinaryOperator::of(self.token.kind)
            && precedence >= weakest
        {
            let span = self.advance().span;
            let is_needed = match operator {
                BinaryOperator::And => left.bits != 0,
                BinaryOperator::Or => left.bits == 0,
                _ => true,
            };
            let right = self.binary(precedence + 1, is_live && is_needed)?;
            let common = left.common_signedness(right);
            left = match operator {
                BinaryOperator::And => Value::signed(left.bits != 0 && right.bits != 0),
                BinaryOperator::Or => Value::signed(left.bits != 0 || right.bits != 0),
                BinaryOperator::Comma => right,
                BinaryOperator::Compare(predicate) => {
                    Value::signed(fold::compare_integers(predicate, common, left.bits, right.bits))
                }
                BinaryOperator::Arithmetic(op) => {
                    let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                    let signedness = if is_shift { left.signedness } else { common };
                    match fold::integers(op, Scalar::I64, signedness, left.bits, right.bits) {
                        Err(problem) if is_live => return self.fail(span, problem.description()),
                        bits => Value { bits: bits.unwrap_or(0), signedness },
                    }
                }
            };
        }
        Some(left)
    }

    fn unary(&mut self, is_live: bool) -> Evaluated {
        use TokenKind::*;
        let token = self.token;
        if token.kind == Identifier && &self.preprocessor.names[token.name] == "defined" {
            return self.defined();
        }
        self.advance();
        let spelling = token.spelling(&self.preprocessor.names);
        let literal = match token.kind {
            Plus | Minus | Tilde | Bang => {
                let operand = self.nested(|this| this.unary(is_live))?;
                return Some(match token.kind {
                    Minus => Value { bits: operand.bits.wrapping_neg(), ..operand },
                    Tilde => Value { bits: !operand.bits, ..operand },
                    Bang => Value::signed(operand.bits == 0),
                    _ => operand,
                });
            }
            OpenParen => {
                let value = self.nested(|this| this.conditional(is_live))?;
                return self.expect(CloseParen, "`)`").map(|_| value);
            }
            Identifier if spelling.starts_with("__has_") && self.token.kind == OpenParen => {
                Err(unsupported(token.span, "`__has_include` and its like are").into())
            }
            Identifier if self.token.kind == OpenParen => {
                Err(unsupported(token.span, "function-like macros are").into())
            }
            Identifier => Ok(Value::signed(0)),
            Character => literal::character(spelling, token.span, self.preprocessor.options.target)
                .map(Value::signed),
            Number => match literal::number(spelling, token.span) {
                Ok(literal::Number::Integer(bits, ..)) => {
                    let is_unsigned = bits > i64::MAX as u64 || spelling.contains(['u', 'U']);
                    let signedness =
                        if is_unsigned { Signedness::Unsigned } else { Signedness::Signed };
                    Ok(Value { bits: bits as i64, signedness })
                }
                Ok(_) => return self.fail(token.span, "a condition can only use integers"),
                Err(error) => Err(error),
            },
            Invalid => return None,
            _ => return self.fail(token.span, "expected a value in this condition"),
        };
        literal.map_err(|error| self.preprocessor.report(*error)).ok()
    }

    fn defined(&mut self) -> Evaluated {
        let first = self.preprocessor.unexpanded();
        let has_parentheses = first.kind == TokenKind::OpenParen;
        let name = if has_parentheses { self.preprocessor.unexpanded() } else { first };
        if name.kind != TokenKind::Identifier {
            return self.fail(name.span, "expected the name of a macro");
        }
        self.advance();
        if has_parentheses {
            self.expect(TokenKind::CloseParen, "`)`")?;
        }
        Some(Value::signed(self.preprocessor.macros.get(name.name).is_some()))
    }
}
