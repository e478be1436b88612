//! Turns specifiers and declarators into types (C17 6.7.2 and 6.7.6).

use super::attributes::Traits;
use super::*;
use crate::c::ast::{
    BaseType, Declarator, Derivation, Length, Specifiers, Storage, TypeName, TypeOrValue,
};
use crate::support::with_stack;

/// What the specifiers of a declaration say about each of its declarators.
#[derive(Clone)]
pub struct Base {
    pub ty: Checked<TypeId>,
    pub traits: Traits,
}

impl Checker<'_> {
    /// `stands_alone` is for a declaration with no declarator, such as `struct node;`.
    pub(super) fn base(&mut self, specifiers: &Specifiers, stands_alone: bool) -> Base {
        let ty = with_stack(|| self.base_type(specifiers, stands_alone));
        let ty = ty.and_then(|ty| self.with_qualifiers(ty, specifiers.qualifiers, specifiers.span));
        Base { ty, traits: self.traits(Traits::default(), &specifiers.attributes) }
    }

    /// `base` as the attributes of one declarator leave it.
    pub(super) fn base_for(&mut self, base: &Base, declarator: &Declarator) -> Base {
        let mut traits = self.traits(base.traits.clone(), &declarator.attributes);
        traits.symbol = declarator.symbol.and_then(|symbol| self.symbol_name(symbol));
        Base { ty: base.ty.and_then(|ty| self.reshaped(ty, &traits)), traits }
    }

    fn base_type(&mut self, specifiers: &Specifiers, stands_alone: bool) -> Checked<TypeId> {
        let types = &mut self.env.types;
        match specifiers.base {
            BaseType::Void => Some(TypeId::VOID),
            BaseType::Integer(width, signedness) => Some(types.integer(width, signedness)),
            BaseType::Floating(name) => Some(types.floating(name.precision(types.target))),
            BaseType::Complex(name) => Some(types.complex(name.precision(types.target))),
            BaseType::VaList => Some(types.va_list()),
            BaseType::Typedef(name) => match self.env.symbols.get(name.name)?.meaning {
                Meaning::Typedef(ty) => Some(ty),
                Meaning::Poisoned => None,
                _ => {
                    let message = format!("{} is not a type", self.quote(name.name));
                    self.fail("unknown-type", name.span, message)
                }
            },
            BaseType::Struct(ref specifier) => self.struct_type(specifier, stands_alone),
            BaseType::Enum(ref specifier) => self.enum_type(specifier),
            BaseType::Atomic(name) => {
                let ty = self.type_name(name)?;
                self.with_qualifiers(ty, Qualifiers::ATOMIC, specifiers.span)
            }
            BaseType::TypeOf { operand, keeps_qualifiers } => {
                let ty = match operand {
                    TypeOrValue::Type(name) => self.type_name(name)?,
                    TypeOrValue::Value(expression) => self.type_of_value(expression, "typeof")?,
                };
                Some(if keeps_qualifiers { ty } else { self.env.types.unqualified(ty) })
            }
            BaseType::Inferred => {
                let message =
                    "only a plain variable with an initialiser can have its type inferred";
                self.fail("invalid-type", specifiers.span, message)
            }
            BaseType::Invalid => None,
        }
    }

    pub(super) fn with_qualifiers(
        &mut self,
        ty: TypeId,
        qualifiers: Qualifiers,
        span: Span,
    ) -> Checked<TypeId> {
        let types = &self.env.types;
        if qualifiers.has(Qualifiers::RESTRICT) && !types.class(types.innermost(ty)).is_pointer() {
            return self.fail("invalid-type", span, "only a pointer can be `restrict`");
        }
        if qualifiers.has(Qualifiers::ATOMIC)
            && matches!(types.class(ty), Class::Array(..) | Class::Function(_))
        {
            return self.fail("invalid-type", span, "an array or a function cannot be `_Atomic`");
        }
        Some(self.env.types.qualified(ty, qualifiers))
    }

    /// For specifiers that declare neither a function nor a variable. `subject` may have the
    /// storage `allowed`.
    pub(super) fn check_specifiers(
        &mut self,
        specifiers: &Specifiers,
        allowed: &[Storage],
        subject: &str,
    ) {
        let keyword = match specifiers.storage {
            Some(storage) if !allowed.contains(&storage) => storage.keyword(),
            _ if specifiers.is_thread_local => "_Thread_local",
            _ if specifiers.is_constexpr => "constexpr",
            _ => return self.check_function_specifiers(specifiers, subject),
        };
        let message = format!("{subject} cannot be `{keyword}`");
        self.complain("invalid-storage-class", specifiers.span, message);
    }

    pub(super) fn check_function_specifiers(&mut self, specifiers: &Specifiers, subject: &str) {
        if specifiers.is_inline || specifiers.is_noreturn {
            let keyword = if specifiers.is_inline { "inline" } else { "_Noreturn" };
            let message = format!("{subject} cannot be `{keyword}`");
            self.warn("invalid-storage-class", PEDANTIC_DEFAULT, specifiers.span, message);
        }
    }

    pub(super) fn type_name(&mut self, name: TypeName) -> Checked<TypeId> {
        let specifiers = &self.ast.specifiers[name.specifiers];
        let declarator = &self.ast.declarators[name.declarator];
        self.check_specifiers(specifiers, &[], "a type name");
        let base = self.base(specifiers, false);
        let Base { ty, traits: Traits { align, .. } } = self.base_for(&base, declarator);
        let target = self.derive(ty, declarator, 0)?;
        if align.is_none() {
            return Some(target);
        }
        // Only a typedef can carry an alignment.
        let name = self.describe(target).trim_matches('`').to_owned();
        let typedef = ir::Type::Typedef { name, span: None, target, is_local: false, align };
        Some(self.env.types.intern(typedef))
    }

    /// Applies all but the first `skipped` derivations to `base`.
    pub(super) fn derive(
        &mut self,
        base: Checked<TypeId>,
        declarator: &Declarator,
        skipped: usize,
    ) -> Checked<TypeId> {
        let span = declarator.span;
        let mut ty = base?;
        for derivation in declarator.derivations.iter().skip(skipped).rev() {
            ty = match *derivation {
                Derivation::Pointer(qualifiers) => self.pointer_type(ty, qualifiers),
                Derivation::Array { length, qualifiers: None } => {
                    self.array_type(ty, length, span)?
                }
                Derivation::Array { .. } => {
                    let message =
                        "only a parameter's first brackets can hold qualifiers or `static`";
                    return self.fail("invalid-type", span, message);
                }
                Derivation::Function { .. } => {
                    with_stack(|| self.prototype(Some(ty), derivation, span)).ty?
                }
                Derivation::OldStyleFunction(ref names) => {
                    if let Some(name) = names.first() {
                        let message = "only a definition can name parameters without their types";
                        let error = Diagnostic::error("missing-type", name.span, message);
                        self.tolerate(error, "declaration-missing-parameter-type");
                    }
                    self.prototype(Some(ty), derivation, span).ty?
                }
                Derivation::Invalid => return None,
            };
        }
        Some(ty)
    }

    pub(super) fn pointer_type(&mut self, pointee: TypeId, qualifiers: Qualifiers) -> TypeId {
        let pointer = self.env.types.pointer_to(pointee);
        self.env.types.qualified(pointer, qualifiers)
    }

    pub(super) fn array_type(
        &mut self,
        element: TypeId,
        length: Length,
        span: Span,
    ) -> Checked<TypeId> {
        if self.env.types.class(element).is_function() {
            return self.fail("invalid-type", span, "an array cannot hold functions");
        }
        self.sized(element, span, "an element of this array")?;
        if self.env.types.layout(element).is_some_and(|it| it.size % it.align != 0) {
            let message = "the size of an element must be a multiple of its alignment";
            return self.fail("invalid-type", span, message);
        }
        let extent = match length {
            Length::Missing => Extent::Unknown,
            Length::Given(length) => self.extent(length)?,
            Length::Unspecified if self.is_in_prototype => Extent::Variable(None),
            Length::Unspecified => {
                return self.fail("invalid-type", span, "only a prototype can have `[*]`");
            }
        };
        self.array_of(element, extent, span)
    }

    pub(super) fn array_of(
        &mut self,
        element: TypeId,
        extent: Extent,
        span: Span,
    ) -> Checked<TypeId> {
        let ty = self.env.types.array_of(element, extent);
        let types = &self.env.types;
        if extent != Extent::Unknown && !types.is_variable(ty) && types.layout(ty).is_none() {
            return self.fail("too-large", span, "this array is too large");
        }
        Some(ty)
    }

    fn extent(&mut self, length: ExpressionId) -> Checked<Extent> {
        let span = self.span_of(length);
        let value = self.constant_candidate(length)?;
        match self.known_integer(value).map(u64::try_from) {
            Some(Ok(0)) => {
                self.note_extension(None, span, "arrays of length zero");
                return Some(Extent::Fixed(0));
            }
            Some(Ok(length)) => return Some(Extent::Fixed(length)),
            Some(Err(_)) => {
                return self.fail("invalid-type", span, "the length of an array must be positive");
            }
            None if self.is_in_prototype => return Some(Extent::Variable(None)),
            None => {}
        }
        let Some(function) = &self.function else {
            return self.not_constant(value, "the length of an array");
        };
        let function = function.id?;
        self.note_extension(Some(Standard::C99), span, "variable-length arrays");
        let value = self.convert(value, self.env.types.size);
        let local = self.temporary(self.env.types.size);
        let target = self.local_value(local, span);
        let setting = self.store(target, value, span);
        self.lengths.push(setting);
        Some(Extent::Variable(Some(crate::ir::Length::Local(function, local))))
    }
}
