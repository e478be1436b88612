//! Calls of functions and constructors, and what is written like a call.

use super::*;
use crate::diagnostic::count;
use crate::kaleidoscope::library;

impl Resolver<'_> {
    pub(super) fn call(
        &mut self,
        tree: &Tree,
        id: ExprId,
        callee: Span,
        arguments: &[ExprId],
    ) -> Ty {
        let name = self.sources.text(callee);
        if let Some(structure) = self.declarations.types.find_struct(name) {
            return self.construct(tree, id, structure, callee, arguments);
        }
        if let Some(function) = self.declarations.find_callee(name, callee) {
            let declaration = &self.declarations.table[function];
            let declared = Some(declaration.span).filter(|_| !declaration.is_implicit);
            let declared = declaration.definition.or(declared);
            if let Some(arity) = declaration.signature.as_ref().map(|it| it.parameters.len()) {
                self.check_count(callee, arity, arguments.len(), declared);
            }
            return self.apply(tree, id, function, arguments);
        }
        if let Some(special) = library::special(name) {
            self.found.meanings[id] = Meaning::Special(special);
            return self.special(tree, special, callee, arguments);
        }
        self.unknown_function(callee);
        self.unchecked(tree, arguments)
    }

    /// Looks for mistakes within the arguments of a call that is itself wrong.
    fn unchecked(&mut self, tree: &Tree, arguments: &[ExprId]) -> Ty {
        arguments.iter().for_each(|&argument| _ = self.expr(tree, argument));
        Ty::Error
    }

    fn check_count(&mut self, callee: Span, arity: usize, given: usize, declared: Option<Span>) {
        if arity == given {
            return;
        }
        let name = abbreviate(self.sources.text(callee));
        let message = format!("`{name}` takes {}, but is given {given}", count(arity, "argument"));
        let error = Diagnostic::error("argument-count", callee, message);
        self.fail(declared.into_iter().fold(error, |error, it| error.related(it, "declared here")));
    }

    /// The call `id` of a function or an operator.
    pub(super) fn apply(
        &mut self,
        tree: &Tree,
        id: ExprId,
        function: DeclarationId,
        arguments: &[ExprId],
    ) -> Ty {
        self.found.meanings[id] = Meaning::Function(function);
        let signature = self.declarations.table[function].signature.as_ref();
        let Some(result) =
            signature.filter(|it| it.parameters.len() == arguments.len()).map(|it| it.result)
        else {
            return self.unchecked(tree, arguments);
        };
        for (index, &argument) in arguments.iter().enumerate() {
            let wanted = self.declarations.table[function].known_signature().parameters[index];
            self.check(tree, argument, wanted.as_value());
        }
        result.as_value()
    }

    /// With no arguments, the struct is all zeros.
    fn construct(
        &mut self,
        tree: &Tree,
        id: ExprId,
        structure: StructId,
        callee: Span,
        arguments: &[ExprId],
    ) -> Ty {
        self.found.meanings[id] = Meaning::Constructor(structure);
        let definition = &self.declarations.types.structs[structure];
        let arity = definition.fields.len();
        if definition.is_broken {
            return self.unchecked(tree, arguments);
        }
        if !arguments.is_empty() && arguments.len() != arity {
            self.check_count(callee, arity, arguments.len(), Some(definition.span));
            return self.unchecked(tree, arguments);
        }
        self.check_result_size(Ty::Struct(structure), callee);
        for (index, &argument) in arguments.iter().enumerate() {
            let wanted = self.declarations.types.structs[structure].fields[index].ty;
            self.check(tree, argument, wanted.as_value());
        }
        Ty::Struct(structure)
    }

    fn special(&mut self, tree: &Tree, special: Special, callee: Span, arguments: &[ExprId]) -> Ty {
        let result = match special {
            Special::Assert | Special::Print => Ty::Whole,
            Special::Int | Special::Len => Ty::Int,
            Special::IsNan => Ty::Bool,
            Special::Raise => Ty::Never,
        };
        match (special, arguments) {
            (Special::Print, _) => arguments.iter().for_each(|&it| _ = self.value(tree, it)),
            (Special::Len, &[only]) => match self.value(tree, only) {
                Ty::Array(_) | Ty::String | Ty::Error => {}
                other => _ = self.not_an_array(tree[only].span, other),
            },
            (_, &[only]) => self.check(tree, only, Ty::Double),
            _ => {
                self.check_count(callee, 1, arguments.len(), None);
                return self.unchecked(tree, arguments);
            }
        }
        result
    }
}
