//! Generates GNU `asm`, in functions and at file scope.

mod blame;
mod constraints;
mod registers;

use inkwell::attributes::AttributeLoc;
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum};

pub use blame::locate;
use constraints::{Binding, Plan};

use super::function::{Built, FunctionBuilder};
use super::memory::Address;
use super::unit::UnitBuilder;
use super::{abi, attributes, ffi};
use crate::backend::Error;
use crate::ir::*;
use crate::source::Span;

/// What becomes of a unit's `asm` statements.
#[derive(Default)]
pub struct Statements {
    /// While one is being looked for, those from here on are left out.
    left_out_from: Option<Span>,
    /// The first that LLVM must not see.
    refused: Option<Error>,
}

impl Statements {
    fn includes(&self, span: Span) -> bool {
        self.left_out_from.is_none_or(|first| span < first)
    }
}

impl UnitBuilder<'_, '_> {
    /// Adds the assembly at file scope, and reports any statement that was refused.
    pub fn finish_assembly(&mut self) -> Result<(), Error> {
        let included =
            self.job.module.assembly.iter().filter(|(_, span)| self.statements.includes(*span));
        let text: String = included.flat_map(|(text, _)| [text, "\n"]).collect();
        if self.unit.is_first && !text.is_empty() {
            ffi::append_assembly(self.module, text.as_bytes());
        }
        self.statements.refused.take().map_or(Ok(()), Err)
    }
}

