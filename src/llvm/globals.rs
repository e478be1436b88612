//! Declares and defines a unit's globals.

use inkwell::GlobalVisibility;
use inkwell::module::Linkage;
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::{BasicValueEnum, GlobalValue};

use super::debug_info::CompileUnit;
use super::unit::UnitBuilder;
use super::{abi, ffi};
use crate::ir::{self, Data, Global, GlobalId, Piece, Scalar};

/// Up to this size a value without pointers is written as one string, zeros and all.
const MAX_FLAT_SIZE: u64 = 1024;

/// One run of a global's bytes.
enum Part<'a> {
    Data(&'a Data),
    Zeros(u64),
}

impl<'a, 'ctx> UnitBuilder<'a, 'ctx> {
    pub fn define_globals(&mut self) {
        for &id in &self.unit.globals {
            self.global(id);
        }
        for &id in &self.unit.globals {
            let (global, value) = (&self.job.module.globals[id], self.global(id));
            value.set_initializer(&self.initial_value(global));
            if global.linkage == ir::Linkage::Internal && !self.unit.shares(&global.symbol) {
                let is_literal = global.variable.is_none() && global.read_only;
                value.set_linkage(if is_literal { Linkage::Private } else { Linkage::Internal });
                value.set_unnamed_addr(is_literal);
            }
        }
    }

    /// Describes the variables at file scope that the unit defines, and the `static` ones that it
    /// uses: a debugger that had to look for those elsewhere could find another file's.
    pub fn describe_globals(&self, compile_unit: &mut CompileUnit<'a, 'ctx>) {
        let mut globals: Vec<_> = self.globals.iter().collect();
        globals.sort_by_key(|&(id, _)| id);
        for (id, &value) in globals {
            let global = &self.job.module.globals[*id];
            let is_ours = global.linkage == ir::Linkage::Internal
                || self.unit.globals.binary_search(id).is_ok();
            if is_ours && global.variable.as_ref().is_some_and(|variable| variable.owner.is_none())
            {
                compile_unit.global(global, value);
            }
        }
    }

    pub fn global(&mut self, id: GlobalId) -> GlobalValue<'ctx> {
        if let Some(&declared) = self.globals.get(&id) {
            return declared;
        }
        let global = &self.job.module.globals[id];
        let value =
            self.module.get_global(&global.symbol).unwrap_or_else(|| self.declare_global(global));
        self.globals.insert(id, value);
        value
    }

    /// The unit's one copy in memory of a float constant.
    pub fn pooled_float(&mut self, scalar: Scalar, value: f64) -> GlobalValue<'ctx> {
        let is_named = self.has_readable_names();
        *self.floats.entry((scalar, value.to_bits())).or_insert_with(|| {
            let ty = abi::scalar_type(self.context, scalar).into_float_type();
            let name =
                if is_named { format!(".{value:?}").replace('-', "minus") } else { "".into() };
            let global = self.module.add_global(ty, None, &name);
            global.set_linkage(Linkage::Private);
            global.set_constant(true);
            global.set_initializer(&ty.const_float(value));
            // Or else an optimised build folds the loads, even in functions that it is to leave alone.
            global.set_externally_initialized(true);
            global
        })
    }

    fn declare_global(&self, global: &Global) -> GlobalValue<'ctx> {
        let value = self.module.add_global(self.storage_type(global), None, &global.symbol);
        value.set_constant(global.read_only);
        if let Some(layout) = self.job.module.types.layout(global.ty) {
            // The x86-64 ABI promises other compilers this much for a large array.
            let is_large =
                layout.size >= 16 && global.contents.is_some() && global.variable.is_some();
            value.set_alignment(if is_large { 16 } else { layout.align as u32 });
        }
        if global.linkage == ir::Linkage::Internal {
            value.set_visibility(GlobalVisibility::Hidden);
        }
        value
    }

    fn size_of(&self, global: &Global) -> u64 {
        self.job.module.types.layout(global.ty).map_or(0, |layout| layout.size)
    }

    /// The global's bytes, if it is small and holds no address.
    fn flat_bytes(&self, global: &Global) -> Option<Vec<u8>> {
        let size = Some(self.size_of(global)).filter(|&size| size <= MAX_FLAT_SIZE)?;
        let mut flat = vec![0; size as usize];
        for Piece { offset, data } in global.contents.iter().flatten() {
            let Data::Bytes(bytes) = data else { return None };
            flat[*offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        Some(flat)
    }

    fn parts(&self, global: &'a Global) -> Vec<Part<'a>> {
        let (mut parts, mut end) = (Vec::new(), 0);
        for piece in global.contents.iter().flatten() {
            parts.extend((piece.offset > end).then(|| Part::Zeros(piece.offset - end)));
            parts.push(Part::Data(&piece.data));
            end = piece.offset + piece.data.size();
        }
        parts.extend((self.size_of(global) > end).then(|| Part::Zeros(self.size_of(global) - end)));
        parts
    }

    fn storage_type(&self, global: &Global) -> BasicTypeEnum<'ctx> {
        if let Some(bytes) = self.flat_bytes(global) {
            return self.flat_value(global, &bytes).get_type();
        }
        let part_type = |part| match part {
            Part::Data(Data::Address { .. }) => abi::scalar_type(self.context, Scalar::Pointer),
            Part::Data(data) => ffi::byte_array(self.context, data.size()).into(),
            Part::Zeros(size) => ffi::byte_array(self.context, size).into(),
        };
        let parts: Vec<_> = self.parts(global).into_iter().map(part_type).collect();
        self.context.struct_type(&parts, true).as_basic_type_enum()
    }

    fn initial_value(&mut self, global: &'a Global) -> BasicValueEnum<'ctx> {
        if let Some(bytes) = self.flat_bytes(global) {
            return self.flat_value(global, &bytes);
        }
        let parts = self.parts(global).into_iter().map(|part| match part {
            Part::Data(Data::Bytes(bytes)) => self.context.const_string(bytes, false).into(),
            Part::Data(&Data::Address { symbol: ir::Symbol::Global(global), addend }) => {
                ffi::constant_offset(self.context, self.global(global).as_pointer_value(), addend)
                    .into()
            }
            Part::Zeros(size) => ffi::byte_array(self.context, size).const_zero().into(),
            Part::Data(_) => unreachable!("no front end points at code"),
        });
        let parts: Vec<_> = parts.collect();
        self.context.const_struct(&parts, true).into()
    }

    /// A number is written as a number, so that the IR reads well and the optimiser sees one value.
    fn flat_value(&self, global: &Global, bytes: &[u8]) -> BasicValueEnum<'ctx> {
        let bits = bytes.iter().rev().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
        match self.job.module.types.scalar(global.ty) {
            Some(Scalar::F64) => self.context.f64_type().const_float(f64::from_bits(bits)).into(),
            Some(Scalar::F32) => {
                self.context.f32_type().const_float(f32::from_bits(bits as u32).into()).into()
            }
            Some(scalar) => self.integer(scalar, bits as i64),
            None => self.context.const_string(bytes, false).into(),
        }
    }

    /// An integer constant, or the pointer with those bits.
    pub fn integer(&self, scalar: Scalar, value: i64) -> BasicValueEnum<'ctx> {
        match abi::scalar_type(self.context, scalar) {
            BasicTypeEnum::PointerType(ty) => {
                self.context.i64_type().const_int(value as u64, false).const_to_pointer(ty).into()
            }
            ty => {
                let ty = ty.into_int_type();
                ty.const_int(value as u64 & u64::MAX >> (64 - ty.get_bit_width()), false).into()
            }
        }
    }
}
