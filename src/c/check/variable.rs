//! Definitions of variables, by where they are stored (C17 6.7.1 and 6.9.2).

use super::assignment::Purpose;
use super::declaration::Declared;
use super::linkage::State;
use super::unused::Subject;
use super::*;
use crate::c::ast::{BaseType, Initializer, Storage};
use crate::c::typed::{Local, RegionKind, Statement, StatementId, VariableArray};

/// Code reaches an object with 32-bit displacements.
pub const MAX_OBJECT_SIZE: u64 = (1 << 31) - 1;

/// The value of a `const` local whose initialiser is constant.
#[derive(Clone, Copy)]
pub struct LocalConstant {
    pub value: NodeKind,
    pub is_constexpr: bool,
}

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

impl Checker<'_> {
    pub(super) fn storable(&mut self, ty: TypeId, span: Span, name: Option<Name>) -> Checked<()> {
        let subject = || name.map_or("this object".to_owned(), |name| self.quote(name));
        storable(&self.env.types, ty, span, subject).map_or_else(|error| self.report(*error), Some)
    }

    pub(super) fn variable(
        &mut self,
        declared: Declared,
        statements: &mut Vec<StatementId>,
    ) -> Checked<()> {
        let specifiers = declared.specifiers;
        let is_inferred = matches!(specifiers.base, BaseType::Inferred);
        let storage = specifiers.storage.filter(|&it| it != Storage::Auto || !is_inferred);
        let is_file_scope = self.env.symbols.is_file_scope();
        let is_automatic =
            !is_file_scope && !matches!(storage, Some(Storage::Static | Storage::Extern));
        self.check_function_specifiers(specifiers, "a variable");
        self.check_alignas(declared.ty, &declared.traits);
        let problem = match storage {
            Some(Storage::Register) if is_file_scope && declared.traits.symbol.is_some() => {
                return self.refuse(declared.span, "global register variables are");
            }
            Some(it @ (Storage::Auto | Storage::Register)) if is_file_scope => {
                format!("a variable outside a function cannot be `{}`", it.keyword())
            }
            _ if is_automatic && specifiers.is_thread_local => {
                "a thread-local variable in a block must be `static` or `extern`".to_owned()
            }
            _ if specifiers.is_constexpr && declared.initializer.is_none() => {
                "a `constexpr` variable needs an initialiser".to_owned()
            }
            _ if is_automatic => return self.local(declared, statements),
            _ if self.env.types.is_variable(declared.ty) => {
                "only an automatic array can have a variable length".to_owned()
            }
            Some(Storage::Static) if !is_file_scope => {
                return self.static_local(declared, statements);
            }
            _ if self.env.types.is_variably_modified(declared.ty) => {
                "the type of an `extern` variable cannot have a variable length".to_owned()
            }
            _ => return self.linked_variable(declared),
        };
        self.fail("invalid-storage-class", specifiers.span, problem)
    }

    /// Checks the type of a variable being defined. An initialiser may yet give an array's length.
    fn check_definition(&mut self, declared: &Declared) -> Checked<()> {
        match self.env.types.class(declared.ty) {
            Class::Array(_, Extent::Unknown) if declared.initializer.is_some() => Some(()),
            _ => self.storable(declared.ty, declared.name.span, Some(declared.name.name)),
        }
    }

    /// Records the type that an initialiser has completed, or that it failed to.
    fn complete_variable(
        &mut self,
        declared: &Declared,
        completed: Checked<TypeId>,
        meaning: impl Fn(TypeId) -> Meaning,
    ) {
        if matches!(self.env.types.class(declared.ty), Class::Array(_, Extent::Unknown)) {
            self.rebind(declared.name, completed.map_or(Meaning::Poisoned, meaning));
        }
    }

    /// The alignment that a variable is asked to have, if that is more than its type's.
    fn raised_align(&self, declared: &Declared) -> Option<u64> {
        declared.traits.align.filter(|&align| Some(align) > self.env.types.align(declared.ty))
    }

    fn local(&mut self, declared: Declared, statements: &mut Vec<StatementId>) -> Checked<()> {
        let Declared { name, ty, specifiers, span, .. } = declared;
        let is_variable = self.env.types.is_variable(ty);
        if !is_variable {
            self.check_definition(&declared)?;
        }
        let align = self.raised_align(&declared);
        let id = self.env.tree.locals.push(Local { name: Some(name), ty, align });
        let is_register = specifiers.storage == Some(Storage::Register);
        if let Some(register) = declared.traits.symbol.as_ref().filter(|_| is_register) {
            self.function
                .as_mut()?
                .registers
                .insert(id, register.trim_start_matches('%').to_owned());
        }
        let meaning = |ty| Meaning::Local { id, ty, is_register };
        self.bind(name, meaning(ty));
        self.watch(&declared, Subject::Local(id));
        let statement = match declared.initializer {
            _ if is_variable => {
                Statement::DeclareVariableArray(self.variable_array(id, &declared)?)
            }
            None => Statement::Declare(id, None, span),
            Some(Initializer::Expression(value))
                if !matches!(self.env.types.class(ty), Class::Array(..)) =>
            {
                Statement::Bind(id, self.first_value(id, &declared, value)?, span)
            }
            Some(initializer) => {
                let initial = self.automatic_initializer(ty, initializer, span);
                self.complete_variable(&declared, initial.map(|(ty, _)| ty), meaning);
                let (ty, initial) = initial?;
                self.env.tree.locals[id].ty = ty;
                Statement::Declare(id, Some(initial), span)
            }
        };
        let mark = match statement {
            Statement::DeclareVariableArray(array) => Some(array.mark),
            _ => None,
        };
        self.add_statement(statements, statement);
        if let Some(mark) = mark {
            self.enter_region(RegionKind::VariableArray(mark), name.span, statements);
        }
        if let Some(function) = declared.traits.cleanup {
            let call = self.cleanup_call(function, name)?;
            self.enter_region(RegionKind::Cleanup(call), name.span, statements);
        }
        Some(())
    }

    fn watch(&mut self, declared: &Declared, subject: Subject) {
        if let Some(function) = self.function.as_mut().filter(|_| !declared.traits.excuses_disuse())
        {
            function.usage.watch(declared.name, subject);
        }
    }

    fn first_value(
        &mut self,
        id: LocalId,
        declared: &Declared,
        expression: ExpressionId,
    ) -> Checked<NodeId> {
        let is_constexpr = declared.specifiers.is_constexpr;
        let evaluation = if is_constexpr { Evaluation::Now } else { self.evaluation };
        let value =
            declared.value.or_else(|| self.evaluated(evaluation, |this| this.value(expression)))?;
        let value = self.assignable(value, declared.ty, Purpose::Initializer)?;
        let kind = self.node(value).kind;
        let is_constant =
            matches!(kind, NodeKind::Integer(_) | NodeKind::Float(_) | NodeKind::Address(..));
        if is_constant && self.env.types.qualifiers(declared.ty) == Qualifiers::CONST {
            self.function
                .as_mut()?
                .constants
                .insert(id, LocalConstant { value: kind, is_constexpr });
        } else if is_constexpr && self.class(value).is_simple() {
            return self.not_constant(value, "the initialiser of a `constexpr` variable");
        }
        Some(value)
    }

    fn variable_array(&mut self, local: LocalId, declared: &Declared) -> Checked<VariableArray> {
        let Declared { name, ty, span, .. } = *declared;
        let size = self.size_of(ty, span, &self.quote(name.name))?;
        let zeroing = match declared.initializer {
            None => None,
            Some(Initializer::List(list)) if self.ast.lists[list].items.is_empty() => {
                let start = self.add(NodeKind::Local(local), self.env.types.void_pointer, span);
                let arguments = [start, self.int(0, span), self.size_of(ty, span, "")?];
                Some(self.library_call("memset", &arguments, span)?)
            }
            Some(_) => {
                let message = "an array with a variable length can be initialised only with `{}`";
                return self.fail("invalid-initializer", span, message);
            }
        };
        let mark = self.temporary(self.env.types.void_pointer);
        Some(VariableArray { local, size, mark, zeroing, span })
    }

    /// `function(&variable)`.
    fn cleanup_call(&mut self, function: ExpressionId, variable: Identifier) -> Checked<NodeId> {
        let callee = self.value(function)?;
        if !matches!(self.node(callee).kind, NodeKind::Address(ir::Symbol::Function(_), 0)) {
            return self.fail(
                "invalid-attribute",
                self.span_of(function),
                "`cleanup` needs a function",
            );
        }
        let object = self.name(variable)?;
        let address = self.address_as(object, self.node(object).ty);
        self.call_with(callee, None, vec![Some(address)], variable.span)
    }

    fn static_local(
        &mut self,
        declared: Declared,
        statements: &mut Vec<StatementId>,
    ) -> Checked<()> {
        let Declared { name, ty, specifiers, ref traits, span, .. } = declared;
        self.check_definition(&declared)?;
        let read_only = self.env.types.is_read_only(ty);
        let align = self.raised_align(&declared);
        let function = self.function.as_mut()?;
        if !read_only {
            function.first_private_use.get_or_insert(name.span);
        }
        let owner = function.id.map(|id| (id, ir::ScopeId::FUNCTION));
        let mut symbol = format!("{}.{}", &self.names[function.name], &self.names[name.name]);
        if !self.env.local_symbols.insert(symbol.clone()) {
            symbol += &format!(".{}", self.env.output.globals.len());
        }
        let id = self.env.output.declare_global(traits.symbol.clone().unwrap_or(symbol), ty);
        let global = &mut self.env.output.globals[id];
        global.linkage = ir::Linkage::Internal;
        global.placement = ir::Placement {
            section: traits.section.clone(),
            align,
            is_used: traits.is_used,
            ..Default::default()
        };
        global.read_only = read_only;
        global.is_thread_local = specifiers.is_thread_local;
        let spelling = self.names[name.name].to_owned();
        global.variable = Some(ir::GlobalVariable { name: spelling, span: name.span, owner });
        self.bind(name, Meaning::Static(id, ty));
        self.watch(&declared, Subject::Static(id));
        self.initialize_global(id, &declared, |ty| Meaning::Static(id, ty))?;
        self.add_statement(statements, Statement::DeclareStatic(id, span));
        Some(())
    }

    fn initialize_global(
        &mut self,
        id: GlobalId,
        declared: &Declared,
        meaning: impl Fn(TypeId) -> Meaning,
    ) -> Checked<TypeId> {
        let initial = match declared.initializer {
            Some(initializer) => self.static_initializer(declared.ty, initializer, declared.span),
            None => Some((declared.ty, Vec::new())),
        };
        self.complete_variable(declared, initial.as_ref().map(|&(ty, _)| ty), meaning);
        let (ty, contents) = initial?;
        let global = &mut self.env.output.globals[id];
        global.ty = ty;
        global.contents = Some(contents);
        if declared.specifiers.is_constexpr {
            self.env.named_constants.insert(id);
        }
        Some(ty)
    }

    fn linked_variable(&mut self, mut declared: Declared) -> Checked<()> {
        let Declared { name, initializer, span, .. } = declared;
        if initializer.is_some() && !self.env.symbols.is_file_scope() {
            let message = "an `extern` variable in a block cannot have an initialiser";
            return self.fail("invalid-initializer", span, message);
        }
        let state = match (initializer, declared.specifiers.storage) {
            (Some(_), _) => State::Defined,
            (None, Some(Storage::Extern)) => State::Declared,
            (None, _) if declared.traits.alias.is_some() => State::Declared,
            (None, _) => State::Tentative,
        };
        let (id, ty) = self.link(&mut declared, state)?;
        declared.ty = ty;
        if state == State::Defined {
            self.check_definition(&declared)?;
        }
        self.bind(name, Meaning::Linked(id, ty));
        if !self.advance_state(id, name, state)? {
            return Some(());
        }
        let ir::Symbol::Global(global) = self.emitted(id) else { return None };
        if initializer.is_some() {
            let known = self.env.linked.entities[id].ty;
            let ty = self.initialize_global(global, &declared, |ty| Meaning::Linked(id, ty))?;
            if !self.env.types.are_compatible(ty, known) {
                let message =
                    format!("{} was declared as {}", self.quote(name.name), self.describe(known));
                return self.fail("conflicting-types", name.span, message);
            }
            self.env.linked.entities[id].ty = ty;
        }
        Some(())
    }
}
