//! Declarations of variables and typedefs (C17 6.7 and 6.9.2).

use super::conversion::Purpose;
use super::linkage::ObjectState;
use super::*;
use crate::c::ast::{
    BaseType, Declaration, Derivation, InitDeclarator, Initializer, Specifiers, Storage, Tagged,
};
use crate::c::typed::{Statement, StatementId};
use crate::ir::Type;

/// Code reaches an object with 32-bit displacements.
const MAX_OBJECT_SIZE: u64 = (1 << 31) - 1;

/// Checks that an object of this type can be defined.
pub fn storable(
    types: &Types,
    ty: TypeId,
    span: Span,
    subject: impl Fn() -> String,
) -> Result<(), Box<Diagnostic>> {
    let (code, problem) = match types.layout(ty) {
        Some(layout) if layout.size <= MAX_OBJECT_SIZE => return Ok(()),
        Some(_) => ("too-large", "is too large: an object must be smaller than 2 GiB".to_owned()),
        None => ("incomplete-type", format!("has the incomplete type {}", types.describe(ty))),
    };
    Err(Diagnostic::error(code, span, format!("{} {problem}", subject())).into())
}

/// One variable being declared.
#[derive(Clone, Copy)]
struct Variable {
    name: Identifier,
    ty: TypeId,
    storage: Option<Storage>,
    initializer: Option<Initializer>,
    span: Span,
}

