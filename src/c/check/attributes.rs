//! Works out what attributes say about a declaration or a type.

use super::*;
use crate::c::ast::{Attribute, ExpressionKind, FloatName};
use crate::c::attribute::{AttributeKind, bare};
use crate::c::format::{Family, Formatted};
use crate::ir::{Behaviour, Inlining, LAST_PRIORITY, Type, Visibility};

/// The greatest alignment of any type, which `aligned` asks for when it names none.
pub const BIGGEST_ALIGN: u64 = 16;
/// The same as gcc's.
pub const MAX_ALIGN: u64 = 1 << 28;

/// What the attributes of one declaration say, or of all those of one object or function.
#[derive(Clone, Default)]
pub struct Traits {
    pub align: Option<u64>,
    /// Where `_Alignas` stands, since it is allowed in fewer places than `aligned`.
    pub alignas: Option<Span>,
    pub is_packed: bool,
    pub is_transparent: bool,
    pub is_weak: bool,
    pub is_used: bool,
    pub is_maybe_unused: bool,
    pub format: Option<Formatted>,
    pub is_gnu_inline: bool,
    pub is_common: Option<bool>,
    pub visibility: Option<Visibility>,
    pub section: Option<String>,
    /// From `asm("symbol")`.
    pub symbol: Option<String>,
    pub alias: Option<(String, Span)>,
    pub behaviour: Behaviour,
    pub cleanup: Option<ExpressionId>,
    pub mode: Option<Identifier>,
    pub vector_size: Option<(u64, Span)>,
}

impl Traits {
    /// Adds what another declaration of the same thing says.
    pub fn merge(&mut self, other: Traits) {
        self.align = self.align.max(other.align);
        self.is_weak |= other.is_weak;
        self.is_maybe_unused |= other.is_maybe_unused;
        self.format = self.format.or(other.format);
        self.is_used |= other.is_used;
        self.is_gnu_inline |= other.is_gnu_inline;
        self.is_common = other.is_common.or(self.is_common);
        self.visibility = self.visibility.or(other.visibility);
        self.section = self.section.take().or(other.section);
        self.symbol = self.symbol.take().or(other.symbol);
        self.alias = self.alias.take().or(other.alias);
        let ours = &mut self.behaviour;
        let theirs = other.behaviour;
        if theirs.inlining != Inlining::Allowed && ours.inlining != Inlining::Never {
            ours.inlining = theirs.inlining;
        }
        ours.never_returns |= theirs.never_returns;
        ours.returns_twice |= theirs.returns_twice;
        ours.is_cold |= theirs.is_cold;
        ours.is_pure |= theirs.is_pure;
        ours.is_const |= theirs.is_const;
        ours.is_unoptimised |= theirs.is_unoptimised;
        ours.no_stack_protector |= theirs.no_stack_protector;
        ours.is_unchecked |= theirs.is_unchecked;
        ours.no_address_sanitizer |= theirs.no_address_sanitizer;
        ours.constructor = ours.constructor.or(theirs.constructor);
        ours.destructor = ours.destructor.or(theirs.destructor);
        if !theirs.features.is_empty() {
            ours.features = theirs.features;
        }
    }
}

