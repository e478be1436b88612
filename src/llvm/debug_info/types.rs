//! Describes types.

use rustc_hash::FxHashMap;

use super::{CompileUnit, FunctionDebugInfo};
use crate::ir::{self, FunctionId, ScopeId, Signature, Signedness, StructId, Type, TypeId, Width};
use crate::llvm::ffi::{DiName, DiScope, DiSignature, DiType};
use crate::source::Span;
use crate::support::with_stack;

/// The types that a compile unit has described.
#[derive(Default)]
pub struct Described<'ctx> {
    by_id: FxHashMap<TypeId, DiType<'ctx>>,
    /// The function being described, which owns the types that are declared inside one.
    function: Option<DiScope<'ctx>>,
    /// Those that LLVM must write even if nothing refers to them.
    retained: Vec<DiType<'ctx>>,
}

impl Drop for CompileUnit<'_, '_> {
    fn drop(&mut self) {
        self.builder.retain_types(&self.types.retained);
    }
}

impl FunctionDebugInfo<'_, '_, '_> {
    /// Describes the types that the function mentions. It must come before its variables.
    pub fn types(&mut self, function: FunctionId) {
        self.unit.types.function = Some(self.scope(ScopeId::FUNCTION));
        let mentioned = self.unit.job.module.types.mentioned.get(&function);
        for &ty in mentioned.filter(|_| self.unit.describes_variables()).into_iter().flatten() {
            if !self.unit.types.by_id.contains_key(&ty) {
                let described = self.unit.describe_type(ty);
                self.unit.types.retained.extend(described);
            }
        }
    }
}

impl<'a, 'ctx> CompileUnit<'a, 'ctx> {
    pub(super) fn signature(&mut self, signature: &Signature) -> DiSignature<'ctx> {
        if !self.describes_variables() {
            return self.builder.signature(&[]);
        }
        let types = std::iter::once(&signature.result).chain(&signature.parameters);
        let types: Vec<_> = types.map(|&ty| self.describe_type(ty)).collect();
        self.builder.signature(&types)
    }

    /// `None` for `void`.
    pub(super) fn describe_type(&mut self, id: TypeId) -> Option<DiType<'ctx>> {
        if let Some(&described) = self.types.by_id.get(&id) {
            return Some(described);
        }
        let described = with_stack(|| self.new_type(id))?;
        self.types.by_id.insert(id, described);
        Some(described)
    }

    fn name<'name>(&mut self, name: Option<&'name str>, span: Option<Span>) -> DiName<'name, 'ctx> {
        // A debugger could not show a built-in header, so its types are declared nowhere.
        let is_on_disk =
            |span: &Span| !self.job.sources.file(span.file).path().starts_with(ir::BUILT_IN_FOLDER);
        DiName { name: name.unwrap_or_default(), at: self.line(span.filter(is_on_disk)) }
    }

    fn owner(&self, is_local: bool) -> Option<DiScope<'ctx>> {
        self.types.function.filter(|_| is_local)
    }

    fn size_of(&self, id: TypeId) -> u64 {
        self.job.module.types.layout(id).map_or(0, |layout| layout.size)
    }

    fn new_type(&mut self, id: TypeId) -> Option<DiType<'ctx>> {
        let types = &self.job.module.types;
        Some(match types[id] {
            Type::Void => return None,
            Type::Integer(width, signedness) => {
                let encoding = match (width <= Width::Char, signedness) {
                    (true, Signedness::Signed) => gimli::DW_ATE_signed_char,
                    (true, Signedness::Unsigned) => gimli::DW_ATE_unsigned_char,
                    (false, Signedness::Signed) => gimli::DW_ATE_signed,
                    (false, Signedness::Unsigned) => gimli::DW_ATE_unsigned,
                };
                self.builder.base_type(
                    ir::integer_name(width, signedness),
                    self.size_of(id),
                    encoding,
                )
            }
            Type::Floating(precision) => {
                self.builder.base_type(precision.name(), self.size_of(id), gimli::DW_ATE_float)
            }
            Type::Complex(_)
            | Type::VariableArray { .. }
            | Type::Vector { .. }
            | Type::Function(_)
            | Type::Volatile(_)
            | Type::Atomic(_) => unreachable!("no front end makes this type"),
            Type::Pointer(target) => {
                let target = self.describe_type(target);
                self.builder.pointer_type(target)
            }
            Type::Const(target) => {
                let target = self.describe_type(target);
                self.builder.qualified_type(gimli::DW_TAG_const_type, target)
            }
            Type::Restrict(target) => {
                let target = self.describe_type(target);
                self.builder.qualified_type(gimli::DW_TAG_restrict_type, target)
            }
            Type::Typedef { ref name, span, target, is_local, .. } => {
                let (name, target) = (self.name(Some(name), span), self.describe_type(target));
                self.builder.typedef(name, self.owner(is_local), target)
            }
            Type::Array { .. } => {
                let (mut lengths, mut innermost) = (Vec::new(), id);
                while let Type::Array { element, length } = types[innermost] {
                    lengths.push(length);
                    innermost = element;
                }
                let element = self.describe_type(innermost);
                self.builder.array_type(element, &lengths, self.size_of(id))
            }
            Type::Enum(enumeration) => {
                let ir::Enum { tag, span, is_local, underlying, enumerators } =
                    &types.enums[enumeration];
                let is_unsigned = types.signedness(id) == Some(Signedness::Unsigned);
                let (name, underlying) =
                    (self.name(tag.as_deref(), Some(*span)), self.describe_type(*underlying));
                self.builder.enum_type(
                    name,
                    self.owner(*is_local),
                    (underlying, self.size_of(id), is_unsigned),
                    enumerators,
                )
            }
            Type::Struct(structure) => {
                self.struct_type(id, structure, self.owner(types.structs[structure].is_local))
            }
        })
    }

    fn struct_type(
        &mut self,
        id: TypeId,
        structure: StructId,
        owner: Option<DiScope<'ctx>>,
    ) -> DiType<'ctx> {
        let types = &self.job.module.types;
        let ir::Struct { tag, span, definition, .. } = &types.structs[structure];
        let name = self.name(tag.as_deref(), *span);
        let Some(definition) = definition else {
            return self.builder.incomplete_struct(name, owner);
        };
        let pending = self.builder.pending_struct(name);
        self.types.by_id.insert(id, pending.as_type());
        let members = definition.members.iter().map(|member| {
            let ty = match *types.resolve(member.ty) {
                // lldb lists an anonymous member only if its type is nested in the outer struct.
                Type::Struct(inner) if member.name.is_empty() => {
                    let ty = self.struct_type(member.ty, inner, Some(pending.as_scope()));
                    self.types.by_id.remove(&member.ty);
                    Some(ty)
                }
                _ => self.describe_type(member.ty),
            };
            let name = self.name(Some(&member.name), member.span);
            self.builder.member(name, ty, member.offset, self.size_of(member.ty))
        });
        let members: Vec<_> = members.collect();
        // The caller replaces the pending handle in `self.types`.
        self.builder.finish_struct(pending, name, owner, definition.layout.size, &members)
    }
}
