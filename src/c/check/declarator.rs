//! Turns specifiers and declarators into types (C17 6.7.2 and 6.7.6).

use super::*;
use crate::c::ast::{BaseType, Declarator, Derivation, Qualifiers, Specifiers, Storage, TypeName};
use crate::c::{gnu_extension, unsupported};
use crate::ir::{Signature, Type};
use crate::support::{Id, with_stack};

/// A function's declarator, which has been checked as far as its mistakes allow.
#[derive(Default)]
pub struct Prototype {
    pub signature: Checked<Signature>,
    pub result: Checked<TypeId>,
    pub parameters: Vec<TypeName>,
    /// What the parameter list declares, which a definition's body can see.
    pub symbols: Vec<(Name, Symbol)>,
    pub tags: Vec<(Name, TypeId)>,
}

impl Checker<'_> {
    /// `stands_alone` is for a declaration with no declarator, such as `struct node;`.
    pub(super) fn base_type(
        &mut self,
        specifiers: &Specifiers,
        stands_alone: bool,
    ) -> Checked<TypeId> {
        let ty = match specifiers.base {
            BaseType::Void => TypeId::VOID,
            BaseType::Integer(width, signedness) => self.unit.types.integer(width, signedness),
            BaseType::Float => self.unit.types.intern(Type::Floating(crate::ir::Precision::Float)),
            BaseType::Double => TypeId::DOUBLE,
            BaseType::Typedef(name) => match self.unit.symbols.get(name.name)?.meaning {
                Meaning::Typedef(ty) => ty,
                Meaning::Poisoned => return None,
                _ => {
                    return self.fail(
                        "unknown-type",
                        name.span,
                        format!("{} is not a type", self.quote(name.name)),
                    );
                }
            },
            BaseType::Struct(ref tagged) => with_stack(|| self.struct_type(tagged, stands_alone))?,
            BaseType::Enum(ref tagged) => self.enum_type(tagged)?,
            BaseType::Invalid => return None,
        };
        if specifiers.qualifiers.is_restrict && !self.unit.types.class(ty).is_pointer() {
            return self.fail("invalid-type", specifiers.span, "only a pointer can be `restrict`");
        }
        Some(self.unit.types.qualified(ty, specifiers.qualifiers))
    }

    /// For specifiers that do not declare a function. `subject` may have the storage `allowed`.
    pub(super) fn check_specifiers(
        &mut self,
        specifiers: &Specifiers,
        allowed: &[Storage],
        subject: &str,
    ) {
        let keyword = match specifiers.storage {
            Some(storage) if !allowed.contains(&storage) => storage.keyword(),
            _ if specifiers.is_inline => "inline",
            _ if specifiers.is_noreturn => "_Noreturn",
            _ => return,
        };
        self.complain(
            "invalid-storage-class",
            specifiers.span,
            format!("{subject} cannot be `{keyword}`"),
        );
    }

    pub(super) fn type_name(&mut self, name: TypeName) -> Checked<TypeId> {
        let specifiers = &self.ast.specifiers[name.specifiers];
        self.check_specifiers(specifiers, &[], "a type name");
        let base = self.base_type(specifiers, false);
        self.object_type(
            base,
            &self.ast.declarators[name.declarator],
            "function types in expressions are",
        )
    }

    /// The type of what is not a function. If it is one, `refusal` says what is not supported.
    pub(super) fn object_type(
        &mut self,
        base: Checked<TypeId>,
        declarator: &Declarator,
        refusal: &str,
    ) -> Checked<TypeId> {
        if let Some(Derivation::Function { .. }) = declarator.derivations.first() {
            return self.report(unsupported(declarator.span, refusal));
        }
        self.derive(base, declarator, 0)
    }

    /// Applies all but the first `skipped` derivations to `base`.
    fn derive(
        &mut self,
        base: Checked<TypeId>,
        declarator: &Declarator,
        skipped: usize,
    ) -> Checked<TypeId> {
        let Declarator { ref derivations, span, .. } = *declarator;
        let mut ty = base?;
        for (position, derivation) in derivations.iter().enumerate().skip(skipped).rev() {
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
                    return match derivations[..position].last() {
                        Some(Derivation::Array { .. }) => {
                            self.fail("invalid-type", span, "an array cannot hold functions")
                        }
                        Some(Derivation::Function { .. }) => {
                            self.fail("invalid-type", span, "a function cannot return a function")
                        }
                        _ => self.report(unsupported(span, "function pointers are")),
                    };
                }
                Derivation::Invalid => return None,
            };
        }
        Some(ty)
    }

    fn pointer_type(&mut self, pointee: TypeId, qualifiers: Qualifiers) -> TypeId {
        let pointer = self.unit.types.pointer_to(pointee);
        self.unit.types.qualified(pointer, qualifiers)
    }

    fn array_type(
        &mut self,
        element: TypeId,
        length: Option<ExpressionId>,
        span: Span,
    ) -> Checked<TypeId> {
        self.complete(element, span, "an element of this array")?;
        if self.ends_in_flexible_array(element) {
            return self.fail(
                "invalid-type",
                span,
                "an array cannot hold structs with a flexible array member",
            );
        }
        let length = match length {
            Some(length) => Some(self.array_length(length)?),
            None => None,
        };
        self.array_of(element, length, span)
    }

    pub(super) fn array_of(
        &mut self,
        element: TypeId,
        length: Option<u64>,
        span: Span,
    ) -> Checked<TypeId> {
        let ty = self.unit.types.array_of(element, length);
        if length.is_some() && self.unit.types.layout(ty).is_none() {
            return self.fail("too-large", span, "this array is too large");
        }
        Some(ty)
    }

    fn array_length(&mut self, expression: ExpressionId) -> Checked<u64> {
        let span = self.ast.expressions[expression].span;
        let value = self.constant_candidate(expression)?;
        match self.known_integer(value) {
            None if self.unit.symbols.is_file_scope() => {
                self.not_constant(value, "the length of an array")
            }
            None => self.report(unsupported(span, "variable-length arrays are")),
            Some(0) => self.report(gnu_extension(span, "arrays of length zero")),
            Some(..0) => self.fail("invalid-type", span, "the length of an array must be positive"),
            Some(length) => Some(length as u64),
        }
    }

    /// Checks a declarator whose first derivation is a function, or was meant to be.
    pub(super) fn prototype(
        &mut self,
        base: Checked<TypeId>,
        declarator: &Declarator,
    ) -> Prototype {
        let span = declarator.span;
        let result =
            self.derive(base, declarator, 1).and_then(|ty| match self.unit.types.class(ty) {
                Class::Array(..) => {
                    self.fail("invalid-type", span, "a function cannot return an array")
                }
                Class::Struct(_) => self.report(unsupported(span, "structs returned by value are")),
                _ => Some(ty),
            });
        let Some(&Derivation::Function { ref parameters, is_variadic: variadic }) =
            declarator.derivations.first()
        else {
            return Prototype { result, ..Prototype::default() };
        };
        self.scoped(|this| {
            let mut types = Vec::with_capacity(parameters.len());
            let mut parameters = parameters.clone();
            let may_be_void = parameters.len() == 1 && !variadic;
            for (position, &parameter) in parameters.iter().enumerate() {
                types.extend(this.parameter(parameter, LocalId::new(position), may_be_void));
            }
            if may_be_void
                && types.first().is_some_and(|&ty| this.unit.types.class(ty) == Class::Void)
            {
                types.clear();
                parameters.clear();
            }
            let signature = result.filter(|_| types.len() == parameters.len());
            Prototype {
                signature: signature.map(|result| Signature {
                    parameters: types,
                    result,
                    variadic,
                    is_prototyped: true,
                }),
                result,
                parameters,
                symbols: this.unit.symbols.innermost().collect(),
                tags: this.unit.tags.innermost().collect(),
            }
        })
    }

    fn parameter(
        &mut self,
        parameter: TypeName,
        id: LocalId,
        may_be_void: bool,
    ) -> Checked<TypeId> {
        let specifiers = &self.ast.specifiers[parameter.specifiers];
        let declarator = &self.ast.declarators[parameter.declarator];
        let span = specifiers.span.to(declarator.span);
        self.check_specifiers(specifiers, &[Storage::Register], "a parameter");
        let base = self.base_type(specifiers, false);
        let (written, qualifiers) = match declarator.derivations.first() {
            Some(&Derivation::Array { length, qualifiers }) => {
                let element = self.derive(base, declarator, 1);
                (element.and_then(|element| self.array_type(element, length, span)), qualifiers)
            }
            _ => (self.object_type(base, declarator, "function pointers are"), None),
        };
        let is_bare = declarator.name.is_none() && specifiers.storage.is_none();
        let ty = written.and_then(|ty| match self.unit.types.class(ty) {
            Class::Array(element, _) => {
                Some(self.pointer_type(element, qualifiers.unwrap_or_default()))
            }
            Class::Struct(_) => self.report(unsupported(span, "structs passed by value are")),
            Class::Void if !(may_be_void && is_bare) || self.unit.types.is_const(ty) => {
                self.fail("invalid-type", span, "a parameter cannot have the type `void`")
            }
            _ => Some(ty),
        });
        if let Some(name) = declarator.name {
            let is_register = specifiers.storage == Some(Storage::Register);
            self.bind(
                name,
                ty.map_or(Meaning::Poisoned, |ty| Meaning::Local { id, ty, is_register }),
            );
        }
        ty
    }
}
