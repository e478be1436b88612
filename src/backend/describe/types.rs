//! Describes types.

use rustc_hash::FxHashMap;

use super::{
    Describer, Dimension, EnumValues, Heading, Member, Name, Prototype, StructBody, Typedef, Writer,
};
use crate::ir::{
    self, EnumId, FunctionId, Language, Length, Signature, Signedness, StructId, Type, TypeId,
    Width,
};
use crate::source::Span;
use crate::support::with_stack;

/// The types that a compile unit has described.
pub struct Described<W: Writer> {
    by_id: FxHashMap<TypeId, W::Type>,
    /// The function being described, which owns the types that are declared inside one.
    function: Option<W::Scope>,
    /// The variables that hold the lengths of arrays.
    lengths: FxHashMap<Length, W::Variable>,
    /// Counts the lengths that were asked for before their variables were described.
    early_lengths: usize,
}

impl<W: Writer> Default for Described<W> {
    fn default() -> Self {
        Self {
            by_id: FxHashMap::default(),
            function: None,
            lengths: FxHashMap::default(),
            early_lengths: 0,
        }
    }
}

impl<'a, W: Writer> Describer<'a, W> {
    /// Describes the types that the function mentions. It must come before its variables.
    pub fn enter_function(&mut self, function: FunctionId, scope: W::Scope) {
        self.types.function = Some(scope);
        let mentioned = self.job.module.types.mentioned.get(&function);
        for &ty in mentioned.filter(|_| self.describes_variables()).into_iter().flatten() {
            if !self.types.by_id.contains_key(&ty)
                && let Some(described) = self.describe_type(ty)
            {
                self.writer.retain(described);
            }
        }
    }

    /// Says which variable holds `length`, for the arrays that are described from now on.
    pub fn note_length(&mut self, length: Length, variable: W::Variable) {
        self.types.lengths.insert(length, variable);
    }

    pub(super) fn prototype(&mut self, signature: &Signature) -> Prototype<W> {
        Prototype {
            result: self.describe_type(signature.result),
            parameters: signature.parameters.iter().map(|&ty| self.describe_type(ty)).collect(),
            is_variadic: signature.variadic,
        }
    }

