//! Debug records, such as `#dbg_value`, and what each says.

use rustc_hash::FxHashSet;

use super::{Metadata, attachment};
use crate::annotate::listing::Code;

/// The `!DIAssignID` of each store and stack slot that a function still has.
pub struct Stores(FxHashSet<String>);

impl Stores {
    pub fn of(code: &Code) -> Self {
        let ids = code.instructions().filter_map(|line| attachment(line, "!DIAssignID "));
        Self(ids.map(str::to_owned).collect())
    }
}

/// `#dbg_value(VALUE, VARIABLE, !DIExpression(EXPRESSION), LOCATION)`, or a `#dbg_declare`. A
/// `#dbg_assign` also has `STORE, ADDRESS, !DIExpression(...)` before its location.
#[derive(Clone)]
pub struct Record<'t> {
    /// Whether the value is the variable's address, for as long as it exists.
    pub is_declaration: bool,
    /// Whether the value is the variable's address for now.
    is_stored: bool,
    /// One, or the several of a `!DIArgList`, each with its type.
    values: Vec<&'t str>,
    pub variable: &'t str,
    /// Without its fragment.
    expression: &'t str,
    pub fragment: Option<Fragment>,
    pub location: &'t str,
}

/// A part of a variable, in bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fragment {
    offset: u64,
    size: u64,
}

impl Fragment {
    pub fn is_apart_from(self, other: Self) -> bool {
        self.offset + self.size <= other.offset || other.offset + other.size <= self.offset
    }
}

impl<'t> Record<'t> {
    pub fn parse(line: &'t str, stores: &Stores) -> Option<Self> {
        let (kind, operands) = line.trim().strip_suffix(')')?.split_once('(')?;
        let (mut rest, location) = operands.rsplit_once("), ")?;
        let mut stored_at = None;
        if kind == "#dbg_assign" {
            let (before, assignment) =
                rest.rsplit_once(", !DIExpression(")?.0.rsplit_once("), !")?;
            let (store, address) = assignment.split_once(", ")?;
            // Memory is right only if the store is still made.
            stored_at = Some(address)
                .filter(|it| !is_missing(it) && stores.0.contains(&format!("!{store}")));
            rest = before;
        }
        let (rest, expression) = rest.rsplit_once(", !DIExpression(")?;
        let (value, variable) = rest.rsplit_once(", ")?;
        let value = stored_at.unwrap_or(value);
        let values = match value.strip_prefix("!DIArgList(") {
            Some(list) => list.strip_suffix(')')?.split(", ").collect(),
            None => vec![value],
        };
        let (expression, fragment) = match expression.split_once("DW_OP_LLVM_fragment, ") {
            Some((before, part)) => {
                let (offset, size) = part.split_once(", ")?;
                (
                    before.trim_end_matches([',', ' ']),
                    Some(Fragment { offset: offset.parse().ok()?, size: size.parse().ok()? }),
                )
            }
            None => (expression, None),
        };
        let is_declaration = kind == "#dbg_declare";
        Some(Self {
            is_declaration,
            is_stored: stored_at.is_some(),
            values,
            variable,
            expression,
            fragment,
            location,
        })
    }

    /// Whether it says that the variable no longer has a value.
    pub fn is_lost(&self) -> bool {
        self.values.iter().copied().any(is_missing)
    }

    /// What follows "x is".
    pub fn place(&self) -> String {
        let values: Vec<_> = self.values.iter().map(|value| without_type(value)).collect();
        let values = values.join(" and ");
        let place = match (self.is_declaration, self.expression) {
            _ if self.is_lost() => "unavailable".to_owned(),
            _ if self.is_stored => format!("in {values}"),
            (true, "") | (false, "DW_OP_deref") => format!("in {values}"),
            (true, "DW_OP_deref") => format!("where {values} points"),
            (true, "DW_OP_deref, DW_OP_stack_value") => format!("copied to {values}"),
            (false, "" | "DW_OP_stack_value") => values,
            _ => format!("computed from {values}"),
        };
        match self.fragment {
            Some(Fragment { offset, size }) => {
                format!("{place} (bytes {}-{})", offset / 8, (offset + size - 1) / 8)
            }
            None => place,
        }
    }
}

fn is_missing(value: &str) -> bool {
    value.ends_with(" poison") || value.ends_with(" undef") || value == "!{}"
}

/// `double 1.000000e+00` gives `1`, and `i32 %n` gives `%n`.
fn without_type(typed: &str) -> String {
    let (ty, value) = typed.split_once(' ').unwrap_or(("", typed));
    let number = match value.strip_prefix("0x") {
        Some(bits) => u64::from_str_radix(bits, 16).ok().map(f64::from_bits),
        None => value.parse().ok(),
    };
    match (ty, number) {
        ("double", Some(number)) => crate::annotate::excerpt::number(number),
        ("float", Some(number)) => crate::annotate::excerpt::number(number as f32),
        _ => value.to_owned(),
    }
}

/// A record in words. `name` says what to call the variable that a node describes.
pub fn describe(
    line: &str,
    stores: &Stores,
    metadata: &Metadata,
    name: impl Fn(&str) -> Option<String>,
) -> String {
    if let Some(operands) = line.trim().strip_prefix("#dbg_label(") {
        let name = operands.split(',').next().and_then(|label| metadata.name(label));
        return name.map(|name| format!("label {name}")).unwrap_or_default();
    }
    let words = Record::parse(line, stores)
        .and_then(|record| Some(format!("{} is {}", name(record.variable)?, record.place())));
    words.unwrap_or_default()
}