impl Checker<'_> {
    /// `traits` with what `attributes` add.
    pub(super) fn traits(&mut self, mut traits: Traits, attributes: &[Attribute]) -> Traits {
        for attribute in attributes {
            self.has_error |= self.apply_attribute(&mut traits, attribute).is_none();
        }
        traits
    }

    fn apply_attribute(&mut self, traits: &mut Traits, attribute: &Attribute) -> Checked<()> {
        use AttributeKind::*;
        let span = attribute.name.span;
        let behaviour = &mut traits.behaviour;
        match (attribute.kind, &attribute.arguments[..]) {
            (Aligned, []) => traits.align = traits.align.max(Some(BIGGEST_ALIGN)),
            (Aligned | Alignas, &[value]) => {
                traits.align = traits.align.max(self.alignment(value)?);
                traits.alignas = traits.alignas.or((attribute.kind == Alignas).then_some(span));
            }
            (Packed, []) => traits.is_packed = true,
            (TransparentUnion, []) => traits.is_transparent = true,
            (Weak, []) => traits.is_weak = true,
            (Used, []) => traits.is_used = true,
            (Unused, _) => traits.is_maybe_unused = true,
            (Format, arguments) => traits.format = self.format_attribute(arguments),
            (GnuInline, []) => traits.is_gnu_inline = true,
            (Common | NoCommon, []) => traits.is_common = Some(attribute.kind == Common),
            (Visibility, &[name]) => traits.visibility = Some(self.visibility(name)?),
            (Section, &[name]) => traits.section = Some(self.symbol_name(name)?),
            (Alias, &[name]) => traits.alias = Some((self.symbol_name(name)?, self.span_of(name))),
            (Cleanup, &[function]) => traits.cleanup = Some(function),
            (Mode, &[mode]) => {
                let ast::Expression { kind: ExpressionKind::Name(name), span } =
                    self.ast.expressions[mode]
                else {
                    return None;
                };
                traits.mode = Some(Identifier { name, span });
            }
            (VectorSize, &[size]) => {
                let size = self.integer_constant(size, "the size of a vector")?;
                traits.vector_size = Some((u64::try_from(size).unwrap_or(0), span));
            }
            (AlwaysInline, []) => behaviour.inlining = Inlining::Always,
            (NoInline, []) => behaviour.inlining = Inlining::Never,
            (NoReturn, []) => behaviour.never_returns = true,
            (ReturnsTwice, []) => behaviour.returns_twice = true,
            (Cold, []) => behaviour.is_cold = true,
            (Pure, []) => behaviour.is_pure = true,
            (Const, []) => behaviour.is_const = true,
            (OptNone, []) => behaviour.is_unoptimised = true,
            (NoStackProtector, []) => behaviour.no_stack_protector = true,
            (NoSanitizeAddress, []) => behaviour.no_address_sanitizer = true,
            (NoSanitizeUndefined, []) => behaviour.is_unchecked = true,
            (NoSanitize, names) => {
                names.iter().try_for_each(|&it| self.exemption(behaviour, it))?
            }
            (Constructor, [] | [_]) => behaviour.constructor = Some(self.priority(attribute)?),
            (Destructor, [] | [_]) => behaviour.destructor = Some(self.priority(attribute)?),
            (Optimize, options) => {
                options.iter().try_for_each(|&it| self.optimisation(behaviour, it))?;
            }
            (Target, options) => options.iter().try_for_each(|&it| self.features(behaviour, it))?,
            _ => {
                let name = self.quote(attribute.name.name);
                return self.fail(
                    "invalid-attribute",
                    span,
                    format!("wrong number of arguments for {name}"),
                );
            }
        }
        Some(())
    }

    /// The name of a symbol or a section.
    pub(super) fn symbol_name(&mut self, string: ExpressionId) -> Checked<String> {
        let name = self.words(string)?;
        // LLVM keeps the prefix for its own functions.
        if name.is_empty() || name.starts_with("llvm.") {
            return self.fail(
                "invalid-attribute",
                self.span_of(string),
                "this name cannot be used",
            );
        }
        Some(name)
    }

    /// Zero asks for nothing.
    fn alignment(&mut self, value: ExpressionId) -> Checked<Option<u64>> {
        match u64::try_from(self.integer_constant(value, "an alignment")?) {
            Ok(0) => Some(None),
            Ok(align) if align.is_power_of_two() && align <= MAX_ALIGN => Some(Some(align)),
            _ => {
                let message = format!("an alignment must be a power of two, up to {MAX_ALIGN}");
                self.fail("invalid-attribute", self.span_of(value), message)
            }
        }
    }

    fn visibility(&mut self, name: ExpressionId) -> Checked<Visibility> {
        match self.words(name)?.as_str() {
            "default" => Some(Visibility::Default),
            "protected" => Some(Visibility::Protected),
            "hidden" | "internal" => Some(Visibility::Hidden),
            _ => {
                let message = "a visibility is `default`, `protected`, `hidden` or `internal`";
                self.fail("invalid-attribute", self.span_of(name), message)
            }
        }
    }

    fn priority(&mut self, attribute: &Attribute) -> Checked<u16> {
        let Some(&value) = attribute.arguments.first() else { return Some(LAST_PRIORITY) };
        u16::try_from(self.integer_constant(value, "a priority")?).ok().or_else(|| {
            let message = format!("a priority is from 0 to {LAST_PRIORITY}");
            self.fail("invalid-attribute", self.span_of(value), message)
        })
    }

    /// One argument of `optimize`. Any but `O0` only changes how fast the code is, or is refused.
    fn optimisation(&mut self, behaviour: &mut Behaviour, option: ExpressionId) -> Checked<()> {
        let options = match self.ast.expressions[option].kind {
            ExpressionKind::String(_) => self.words(option)?,
            _ => self.integer_constant(option, "a level")?.to_string(),
        };
        for name in options.split(',').map(|it| it.trim_start_matches('-')) {
            match name.strip_prefix('f').unwrap_or(name) {
                "0" | "O0" => behaviour.is_unoptimised = true,
                "no-stack-protector" => behaviour.no_stack_protector = true,
                "wrapv" | "no-strict-overflow" if self.env.dialect.signed_overflow_wraps => {}
                "wrapv" | "trapv" | "no-strict-overflow" | "no-delete-null-pointer-checks" => {
                    return self
                        .refuse(self.span_of(option), &format!("`optimize(\"{name}\")` is"));
                }
                _ => {}
            }
        }
        Some(())
    }

    /// `format(printf, 1, 2)`. It only asks for warnings, so one that we cannot follow is dropped.
    fn format_attribute(&self, arguments: &[ExpressionId]) -> Option<Formatted> {
        let &[kind, position, first] = arguments else { return None };
        let spelling = |id: ExpressionId| match self.ast.expressions[id].kind {
            ExpressionKind::Name(name) | ExpressionKind::Number { spelling: name, .. } => {
                Some(bare(&self.names[name]))
            }
            _ => None,
        };
        let family = match spelling(kind)? {
            "printf" | "gnu_printf" => Family::Print,
            "scanf" | "gnu_scanf" => Family::Scan,
            _ => return None,
        };
        let position = spelling(position)?.parse::<usize>().ok()?.checked_sub(1)?;
        Some(Formatted { family, position, takes_arguments: spelling(first)? != "0" })
    }

    /// One argument of `no_sanitize`. To name any of our checks is to be spared them all.
    fn exemption(&mut self, behaviour: &mut Behaviour, names: ExpressionId) -> Checked<()> {
        for name in self.words(names)?.split(',') {
            behaviour.no_address_sanitizer |= matches!(name, "address" | "all");
            behaviour.is_unchecked |= ir::checks::KindSet::of_sanitizer(name).is_some();
        }
        Some(())
    }

    fn features(&mut self, behaviour: &mut Behaviour, option: ExpressionId) -> Checked<()> {
        for name in self.words(option)?.split([',', '+']).filter(|it| !it.is_empty()) {
            match name.strip_prefix("no-") {
                _ if name == "default" || name.contains('=') => {
                    let subject = format!("`target(\"{}\")` is", abbreviate(name));
                    return self.refuse(self.span_of(option), &subject);
                }
                Some(feature) => behaviour.features.push(format!("-{feature}")),
                None => behaviour.features.push(format!("+{name}")),
            }
        }
        Some(())
    }

    /// Applies the attributes that make another type of `base`: `mode` and `vector_size`.
    pub(super) fn reshaped(&mut self, mut base: TypeId, traits: &Traits) -> Checked<TypeId> {
        let qualifiers = self.env.types.qualifiers(base);
        if let Some(mode) = traits.mode {
            base = self.with_mode(base, mode)?;
        }
        if let Some((size, span)) = traits.vector_size {
            let element = self.env.types.unqualified(base);
            let length = size / self.env.types.scalar(element).size();
            let is_valid = self.env.types.class(element).is_real() && size.is_power_of_two();
            if !is_valid || length == 0 {
                let message = "a vector holds numbers, and their count is a power of two";
                return self.fail("invalid-attribute", span, message);
            }
            base = self.env.types.intern(Type::Vector { element, length });
        }
        Some(self.env.types.qualified(base, qualifiers))
    }

    pub(super) fn with_mode(&mut self, base: TypeId, mode: Identifier) -> Checked<TypeId> {
        let name = bare(&self.names[mode.name]);
        let types = &mut self.env.types;
        let size = match name {
            "QI" | "byte" => 1,
            "HI" => 2,
            "SI" => 4,
            "DI" | "word" | "pointer" | "unwind_word" => 8,
            "TI" => 16,
            _ => 0,
        };
        let float = match name {
            "SF" | "SC" => Some(FloatName::Float),
            "DF" | "DC" => Some(FloatName::Double),
            "XF" | "XC" => Some(FloatName::LongDouble),
            "TF" | "TC" => Some(FloatName::Float128),
            _ => None,
        };
        let precision = float.map(|name| name.precision(types.target));
        let ty = match types.class(base) {
            Class::Integer(_, signedness) => types.integer_of_size(size, signedness),
            Class::Floating(_) if name.ends_with('F') => precision.map(|it| types.floating(it)),
            Class::Complex(_) if name.ends_with('C') => precision.map(|it| types.complex(it)),
            _ => None,
        };
        ty.or_else(|| {
            let subject =
                format!("the mode {} for {} is", self.quote(mode.name), self.describe(base));
            self.refuse(mode.span, &subject)
        })
    }

    /// `_Alignas` on a variable or member of type `ty` can only raise its alignment.
    pub(super) fn check_alignas(&mut self, ty: TypeId, traits: &Traits) {
        let is_lowered = traits.align.is_some() && traits.align < self.env.types.align(ty);
        if let Some(span) = traits.alignas.filter(|_| is_lowered) {
            let message = format!("`_Alignas` cannot lower the alignment of {}", self.describe(ty));
            self.complain("invalid-attribute", span, message);
        }
    }

    /// `subject` is something that cannot have `_Alignas`.
    pub(super) fn forbid_alignas(&mut self, traits: &Traits, subject: &str) {
        if let Some(span) = traits.alignas {
            self.complain("invalid-attribute", span, format!("{subject} cannot have `_Alignas`"));
        }
    }
}