impl Checker<'_> {
    /// Adds to `statements` what the declaration does when it is reached.
    pub(super) fn declaration(
        &mut self,
        declaration: &Declaration,
        statements: &mut Vec<StatementId>,
    ) {
        let (specifiers, declarators) = match *declaration {
            Declaration::Names { specifiers, ref declarators } => {
                (&self.ast.specifiers[specifiers], declarators)
            }
            Declaration::StaticAssert { condition, message } => {
                self.static_assertion(condition, message);
                return;
            }
        };
        let base = self.base_type(specifiers, declarators.is_empty());
        let declares_tag = matches!(
            specifiers.base,
            BaseType::Struct(Tagged { tag: Some(_), .. })
                | BaseType::Enum(Tagged { body: Some(_), .. })
        );
        if declarators.is_empty() && !declares_tag && base.is_some() {
            self.complain("empty-declaration", specifiers.span, "this declares nothing");
        }
        for declarator in declarators {
            let Some(name) = self.ast.declarators[declarator.declarator].name else { continue };
            match self.init_declarator(specifiers, base, name, declarator) {
                Some(Statement::Empty) => {}
                Some(statement) => statements.push(self.unit.tree.statements.push(statement)),
                None => {
                    self.has_error = true;
                    if self
                        .unit
                        .symbols
                        .get_innermost(name.name)
                        .is_none_or(|it| it.span != name.span)
                    {
                        self.bind(name, Meaning::Poisoned);
                    }
                }
            }
        }
    }

    pub(super) fn static_assertion(&mut self, condition: ExpressionId, message: ExpressionId) {
        let value = self.integer_constant(condition, "an assertion");
        if let ast::ExpressionKind::String(parts) = &self.ast.expressions[message].kind
            && let Some(bytes) = self.string_bytes(parts)
            && value == Some(0)
        {
            let message = format!(
                "static assertion failed: {}",
                String::from_utf8_lossy(&bytes).escape_debug()
            );
            self.complain("static-assertion", self.ast.expressions[condition].span, message);
        }
    }

    fn init_declarator(
        &mut self,
        specifiers: &Specifiers,
        base: Checked<TypeId>,
        name: Identifier,
        declared: &InitDeclarator,
    ) -> Checked<Statement> {
        let InitDeclarator { declarator, initializer, span } = *declared;
        let declarator = &self.ast.declarators[declarator];
        let storage = specifiers.storage;
        let is_typedef = storage == Some(Storage::Typedef);
        let is_function =
            matches!(declarator.derivations.first(), Some(Derivation::Function { .. }));
        if initializer.is_some() && (is_typedef || is_function) {
            return self.fail(
                "invalid-initializer",
                span,
                "only a variable can have an initialiser",
            );
        }
        if is_function && !is_typedef {
            let signature = self.prototype(base, declarator).signature;
            return self.declare_function(specifiers, name, signature?).map(|_| Statement::Empty);
        }
        use Storage::*;
        let is_file_scope = self.unit.symbols.is_file_scope();
        if is_file_scope {
            self.check_specifiers(
                specifiers,
                &[Typedef, Extern, Static],
                "a variable outside a function",
            );
        } else {
            self.check_specifiers(
                specifiers,
                &[Typedef, Extern, Static, Auto, Register],
                "a variable",
            );
        }
        let ty = self.object_type(base, declarator, "typedefs of function types are")?;
        let variable = Variable { name, ty, storage, initializer, span };
        match storage {
            Some(Typedef) => {
                let typedef = Type::Typedef {
                    name: self.names[name.name].to_owned(),
                    span: Some(name.span),
                    align: None,
                    target: ty,
                    is_local: self.function.is_some(),
                };
                let ty = self.unit.types.intern(typedef);
                self.bind(name, Meaning::Typedef(ty));
                Some(Statement::Empty)
            }
            _ if is_file_scope || storage == Some(Extern) => {
                self.linked_variable(variable).map(|()| Statement::Empty)
            }
            Some(Static) => self.static_local(variable),
            _ => self.local(variable),
        }
    }

    pub(super) fn storable(&mut self, ty: TypeId, span: Span, name: Option<Name>) -> Checked<()> {
        let subject = || name.map_or("this object".to_owned(), |name| self.quote(name));
        storable(&self.unit.types, ty, span, subject).map_or_else(|error| self.report(*error), Some)
    }

    /// Checks the type of a variable being defined. An initialiser may yet give an array's length.
    fn check_definition(&mut self, variable: Variable) -> Checked<()> {
        match self.unit.types.class(variable.ty) {
            Class::Array(_, None) if variable.initializer.is_some() => Some(()),
            _ => self.storable(variable.ty, variable.name.span, Some(variable.name.name)),
        }
    }

    /// Records the type that an initialiser has completed, or that it failed to.
    fn complete_variable(
        &mut self,
        variable: Variable,
        completed: Checked<TypeId>,
        meaning: impl Fn(TypeId) -> Meaning,
    ) {
        if matches!(self.unit.types.class(variable.ty), Class::Array(_, None)) {
            let Identifier { name, span } = variable.name;
            self.unit
                .symbols
                .bind(name, Symbol { meaning: completed.map_or(Meaning::Poisoned, meaning), span });
        }
    }

    fn local(&mut self, variable: Variable) -> Checked<Statement> {
        let Variable { name, ty, storage, initializer, span } = variable;
        self.check_definition(variable)?;
        let id = self.unit.tree.locals.push((Some(name), ty));
        let meaning =
            |ty| Meaning::Local { id, ty, is_register: storage == Some(Storage::Register) };
        self.bind(name, meaning(ty));
        match initializer {
            None => Some(Statement::Declare(id, None, span)),
            Some(Initializer::Expression(value)) if self.unit.types.class(ty).is_scalar() => {
                let value = self.value(value)?;
                Some(Statement::Bind(id, self.assignable(value, ty, Purpose::Initializer)?, span))
            }
            Some(initializer) => {
                let initial = self.automatic_initializer(ty, initializer, span);
                self.complete_variable(variable, initial.map(|(ty, _)| ty), meaning);
                let (ty, initial) = initial?;
                self.unit.tree.locals[id].1 = ty;
                Some(Statement::Declare(id, Some(initial), span))
            }
        }
    }

    fn static_local(&mut self, variable: Variable) -> Checked<Statement> {
        let Variable { name, ty, initializer, span, .. } = variable;
        self.check_definition(variable)?;
        let function = self.function.as_mut()?;
        if !self.unit.types.is_const(ty) {
            function.first_private_use.get_or_insert(name.span);
        }
        let mut symbol = format!("{}.{}", &self.names[function.name], &self.names[name.name]);
        if !function.statics.insert(name.name) {
            symbol += &format!(".{}", self.unit.globals.len());
        }
        let id = self.unit.globals.push(ir::Global {
            symbol,
            ty,
            linkage: ir::Linkage::Internal,
            placement: ir::Placement::default(),
            is_thread_local: false,
            read_only: self.unit.types.is_const(ty),
            variable: Some(ir::GlobalVariable {
                name: self.names[name.name].to_owned(),
                span: name.span,
                owner: None,
            }),
            contents: Some(Vec::new()),
        });
        self.bind(name, Meaning::Static(id, ty));
        if let Some(initializer) = initializer {
            self.initialize_global(id, variable, initializer, |ty| Meaning::Static(id, ty))?;
        }
        Some(Statement::DeclareStatic(id, span))
    }

    fn initialize_global(
        &mut self,
        id: GlobalId,
        variable: Variable,
        initializer: Initializer,
        meaning: impl Fn(TypeId) -> Meaning,
    ) -> Checked<TypeId> {
        let initial = self.static_initializer(variable.ty, initializer, variable.span);
        self.complete_variable(variable, initial.as_ref().map(|&(ty, _)| ty), meaning);
        let (ty, contents) = initial?;
        let global = &mut self.unit.globals[id];
        (global.ty, global.contents) = (ty, Some(contents));
        Some(ty)
    }

    fn linked_variable(&mut self, variable: Variable) -> Checked<()> {
        let Variable { name, storage, initializer, span, .. } = variable;
        if initializer.is_some() && !self.unit.symbols.is_file_scope() {
            return self.fail(
                "invalid-initializer",
                span,
                "an `extern` variable in a block cannot have an initialiser",
            );
        }
        let (id, ty) = self.link_object(name, variable.ty, storage)?;
        let variable = Variable { ty, ..variable };
        let state = match (initializer, storage) {
            (Some(_), _) => ObjectState::Defined,
            (None, Some(Storage::Extern)) => ObjectState::Declared,
            (None, _) => ObjectState::Tentative,
        };
        if state == ObjectState::Defined || storage == Some(Storage::Static) {
            self.check_definition(variable)?;
        }
        self.bind(name, Meaning::Object(id, ty));
        let object = &mut self.unit.linked.objects[id];
        if state > object.state {
            (object.state, object.name) = (state, name);
        } else if state == ObjectState::Defined {
            let earlier = object.name.span;
            return self.redeclared("redefinition", name, "is already defined", earlier);
        } else {
            return Some(());
        }
        let global = self.global_of(id);
        if let Some(initializer) = initializer {
            let known = self.unit.linked.objects[id].ty;
            let ty = self
                .initialize_global(global, variable, initializer, |ty| Meaning::Object(id, ty))?;
            if !self.unit.types.are_compatible(ty, known) {
                let message =
                    format!("{} was declared as {}", self.quote(name.name), self.describe(known));
                return self.fail("conflicting-types", name.span, message);
            }
            self.unit.linked.objects[id].ty = ty;
        }
        Some(())
    }
}
