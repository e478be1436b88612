//! The macros whose value the preprocessor works out at each use.

use std::path::Path;

use chrono::DateTime;

use super::include::escape;
use super::macros::{Form, Macro};
use super::{Preprocessor, Provenance};
use crate::c::attribute;
use crate::c::check::has_builtin;
use crate::c::token::{Token, TokenKind, spell};
use crate::c::{Options, Standard};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Line,
    File,
    FileName,
    BaseFile,
    IncludeLevel,
    Counter,
    /// The time of the build, in this `strftime` format.
    Time(&'static str),
    HasInclude {
        is_next: bool,
    },
    Has(Question),
    /// A macro only to `#ifdef`. It acts when it has come out of all others.
    Pragma,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Attribute,
    CAttribute,
    Builtin,
    Feature,
    Extension,
}

const BUILTINS: [(&str, Builtin); 17] = [
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__FILE_NAME__", Builtin::FileName),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__COUNTER__", Builtin::Counter),
    ("__DATE__", Builtin::Time("%b %e %Y")),
    ("__TIME__", Builtin::Time("%H:%M:%S")),
    ("__TIMESTAMP__", Builtin::Time("%a %b %e %H:%M:%S %Y")),
    ("__has_include", Builtin::HasInclude { is_next: false }),
    ("__has_include_next", Builtin::HasInclude { is_next: true }),
    ("__has_attribute", Builtin::Has(Question::Attribute)),
    ("__has_c_attribute", Builtin::Has(Question::CAttribute)),
    ("__has_builtin", Builtin::Has(Question::Builtin)),
    ("__has_feature", Builtin::Has(Question::Feature)),
    ("__has_extension", Builtin::Has(Question::Extension)),
    ("_Pragma", Builtin::Pragma),
];

/// Features in C11, and extensions before it.
const C11_FEATURES: [&str; 6] = [
    "c_alignas",
    "c_alignof",
    "c_atomic",
    "c_generic_selections",
    "c_static_assert",
    "c_thread_local",
];

const GNU_FEATURES: [&str; 3] =
    ["attribute_deprecated_with_message", "enumerator_attributes", "tls"];

/// The value of `__has_attribute(name)` and its kin. `name` may have a prefix, as in `gnu::packed`.
fn answer(question: Question, name: &str, options: &Options) -> u32 {
    let feature = name.trim_matches('_');
    match question {
        Question::Attribute => {
            attribute::has_attribute(name.rsplit("::").next().unwrap_or(name)).into()
        }
        Question::CAttribute => attribute::has_c_attribute(name).unwrap_or(0),
        Question::Builtin => has_builtin(name).into(),
        Question::Feature if feature == "address_sanitizer" => {
            options.code.sanitizes_addresses.into()
        }
        Question::Feature | Question::Extension => {
            let has_c11 =
                options.dialect.standard >= Standard::C11 || question == Question::Extension;
            (GNU_FEATURES.contains(&feature) || has_c11 && C11_FEATURES.contains(&feature)).into()
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn define_builtins(&mut self) {
        for (name, builtin) in BUILTINS {
            self.macros.define(Macro {
                name: self.names.intern(name),
                span: self.file.lexer.here(),
                provenance: Provenance::System,
                form: Form::Builtin(builtin),
                replacement: 0..0,
                is_expanding: false,
            });
        }
    }

    /// The token that a use of `builtin` stands for.
    pub(super) fn builtin(&mut self, builtin: Builtin, name: Token) -> Token {
        let number = |value: i64| Some((TokenKind::Number, value.to_string()));
        let string = |escaped: &str| Some((TokenKind::String, format!("\"{escaped}\"")));
        let value = match builtin {
            Builtin::Pragma => return name,
            Builtin::Line => {
                number(self.presumed_line(self.trace.written(name.span, &self.macros)))
            }
            Builtin::File => string(&self.map_prefix(self.presumed_name())),
            Builtin::FileName => string(self.presumed_name().rsplit('/').next().unwrap_or("")),
            Builtin::BaseFile => string(&self.map_prefix(escape(self.main_path()))),
            Builtin::IncludeLevel => number(self.includers.len() as i64),
            Builtin::Counter => {
                self.counter += 1;
                number(self.counter as i64 - 1)
            }
            Builtin::Time(format) => {
                let time = DateTime::from_timestamp(self.options.timestamp as i64, 0);
                string(&time.unwrap_or_default().format(format).to_string())
            }
            Builtin::HasInclude { is_next } => {
                let found = self.nested(name.span, |this| this.has_include(name, is_next));
                found.flatten().and_then(|it| number(it.into()))
            }
            Builtin::Has(question) => {
                let value = self.nested(name.span, |this| this.ask(name, question));
                value.flatten().and_then(|it| number(it.into()))
            }
        };
        let Some((kind, spelling)) = value else {
            return Token { kind: TokenKind::Invalid, ..name };
        };
        Token { kind, name: self.names.intern(&spelling), from_macro: true, ..name }
    }

    fn main_path(&self) -> &Path {
        self.sources.file(self.includers.first().unwrap_or(&self.file).lexer.file).path()
    }

    /// Like gcc, this compares text and not whole folders.
    fn map_prefix(&self, escaped: String) -> String {
        let mut maps = self.options.prefix_maps.iter().rev();
        let mapped =
            maps.find_map(|(old, new)| Some(escape(new) + escaped.strip_prefix(&escape(old))?));
        mapped.unwrap_or(escaped)
    }

    fn has_include(&mut self, operator: Token, is_next: bool) -> Option<bool> {
        self.expect_operand_token(operator, TokenKind::OpenParen, "`(`")?;
        let header = self.header_name(operator.span)?;
        self.expect_operand_token(operator, TokenKind::CloseParen, "`)`")?;
        Some(!matches!(self.find_header(&header, is_next), Ok(None)))
    }

    fn ask(&mut self, operator: Token, question: Question) -> Option<u32> {
        self.expect_operand_token(operator, TokenKind::OpenParen, "`(`")?;
        let mut tokens =
            vec![self.expect_operand_token(operator, TokenKind::Identifier, "a name")?];
        loop {
            let token = self.expanded();
            if !matches!(token.kind, TokenKind::Identifier | TokenKind::Colon) {
                self.pending = Some(token);
                break;
            }
            tokens.push(token);
        }
        self.expect_operand_token(operator, TokenKind::CloseParen, "`)`")?;
        let name = spell(tokens, &self.names).replace(" :", ":").replace(": ", ":");
        Some(answer(question, &name, self.options))
    }

    /// Reads the next token of what `operator` is applied to, which must be of this `kind`.
    pub(super) fn expect_operand_token(
        &mut self,
        operator: Token,
        kind: TokenKind,
        description: &str,
    ) -> Option<Token> {
        let token = self.expanded();
        if token.kind == kind {
            return Some(token);
        }
        if token.kind == TokenKind::Invalid {
            return None;
        }
        self.pending = Some(token);
        let message = format!("expected {description} for `{}`", &self.names[operator.name]);
        self.malformed(operator.span, message)
    }
}
