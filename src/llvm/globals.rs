//! Declares and defines a unit's globals.

use inkwell::ThreadLocalMode;
use inkwell::module::Linkage;
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::{BasicValueEnum, FunctionValue, GlobalValue};

use super::debug_info::CompileUnit;
use super::unit::UnitBuilder;
use super::{abi, ffi};
use crate::backend::storage::global_alignment;
use crate::ir::{self, Data, Global, GlobalId, OptLevel, Piece, Relocation, Scalar, Symbol};

/// Up to this size a value without pointers is written as one string, zeros and all.
const MAX_FLAT_SIZE: u64 = 1024;

/// What libgcc keeps for an emulated thread-local: its size, its alignment, a word of libgcc's own,
/// and the address of its first value.
const CONTROL_WORDS: [Scalar; 4] = [Scalar::I64, Scalar::I64, Scalar::Pointer, Scalar::Pointer];

/// One run of a global's bytes.
enum Part<'a> {
    Data(&'a Data),
    Zeros(u64),
}

impl<'a, 'ctx> UnitBuilder<'a, 'ctx> {
    /// It comes after the functions, whose labels an initial value may point at.
    pub fn define_globals(&mut self) {
        let module = self.job.module;
        for &id in &self.unit.globals {
            let global = &module.globals[id];
            let value = self.global(id);
            let initial = if self.is_emulated(global) {
                self.control_block(global)
            } else {
                self.initial_value(global)
            };
            value.set_initializer(&initial);
            self.set_linkage(value, &global.symbol, global.linkage);
            if global.variable.is_none()
                && global.read_only
                && value.get_linkage() == Linkage::Internal
            {
                value.set_linkage(Linkage::Private);
                value.set_unnamed_addr(true);
            }
            self.place(value, &global.symbol, &global.placement, module.settings.data_sections);
        }
    }

    /// Shows the optimiser the values of the small constants that other units define.
    pub fn reveal_constants(&self) {
        if self.job.options.opt_level < OptLevel::O1 {
            return;
        }
        for (&id, value) in self.globals.iter().filter(|(_, value)| value.is_declaration()) {
            let global = &self.job.module.globals[id];
            let is_final = global.linkage == ir::Linkage::Internal && global.contents.is_some();
            if let Some(bytes) = self.flat_bytes(global).filter(|_| is_final && value.is_constant())
            {
                value.set_initializer(&self.flat_value(global, &bytes));
                value.set_linkage(Linkage::AvailableExternally);
            }
        }
    }

    pub fn describe_globals(&self, compile_unit: &mut CompileUnit<'a, 'ctx>) {
        let uses = self.globals.iter().map(|(&id, &value)| (id, value));
        let uses = uses.filter(|&(id, _)| !self.is_emulated(&self.job.module.globals[id]));
        compile_unit.globals(self.unit, uses.collect());
    }

    pub fn global(&mut self, id: GlobalId) -> GlobalValue<'ctx> {
        if let Some(&declared) = self.globals.get(&id) {
            return declared;
        }
        let value = self.declare_global(&self.job.module.globals[id]);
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

