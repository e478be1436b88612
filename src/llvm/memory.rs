//! Reads, writes and copies memory for the operations that need more than one plain access.

use inkwell::builder::BuilderError;
use inkwell::intrinsics::Intrinsic;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValue, BasicValueEnum, InstructionValue, PointerValue};

use super::function::{Built, FunctionBuilder};
use super::{abi, ffi};
use crate::backend::lifetimes::Marker;
use crate::backend::locations::Style;
use crate::backend::locations::transfers::Transfer;
use crate::ir::abi::Part;
use crate::ir::{BlockId, LARGEST_INLINE_TRANSFER, Layout, Scalar};

/// LLVM's fast instruction selector makes no call for a copy of up to this many bytes.
const LARGEST_FAST_COPY: u64 = 32;

/// A pointer, and the alignment that it is known to have.
#[derive(Clone, Copy)]
pub struct Address<'ctx> {
    pub pointer: PointerValue<'ctx>,
    pub align: u64,
}

pub fn set_alignment(instruction: InstructionValue, align: u64) {
    instruction.set_alignment(align as u32).expect("alignments are powers of two");
}

pub fn make_volatile(access: InstructionValue) {
    access.set_volatile(true).expect("loads and stores can be volatile");
}

/// The instruction that gave `value`, which is no constant.
pub fn instruction_of<'ctx>(value: impl BasicValue<'ctx>) -> InstructionValue<'ctx> {
    value.as_instruction_value().expect("loads and slots are never folded")
}

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    /// Room in the frame for a value on its way to or from a call.
    pub fn temporary(&self, layout: Layout) -> Built<Address<'ctx>> {
        // Only a slot of the entry block is part of the fixed frame.
        let entry = self.value.get_first_basic_block().ok_or(BuilderError::UnsetPosition)?;
        let builder = self.unit.context.create_builder();
        match entry.get_first_instruction() {
            Some(first) => builder.position_before(&first),
            None => builder.position_at_end(entry),
        }
        builder.unset_current_debug_location();
        let pointer =
            builder.build_alloca(abi::bytes_type(self.unit.context, layout.size), "passed")?;
        set_alignment(instruction_of(pointer), layout.align);
        Ok(Address { pointer, align: layout.align })
    }

    /// Starts and ends the lifetimes that change before the operation at `index` in `block`.
    pub fn mark_lifetimes(&self, block: BlockId, index: usize) -> Built {
        for &marker in self.lifetimes.get(&(block, index)).into_iter().flatten() {
            let (name, local) = match marker {
                Marker::Start(local) => ("llvm.lifetime.start", local),
                Marker::End(local) => ("llvm.lifetime.end", local),
            };
            let slot = self.slots[local].address;
            self.call_intrinsic(name, &[slot.get_type().into()], &[slot.into()])?;
        }
        Ok(())
    }

    pub fn displace(&self, address: Address<'ctx>, bytes: u64) -> Built<Address<'ctx>> {
        if bytes == 0 {
            return Ok(address);
        }
        let index = self.unit.context.i64_type().const_int(bytes, false);
        let pointer = ffi::build_offset(&self.builder, address.pointer, index, 1, true, "part")?;
        Ok(Address { pointer, align: address.align.min(1 << bytes.trailing_zeros()) })
    }

    pub fn load(
        &self,
        ty: BasicTypeEnum<'ctx>,
        from: Address<'ctx>,
    ) -> Built<BasicValueEnum<'ctx>> {
        let value = self.builder.build_load(ty, from.pointer, "loaded")?;
        self.finish_access(instruction_of(value), from.align);
        Ok(value)
    }

    pub fn store(&self, to: Address<'ctx>, value: impl BasicValue<'ctx>) -> Built {
        self.finish_access(self.builder.build_store(to.pointer, value)?, to.align);
        Ok(())
    }

    fn finish_access(&self, access: InstructionValue, align: u64) {
        set_alignment(access, align);
        if self.style == Style::Anchored {
            make_volatile(access);
        }
    }

    /// Reads a part of the aggregate at `whole`, and no byte past its end.
    pub fn load_part(&self, whole: Address<'ctx>, part: Part) -> Built<BasicValueEnum<'ctx>> {
        let from = self.displace(whole, part.offset)?;
        let ty = abi::scalar_type(self.unit.context, part.scalar);
        if part.size == part.scalar.size() {
            return self.load(ty, from);
        }
        let bytes = self.load(ffi::integer_type(self.unit.context, part.size).into(), from)?;
        let register = ffi::integer_type(self.unit.context, part.scalar.size());
        let widened = self.builder.build_int_z_extend(bytes.into_int_value(), register, "part")?;
        self.builder.build_bit_cast(widened, ty, "part")
    }

    /// Writes a part of the aggregate at `whole`, and no byte past its end.
    pub fn store_part(
        &self,
        whole: Address<'ctx>,
        part: Part,
        value: BasicValueEnum<'ctx>,
    ) -> Built {
        let to = self.displace(whole, part.offset)?;
        if part.size == part.scalar.size() {
            return self.store(to, value);
        }
        let register = ffi::integer_type(self.unit.context, part.scalar.size());
        let bits = self.builder.build_bit_cast(value, register, "part")?.into_int_value();
        let bytes = ffi::integer_type(self.unit.context, part.size);
        self.store(to, self.builder.build_int_truncate(bits, bytes, "part")?)
    }

    pub fn copy(
        &self,
        to: Address<'ctx>,
        from: Address<'ctx>,
        size: u64,
        is_volatile: bool,
    ) -> Built {
        let is_inline = self.must_inline(size) && size > LARGEST_FAST_COPY;
        let size = self.unit.integer(Scalar::I64, size as i64).into_int_value();
        let call = self.builder.build_memcpy(
            to.pointer,
            to.align as u32,
            from.pointer,
            from.align as u32,
            size,
        )?;
        if is_inline {
            let pointer = to.pointer.get_type().into();
            self.redirect(call, "llvm.memcpy.inline", &[pointer, pointer, size.get_type().into()]);
        }
        self.finish_transfer(call, is_volatile);
        Ok(())
    }

    pub fn zero(&self, to: Address<'ctx>, size: u64) -> Built {
        let is_inline = self.must_inline(size);
        let size = self.unit.integer(Scalar::I64, size as i64).into_int_value();
        let zero = self.unit.context.i8_type().const_zero();
        let call = self.builder.build_memset(to.pointer, to.align as u32, zero, size)?;
        if is_inline {
            let overloads = [to.pointer.get_type().into(), size.get_type().into()];
            self.redirect(call, "llvm.memset.inline", &overloads);
        }
        self.finish_transfer(call, false);
        Ok(())
    }

    /// Does what a call of `memcpy` or `memset` would, and gives its result.
    pub fn transfer(&mut self, transfer: Transfer) -> Built<PointerValue<'ctx>> {
        let mut unaligned = |operand| Address { pointer: self.pointer(operand), align: 1 };
        let to = unaligned(transfer.to);
        match transfer.from.map(unaligned) {
            Some(from) => self.copy(to, from, transfer.size, false)?,
            None => self.zero(to, transfer.size)?,
        }
        Ok(to.pointer)
    }

    /// In the C library a fault or a watchpoint has a frame that the source does not, and gdb's
    /// `record` dies on the vector instructions there.
    fn must_inline(&self, size: u64) -> bool {
        self.style != Style::Optimised && size <= LARGEST_INLINE_TRANSFER
    }

    /// Makes `call` call another intrinsic with the same operands.
    fn redirect(&self, call: PointerValue<'ctx>, name: &str, overloads: &[BasicTypeEnum<'ctx>]) {
        let call = instruction_of(call);
        let function = Intrinsic::find(name)
            .and_then(|it| it.get_declaration(self.unit.module, overloads))
            .expect("LLVM has each intrinsic that is asked for");
        call.set_operand(call.get_num_operands() - 1, function.as_global_value());
    }

    fn finish_transfer(&self, call: PointerValue<'ctx>, is_volatile: bool) {
        const IS_VOLATILE: u32 = 3;
        if is_volatile || self.style == Style::Anchored {
            instruction_of(call)
                .set_operand(IS_VOLATILE, self.unit.context.bool_type().const_all_ones());
        }
    }
}
