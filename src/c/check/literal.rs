//! Numbers, character constants and strings, as nodes.

use super::*;
use crate::c::ast::ExpressionKind;
use crate::c::literal::{self, Encoding};
use crate::c::real::Real;

/// Adjacent string literals, joined and without a terminator.
pub struct Text {
    pub bytes: Vec<u8>,
    pub encoding: Encoding,
}

impl Checker<'_> {
    pub(super) fn number(&mut self, spelling: Name, span: Span) -> Checked<NodeId> {
        let number = match self.env.numbers.get(spelling) {
            Some(&number) => number,
            None => match literal::number(&self.names[spelling], span, self.env.types.target) {
                Ok(number) => *self.env.numbers.slot(spelling).insert(number),
                Err(error) => return self.report(*error),
            },
        };
        if matches!(self.names[spelling].as_bytes(), [b'0', b'b' | b'B', ..]) {
            self.note_extension(Some(Standard::C23), span, "binary constants");
        }
        Some(match number {
            Number::Integer(bits, width, sign) => {
                if width == ir::Width::Int128 {
                    let message = "this integer is too large for `long long`: give it a `u`";
                    self.warn("invalid-literal", PEDANTIC_DEFAULT, span, message);
                }
                let ty = self.env.types.integer(width, sign);
                self.add(NodeKind::Integer(bits.into()), ty, span)
            }
            Number::Floating(value, precision) => self.float(value, precision, span),
            Number::Imaginary(value, precision) => {
                let real = self.float(Real::ZERO, precision, span);
                let imaginary = self.float(value, precision, span);
                let ty = self.env.types.complex(precision);
                self.add(NodeKind::Complex(real, imaginary), ty, span)
            }
        })
    }

    pub(super) fn float(&mut self, value: Real, precision: ir::Precision, span: Span) -> NodeId {
        let ty = self.env.types.floating(precision);
        self.add(NodeKind::Float(value), ty, span)
    }

    pub(super) fn character(&mut self, spelling: Name, span: Span) -> Checked<NodeId> {
        let text = &self.names[spelling];
        let target = self.env.types.target;
        let Environment { dialect, diagnostics, types, .. } = self.env;
        let (width, signedness) = Encoding::of(text).character_type(target);
        let ty = types.integer(width, signedness);
        match literal::character(text, span, target, dialect, diagnostics) {
            Ok(value) => Some(self.add(NodeKind::Integer(value.into()), ty, span)),
            Err(error) => self.report(*error),
        }
    }

    /// The encoding of adjacent literals: that of any one with a prefix.
    pub(super) fn encoding_of(&self, parts: &[Identifier]) -> Encoding {
        let mut encodings = parts.iter().map(|part| Encoding::of(&self.names[part.name]));
        encodings.find(|&it| it != Encoding::Plain).unwrap_or(Encoding::Plain)
    }

    pub(super) fn text(&mut self, parts: &[Identifier]) -> Checked<Text> {
        let encoding = self.encoding_of(parts);
        let mut bytes = Vec::new();
        for &Identifier { name, span } in parts {
            let spelling = &self.names[name];
            if ![Encoding::Plain, encoding].contains(&Encoding::of(spelling)) {
                return self.fail("invalid-literal", span, "these strings have different prefixes");
            }
            let warnings = &mut self.env.diagnostics;
            if let Err(error) = literal::string(spelling, span, encoding, &mut bytes, warnings) {
                return self.report(*error);
            }
        }
        Some(Text { bytes, encoding })
    }

    /// The words of a string that the compiler itself reads, such as the name of a section.
    pub(super) fn words(&mut self, expression: ExpressionId) -> Checked<String> {
        let ast::Expression { ref kind, span } = self.ast.expressions[expression];
        let text = match kind {
            ExpressionKind::String(parts) => Some(self.text(parts)?),
            _ => None,
        };
        let text = text.filter(|it| it.encoding.unit_size() == 1 && !it.bytes.contains(&0));
        text.and_then(|text| String::from_utf8(text.bytes).ok()).or_else(|| {
            self.fail("invalid-literal", span, "expected a string literal of plain text")
        })
    }

    pub(super) fn string_literal(&mut self, parts: &[Identifier], span: Span) -> Checked<NodeId> {
        let Text { bytes, encoding } = self.text(parts)?;
        let element = match encoding {
            Encoding::Plain => self.env.types.char,
            Encoding::Utf8 if self.env.dialect.standard < Standard::C23 => self.env.types.char,
            _ => {
                let (width, signedness) = encoding.character_type(self.env.types.target);
                self.env.types.integer(width, signedness)
            }
        };
        Some(self.string(bytes, element, span))
    }

    /// The array that holds `bytes` and a terminator. Equal strings share one.
    pub(super) fn string(&mut self, bytes: Vec<u8>, element: TypeId, span: Span) -> NodeId {
        let unit_size = self.env.types.scalar(element).size() as usize;
        let length = (bytes.len() / unit_size) as u64 + 1;
        let ty = self.env.types.array_of(element, Extent::Fixed(length));
        let entry = self.env.strings.entry((bytes, unit_size));
        let global = *entry.or_insert_with_key(|(bytes, _)| {
            let piece = ir::Piece { offset: 0, data: ir::Data::Bytes(bytes.clone()) };
            let contents = if bytes.is_empty() { Vec::new() } else { vec![piece] };
            self.env.output.anonymous_global("str", ty, contents)
        });
        self.global_object(global, ty, span)
    }
}
