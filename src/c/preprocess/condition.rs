//! Evaluates the condition of `#if` and `#elif`, in which every integer is 64 bits wide.

use super::Preprocessor;
use crate::c::literal::{self, Encoding};
use crate::c::token::{Token, TokenKind};
use crate::c::{Options, Standard};
use crate::diagnostic::{Diagnostic, MAX_NESTING, abbreviate};
use crate::ir::Signedness;
use crate::source::Span;
use crate::support::with_stack;

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn signed(number: impl Into<i64>) -> Self {
        Self { bits: number.into() as u64, is_unsigned: false }
    }

    fn number(self) -> i128 {
        if self.is_unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }

    fn holds(self) -> bool {
        self.bits != 0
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
        self.file.is_in_condition = true;
        let token = self.expanded();
        let mut evaluator = Evaluator { preprocessor: self, token, depth: 0 };
        let value = evaluator.expression(true);
        let value = value.filter(|_| evaluator.expect(TokenKind::End, "an operator").is_some());
        self.file.is_in_condition = false;
        value.is_some_and(Value::holds)
    }
}

// Where `is_live` is false the operand is not evaluated, so it may divide by zero.
impl Evaluator<'_, '_> {
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.token, self.preprocessor.expanded())
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.preprocessor.malformed(span, message)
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

    fn expression(&mut self, is_live: bool) -> Evaluated {
        let mut value = self.conditional(is_live)?;
        while self.token.kind == TokenKind::Comma {
            self.advance();
            value = self.conditional(is_live)?;
        }
        Some(value)
    }

    fn conditional(&mut self, is_live: bool) -> Evaluated {
        let condition = self.binary(0, is_live)?;
        if self.token.kind != TokenKind::Question {
            return Some(condition);
        }
        self.advance();
        let then = self.nested(|this| this.expression(is_live && condition.holds()))?;
        self.expect(TokenKind::Colon, "`:`")?;
        let otherwise = self.nested(|this| this.conditional(is_live && !condition.holds()))?;
        let bits = if condition.holds() { then.bits } else { otherwise.bits };
        Some(Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    fn binary(&mut self, weakest: u8, is_live: bool) -> Evaluated {
        let mut left = self.unary(is_live)?;
        while let Some(precedence) = precedence(self.token.kind).filter(|&it| it >= weakest) {
            let operator = self.advance();
            let is_needed = match operator.kind {
                TokenKind::AndAnd => left.holds(),
                TokenKind::OrOr => !left.holds(),
                _ => true,
            };
            let right = self.binary(precedence + 1, is_live && is_needed)?;
            let divides = matches!(operator.kind, TokenKind::Slash | TokenKind::Percent);
            if is_live && divides && !right.holds() {
                return self.fail(operator.span, "division by zero");
            }
            left = apply(operator.kind, left, right);
        }
        Some(left)
    }

    fn unary(&mut self, is_live: bool) -> Evaluated {
        use TokenKind::*;
        if self.token.kind == Identifier && self.token.name == self.preprocessor.words.defined {
            return self.defined();
        }
        let token = self.advance();
        let spelling = token.spelling(&self.preprocessor.names);
        match token.kind {
            Plus | Minus | Tilde | Bang => {
                let operand = self.nested(|this| this.unary(is_live))?;
                Some(match token.kind {
                    Minus => Value { bits: operand.bits.wrapping_neg(), ..operand },
                    Tilde => Value { bits: !operand.bits, ..operand },
                    Bang => Value::signed(!operand.holds()),
                    _ => operand,
                })
            }
            OpenParen => {
                let value = self.nested(|this| this.expression(is_live))?;
                self.expect(CloseParen, "`)`").map(|_| value)
            }
            Identifier if self.token.kind == OpenParen => {
                let name = abbreviate(spelling);
                self.fail(token.span, format!("`{name}` is not a function-like macro"))
            }
            Identifier => {
                let has_true = self.preprocessor.options.dialect.standard >= Standard::C23;
                Some(Value::signed(has_true && spelling == "true"))
            }
            Character => self.character(token),
            Number => self.number(token),
            Invalid => None,
            _ => self.fail(token.span, "expected a value in this condition"),
        }
    }

    fn number(&mut self, token: Token) -> Evaluated {
        let spelling = token.spelling(&self.preprocessor.names);
        match literal::number(spelling, token.span, self.preprocessor.options.target) {
            // `0xffffffff` is signed here, since it fits.
            Ok(literal::Number::Integer(bits, ..)) => {
                let is_unsigned = spelling.contains(['u', 'U']) || bits > i64::MAX as u64;
                Some(Value { bits, is_unsigned })
            }
            Ok(_) => self.fail(token.span, "a condition can only use integers"),
            Err(error) => {
                self.preprocessor.report(*error);
                None
            }
        }
    }

    fn character(&mut self, token: Token) -> Evaluated {
        let Preprocessor { names, options, diagnostics, .. } = &mut *self.preprocessor;
        let Options { target, dialect, .. } = options;
        let spelling = token.spelling(names);
        let is_unsigned = match Encoding::of(spelling) {
            Encoding::Plain => !dialect.char_is_signed,
            encoding => encoding.character_type(*target).1 == Signedness::Unsigned,
        };
        let value = literal::character(spelling, token.span, *target, dialect, diagnostics);
        let bits = value.map_err(|error| self.preprocessor.report(*error)).ok()? as u64;
        Some(Value { bits, is_unsigned })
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
        Some(Value::signed(self.preprocessor.macros.named(name.name).is_some()))
    }
}

fn precedence(operator: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match operator {
        OrOr => 1,
        AndAnd => 2,
        Pipe => 3,
        Caret => 4,
        Ampersand => 5,
        EqualEqual | BangEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Plus | Minus => 9,
        Star | Slash | Percent => 10,
        _ => return None,
    })
}

/// Like gcc, this wraps on overflow, and shifts the other way by a negative amount.
fn apply(operator: TokenKind, left: Value, right: Value) -> Value {
    use TokenKind::*;
    if matches!(operator, ShiftLeft | ShiftRight) {
        let distance = right.number().unsigned_abs().min(64);
        let goes_left = (operator == ShiftLeft) == (right.number() >= 0);
        let number = if goes_left { left.number() << distance } else { left.number() >> distance };
        return Value { bits: number as u64, ..left };
    }
    let is_unsigned = left.is_unsigned || right.is_unsigned;
    let left = Value { is_unsigned, ..left }.number();
    let right = Value { is_unsigned, ..right }.number();
    let arithmetic = |number: i128| Value { bits: number as u64, is_unsigned };
    match operator {
        OrOr => Value::signed(left != 0 || right != 0),
        AndAnd => Value::signed(left != 0 && right != 0),
        EqualEqual => Value::signed(left == right),
        BangEqual => Value::signed(left != right),
        Less => Value::signed(left < right),
        Greater => Value::signed(left > right),
        LessEqual => Value::signed(left <= right),
        GreaterEqual => Value::signed(left >= right),
        Pipe => arithmetic(left | right),
        Caret => arithmetic(left ^ right),
        Ampersand => arithmetic(left & right),
        Plus => arithmetic(left + right),
        Minus => arithmetic(left - right),
        Star => arithmetic(left.wrapping_mul(right)),
        Slash => arithmetic(left.checked_div(right).unwrap_or(0)),
        _ => arithmetic(left.checked_rem(right).unwrap_or(0)),
    }
}
