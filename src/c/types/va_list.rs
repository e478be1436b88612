//! `__builtin_va_list`, as each target's ABI defines it.

use super::*;
use crate::ir::Architecture;
use crate::ir::layout::{Arrangement, Field, lay_out};

impl Types {
    pub fn va_list(&mut self) -> TypeId {
        if let Some(known) = self.va_list {
            return known;
        }
        let pointer = self.void_pointer;
        let target = match self.target.architecture {
            Architecture::X86_64 => {
                let offset = self.integer(Width::Int, Signedness::Unsigned);
                let members = [
                    ("gp_offset", offset),
                    ("fp_offset", offset),
                    ("overflow_arg_area", pointer),
                    ("reg_save_area", pointer),
                ];
                let element = self.built_in_struct("__va_list_tag", &members);
                self.array_of(element, Extent::Fixed(1))
            }
            Architecture::AArch64 => {
                let members = [
                    ("__stack", pointer),
                    ("__gr_top", pointer),
                    ("__vr_top", pointer),
                    ("__gr_offs", TypeId::INT),
                    ("__vr_offs", TypeId::INT),
                ];
                self.built_in_struct("__va_list", &members)
            }
            Architecture::RiscV64 => pointer,
        };
        let name = "__builtin_va_list".to_owned();
        let typedef = Type::Typedef { name, span: None, target, is_local: false, align: None };
        let ty = self.intern(typedef);
        *self.va_list.insert(ty)
    }

    /// The type of a parameter that is declared as a `va_list`.
    pub fn va_list_parameter(&mut self) -> TypeId {
        let list = self.va_list();
        match self.class(list) {
            Class::Array(element, _) => self.pointer_to(element),
            _ => list,
        }
    }

    fn built_in_struct(&mut self, tag: &str, members: &[(&str, TypeId)]) -> TypeId {
        let field = |&(name, ty): &(&str, TypeId)| Field {
            member: ir::Member { name: name.to_owned(), span: None, ty, offset: 0, bits: None },
            layout: self.scalar(ty).layout(),
            align: None,
            is_packed: false,
        };
        let fields = members.iter().map(field).collect();
        let id = self.ir.structs.push(ir::Struct {
            is_union: false,
            tag: Some(tag.to_owned()),
            span: None,
            is_local: false,
            definition: lay_out(fields, Arrangement::default(), self.target),
        });
        self.intern(Type::Struct(id))
    }
}