/// The operands of the call that LLVM makes of a statement.
#[derive(Default)]
struct Operands<'ctx> {
    values: Vec<BasicValueEnum<'ctx>>,
    /// The places among `values` that are addresses, and the types that they point at.
    pointees: Vec<(u32, BasicTypeEnum<'ctx>)>,
}

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub fn assembly(&mut self, assembly: &Assembly, origin: Origin) -> Built {
        let Origin::Source { span, .. } = origin else {
            unreachable!("the validator requires assembly to have a source")
        };
        if !self.unit.statements.includes(span) {
            return Ok(());
        }
        let job = self.unit.job;
        match Plan::new(job.options.target.architecture, &job.module.types, assembly) {
            Ok(plan) => self.planned_assembly(assembly, &plan),
            Err(refusal) => {
                let error =
                    Error::Rejected { code: "invalid-asm", span, message: refusal.to_string() };
                self.unit.statements.refused.get_or_insert(error);
                Ok(())
            }
        }
    }

    fn planned_assembly(&mut self, assembly: &Assembly, plan: &Plan) -> Built {
        let context = self.unit.context;
        let outputs = || assembly.outputs.iter().zip(&plan.outputs);
        let mut operands = Operands::default();
        for (output, binding) in outputs().filter(|(_, binding)| binding.register.is_none()) {
            self.add_operand(&mut operands, output, binding, true)?;
        }
        for (input, binding) in assembly.inputs.iter().zip(&plan.inputs) {
            self.add_operand(&mut operands, input, binding, input.is_in_memory)?;
        }
        for (output, binding) in outputs().filter(|(_, binding)| binding.is_also_read) {
            self.add_operand(&mut operands, output, binding, true)?;
        }

        let registers = plan.outputs.iter().filter_map(|binding| binding.register);
        let results: Vec<_> = registers.map(|scalar| abi::scalar_type(context, scalar)).collect();
        let parameters: Vec<_> =
            operands.values.iter().map(|value| value.get_type().into()).collect();
        let ty = match results[..] {
            [] => context.void_type().fn_type(&parameters, false),
            [only] => only.fn_type(&parameters, false),
            _ => context.struct_type(&results, false).fn_type(&parameters, false),
        };
        let has_effects = assembly.is_volatile || assembly.outputs.is_empty();
        let code = context.create_inline_asm(
            ty,
            template(assembly),
            plan.constraints.clone(),
            has_effects,
            false,
            None,
            false,
        );
        let values: Vec<BasicMetadataValueEnum> =
            operands.values.iter().map(|&it| it.into()).collect();
        let call = self.builder.build_indirect_call(ty, code, &values, "asm")?;
        for &(index, pointee) in &operands.pointees {
            call.add_attribute(
                AttributeLoc::Param(index),
                abi::type_attribute(context, "elementtype", pointee),
            );
        }
        let flag = |name, value| {
            call.add_attribute(AttributeLoc::Function, abi::attribute(context, name, value))
        };
        flag("nounwind", 0);
        if !has_effects
            && operands.pointees.is_empty()
            && !assembly.clobbers.iter().any(|it| it == "memory")
        {
            flag("memory", attributes::TOUCHES_NO_MEMORY);
        }

        let Some(results) = call.try_as_basic_value().basic() else { return Ok(()) };
        for (index, (output, binding)) in
            (0..).zip(outputs().filter(|(_, it)| it.register.is_some()))
        {
            let to = self.address_of(output);
            let value = self.element(results, index)?;
            self.store(to, self.resize(value, binding.own.expect("it fits a register"))?)?;
        }
        Ok(())
    }

    /// An operand may be a member of a packed struct.
    fn address_of(&mut self, operand: &AssemblyOperand) -> Address<'ctx> {
        Address { pointer: self.pointer(operand.value), align: 1 }
    }

    /// Adds `operand` in the form that `binding` needs. `is_address` says which form it has.
    fn add_operand(
        &mut self,
        operands: &mut Operands<'ctx>,
        operand: &AssemblyOperand,
        binding: &Binding,
        is_address: bool,
    ) -> Built {
        let context = self.unit.context;
        let types = &self.unit.job.module.types;
        let is_address = is_address || types.scalar(operand.ty).is_none();
        let layout = types.layout(operand.ty).unwrap_or(Scalar::I8.layout());
        let value = match binding.register.zip(binding.own) {
            Some((register, own)) if is_address => {
                let from = self.address_of(operand);
                self.resize(self.load(abi::scalar_type(context, own), from)?, register)?
            }
            Some((register, _)) => {
                let value = self.operand(operand.value);
                self.resize(value, register)?
            }
            None if is_address => self.operand(operand.value),
            None => {
                let copy = self.temporary(layout)?;
                let value = self.operand(operand.value);
                self.store(copy, value)?;
                copy.pointer.into()
            }
        };
        if binding.register.is_none() {
            operands
                .pointees
                .push((operands.values.len() as u32, abi::bytes_type(context, layout.size)));
        }
        operands.values.push(value);
        Ok(())
    }

    /// The same low bits as another scalar, for operands that share a register.
    fn resize(&self, value: BasicValueEnum<'ctx>, to: Scalar) -> Built<BasicValueEnum<'ctx>> {
        let context = self.unit.context;
        let ty = abi::scalar_type(context, to);
        let bits = match value {
            _ if value.get_type() == ty => return Ok(value),
            BasicValueEnum::FloatValue(float) => {
                return Ok(self
                    .builder
                    .build_float_cast(float, ty.into_float_type(), "resized")?
                    .into());
            }
            BasicValueEnum::PointerValue(pointer) => {
                self.builder.build_ptr_to_int(pointer, context.i64_type(), "bits")?
            }
            integer => integer.into_int_value(),
        };
        let bits = self.builder.build_int_cast_sign_flag(
            bits,
            ffi::integer_type(context, to.size()),
            false,
            "resized",
        )?;
        match ty {
            BasicTypeEnum::PointerType(ty) => {
                Ok(self.builder.build_int_to_ptr(bits, ty, "resized")?.into())
            }
            _ => Ok(bits.into()),
        }
    }
}

/// The template in LLVM's notation, where `$` has the part of gcc's `%`.
fn template(assembly: &Assembly) -> String {
    let spell = |part: &TemplatePart| match part {
        TemplatePart::Text(text) => text.replace('$', "$$"),
        TemplatePart::Operand { index, modifier: None } => format!("${{{index}}}"),
        TemplatePart::Operand { index, modifier: Some(letter) } => format!("${{{index}:{letter}}}"),
        TemplatePart::Unique => "${:uid}".to_owned(),
    };
    assembly.template.iter().map(spell).collect()
}
