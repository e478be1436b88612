//! Parameter lists: those of prototypes, and those of old-style definitions (C17 6.7.6.3, 6.9.1).

use super::aggregate::Tag;
use super::declarator::Base;
use super::*;
use crate::c::ast::{Declaration, Declarator, DeclaratorId, Derivation, Specifiers, Storage};
use crate::ir::{Signature, Type};
use crate::support::Id;

/// A function's declarator, which has been checked as far as its mistakes allow.
#[derive(Default)]
pub struct Prototype {
    /// The type of the function.
    pub ty: Checked<TypeId>,
    pub result: Checked<TypeId>,
    pub parameters: Vec<Parameter>,
    /// What the parameter list declares, which a definition's body can see.
    pub symbols: Vec<(Name, Symbol)>,
    pub tags: Vec<(Name, Tag)>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Option<Identifier>,
    /// With an array or a function made a pointer.
    pub ty: Checked<TypeId>,
    pub span: Span,
    pub is_written_as_array: bool,
    pub is_maybe_unused: bool,
    /// Set if an array in its type has a variable length. The body reads the declarator again,
    /// with this base, once there are locals to hold the lengths.
    pub variable: Option<(TypeId, DeclaratorId)>,
}

impl Checker<'_> {
    /// The function that `derivation` makes of `result`.
    pub(super) fn prototype(
        &mut self,
        result: Checked<TypeId>,
        derivation: &Derivation,
        span: Span,
    ) -> Prototype {
        let result = result.and_then(|ty| match self.env.types.class(ty) {
            Class::Array(..) => {
                self.fail("invalid-type", span, "a function cannot return an array")
            }
            Class::Function(_) => {
                self.fail("invalid-type", span, "a function cannot return a function")
            }
            _ => Some(ty),
        });
        let (written, variadic) = match *derivation {
            Derivation::Function { ref parameters, is_variadic } => (parameters, is_variadic),
            Derivation::OldStyleFunction(_) => {
                let ty = result.map(|result| self.unprototyped(result));
                return Prototype { ty, result, ..Prototype::default() };
            }
            _ => return Prototype { result, ..Prototype::default() },
        };
        let mut prototype = self.parameter_scope(|this| {
            let may_be_void = written.len() == 1 && !variadic;
            let parameters = written.iter().enumerate().filter_map(|(position, written)| {
                let specifiers = &this.ast.specifiers[written.specifiers];
                this.check_specifiers(specifiers, &[Storage::Register], "a parameter");
                let base = this.base(specifiers, false);
                let parameter = this.parameter(specifiers, &base, written.declarator, position);
                this.unless_void(parameter, may_be_void && specifiers.storage.is_none())
            });
            parameters.collect()
        });
        let parameters: Option<_> = prototype.parameters.iter().map(|it| it.ty).collect();
        prototype.result = result;
        prototype.ty = result.zip(parameters).map(|(result, parameters)| {
            let signature = Signature { parameters, result, variadic, is_prototyped: true };
            self.env.types.intern(Type::Function(signature))
        });
        prototype
    }

    pub(super) fn unprototyped(&mut self, result: TypeId) -> TypeId {
        let signature =
            Signature { parameters: Vec::new(), result, variadic: false, is_prototyped: false };
        self.env.types.intern(Type::Function(signature))
    }

    fn parameter_scope(&mut self, check: impl FnOnce(&mut Self) -> Vec<Parameter>) -> Prototype {
        let outer = std::mem::replace(&mut self.is_in_prototype, true);
        let earlier = self.lengths.len();
        let prototype = self.scoped(|this| Prototype {
            parameters: check(this),
            symbols: this.env.symbols.innermost().collect(),
            tags: this.env.tags.innermost().collect(),
            ..Prototype::default()
        });
        self.lengths.truncate(earlier);
        self.is_in_prototype = outer;
        prototype
    }

    /// Gives `None` for the `void` of `(void)`.
    fn unless_void(&mut self, mut parameter: Parameter, may_be_void: bool) -> Option<Parameter> {
        let types = &self.env.types;
        if let Some(ty) = parameter.ty.filter(|&ty| types.class(ty) == Class::Void) {
            if may_be_void && parameter.name.is_none() && types.qualifiers(ty) == Qualifiers::NONE {
                return None;
            }
            let message = "a parameter cannot have the type `void`";
            parameter.ty = self.fail("invalid-type", parameter.span, message);
            parameter.name.into_iter().for_each(|name| self.rebind(name, Meaning::Poisoned));
        }
        Some(parameter)
    }

    fn parameter(
        &mut self,
        specifiers: &Specifiers,
        base: &Base,
        id: DeclaratorId,
        position: usize,
    ) -> Parameter {
        let declarator = &self.ast.declarators[id];
        let base = self.base_for(base, declarator);
        self.forbid_alignas(&base.traits, "a parameter");
        let written = self.parameter_type(base.ty, declarator);
        let is_variable = written.is_some_and(|ty| self.env.types.is_variably_modified(ty));
        let ty = written.map(|ty| self.adjusted(ty, declarator));
        if let Some(name) = declarator.name {
            let is_register = specifiers.storage == Some(Storage::Register);
            let id = LocalId::new(position);
            self.bind(
                name,
                ty.map_or(Meaning::Poisoned, |ty| Meaning::Local { id, ty, is_register }),
            );
        }
        let span = specifiers.span.to(declarator.span);
        Parameter {
            name: declarator.name,
            ty,
            span,
            is_written_as_array: written
                .is_some_and(|it| matches!(self.env.types.class(it), Class::Array(..))),
            is_maybe_unused: base.traits.is_maybe_unused,
            variable: base.ty.filter(|_| is_variable).map(|base| (base, id)),
        }
    }

    /// The type as it is written.
    pub(super) fn parameter_type(
        &mut self,
        base: Checked<TypeId>,
        declarator: &Declarator,
    ) -> Checked<TypeId> {
        let Some(&Derivation::Array { length, .. }) = declarator.derivations.first() else {
            return self.derive(base, declarator, 0);
        };
        let element = self.derive(base, declarator, 1)?;
        self.array_type(element, length, declarator.span)
    }

    /// An array or a function is passed as a pointer.
    pub(super) fn adjusted(&mut self, written: TypeId, declarator: &Declarator) -> TypeId {
        let qualifiers = match declarator.derivations.first() {
            Some(&Derivation::Array { qualifiers: Some(qualifiers), .. }) => qualifiers,
            _ => Qualifiers::NONE,
        };
        match self.env.types.class(written) {
            Class::Array(element, _) => self.pointer_type(element, qualifiers),
            Class::Function(_) => self.env.types.pointer_to(written),
            _ => written,
        }
    }

    /// The parameters of `f(a, b) int a; char *b; {`, in the order of their names.
    pub(super) fn old_style_parameters(
        &mut self,
        names: &[Identifier],
        declarations: &[Declaration],
    ) -> Prototype {
        let positions: FxHashMap<_, _> =
            names.iter().enumerate().map(|(position, name)| (name.name, position)).collect();
        self.parameter_scope(|this| {
            let mut declared = vec![None; names.len()];
            for declaration in declarations {
                this.parameter_declaration(declaration, &positions, &mut declared);
            }
            let parameters = names.iter().enumerate().map(|(position, &name)| {
                declared[position].unwrap_or_else(|| this.undeclared_parameter(name, position))
            });
            parameters.collect()
        })
    }

    fn parameter_declaration(
        &mut self,
        declaration: &Declaration,
        positions: &FxHashMap<Name, usize>,
        declared: &mut [Option<Parameter>],
    ) {
        let &Declaration::Names { specifiers, ref declarators } = declaration else { return };
        let specifiers = &self.ast.specifiers[specifiers];
        self.check_specifiers(specifiers, &[Storage::Register], "a parameter");
        let base = self.base(specifiers, false);
        for item in declarators {
            let Some(name) = self.ast.declarators[item.declarator].name else { continue };
            let Some(&position) = positions.get(&name.name) else {
                let message = format!("{} is not in the list of parameters", self.quote(name.name));
                self.complain("invalid-parameter", name.span, message);
                continue;
            };
            if item.initializer.is_some() {
                let message = "a parameter cannot have an initialiser";
                self.complain("invalid-initializer", item.span, message);
            }
            let parameter = self.parameter(specifiers, &base, item.declarator, position);
            declared[position] = self.unless_void(parameter, false);
        }
    }

    fn undeclared_parameter(&mut self, name: Identifier, position: usize) -> Parameter {
        let message = format!("the parameter {} has no type", self.quote(name.name));
        self.tolerate(Diagnostic::error("missing-type", name.span, message), "implicit-int");
        let id = LocalId::new(position);
        self.bind(name, Meaning::Local { id, ty: TypeId::INT, is_register: false });
        Parameter {
            name: Some(name),
            ty: Some(TypeId::INT),
            span: name.span,
            is_written_as_array: false,
            is_maybe_unused: false,
            variable: None,
        }
    }
}
