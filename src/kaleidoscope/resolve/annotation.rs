//! The types that a program writes: annotations, and the definitions of structs.

use super::*;
use crate::ir::layout::lay_out_plain;
use crate::kaleidoscope::types::{BUILT_IN, Field, Struct};
use crate::support::with_stack;

/// The bytes of a struct, or of an array whose length is part of its type.
const MAX_FIXED_SIZE: u64 = 256 << 20;

/// The bytes of a struct that a function or a constructor gives, which lies on the stack.
const MAX_RESULT_SIZE: u64 = 1 << 20;

/// What an annotation is the type of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Variable,
    /// A variable that can take its lengths from its initialiser.
    Initialised,
    Parameter,
    Field,
    Result,
}

impl Role {
    fn is_variable(self) -> bool {
        matches!(self, Role::Variable | Role::Initialised)
    }
}

impl Resolver<'_> {
    pub(super) fn annotated(&mut self, tree: &Tree, annotation: &Annotation, role: Role) -> Ty {
        let span = annotation.span;
        let base = self.named_type(annotation.name);
        let known = self.diagnostics.len();
        if role == Role::Result && !annotation.lengths.is_empty() {
            let error = Diagnostic::error("bad-type", span, "a function cannot give an array");
            return self.fail(
                error.help("fill an array that is passed in, or give a struct that holds one"),
            );
        }
        if base == Ty::Void && role != Role::Result {
            let message = "only the result of a function can be `void`";
            return self.fail(Diagnostic::error("bad-type", annotation.name, message));
        }
        if role == Role::Result {
            self.check_result_size(base, span);
        }
        let written = annotation.lengths.iter();
        let mut lengths: Vec<_> = written.map(|&it| self.length(tree, it, span, role)).collect();
        let mut size = self.declarations.types.base_layout(base).size;
        for length in lengths.iter_mut().rev() {
            size = size.saturating_mul(length.unwrap_or(1).max(1));
            if size > MAX_FIXED_SIZE && !role.is_variable() {
                return self.fail(too_large(span));
            }
            length.take_if(|_| size > MAX_FIXED_SIZE);
        }
        if self.diagnostics[known..].iter().any(Diagnostic::is_error) {
            return Ty::Error;
        }
        self.declarations.types.array(base, lengths)
    }

    fn named_type(&mut self, span: Span) -> Ty {
        let name = self.sources.text(span);
        if let Some(&(_, ty)) = BUILT_IN.iter().find(|&&(known, _)| known == name) {
            return ty;
        }
        let types = &self.declarations.types;
        let Some(id) = types.find_struct(name) else { return self.unknown_type(span) };
        self.found.named_structs.push((id, span));
        if types.structs[id].is_broken { Ty::Error } else { Ty::Struct(id) }
    }

    /// One length of the array type at `whole`; `None` if it is known only at run time.
    fn length(&mut self, tree: &Tree, id: Option<ExprId>, whole: Span, role: Role) -> Option<u64> {
        let Some(id) = id else {
            if matches!(role, Role::Variable | Role::Field) {
                let error = Diagnostic::error("bad-length", whole, "this array needs a length");
                self.fail(error.help("write it between the brackets"));
            }
            return None;
        };
        let error = |message| Diagnostic::error("bad-length", tree[id].span, message);
        self.check(tree, id, Ty::Double);
        match (self.constant(tree, id).map(u64::try_from), role) {
            (Some(Ok(length)), _) => return Some(length),
            (Some(Err(_)), _) => self.fail(error("an array's length cannot be negative")),
            (None, _) if role.is_variable() || self.found.types[id] == Ty::Error => return None,
            (None, Role::Parameter) => self.fail(
                error("the length of a parameter must be a whole literal")
                    .help("write `[]` to take any length, and ask for it with `len`"),
            ),
            (None, _) => self.fail(error("the length of a field must be a whole literal")),
        };
        None
    }

    /// The value of `id`, if it is arithmetic on whole literals that does not overflow.
    fn constant(&self, tree: &Tree, id: ExprId) -> Option<i64> {
        let ExprKind::Binary { builtin: Some(builtin), left, right, .. } = tree[id].kind else {
            return self.found.whole_literal(self.sources, tree, id);
        };
        let left = with_stack(|| self.constant(tree, left))?;
        let right = with_stack(|| self.constant(tree, right))?;
        match builtin {
            Builtin::Add => left.checked_add(right),
            Builtin::Subtract => left.checked_sub(right),
            Builtin::Multiply => left.checked_mul(right),
            _ => None,
        }
    }

    pub(super) fn check_result_size(&mut self, ty: Ty, span: Span) {
        if self.declarations.types.base_layout(ty).size > MAX_RESULT_SIZE {
            let message = format!("{} is too large to be made as a value", self.describe(ty));
            self.fail(Diagnostic::error("too-large", span, message).help(format!(
                "the limit is {} MiB; declare a variable of this type, and set its fields",
                MAX_RESULT_SIZE >> 20
            )));
        }
    }

    pub(super) fn structure(
        &mut self,
        tree: &Tree,
        span: Span,
        written: Option<&[BindingId]>,
    ) -> StructId {
        let name = self.sources.text(span);
        self.check_struct_name(span);
        if written.is_some_and(<[_]>::is_empty) {
            self.fail(Diagnostic::error("bad-type", span, "a struct needs at least one field"));
        }
        let members = written.unwrap_or_default();
        let field_types = self.members(tree, members, Role::Field);
        let is_broken = members.is_empty() || field_types.contains(&Ty::Error);
        let types = &self.declarations.types;
        let layouts = field_types.iter().map(|&ty| types.layout(ty).expect("its size is fixed"));
        let (offsets, whole) = lay_out_plain(layouts).expect("each field is within the limit");
        let field = |((&member, ty), offset)| {
            let span = tree.bindings[member];
            Field { name: self.sources.text(span).into(), span, ty, offset }
        };
        let fields: Vec<_> = members.iter().zip(field_types).zip(offsets).map(field).collect();
        let is_too_large = whole.size > MAX_FIXED_SIZE;
        if is_too_large {
            self.fail(too_large(span));
        }
        let types = &mut self.declarations.types;
        let is_same = |&earlier: &StructId| {
            let key = |field: &'_ Field| (field.name.clone(), field.ty);
            types.structs[earlier].fields.iter().map(key).eq(fields.iter().map(key))
        };
        types.find_struct(name).filter(is_same).unwrap_or_else(|| {
            let is_broken = is_broken || is_too_large;
            types.add_struct(Struct { name: name.into(), span, fields, layout: whole, is_broken })
        })
    }

    /// A struct's name is also that of its constructor, so no function can have it.
    fn check_struct_name(&mut self, span: Span) {
        let name = self.sources.text(span);
        let Declarations { table, types, .. } = &self.declarations;
        let function = self.declarations.find(name).map(|id| table[id].span);
        let earlier = types.find_struct(name).filter(|_| !self.allows_redefinition);
        if let Some(first) = function.or(earlier.map(|id| types.structs[id].span)) {
            self.fail(defined_twice(name, span, first));
        } else if BUILT_IN.iter().any(|&(known, _)| known == name) {
            self.fail(Diagnostic::error(
                "redefinition",
                span,
                format!("`{name}` is a built-in type"),
            ));
        }
    }
}

fn too_large(span: Span) -> Diagnostic {
    let message = format!("this type takes more than {} MiB", MAX_FIXED_SIZE >> 20);
    Diagnostic::error("too-large", span, message)
        .help("only a variable that is itself an array can be larger; pass one as `[]`")
}
