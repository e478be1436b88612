//! Values, in one form whichever debugger read them.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Deserializer};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// Of any integer type but plain `char`. Booleans are 0 and 1.
    Integer(i128),
    Char(i16),
    Float(#[serde(deserialize_with = "float_from_bits")] f32),
    Double(#[serde(deserialize_with = "double_from_bits")] f64),
    Enumerator {
        name: String,
        number: i128,
    },
    /// `text` is the string that a readable `char *` points to.
    Pointer {
        address: u64,
        text: Option<Vec<u8>>,
    },
    /// Past 200 elements, the rest is one [`Value::Other`].
    Array(Vec<Value>),
    Struct(Vec<(String, Value)>),
    /// A value to which a pretty-printer applies, or to a part of which. Only a session that is
    /// inspecting gives this, and only its `shown` holds the next four.
    Printed {
        shown: Box<Value>,
        plain: Box<Value>,
    },
    Text(Vec<u8>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// One of an enum's variants, or with no name a tuple. Numbered fields have no name either.
    Variant {
        name: String,
        fields: Vec<(String, Value)>,
    },
    Void,
    /// Optimised out.
    Unavailable,
    /// The debugger's reason for having no value.
    Error(String),
    /// Anything else, in the debugger's words.
    Other(String),
}

// Numbers travel as bits: JSON has no NaN, and a decimal might lose the last place.
fn double_from_bits<'de, D: Deserializer<'de>>(json: D) -> Result<f64, D::Error> {
    u64::deserialize(json).map(f64::from_bits)
}

fn float_from_bits<'de, D: Deserializer<'de>>(json: D) -> Result<f32, D::Error> {
    double_from_bits(json).map(|widened| widened as f32)
}

impl Value {
    /// Whether `holds` is true of this or of any part of it that is shown.
    pub fn any(&self, holds: &impl Fn(&Self) -> bool) -> bool {
        holds(self)
            || match self {
                Self::Printed { shown, .. } => shown.any(holds),
                Self::Array(parts) | Self::Set(parts) => parts.iter().any(|it| it.any(holds)),
                Self::Map(pairs) => pairs.iter().any(|(key, it)| key.any(holds) || it.any(holds)),
                Self::Struct(fields) | Self::Variant { fields, .. } => {
                    fields.iter().any(|(_, it)| it.any(holds))
                }
                _ => false,
            }
    }

    /// The string in a `char` array or behind a `char *`.
    fn text(&self) -> Option<Vec<u8>> {
        match self {
            Self::Pointer { text, .. } => text.clone(),
            Self::Text(text) => Some(text.clone()),
            Self::Array(elements) if matches!(elements.first(), Some(Self::Char(_))) => {
                let bytes = elements.iter().map_while(|element| match element {
                    Self::Char(code) if *code != 0 => Some(*code as u8),
                    _ => None,
                });
                Some(bytes.collect())
            }
            _ => None,
        }
    }
}

/// A JSON string, except that a byte which is not UTF-8 is written as `\xe9`.
pub fn quote(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks().map(|chunk| {
        let json = serde_json::Value::from(chunk.valid()).to_string();
        format!("{}{}", &json[1..json.len() - 1], chunk.invalid().escape_ascii())
    });
    format!("\"{}\"", chunks.collect::<String>())
}

/// Much like a C initialiser, and the same from run to run: addresses are left out.
impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if let Some(text) = self.text() {
            return out.write_str(&quote(&text));
        }
        let whole = |number: String| number.trim_end_matches(".0").to_lowercase();
        let braced = |parts: Vec<String>| format!("{{{}}}", parts.join(", "));
        let sorted = |mut parts: Vec<String>| {
            parts.sort();
            braced(parts)
        };
        let named = |(name, value): &(String, Self)| format!("{name} = {value}");
        out.write_str(&match self {
            Self::Integer(number) => number.to_string(),
            Self::Char(code) => match u8::try_from(*code) {
                Ok(byte) if byte.is_ascii_alphanumeric() => format!("'{}'", char::from(byte)),
                _ => code.to_string(),
            },
            Self::Float(number) => whole(format!("{number:?}")),
            Self::Double(number) => whole(format!("{number:?}")),
            Self::Enumerator { name, .. } => name.clone(),
            Self::Pointer { address: 0, .. } => "null".into(),
            Self::Pointer { .. } => "<pointer>".into(),
            Self::Array(elements) => braced(elements.iter().map(Self::to_string).collect()),
            Self::Struct(members) => braced(members.iter().map(named).collect()),
            Self::Printed { shown, .. } => shown.to_string(),
            Self::Text(text) => quote(text),
            Self::Set(elements) => sorted(elements.iter().map(Self::to_string).collect()),
            Self::Map(pairs) => {
                sorted(pairs.iter().map(|(key, it)| format!("[{key}] = {it}")).collect())
            }
            Self::Variant { name, fields } => match fields.first() {
                None => name.clone(),
                Some((first, _)) if first.is_empty() => {
                    let values: Vec<_> = fields.iter().map(|(_, it)| it.to_string()).collect();
                    format!("{name}({})", values.join(", "))
                }
                Some(_) => format!("{name} {}", braced(fields.iter().map(named).collect())),
            },
            Self::Void => "<void>".into(),
            Self::Unavailable => "<unavailable>".into(),
            Self::Error(reason) => format!("<error: {reason}>"),
            Self::Other(words) => format!("<{words}>"),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn bytes_that_are_not_utf8_are_quoted_as_they_are() {
        assert_eq!(super::quote(b"caf\xe9\xff \"\xc3\xa9\"\n"), r#""caf\xe9\xff \"é\"\n""#);
    }
}
