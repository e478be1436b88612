//! Generates [`Intrinsic::Check`]: a branch to a block that reports, and then traps.
//!
//! The trap is in the guilty function and on the guilty line, so that is where a debugger stops.
//! These blocks come after all others, where they take no breakpoint from a statement.

use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, IntValue};

use super::{Built, FunctionBuilder};
use crate::backend::locations::{Location, Style};
use crate::ir::checks::REPORT_SYMBOL;
use crate::ir::{Operand, Origin, Scalar};
use crate::llvm::abi;

/// How much likelier a check is to pass than to fail.
const ODDS: u64 = 1 << 20;

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub fn check(&mut self, operands: &[Operand], origin: Origin) -> Built {
        let Origin::Source { span, scope } = origin else {
            unreachable!("only source is checked");
        };
        let context = self.unit.context;
        let values: Vec<_> = operands.iter().map(|&operand| self.operand(operand)).collect();
        let mut condition = values[0].into_int_value();
        let confirmed = values[1].into_int_value();
        let passed = self.block_after_this("checked")?;
        if self.style == Style::Plain {
            condition = self.builder.build_and(condition, confirmed, "fails")?;
        } else if !confirmed.is_const() {
            // LLVM sinks the second test into this block.
            let suspect = context.append_basic_block(self.value, "suspect");
            self.branch_rarely(condition, suspect, passed)?;
            self.builder.position_at_end(suspect);
            condition = confirmed;
        }
        let failed = context.append_basic_block(self.value, "failed");
        self.branch_rarely(condition, failed, passed)?;
        self.builder.position_at_end(failed);
        self.locate(Location::At(span, scope));
        self.report(values[2], &values[3..])?;
        self.builder.position_at_end(passed);
        Ok(())
    }

    pub fn begin_rare(&mut self, condition: IntValue<'ctx>) -> Built {
        let usual = self.block_after_this("usual")?;
        let rare = self.unit.context.append_basic_block(self.value, "rare");
        self.branch_rarely(condition, rare, usual)?;
        self.builder.position_at_end(rare);
        self.after_rare = Some(usual);
        Ok(())
    }

    pub fn end_rare(&mut self) -> Built {
        let usual = self.after_rare.take().expect("rare code has a beginning");
        self.builder.build_unconditional_branch(usual)?;
        self.builder.position_at_end(usual);
        Ok(())
    }

    fn branch_rarely(
        &self,
        condition: IntValue<'ctx>,
        rare: BasicBlock<'ctx>,
        usual: BasicBlock<'ctx>,
    ) -> Built {
        let context = self.unit.context;
        let branch = self.builder.build_conditional_branch(condition, rare, usual)?;
        let weight = |value| context.i32_type().const_int(value, false).into();
        let name = context.metadata_string("branch_weights").into();
        let weights = context.metadata_node(&[name, weight(1), weight(ODDS)]);
        branch.set_metadata(weights, context.get_kind_id("prof")).expect("it is a node");
        Ok(())
    }

    fn report(&self, site: BasicValueEnum<'ctx>, values: &[BasicValueEnum<'ctx>]) -> Built {
        let context = self.unit.context;
        let module = self.unit.module;
        let pointer = abi::scalar_type(context, Scalar::Pointer);
        let report = module.get_function(REPORT_SYMBOL).unwrap_or_else(|| {
            let ty = context.void_type().fn_type(&[pointer.into()], true);
            module.add_function(REPORT_SYMBOL, ty, None)
        });
        let mut arguments = vec![site.into()];
        for &value in values {
            arguments.extend(self.words(value)?);
        }
        self.keep_apart(self.builder.build_call(report, &arguments, "")?);
        let trap = inkwell::intrinsics::Intrinsic::find("llvm.trap");
        let trap = trap.and_then(|it| it.get_declaration(module, &[])).expect("LLVM has it");
        self.keep_apart(self.builder.build_call(trap, &[], "")?);
        self.builder.build_unreachable().map(drop)
    }

    /// The bits of a number, in one or two words. The low one comes first.
    fn words(&self, value: BasicValueEnum<'ctx>) -> Built<Vec<BasicMetadataValueEnum<'ctx>>> {
        let context = self.unit.context;
        let bits = match value {
            BasicValueEnum::FloatValue(float) => {
                let width = std::num::NonZeroU32::new(float.get_type().get_bit_width());
                let ty = width.and_then(|width| context.custom_width_int_type(width).ok());
                let ty = ty.expect("a float has some bits");
                self.builder.build_bit_cast(float, ty, "")?.into_int_value()
            }
            _ => value.into_int_value(),
        };
        let mut parts = vec![bits];
        if bits.get_type().get_bit_width() > 64 {
            let distance = bits.get_type().const_int(64, false);
            parts.push(self.builder.build_right_shift(bits, distance, false, "")?);
        }
        let word =
            |part| self.builder.build_int_cast_sign_flag(part, context.i64_type(), false, "");
        parts.into_iter().map(|part| Ok(word(part)?.into())).collect()
    }

    /// Two failures that became one would have no line.
    fn keep_apart(&self, call: CallSiteValue) {
        for name in ["nomerge", "nounwind", "cold"] {
            call.add_attribute(AttributeLoc::Function, abi::attribute(self.unit.context, name, 0));
        }
    }
}
