//! Generates the operations behind C's built-in functions, and the address of a thread-local.

use inkwell::intrinsics::Intrinsic as LlvmIntrinsic;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, PointerValue};

use super::function::{Built, FunctionBuilder};
use super::memory::{instruction_of, set_alignment};
use super::{abi, ffi};
use crate::ir::*;

type Outcome<'ctx> = Built<Option<BasicValueEnum<'ctx>>>;

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, operands: &[Operand]) -> Outcome<'ctx> {
        let context = self.unit.context;
        let values: Vec<_> = operands.iter().map(|&operand| self.operand(operand)).collect();
        let pointer = abi::scalar_type(context, Scalar::Pointer);
        let truth = |holds: bool| self.unit.integer(Scalar::Bool, holds.into());
        let int = |value: u32| self.unit.integer(Scalar::I32, value.into());
        // Most are overloaded on the type of their first operand, and take constants after the rest.
        let on_operands = |name, constants: &[_]| {
            self.call_intrinsic(name, &[values[0].get_type()], &[&values, constants].concat())
        };
        match intrinsic {
            Intrinsic::LeadingZeros => on_operands("llvm.ctlz", &[truth(true)]),
            Intrinsic::TrailingZeros => on_operands("llvm.cttz", &[truth(true)]),
            Intrinsic::CountOnes => on_operands("llvm.ctpop", &[]),
            Intrinsic::SwapBytes if operands[0].scalar(&self.body.temps) == Scalar::I8 => {
                Ok(Some(values[0]))
            }
            Intrinsic::SwapBytes => on_operands("llvm.bswap", &[]),
            Intrinsic::ReverseBits => on_operands("llvm.bitreverse", &[]),
            Intrinsic::Overflows(operator, signedness) => {
                let pair = on_operands(overflow_intrinsic(operator, signedness), &[])?;
                pair.map(|pair| self.element(pair, 1)).transpose()
            }
            // Below `-O1` no pass would take it away, and it must not reorder the blocks.
            Intrinsic::Expect if self.unit.job.options.opt_level < OptLevel::O1 => {
                Ok(Some(values[0]))
            }
            Intrinsic::Expect => on_operands("llvm.expect", &[]),
            Intrinsic::Index { .. } => Ok(Some(values[0])),
            Intrinsic::BeginRare => self.begin_rare(values[0].into_int_value()).map(|()| None),
            Intrinsic::EndRare => self.end_rare().map(|()| None),
            Intrinsic::Check => unreachable!("a check needs its origin"),
            Intrinsic::Absolute => on_operands("llvm.fabs", &[]),
            Intrinsic::CopySign => on_operands("llvm.copysign", &[]),
            Intrinsic::ObjectSize { is_minimum } => {
                let arguments = [values[0], truth(is_minimum), truth(true), truth(false)];
                self.call_intrinsic(
                    "llvm.objectsize",
                    &[context.i64_type().into(), pointer],
                    &arguments,
                )
            }
            Intrinsic::Prefetch { is_write, locality } => {
                const DATA_CACHE: u32 = 1;
                on_operands(
                    "llvm.prefetch",
                    &[int(is_write.into()), int(locality.into()), int(DATA_CACHE)],
                )
            }
            Intrinsic::Trap => self.call_intrinsic("llvm.trap", &[], &[]),
            Intrinsic::DebugTrap => self.call_intrinsic("llvm.debugtrap", &[], &[]),
            Intrinsic::FrameAddress(up) => {
                self.call_intrinsic("llvm.frameaddress", &[pointer], &[int(up)])
            }
            Intrinsic::ReturnAddress(up) => {
                self.call_intrinsic("llvm.returnaddress", &[], &[int(up)])
            }
            Intrinsic::Allocate { align } => {
                // The x86-64 psABI asks this of every variable-length array.
                const STACK_ALIGN: u32 = 16;
                let size = values[0].into_int_value();
                let memory =
                    self.builder.build_array_alloca(context.i8_type(), size, "allocated")?;
                set_alignment(instruction_of(memory), align.max(STACK_ALIGN).into());
                Ok(Some(memory.into()))
            }
            Intrinsic::SaveStack => self.call_intrinsic("llvm.stacksave", &[pointer], &[]),
            Intrinsic::RestoreStack => on_operands("llvm.stackrestore", &[]),
            Intrinsic::StartArguments => on_operands("llvm.va_start", &[]),
            Intrinsic::AtomicUpdate(operator, ordering) => {
                let address = values[0].into_pointer_value();
                Ok(Some(ffi::build_atomic_update(
                    &self.builder,
                    operator,
                    address,
                    values[1],
                    ordering,
                )))
            }
            Intrinsic::CompareExchange { success, failure } => {
                let address = values[0].into_pointer_value();
                let pair = ffi::build_compare_exchange(
                    &self.builder,
                    address,
                    [values[1], values[2]],
                    [success, failure],
                );
                self.element(pair, 0).map(Some)
            }
            Intrinsic::Fence { ordering, is_for_signals } => {
                ffi::build_fence(&self.builder, ordering, is_for_signals);
                Ok(None)
            }
        }
    }

    /// The address of a global, which for a thread-local is that of this thread's copy.
    pub fn global_address(&mut self, id: GlobalId) -> Built<PointerValue<'ctx>> {
        let address = self.unit.address(Symbol::Global(id));
        if !self.unit.job.module.globals[id].is_thread_local {
            return Ok(address);
        }
        let own = if self.unit.job.options.runs_in_memory {
            let finder = self.unit.thread_local_finder();
            self.builder.build_call(finder, &[address.into()], "own")?.try_as_basic_value().basic()
        } else {
            self.call_intrinsic(
                "llvm.threadlocal.address",
                &[address.get_type().into()],
                &[address.into()],
            )?
        };
        Ok(own.expect("both give a pointer").into_pointer_value())
    }

    pub fn call_intrinsic(
        &self,
        name: &str,
        overloads: &[BasicTypeEnum<'ctx>],
        arguments: &[BasicValueEnum<'ctx>],
    ) -> Outcome<'ctx> {
        let function = LlvmIntrinsic::find(name)
            .and_then(|it| it.get_declaration(self.unit.module, overloads));
        let function = function.expect("LLVM has each intrinsic that is asked for");
        let arguments: Vec<BasicMetadataValueEnum> =
            arguments.iter().map(|&value| value.into()).collect();
        Ok(self.builder.build_call(function, &arguments, "")?.try_as_basic_value().basic())
    }
}

fn overflow_intrinsic(operator: BinaryOp, signedness: Signedness) -> &'static str {
    match (operator, signedness) {
        (BinaryOp::Add, Signedness::Signed) => "llvm.sadd.with.overflow",
        (BinaryOp::Add, Signedness::Unsigned) => "llvm.uadd.with.overflow",
        (BinaryOp::Subtract, Signedness::Signed) => "llvm.ssub.with.overflow",
        (BinaryOp::Subtract, Signedness::Unsigned) => "llvm.usub.with.overflow",
        (BinaryOp::Multiply, Signedness::Signed) => "llvm.smul.with.overflow",
        (BinaryOp::Multiply, Signedness::Unsigned) => "llvm.umul.with.overflow",
        _ => unreachable!("the validator allows only `+`, `-` and `*`"),
    }
}