    /// `None` for `void`.
    pub(super) fn describe_type(&mut self, id: TypeId) -> Option<W::Type> {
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

    fn name<'name>(&mut self, name: Option<&'name str>, span: Option<Span>) -> Name<'name, W> {
        // A debugger could not show a built-in header, so its types are declared nowhere.
        let is_on_disk =
            |span: &Span| !self.job.sources.file(span.file).path().starts_with(ir::BUILT_IN_FOLDER);
        Name { name: name.unwrap_or_default(), at: self.line(span.filter(is_on_disk)) }
    }

    fn owner(&self, is_local: bool) -> Option<W::Scope> {
        self.types.function.filter(|_| is_local)
    }

    fn size_of(&self, id: TypeId) -> u64 {
        self.job.module.types.layout(id).map_or(0, |layout| layout.size)
    }

    fn new_type(&mut self, id: TypeId) -> Option<W::Type> {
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
                self.writer.base_type(name, self.size_of(id), encoding)
            }
            Type::Floating(precision) => {
                self.writer.base_type(precision.name(), self.size_of(id), gimli::DW_ATE_float)
            }
            Type::Complex(_) => {
                self.writer.base_type("complex", self.size_of(id), gimli::DW_ATE_complex_float)
            }
            Type::Vector { element, length } => {
                let element = self.describe_type(element);
                self.writer.vector_type(element, length, self.size_of(id))
            }
            Type::Function(ref signature) => self.function_type(signature),
            Type::Pointer(target) => self.derived_type(gimli::DW_TAG_pointer_type, target),
            Type::Reference(target) => self.derived_type(gimli::DW_TAG_reference_type, target),
            Type::Const(target) => self.derived_type(gimli::DW_TAG_const_type, target),
            Type::Volatile(target) => self.derived_type(gimli::DW_TAG_volatile_type, target),
            Type::Restrict(target) => self.derived_type(gimli::DW_TAG_restrict_type, target),
            Type::Atomic(target) => self.derived_type(gimli::DW_TAG_atomic_type, target),
            Type::Typedef { ref name, span, target, is_local, align } => {
                let name = self.name(Some(name), span);
                let target = self.describe_type(target);
                let owner = self.owner(is_local);
                self.writer.typedef(Typedef { name, owner, target, align, is_distinct: false })
            }
            Type::Array { .. } | Type::VariableArray { .. } => self.array_type(id),
            Type::Enum(it) => self.enum_type(id, it, self.owner(types.enums[it].is_local)),
            Type::Struct(structure) => {
                self.struct_type(id, structure, self.owner(types.structs[structure].is_local))
            }
        })
    }

    fn enum_type(&mut self, id: TypeId, enumeration: EnumId, owner: Option<W::Scope>) -> W::Type {
        let types = &self.job.module.types;
        let ir::Enum { tag, span, underlying, enumerators, .. } = &types.enums[enumeration];
        let name = self.name(tag.as_deref(), Some(*span));
        let heading = Heading { tag: gimli::DW_TAG_enumeration_type, name, owner };
        if enumerators.is_empty() {
            return self.writer.incomplete_type(&heading);
        }
        let values = EnumValues {
            underlying: self.describe_type(*underlying),
            size: self.size_of(id),
            is_unsigned: types.signedness(id) == Some(Signedness::Unsigned),
            enumerators,
        };
        self.writer.enum_type(&heading, values)
    }

    fn derived_type(&mut self, tag: gimli::DwTag, target: TypeId) -> W::Type {
        let target = self.describe_type(target);
        self.writer.derived_type(tag, target)
    }

    pub(super) fn function_type(&mut self, signature: &Signature) -> W::Type {
        let prototype = if signature.is_prototyped {
            self.prototype(signature)
        } else {
            let result = self.describe_type(signature.result);
            Prototype { result, parameters: Vec::new(), is_variadic: true }
        };
        self.writer.function_type(&prototype)
    }

    fn array_type(&mut self, id: TypeId) -> W::Type {
        let mut lengths = Vec::new();
        let mut innermost = id;
        loop {
            let (element, length) = match self.job.module.types[innermost] {
                Type::Array { element, length } => (element, length.map(Dimension::Fixed)),
                Type::VariableArray { element, length } => {
                    (element, length.and_then(|it| self.length(it)))
                }
                _ => break,
            };
            lengths.push(length.unwrap_or(Dimension::Unknown));
            innermost = element;
        }
        let element =
            self.own_element_type(id, innermost).or_else(|| self.describe_type(innermost));
        // lldb takes the last length of a variable-length array for its first, so the fixed rows
        // of one get a type of their own.
        if let Type::VariableArray { element: row, .. } = self.job.module.types[id]
            && let Some(layout) = self.job.module.types.layout(row).filter(|_| lengths.len() > 1)
        {
            let row = self.writer.array_type(element, &lengths[1..], layout.size);
            return self.writer.array_type(Some(row), &lengths[..1], 0);
        }
        self.writer.array_type(element, &lengths, self.size_of(id))
    }

    /// lldb keeps one length for all variable-length arrays of an element type, and shows each
    /// with the length of the last that it read. So each gets its own typedef for its elements.
    fn own_element_type(&mut self, array: TypeId, element: TypeId) -> Option<W::Type> {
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
        Some(self.writer.typedef(Typedef { name, owner, target, align: None, is_distinct: true }))
    }

    fn integer_name(&self, width: Width, signedness: Signedness) -> &'static str {
        match (self.job.module.language, width) {
            (Language::Kaleidoscope, Width::Long) => "int",
            (Language::Kaleidoscope, Width::Bool) => "bool",
            _ => ir::integer_name(width, signedness),
        }
    }

    fn length(&mut self, length: Length) -> Option<Dimension<W>> {
        let variable = self.types.lengths.get(&length).copied();
        self.types.early_lengths += usize::from(variable.is_none());
        variable.map(Dimension::Variable)
    }

    fn struct_type(&mut self, id: TypeId, structure: StructId, owner: Option<W::Scope>) -> W::Type {
        let types = &self.job.module.types;
        let ir::Struct { is_union, tag, span, definition, .. } = &types.structs[structure];
        let name = self.name(tag.as_deref(), *span);
        let tag = if *is_union { gimli::DW_TAG_union_type } else { gimli::DW_TAG_structure_type };
        let heading = Heading { tag, name, owner };
        let Some(definition) = definition else { return self.writer.incomplete_type(&heading) };
        let pending = self.writer.begin_struct(&heading);
        self.types.by_id.insert(id, pending.ty);
        let shown = definition.members.iter().filter(|it| it.bits.is_none() || !it.name.is_empty());
        let members = shown.map(|member| self.member(member, pending.scope)).collect();
        // Debuggers work the alignment out from the members' types, unless they are told.
        let implied =
            definition.members.iter().filter_map(|it| Some(types.layout(it.ty)?.align)).max();
        let ir::Layout { size, align } = definition.layout;
        let align = (align > implied.unwrap_or(1)).then_some(align);
        // The caller replaces the pending handle in `self.types`.
        self.writer.finish_struct(pending, StructBody { heading, size, align, members })
    }

    /// lldb shows the body of a member's type that has no tag only if it is nested in the struct.
    fn nest_untagged_type(&mut self, mut id: TypeId, outer: W::Scope) {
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

    fn member(&mut self, member: &'a ir::Member, outer: W::Scope) -> Member<'a, W> {
        self.nest_untagged_type(member.ty, outer);
        let bits = member.bits.map(|bits| {
            let first = member.offset * 8 + u64::from(bits.start);
            first..first + u64::from(bits.width)
        });
        Member {
            ty: self.describe_type(member.ty),
            name: self.name(Some(&member.name), member.span),
            offset: member.offset,
            size: self.size_of(member.ty),
            bits,
        }
    }
}
