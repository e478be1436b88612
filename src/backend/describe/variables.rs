//! The variables that a debugger sees in a function.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Describer, Local, Name, Writer};
use crate::ir::{
    self, Body, Function, GlobalVariable, Language, Length, LocalId, Module, ScopeId, TypeId,
};
use crate::source::{self, Span};
use crate::support::Id;

#[derive(Clone)]
pub struct Variable<'a> {
    pub name: Cow<'a, str>,
    /// `None` if the source does not declare it.
    pub span: Option<Span>,
    pub scope: ScopeId,
    pub ty: TypeId,
    /// For a parameter, its place, from 1.
    pub number: Option<u32>,
    pub align: Option<u64>,
    pub is_artificial: bool,
}

/// A variable that shows the length of an array.
pub struct LengthVariable {
    pub variable: Variable<'static>,
    pub local: LocalId,
    /// Set on the one variable that the array's type refers to.
    pub length: Option<Length>,
}

impl<'a> Variable<'a> {
    /// The variable in `local`, if it holds one.
    pub fn of_local(function: &Function, body: &'a Body, local: LocalId) -> Option<Self> {
        let ir::Local { ty, ref variable, align } = body.locals[local];
        let number = parameter_number(function, local);
        let name = match (variable, number) {
            (Some(variable), _) => variable.name.as_str().into(),
            _ if function.span.is_some() => return None,
            // A debugger that calls the runtime takes the argument's type from here.
            (None, Some(1)) => "value".into(),
            (None, number) => format!("value{}", number?).into(),
        };
        let span = variable.as_ref().map(|variable| variable.span);
        let scope = variable.as_ref().map_or(ScopeId::FUNCTION, |variable| variable.scope);
        Some(Self { name, span, scope, ty, number, align, is_artificial: false })
    }

    /// A `static` local, as a variable of its own scope.
    pub fn of_static(variable: &'a GlobalVariable, scope: ScopeId, ty: TypeId) -> Self {
        let name = variable.name.as_str().into();
        let span = Some(variable.span);
        Self { name, span, scope, ty, number: None, align: None, is_artificial: false }
    }
}

impl<W: Writer> Describer<'_, W> {
    /// `None` if variables are not described.
    pub fn local<'v>(&mut self, variable: &'v Variable) -> Option<Local<'v, W>> {
        let &Variable { ref name, span, ty, number, align, is_artificial, .. } = variable;
        let ty = self.describes_variables().then(|| self.describe_type(ty))??;
        Some(Local { name: Name { name, at: self.line(span) }, ty, number, align, is_artificial })
    }
}

/// The lengths of the variables' arrays, which must be described before their types. lldb finds
/// such a length only by its name, so each has one: in C, clang's.
pub fn lengths(module: &Module, function: &Function, body: &Body) -> Vec<LengthVariable> {
    let mut scopes = BTreeMap::new();
    let mut names = FxHashMap::default();
    for local in body.locals.values() {
        let Some(variable) = &local.variable else { continue };
        for (dimension, length @ (_, slot)) in module.types.lengths(local.ty).enumerate() {
            if module.language == Language::Kaleidoscope {
                names.insert(slot, source::lengths::name(&variable.name, dimension));
            }
            // Only the whole function is sure to hold all the variables that share a length.
            scopes
                .entry(length)
                .and_modify(|scope| *scope = ScopeId::FUNCTION)
                .or_insert(variable.scope);
        }
    }
    let mut lengths = Vec::new();
    for (index, ((owner, local), scope)) in scopes.into_iter().enumerate() {
        let mut declare = |name: String, number: Option<u32>| {
            let ty = body.locals[local].ty;
            let is_artificial = number.is_none();
            let name = name.into();
            let variable =
                Variable { name, span: None, scope, ty, number, align: None, is_artificial };
            let length = is_artificial.then_some(Length::Local(owner, local));
            lengths.push(LengthVariable { variable, local, length });
        };
        match (names.remove(&local), parameter_number(function, local)) {
            // A call from the prompt must pass a length that is a parameter. But lldb takes no
            // parameter as an array's length, so that gets a variable too.
            (Some(name), Some(number)) => {
                declare(name.clone(), Some(number));
                declare(name + "_", None);
            }
            (Some(name), None) => declare(name, None),
            (None, _) => declare(format!("{}{index}", ir::LENGTH_PREFIX), None),
        }
    }
    lengths
}

fn parameter_number(function: &Function, local: LocalId) -> Option<u32> {
    (local.index() < function.signature.parameters.len()).then(|| local.index() as u32 + 1)
}
