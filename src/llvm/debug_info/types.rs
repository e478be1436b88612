//! Describes types.

use rustc_hash::FxHashMap;

use super::CompileUnit;
use crate::ir::{self, Signature, Signedness, StructId, Type, TypeId, Width};
use crate::llvm::ffi::{DiName, DiSignature, DiType};
use crate::source::Span;
use crate::support::with_stack;

/// The types that a compile unit has described.
pub type Described<'ctx> = FxHashMap<TypeId, DiType<'ctx>>;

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
        if let Some(&described) = self.types.get(&id) {
            return Some(described);
        }
        let described = with_stack(|| self.new_type(id))?;
        self.types.insert(id, described);
        Some(described)
    }

    fn name<'name>(&mut self, name: Option<&'name str>, span: Span) -> DiName<'name, 'ctx> {
        DiName { name: name.unwrap_or_default(), at: self.line(Some(span)) }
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
            Type::Float => self.builder.base_type("float", self.size_of(id), gimli::DW_ATE_float),
            Type::Double => self.builder.base_type("double", self.size_of(id), gimli::DW_ATE_float),
            Type::Pointer(target) => {
                let target = self.describe_type(target);
                self.builder.pointer_type(target)
            }
            Type::Const(target) => {
                let target = self.describe_type(target);
                self.builder.const_type(target)
            }
            Type::Typedef { ref name, span, target } => {
                let (name, target) = (self.name(Some(name), span), self.describe_type(target));
                self.builder.typedef(name, target)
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
                let ir::Enum { tag, span, underlying, enumerators } = &types.enums[enumeration];
                let is_unsigned = types.signedness(id) == Some(Signedness::Unsigned);
                let (name, underlying) =
                    (self.name(tag.as_deref(), *span), self.describe_type(*underlying));
                self.builder.enum_type(
                    name,
                    (underlying, self.size_of(id), is_unsigned),
                    enumerators,
                )
            }
            Type::Struct(structure) => self.struct_type(id, structure),
        })
    }

    fn struct_type(&mut self, id: TypeId, structure: StructId) -> DiType<'ctx> {
        let ir::Struct { tag, span, definition } = &self.job.module.types.structs[structure];
        let name = self.name(tag.as_deref(), *span);
        let Some(definition) = definition else { return self.builder.incomplete_struct(name) };
        let pending = self.builder.pending_struct(name);
        self.types.insert(id, pending.as_type());
        let members = definition.members.iter().map(|member| {
            let (name, ty) =
                (self.name(Some(&member.name), member.span), self.describe_type(member.ty));
            self.builder.member(name, ty, member.offset, self.size_of(member.ty))
        });
        let members: Vec<_> = members.collect();
        // The caller replaces the pending handle in `self.types`.
        self.builder.finish_struct(pending, name, definition.layout.size, &members)
    }
}
