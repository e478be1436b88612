//! Declarations, and what each declarator of one declares (C17 6.7).

use super::attributes::Traits;
use super::declarator::Base;
use super::*;
use crate::c::ast::{
    BaseType, Declaration, ExpressionKind, InitDeclarator, Initializer, Specifiers, Storage,
};
use crate::c::typed::{RegionKind, Statement, StatementId};
use crate::ir::Type;

/// One name being declared.
pub struct Declared<'a> {
    pub name: Identifier,
    pub ty: TypeId,
    pub specifiers: &'a Specifiers,
    pub traits: Traits,
    pub initializer: Option<Initializer>,
    /// The initialiser, if it had to be checked to find the type.
    pub value: Option<NodeId>,
    /// Of the declarator and its initialiser.
    pub span: Span,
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
                return self.static_assertion(condition, message);
            }
        };
        let earlier_lengths = self.lengths.len();
        let base = match specifiers.base {
            BaseType::Inferred => {
                Base { ty: None, traits: self.traits(Traits::default(), &specifiers.attributes) }
            }
            _ => self.base(specifiers, declarators.is_empty()),
        };
        let declares_tag = match &specifiers.base {
            BaseType::Struct(specifier) => specifier.tagged.tag.is_some(),
            base => matches!(base, BaseType::Enum(_)),
        };
        if declarators.is_empty() && !declares_tag && base.ty.is_some() {
            self.warn(
                "empty-declaration",
                PEDANTIC_DEFAULT,
                specifiers.span,
                "this declares nothing",
            );
        }
        for item in declarators {
            let Some(name) = self.ast.declarators[item.declarator].name else { continue };
            let declared = self.declared(specifiers, &base, name, item);
            let lengths = self.lengths.split_off(earlier_lengths);
            if let Some((&last, others)) = lengths.split_last() {
                let settings = self.after(others, last);
                self.add_statement(statements, Statement::Evaluate(settings, item.span));
            }
            if declared.and_then(|declared| self.declare(declared, statements)).is_none() {
                self.has_error = true;
                if self.env.symbols.get_innermost(name.name).is_none_or(|it| it.span != name.span) {
                    self.bind(name, Meaning::Poisoned);
                }
            }
        }
        self.lengths.truncate(earlier_lengths);
    }

    pub(super) fn add_statement(
        &mut self,
        statements: &mut Vec<StatementId>,
        statement: Statement,
    ) {
        statements.push(self.env.tree.statements.push(statement));
    }

    pub(super) fn static_assertion(
        &mut self,
        condition: ExpressionId,
        message: Option<ExpressionId>,
    ) {
        let value = self.integer_constant(condition, "an assertion");
        let mut complaint = "static assertion failed".to_owned();
        if let Some(message) = message
            && let ExpressionKind::String(parts) = &self.ast.expressions[message].kind
            && let Some(text) = self.text(parts)
        {
            complaint += &format!(": {}", String::from_utf8_lossy(&text.bytes).escape_debug());
        }
        if value == Some(0) {
            self.complain("static-assertion", self.span_of(condition), complaint);
        }
    }

    fn declared<'a>(
        &mut self,
        specifiers: &'a Specifiers,
        base: &Base,
        name: Identifier,
        item: &InitDeclarator,
    ) -> Checked<Declared<'a>> {
        let InitDeclarator { declarator, initializer, span } = *item;
        let declarator = &self.ast.declarators[declarator];
        let Base { ty: base, traits } = self.base_for(base, declarator);
        let mut value = None;
        let mut ty = match (&specifiers.base, initializer, &declarator.derivations[..]) {
            (BaseType::Inferred, Some(Initializer::Expression(expression)), []) => {
                value = Some(self.value(expression)?);
                self.with_qualifiers(self.node(value?).ty, specifiers.qualifiers, span)?
            }
            (BaseType::Inferred, ..) => self.base(specifiers, false).ty?,
            _ => self.derive(base, declarator, 0)?,
        };
        if specifiers.is_constexpr {
            ty = self.env.types.qualified(ty, Qualifiers::CONST);
        }
        Some(Declared { name, ty, specifiers, traits, initializer, value, span })
    }

    fn declare(&mut self, declared: Declared, statements: &mut Vec<StatementId>) -> Checked<()> {
        let is_typedef = declared.specifiers.storage == Some(Storage::Typedef);
        let is_function = self.env.types.class(declared.ty).is_function();
        if declared.initializer.is_some() && (is_typedef || is_function) {
            let message = "only a variable can have an initialiser";
            return self.fail("invalid-initializer", declared.span, message);
        }
        let types = &self.env.types;
        if types.is_variably_modified(declared.ty)
            && (is_typedef || !types.is_variable(declared.ty))
        {
            self.enter_region(RegionKind::VariableType, declared.name.span, statements);
        }
        if is_typedef {
            self.typedef(declared);
            Some(())
        } else if is_function {
            self.declare_function(declared, false).map(drop)
        } else {
            self.variable(declared, statements)
        }
    }

    fn typedef(&mut self, declared: Declared) {
        let Declared { name, ty: target, specifiers, traits, .. } = declared;
        self.check_specifiers(specifiers, &[Storage::Typedef], "a typedef");
        self.forbid_alignas(&traits, "a typedef");
        if let (true, Class::Struct(id)) = (traits.is_transparent, self.env.types.class(target)) {
            self.env.types.transparent_unions.insert(id);
        }
        let ty = self.env.types.intern(Type::Typedef {
            name: self.names[name.name].to_owned(),
            span: Some(name.span),
            target,
            is_local: self.function.is_some(),
            align: traits.align,
        });
        self.bind(name, Meaning::Typedef(ty));
    }
}
