//! Describes types.

use rustc_hash::FxHashMap;

use super::{CompileUnit, FunctionDebugInfo};
use crate::ir::{
    self, EnumId, FunctionId, Language, Length, Member, ScopeId, Signature, Signedness, StructId,
    Type, TypeId, Width,
};
use crate::llvm::ffi::{
    DiLength, DiMember, DiName, DiScope, DiSignature, DiStruct, DiType, DiVariable,
};
use crate::source::Span;
use crate::support::with_stack;

/// The types that a compile unit has described.
#[derive(Default)]
pub struct Described<'ctx> {
    by_id: FxHashMap<TypeId, DiType<'ctx>>,
    /// The function being described, which owns the types that are declared inside one.
    function: Option<DiScope<'ctx>>,
    /// The variables that hold the lengths of arrays.
    pub lengths: FxHashMap<Length, DiVariable<'ctx>>,
    /// Counts the lengths that were asked for before their variables were described.
    early_lengths: usize,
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
        let mut types: Vec<_> = types.map(|&ty| self.describe_type(ty)).collect();
        if signature.variadic {
            types.push(None);
        }
        self.builder.signature(&types)
    }

    /// `None` for `void`.
    pub(super) fn describe_type(&mut self, id: TypeId) -> Option<DiType<'ctx>> {
        if let Some(&described) = self.types.by_id.get(&id) {
            return Some(described);
        }
        let early_lengths = self.types.early_lengths;
        let described = with_stack(|| self.new_type(id))?;
        // A function's signature comes before its variables, which must not inherit what it lacks.
        if self.types.early_lengths == early_lengths
            || matches!(self.job.module.types[id], Type::Struct(_))
        {
            self.types.by_id.insert(id, described);
        }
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
                    _ if width == Width::Bool => gimli::DW_ATE_boolean,
                    (true, Signedness::Signed) => gimli::DW_ATE_signed_char,
                    (true, Signedness::Unsigned) => gimli::DW_ATE_unsigned_char,
                    (false, Signedness::Signed) => gimli::DW_ATE_signed,
                    (false, Signedness::Unsigned) => gimli::DW_ATE_unsigned,
                };
                let name = self.integer_name(width, signedness);
                self.builder.base_type(name, self.size_of(id), encoding)
            }
            Type::Floating(precision) => {
                self.builder.base_type(precision.name(), self.size_of(id), gimli::DW_ATE_float)
            }
            Type::Complex(_) => {
                self.builder.base_type("complex", self.size_of(id), gimli::DW_ATE_complex_float)
            }
            Type::Vector { element, length } => {
                let element = self.describe_type(element);
                self.builder.vector_type(element, length, self.size_of(id))
            }
            Type::Function(ref signature) => self.function_type(signature),
            Type::Pointer(target) => {
                let target = self.describe_type(target);
                self.builder.pointer_type(target)
            }
            Type::Reference(target) => {
                let target = self.describe_type(target);
                self.builder.reference_type(target)
            }
            Type::Const(target) => self.qualified_type(gimli::DW_TAG_const_type, target),
            Type::Volatile(target) => self.qualified_type(gimli::DW_TAG_volatile_type, target),
            Type::Restrict(target) => self.qualified_type(gimli::DW_TAG_restrict_type, target),
            Type::Atomic(target) => self.qualified_type(gimli::DW_TAG_atomic_type, target),
            Type::Typedef { ref name, span, target, is_local, align } => {
                let name = self.name(Some(name), span);
                let target = self.describe_type(target);
                self.builder.typedef(name, self.owner(is_local), target, align)
            }
            Type::Array { .. } | Type::VariableArray { .. } => self.array_type(id),
            Type::Enum(it) => self.enum_type(id, it, self.owner(types.enums[it].is_local)),
            Type::Struct(structure) => {
                self.struct_type(id, structure, self.owner(types.structs[structure].is_local))
            }
        })
    }

    fn enum_type(
        &mut self,
        id: TypeId,
        enumeration: EnumId,
        owner: Option<DiScope<'ctx>>,
    ) -> DiType<'ctx> {
        let types = &self.job.module.types;
        let ir::Enum { tag, span, underlying, enumerators, .. } = &types.enums[enumeration];
        let name = self.name(tag.as_deref(), Some(*span));
        if enumerators.is_empty() {
            return self.builder.incomplete_type(gimli::DW_TAG_enumeration_type, name, owner);
        }
        let is_unsigned = types.signedness(id) == Some(Signedness::Unsigned);
        let underlying = self.describe_type(*underlying);
        self.builder.enum_type(
            name,
            owner,
            (underlying, self.size_of(id), is_unsigned),
            enumerators,
        )
    }

    fn qualified_type(&mut self, tag: gimli::DwTag, target: TypeId) -> DiType<'ctx> {
        let target = self.describe_type(target);
        self.builder.qualified_type(tag, target)
    }

    fn function_type(&mut self, signature: &Signature) -> DiType<'ctx> {
        let described = if signature.is_prototyped {
            self.signature(signature)
        } else {
            // LLVM takes `...` alone for the lack of a prototype.
            let result = self.describe_type(signature.result);
            self.builder.signature(&[result, None])
        };
        self.builder.function_type(described)
    }

    fn array_type(&mut self, id: TypeId) -> DiType<'ctx> {
        let mut lengths = Vec::new();
        let mut innermost = id;
        loop {
            let (element, length) = match self.job.module.types[innermost] {
                Type::Array { element, length } => (element, length.map(DiLength::Fixed)),
                Type::VariableArray { element, length } => {
                    (element, length.and_then(|it| self.length(it)))
                }
                _ => break,
            };
            lengths.push(length.unwrap_or(DiLength::Unknown));
            innermost = element;
        }
        let element =
            self.own_element_type(id, innermost).or_else(|| self.describe_type(innermost));
        // lldb takes the last length of a variable-length array for its first, so the fixed rows
        // of one get a type of their own.
        if let Type::VariableArray { element: row, .. } = self.job.module.types[id]
            && let Some(layout) = self.job.module.types.layout(row).filter(|_| lengths.len() > 1)
        {
            let row = self.builder.array_type(element, &lengths[1..], layout.size);
            return self.builder.array_type(Some(row), &lengths[..1], 0);
        }
        self.builder.array_type(element, &lengths, self.size_of(id))
    }

    /// lldb keeps one length for all variable-length arrays of an element type, and shows each
    /// with the length of the last that it read. So each gets its own typedef for its elements.
    fn own_element_type(&mut self, array: TypeId, element: TypeId) -> Option<DiType<'ctx>> {
        let module = self.job.module;
        let length = module.types.all_lengths(array).next()?;
        let name = match module.types[element] {
            Type::Typedef { ref name, .. } => name,
            Type::Floating(precision) => precision.name(),
            Type::Integer(width, signedness) => self.integer_name(width, signedness),
            _ => return None,
        };
        let target = self.describe_type(element);
        let owner = self.owner(matches!(length, Length::Local(..)));
        let name = self.name(Some(name), None);
        Some(self.builder.distinct_typedef(name, owner, target))
    }

    fn integer_name(&self, width: Width, signedness: Signedness) -> &'static str {
        match (self.job.module.language, width) {
            (Language::Kaleidoscope, Width::Long) => "int",
            (Language::Kaleidoscope, Width::Bool) => "bool",
            _ => ir::integer_name(width, signedness),
        }
    }

    fn length(&mut self, length: Length) -> Option<DiLength<'ctx>> {
        let variable = self.types.lengths.get(&length).copied();
        self.types.early_lengths += usize::from(variable.is_none());
        variable.map(DiLength::Variable)
    }

    fn struct_type(
        &mut self,
        id: TypeId,
        structure: StructId,
        owner: Option<DiScope<'ctx>>,
    ) -> DiType<'ctx> {
        let types = &self.job.module.types;
        let ir::Struct { is_union, tag, span, definition, .. } = &types.structs[structure];
        let about = DiStruct { name: self.name(tag.as_deref(), *span), owner, is_union: *is_union };
        let Some(definition) = definition else {
            return self.builder.incomplete_type(about.tag(), about.name, owner);
        };
        let pending = self.builder.pending_struct(about);
        self.types.by_id.insert(id, pending.as_type());
        let shown = definition.members.iter().filter(|it| it.bits.is_none() || !it.name.is_empty());
        let members: Vec<_> = shown.map(|member| self.member(member, pending.as_scope())).collect();
        // Debuggers work the alignment out from the members' types, unless they are told.
        let implied =
            definition.members.iter().filter_map(|it| Some(types.layout(it.ty)?.align)).max();
        let ir::Layout { size, align } = definition.layout;
        let align = (align > implied.unwrap_or(1)).then_some(align);
        // The caller replaces the pending handle in `self.types`.
        self.builder.finish_struct(pending, about, size, align, &members)
    }

    /// lldb shows the body of a member's type that has no tag only if it is nested in the struct.
    fn nest_untagged_type(&mut self, mut id: TypeId, outer: DiScope<'ctx>) {
        let types = &self.job.module.types;
        while let Type::Array { element: inner, .. }
        | Type::Pointer(inner)
        | Type::Const(inner)
        | Type::Volatile(inner) = types[id]
        {
            id = inner;
        }
        let described = match types[id] {
            _ if self.types.by_id.contains_key(&id) => return,
            Type::Struct(it) if types.structs[it].tag.is_none() => {
                with_stack(|| self.struct_type(id, it, Some(outer)))
            }
            Type::Enum(it) if types.enums[it].tag.is_none() => self.enum_type(id, it, Some(outer)),
            _ => return,
        };
        self.types.by_id.insert(id, described);
    }

    fn member(&mut self, member: &Member, outer: DiScope<'ctx>) -> DiMember<'ctx> {
        self.nest_untagged_type(member.ty, outer);
        let ty = self.describe_type(member.ty);
        let name = self.name(Some(&member.name), member.span);
        let Some(bits) = member.bits else {
            return self.builder.member(name, ty, member.offset, self.size_of(member.ty));
        };
        let first = member.offset * 8 + u64::from(bits.start);
        self.builder.bit_field(name, ty, first..first + u64::from(bits.width))
    }
}
