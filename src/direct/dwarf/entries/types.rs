//! Writes the entries of types and of global variables.

use gimli::write::{AttributeValue, Expression, FileId, UnitEntryId};

use super::{Entries, Entry};
use crate::backend::describe::*;

impl Writer for Entries {
    type File = FileId;
    type Scope = UnitEntryId;
    type Type = UnitEntryId;
    type Variable = UnitEntryId;
    type Symbol = super::Global;

    fn file(&mut self, file: &RecordedFile) -> FileId {
        self.add_file(file)
    }

    fn base_type(&mut self, name: &str, size: u64, encoding: gimli::DwAte) -> UnitEntryId {
        self.add(None, gimli::DW_TAG_base_type)
            .text(gimli::DW_AT_name, name.as_bytes())
            .set(gimli::DW_AT_encoding, AttributeValue::Encoding(encoding))
            .number(gimli::DW_AT_byte_size, size)
            .id()
    }

    fn derived_type(&mut self, tag: gimli::DwTag, target: Option<UnitEntryId>) -> UnitEntryId {
        // DWARF 4 has no such qualifier.
        if let Some(plain) = target.filter(|_| tag == gimli::DW_TAG_atomic_type)
            && self.dwarf.unit.version() < 5
        {
            return plain;
        }
        self.add(None, tag).of_type(target).id()
    }

    fn typedef(&mut self, typedef: Typedef<Self>) -> UnitEntryId {
        self.add(typedef.owner, gimli::DW_TAG_typedef)
            .named(&typedef.name)
            .of_type(typedef.target)
            .number(gimli::DW_AT_alignment, typedef.align)
            .id()
    }

    fn vector_type(&mut self, element: Option<UnitEntryId>, length: u64, size: u64) -> UnitEntryId {
        let array = self.array_type(element, &[Dimension::Fixed(length)], size);
        self.entry(array).flag(gimli::DW_AT_GNU_vector, true).id()
    }

    fn array_type(
        &mut self,
        element: Option<UnitEntryId>,
        dimensions: &[Dimension<Self>],
        _: u64,
    ) -> UnitEntryId {
        let index = self.index_type();
        let array = self.add(None, gimli::DW_TAG_array_type).of_type(element).id();
        for dimension in dimensions {
            let mut range = self.add(Some(array), gimli::DW_TAG_subrange_type);
            range.of_type(Some(index));
            match *dimension {
                Dimension::Unknown => &mut range,
                Dimension::Fixed(length) => range.number(gimli::DW_AT_count, length),
                Dimension::Variable(it) => {
                    range.set(gimli::DW_AT_count, AttributeValue::UnitRef(it))
                }
            };
        }
        array
    }

    fn function_type(&mut self, prototype: &Prototype<Self>) -> UnitEntryId {
        let is_prototyped = !(prototype.is_variadic && prototype.parameters.is_empty());
        let function = self
            .add(None, gimli::DW_TAG_subroutine_type)
            .of_type(prototype.result)
            .flag(gimli::DW_AT_prototyped, is_prototyped)
            .id();
        for &parameter in &prototype.parameters {
            self.add(Some(function), gimli::DW_TAG_formal_parameter).of_type(parameter);
        }
        if prototype.is_variadic {
            self.add(Some(function), gimli::DW_TAG_unspecified_parameters);
        }
        function
    }

    fn enum_type(&mut self, heading: &Heading<Self>, values: EnumValues<Self>) -> UnitEntryId {
        let enumeration = self
            .headed(heading)
            .of_type(values.underlying)
            .number(gimli::DW_AT_byte_size, values.size)
            .id();
        for &(ref name, value) in values.enumerators {
            let value = match values.is_unsigned {
                true => AttributeValue::Udata(value as u64),
                false => AttributeValue::Sdata(value),
            };
            self.add(Some(enumeration), gimli::DW_TAG_enumerator)
                .text(gimli::DW_AT_name, name.as_bytes())
                .set(gimli::DW_AT_const_value, value);
        }
        enumeration
    }

    fn incomplete_type(&mut self, heading: &Heading<Self>) -> UnitEntryId {
        self.headed(heading).flag(gimli::DW_AT_declaration, true).id()
    }

    fn begin_struct(&mut self, heading: &Heading<Self>) -> PendingStruct<Self> {
        let id = self.headed(heading).id();
        PendingStruct { ty: id, scope: id }
    }

    fn finish_struct(
        &mut self,
        pending: PendingStruct<Self>,
        body: StructBody<Self>,
    ) -> Self::Type {
        for member in body.members {
            let mut entry = self.add(Some(pending.scope), gimli::DW_TAG_member);
            entry.named(&member.name).of_type(member.ty);
            match member.bits {
                None => entry.number(gimli::DW_AT_data_member_location, member.offset),
                Some(bits) => entry
                    .number(gimli::DW_AT_bit_size, bits.end - bits.start)
                    .number(gimli::DW_AT_data_bit_offset, bits.start),
            };
        }
        self.entry(pending.ty)
            .number(gimli::DW_AT_byte_size, body.size)
            .number(gimli::DW_AT_alignment, body.align)
            .id()
    }

    /// Every entry is written.
    fn retain(&mut self, _: UnitEntryId) {}

    fn global(&mut self, symbol: super::Global, variable: Global<Self>) -> UnitEntryId {
        let mut location = Expression::new();
        location.op_addr(symbol.start.address());
        if symbol.is_thread_local {
            location.op(gimli::DW_OP_form_tls_address);
        }
        match variable.route {
            Route::Direct => {}
            Route::Offset(offset) => location.op_plus_uconst(offset),
            Route::Pointer => location.op_deref(),
        }
        self.add(variable.scope, gimli::DW_TAG_variable)
            .named(&variable.name)
            .of_type(variable.ty)
            .flag(gimli::DW_AT_external, !variable.is_local)
            .number(gimli::DW_AT_alignment, variable.align)
            .set(gimli::DW_AT_location, AttributeValue::Exprloc(location))
            .id()
    }
}

impl Entries {
    fn headed(&mut self, heading: &Heading<Self>) -> Entry<'_> {
        let mut entry = self.add(heading.owner, heading.tag);
        entry.named(&heading.name);
        entry
    }

    fn index_type(&mut self) -> UnitEntryId {
        let known = self.index_type;
        let new = || self.base_type("__ARRAY_SIZE_TYPE__", 8, gimli::DW_ATE_unsigned);
        let id = known.unwrap_or_else(new);
        *self.index_type.insert(id)
    }
}