    fn declare_global(&self, global: &'a Global) -> GlobalValue<'ctx> {
        let name = self.storage_symbol(&global.symbol, global.linkage, global.is_thread_local);
        let value = if self.is_emulated(global) {
            let words = CONTROL_WORDS.map(|scalar| abi::scalar_type(self.context, scalar));
            self.module.add_global(self.context.struct_type(&words, false), None, &name)
        } else {
            let value = self.module.add_global(self.storage_type(global), None, &name);
            value.set_constant(global.read_only && global.linkage != ir::Linkage::Common);
            value.set_alignment(global_alignment(self.job, global) as u32);
            value
        };
        if global.is_thread_local {
            self.make_thread_local(value);
        }
        self.set_visibility(value, global.linkage, global.placement.visibility);
        if global.linkage == ir::Linkage::Weak && global.contents.is_none() {
            value.set_linkage(Linkage::ExternalWeak);
        }
        value
    }

    pub fn is_emulated(&self, global: &Global) -> bool {
        global.is_thread_local && self.job.options.runs_in_memory
    }

    pub fn make_thread_local(&self, value: GlobalValue) {
        if self.job.options.runs_in_memory {
            return;
        }
        value.set_thread_local_mode(Some(match self.job.relocation() {
            Relocation::Library => ThreadLocalMode::GeneralDynamicTLSModel,
            Relocation::Fixed | Relocation::Executable => ThreadLocalMode::InitialExecTLSModel,
        }));
    }

    /// libgcc's function that gives this thread's copy of an emulated thread-local.
    pub fn thread_local_finder(&self) -> FunctionValue<'ctx> {
        const NAME: &str = "__emutls_get_address";
        let pointer = abi::scalar_type(self.context, Scalar::Pointer);
        let declare =
            || self.module.add_function(NAME, pointer.fn_type(&[pointer.into()], false), None);
        self.module.get_function(NAME).unwrap_or_else(declare)
    }

    /// See [`CONTROL_WORDS`].
    fn control_block(&mut self, global: &'a Global) -> BasicValueEnum<'ctx> {
        let initial = self.initial_value(global);
        let template = self.module.add_global(initial.get_type(), None, ".template");
        template.set_linkage(Linkage::Private);
        template.set_initializer(&initial);
        let words = [
            self.integer(Scalar::I64, self.size_of(global) as i64),
            self.integer(Scalar::I64, global_alignment(self.job, global) as i64),
            self.integer(Scalar::Pointer, 0),
            template.as_pointer_value().into(),
        ];
        self.context.const_struct(&words, false).into()
    }

    fn size_of(&self, global: &Global) -> u64 {
        global.size(&self.job.module.types)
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
        let mut parts = Vec::new();
        let mut end = 0;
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
            Part::Data(&Data::Distance { scalar, .. }) => abi::scalar_type(self.context, scalar),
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
            Part::Data(&Data::Address { symbol, addend }) => {
                ffi::constant_offset(self.context, self.address(symbol), addend).into()
            }
            Part::Data(&Data::Distance { function, to, from, scalar }) => {
                let long = self.context.i64_type();
                let [to, from] = [to, from]
                    .map(|it| self.address(Symbol::Landing(function, it)).const_to_int(long));
                let ty = abi::scalar_type(self.context, scalar).into_int_type();
                to.const_sub(from).const_truncate_or_bit_cast(ty).into()
            }
            Part::Zeros(size) => ffi::byte_array(self.context, size).const_zero().into(),
        });
        let parts: Vec<_> = parts.collect();
        self.context.const_struct(&parts, true).into()
    }

    /// A number is written as a number, so that the IR reads well and the optimiser sees one value.
    fn flat_value(&self, global: &Global, bytes: &[u8]) -> BasicValueEnum<'ctx> {
        let Some(scalar) = self.job.module.types.scalar(global.ty) else {
            return self.context.const_string(bytes, false).into();
        };
        self.constant(
            scalar,
            bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        )
    }

    /// An integer constant, or the pointer with those bits.
    pub fn integer(&self, scalar: Scalar, value: i64) -> BasicValueEnum<'ctx> {
        self.constant(scalar, i128::from(value) as u128)
    }

    /// The scalar with the low bits of `bits`.
    pub fn constant(&self, scalar: Scalar, bits: u128) -> BasicValueEnum<'ctx> {
        match abi::scalar_type(self.context, scalar) {
            BasicTypeEnum::PointerType(ty) => {
                self.context.i64_type().const_int(bits as u64, false).const_to_pointer(ty).into()
            }
            BasicTypeEnum::FloatType(ty) => ffi::float_from_bits(ty, bits).into(),
            ty => {
                let ty = ty.into_int_type();
                let bits = bits & u128::MAX >> (u128::BITS - ty.get_bit_width());
                ty.const_int_arbitrary_precision(&[bits as u64, (bits >> 64) as u64]).into()
            }
        }
    }
}
