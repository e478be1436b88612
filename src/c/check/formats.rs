//! Holds the arguments of `printf`, `scanf` and their kin against the format.

use super::*;
use crate::c::ast::ExpressionKind;
use crate::c::format::{self, Conversion, Family, Formatted, Trouble, Value, Wanted};
use crate::c::lints::*;
use crate::diagnostic::count;
use crate::ir::{Precision, Signedness, Width};

impl Checker<'_> {
    /// `call` is what a call of `callee` with the `written` arguments became.
    pub(super) fn check_format(
        &mut self,
        callee: Name,
        written: &[ExpressionId],
        call: NodeId,
    ) -> Option<()> {
        let NodeKind::Call { arguments, named, .. } = self.node(call).kind else { return None };
        let Formatted { family, position, takes_arguments } =
            self.formatted(callee, named.is_some())?;
        let values = self.env.tree.argument_lists[arguments].clone();
        let first = named.filter(|_| takes_arguments).map(|named| named as usize);
        let span = self.span_of(*written.get(position)?);
        let Some(text) = self.literal_text(written[position], values[position]) else {
            let is_constant = matches!(
                self.node(values[position]).kind,
                NodeKind::Address(..) | NodeKind::Conditional(..) | NodeKind::Call { .. }
            );
            if family == Family::Print && first == Some(values.len()) && !is_constant {
                let warning = FORMAT_SECURITY.at(span, "a `%` in this string would be obeyed");
                self.lint(warning.help("put `\"%s\"` before it"));
            }
            return None;
        };
        let conversions = match format::conversions(&text, family) {
            Ok(conversions) => conversions,
            Err(trouble) => return self.report_format(trouble, span),
        };
        let first = first?;
        for (index, conversion) in conversions.iter().enumerate() {
            let Some(&value) = values.get(first + index) else {
                let message = format!("`{}` has no argument", shown(conversion.text));
                let help = format!("the format needs {}", count(conversions.len(), "argument"));
                self.lint(FORMAT.at(span, message).help(help));
                return None;
            };
            self.check_conversion(conversion, family, value, self.span_of(written[first + index]));
        }
        let extra = self.span_of(*written.get(first + conversions.len())?);
        let warning = FORMAT_EXTRA_ARGS.at(extra, "the format has no conversion for this argument");
        self.lint(warning.help("add one, or remove the argument"));
        Some(())
    }

    fn formatted(&self, name: Name, is_variadic: bool) -> Option<Formatted> {
        let Meaning::Linked(id, _) = self.env.symbols.get(name)?.meaning else { return None };
        let entity = &self.env.linked.entities[id];
        let is_library = !entity.is_internal && !self.env.dialect.is_freestanding;
        let known = || Formatted::of(&self.names[name]).filter(|_| is_library);
        let is_prototyped = self.env.types.signature(entity.ty)?.is_prototyped;
        entity
            .traits
            .format
            .or_else(known)
            .filter(|it| is_prototyped && it.takes_arguments == is_variadic)
    }

    /// The bytes of a string literal of `char`s.
    fn literal_text(&self, written: ExpressionId, value: NodeId) -> Option<Vec<u8>> {
        let ExpressionKind::String(parts) = &self.ast.expressions[written].kind else {
            return None;
        };
        let NodeKind::Address(ir::Symbol::Global(global), 0) = self.node(value).kind else {
            return None;
        };
        let contents = self.env.output.globals[global].contents.as_ref()?;
        match contents.first().map(|piece| &piece.data) {
            _ if self.encoding_of(parts).unit_size() > 1 => None,
            Some(ir::Data::Bytes(bytes)) => Some(bytes.clone()),
            _ => Some(Vec::new()),
        }
    }

    fn report_format(&mut self, trouble: Trouble, span: Span) -> Option<()> {
        let message = match trouble {
            Trouble::Unfinished(text) => format!("the format ends inside `{}`", shown(text)),
            Trouble::Unknown(text) => format!("`{}` is not a conversion", shown(text)),
            Trouble::Unfollowed => return None,
        };
        self.lint(FORMAT.at(span, message).help("write `%%` for a percent sign"));
        None
    }

    fn check_conversion(
        &mut self,
        conversion: &Conversion,
        family: Family,
        value: NodeId,
        span: Span,
    ) {
        let ty = self.node(value).ty;
        let given = self.format_value(ty);
        let pointee = match self.class(value) {
            Class::Pointer(pointee) => Some(pointee),
            _ => None,
        };
        let target = pointee.and_then(|it| self.format_value(it));
        let fits = match conversion.wanted {
            Wanted::Value(wanted) => given == Some(wanted),
            Wanted::PointerTo(wanted) => target == Some(wanted),
        };
        let text = shown(conversion.text);
        if fits {
            if family == Family::Scan && pointee.is_some_and(|it| self.env.types.is_const(it)) {
                let message = format!("`{text}` writes through this pointer to `const`");
                self.lint(FORMAT.at(span, message).help("pass memory that may be changed"));
            }
            return;
        }
        let subject =
            if conversion.is_star { format!("the `*` of `{text}`") } else { format!("`{text}`") };
        let wanted = name_of(conversion.wanted);
        let message = format!("{subject} takes {wanted}, but this is {}", self.describe(ty));
        let spelling = match family {
            Family::Print if target == Some(Value::Integer(Width::Char)) => Some("%s".to_owned()),
            Family::Print => self.conversion_for(ty, family),
            Family::Scan => pointee.and_then(|it| self.conversion_for(it, family)),
        };
        let help = match spelling {
            _ if family == Family::Scan && pointee.is_none() => {
                "pass its address, with `&`".to_owned()
            }
            Some(spelling) if !conversion.is_star => format!("use `{spelling}`, or pass {wanted}"),
            _ => format!("pass {wanted}"),
        };
        self.lint(FORMAT.at(span, message).help(help));
    }

    fn format_value(&self, ty: TypeId) -> Option<Value> {
        Some(match self.env.types.class(ty) {
            Class::Integer(Width::PlainChar, _) => Value::Integer(Width::Char),
            Class::Integer(width, _) => Value::Integer(width),
            Class::Floating(Precision::Float) => Value::Float,
            Class::Floating(Precision::Double) => Value::Double,
            Class::Floating(Precision::X87LongDouble | Precision::QuadLongDouble) => {
                Value::LongDouble
            }
            Class::Pointer(_) => Value::Pointer,
            _ => return None,
        })
    }

    /// The conversion that prints or reads a `ty`.
    fn conversion_for(&self, ty: TypeId, family: Family) -> Option<String> {
        let is_signed = self.env.types.class(ty).signedness() == Signedness::Signed;
        let integer = |modifier| format!("%{modifier}{}", if is_signed { 'd' } else { 'u' });
        Some(match self.format_value(ty)? {
            Value::Integer(Width::Char) => "%s".to_owned(),
            Value::Integer(Width::Short) => integer("h"),
            Value::Integer(Width::Int) => integer(""),
            Value::Integer(Width::Long) => integer("l"),
            Value::Integer(Width::LongLong) => integer("ll"),
            Value::Integer(_) => return None,
            Value::Double if family == Family::Scan => "%lf".to_owned(),
            Value::Float | Value::Double => "%f".to_owned(),
            Value::LongDouble => "%Lf".to_owned(),
            Value::Pointer => "%p".to_owned(),
        })
    }
}

fn shown(conversion: &[u8]) -> String {
    abbreviate(&conversion.escape_ascii().to_string()).into_owned()
}

fn name_of(wanted: Wanted) -> String {
    let (Wanted::Value(value) | Wanted::PointerTo(value)) = wanted;
    let name = match value {
        Value::Integer(Width::Char) => "char",
        Value::Integer(width) => ir::integer_name(width, Signedness::Signed),
        Value::Float => "float",
        Value::Double => "double",
        Value::LongDouble => "long double",
        Value::Pointer => "void *",
    };
    match wanted {
        Wanted::Value(_) => format!("`{name}`"),
        Wanted::PointerTo(Value::Pointer) => "`void **`".to_owned(),
        Wanted::PointerTo(_) => format!("`{name} *`"),
    }
}
