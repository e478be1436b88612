//! Declarations and definitions of functions (C17 6.7.4 and 6.9.1).

use super::declarator::Prototype;
use super::linkage::RoutineId;
use super::statement::FunctionState;
use super::*;
use crate::c::ast::{FunctionDefinition, Specifiers, Storage};
use crate::c::unsupported;
use crate::diagnostic::MAX_PARAMETERS;

impl Checker<'_> {
    pub(super) fn declare_function(
        &mut self,
        specifiers: &Specifiers,
        name: Identifier,
        signature: ir::Signature,
    ) -> Checked<RoutineId> {
        let subject = match specifiers.storage {
            Some(Storage::Auto | Storage::Register | Storage::Typedef) => Some("a function"),
            Some(Storage::Static) if !self.unit.symbols.is_file_scope() => {
                Some("a function declared in a block")
            }
            _ => None,
        };
        if let Some((subject, storage)) = subject.zip(specifiers.storage) {
            return self.fail(
                "invalid-storage-class",
                specifiers.span,
                format!("{subject} cannot be `{}`", storage.keyword()),
            );
        }
        if &self.names[name.name] == "main" && (specifiers.is_inline || specifiers.is_noreturn) {
            self.complain(
                "invalid-storage-class",
                specifiers.span,
                "`main` cannot be `inline` or `_Noreturn`",
            );
        }
        let routine = self.link_routine(name, signature, specifiers)?;
        self.bind(name, Meaning::Function(routine));
        Some(routine)
    }

    pub(super) fn function_definition(
        &mut self,
        definition: &FunctionDefinition,
        excused: &[Name],
    ) -> Option<Definition> {
        let specifiers = &self.ast.specifiers[definition.specifiers];
        let declarator = &self.ast.declarators[definition.declarator];
        let name = declarator.name?;
        let base = self.base_type(specifiers, false);
        let prototype = self.prototype(base, declarator);
        let routine = self.define_function(specifiers, name, &prototype);
        if routine.is_none() {
            self.bind(name, Meaning::Poisoned);
        }
        let function = routine.map(|routine| self.function_of(routine));
        // The parameter list may have made nodes, which are of no more use.
        self.unit.tree.clear();
        let types = prototype.signature.iter().flat_map(|signature| &signature.parameters);
        for (parameter, &ty) in prototype.parameters.iter().zip(types) {
            let declarator = &self.ast.declarators[parameter.declarator];
            if declarator.name.is_none() {
                self.complain(
                    "invalid-parameter",
                    declarator.span,
                    "a parameter of a definition needs a name",
                );
            }
            self.unit.tree.locals.push((declarator.name, ty));
        }
        self.function = Some(FunctionState::new(name.name, prototype.result, excused));
        let body = self.scoped(|this| {
            prototype
                .symbols
                .iter()
                .for_each(|&(name, symbol)| this.unit.symbols.bind(name, symbol));
            prototype.tags.iter().for_each(|&(name, ty)| this.unit.tags.bind(name, ty));
            this.block_items(&definition.body.items)
        });
        if definition.has_syntax_error {
            return None;
        }
        self.check_labels();
        let ast::Block { opening, closing, .. } = definition.body;
        let (function, result, parameter_count) =
            (function?, prototype.result?, prototype.parameters.len());
        let FunctionState { mentioned, first_private_use, .. } = self.function.take()?;
        self.unit.linked.routines[routine?].first_private_use = first_private_use;
        if !mentioned.is_empty() {
            self.unit.types.ir.mentioned.insert(function, mentioned);
        }
        let must_return =
            self.unit.types.class(result) != Class::Void && &self.names[name.name] != "main";
        (!self.has_error).then_some(Definition {
            function,
            parameter_count,
            result,
            must_return,
            body,
            name: name.span,
            opening,
            closing,
        })
    }

    fn define_function(
        &mut self,
        specifiers: &Specifiers,
        name: Identifier,
        prototype: &Prototype,
    ) -> Checked<RoutineId> {
        let signature = prototype.signature.clone()?;
        if signature.parameters.len() > MAX_PARAMETERS {
            self.report::<()>(Diagnostic::too_many_parameters(name.span));
        }
        if signature.variadic {
            self.report::<()>(unsupported(name.span, "defining variadic functions is"));
        }
        if &self.names[name.name] == "main"
            && !self.unit.types.are_alike(signature.result, TypeId::INT)
        {
            self.warn(
                "main-type",
                name.span,
                "`main` should return `int`, or the exit status is arbitrary",
            );
        }
        let id = self.declare_function(specifiers, name, signature)?;
        let routine = &mut self.unit.linked.routines[id];
        if std::mem::replace(&mut routine.is_defined, true) {
            let earlier = routine.name.span;
            return self.redeclared("redefinition", name, "is already defined", earlier);
        }
        (routine.name, routine.is_implicit) = (name, false);
        Some(id)
    }
}
