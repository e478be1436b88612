//! Passes and receives arguments and results, as `ir::abi` says.

use inkwell::attributes::AttributeLoc;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    AggregateValueEnum, BasicMetadataValueEnum, BasicValue, BasicValueEnum, CallSiteValue,
    PointerValue,
};

use super::abi::{self, Prototype};
use super::attributes;
use super::function::{Built, FunctionBuilder};
use super::memory::Address;
use crate::backend::locations::Style;
use crate::backend::names;
use crate::ir::abi::{Convention, Part, Passing};
use crate::ir::*;
use crate::support::Id;

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    /// Gives the first temps their values: a scalar argument, or the address of an aggregate one.
    pub fn receive_arguments(&mut self) -> Built {
        let module = self.unit.job.module;
        let mut values = self.value.get_param_iter();
        let mut next = |name: &str| {
            let value = values.next().expect("the function was declared by this convention");
            value.set_name(name);
            value
        };
        if self.convention.result == Passing::Reference {
            next("result");
        }
        let parameters = &module.functions[self.id].signature.parameters;
        for (index, (passing, &ty)) in self.convention.arguments.iter().zip(parameters).enumerate()
        {
            let is_named = self.unit.has_readable_names();
            let name = if is_named { names::local(self.body, LocalId::new(index)) } else { "" };
            let gathered = || self.temporary(abi::layout(&module.types, ty));
            let value = match passing {
                Passing::Scalar(..) | Passing::Copied { .. } | Passing::Reference => next(name),
                Passing::Ignored => gathered()?.pointer.into(),
                Passing::Padding => {
                    next(name);
                    gathered()?.pointer.into()
                }
                Passing::Parts(parts) => {
                    let whole = gathered()?;
                    parts.iter().try_for_each(|&part| self.store_part(whole, part, next(name)))?;
                    whole.pointer.into()
                }
                Passing::Run { parts, .. } => {
                    let whole = gathered()?;
                    self.unpack(next(name), parts, whole)?;
                    whole.pointer.into()
                }
            };
            self.temps[Temp::new(index)] = Some(value);
        }
        Ok(())
    }

    pub fn leave(&mut self, result: Option<Operand>) -> Built {
        let module = self.unit.job.module;
        let ty = module.functions[self.id].signature.result;
        let passing = self.convention.result.clone();
        let value = match (result, passing) {
            (None, _) | (_, Passing::Ignored | Passing::Padding) => None,
            (Some(value), Passing::Scalar(..)) => Some(self.operand(value)),
            (
                Some(address),
                ref passing @ (Passing::Parts(ref parts) | Passing::Run { ref parts, .. }),
            ) => {
                let whole = self.aggregate(address, ty);
                Some(self.pack(passing, parts, whole)?)
            }
            (Some(address), Passing::Reference | Passing::Copied { .. }) => {
                let from = self.aggregate(address, ty);
                let hidden =
                    self.value.get_first_param().expect("the result's address comes first");
                let to = Address { pointer: hidden.into_pointer_value(), ..from };
                self.copy(to, from, abi::layout(&module.types, ty).size, false)?;
                None
            }
        };
        self.builder.build_return(value.as_ref().map(|value| value as &dyn BasicValue)).map(drop)
    }

    pub fn call(&mut self, call: &Call, name: &str) -> Built<Option<BasicValueEnum<'ctx>>> {
        let job = self.unit.job;
        let types = &job.module.types;
        let named = self.named_arguments(call);
        let argument_types = call.arguments.iter().map(|argument| argument.ty);
        let architecture = job.options.target.architecture;
        let convention =
            Convention::of_call(architecture, types, call.result, argument_types, named);
        let result_address =
            call.result_address.map(|address| self.aggregate(address, call.result));

        let mut prototype = Prototype::new(self.unit.context, job, &convention.result, call.result);
        let mut values = Vec::with_capacity(call.arguments.len() + 1);
        if convention.result == Passing::Reference {
            let unwanted = || self.temporary(abi::layout(types, call.result));
            values.push(result_address.map_or_else(unwanted, Ok)?.pointer.into());
        }
        let mut ty = None;
        for (index, (argument, passing)) in
            call.arguments.iter().zip(&convention.arguments).enumerate()
        {
            if Some(index) == named {
                ty = Some(prototype.function_type(true));
            }
            prototype.add_argument(types, passing, argument.ty);
            self.pass(*argument, passing, &mut values)?;
        }
        let ty = ty.unwrap_or_else(|| prototype.function_type(named.is_some()));
        let callee = self.pointer(call.callee);
        if matches!(call.callee, Operand::Function(id) if self.functions_as_values.contains(&id)) {
            self.compute_here(callee)?;
        }
        let site = self.builder.build_indirect_call(ty, callee, &values, name)?;
        for (place, attribute) in prototype.attributes {
            site.add_attribute(place, attribute);
        }
        self.mark_call(site, call, &convention);

        let value = site.try_as_basic_value().basic();
        match (&convention.result, value.zip(result_address)) {
            (Passing::Parts(parts) | Passing::Run { parts, .. }, Some((value, whole))) => {
                self.unpack(value, parts, whole).map(|()| None)
            }
            _ => Ok(value),
        }
    }

    /// At `-Og`, puts a constant address that a call uses into a register.
    ///
    /// ```c
    /// f();
    /// p = f;
    /// ```
    ///
    /// Instruction selection has one node for the address in a block, with the line of its first
    /// use. The call needs no register for it. So the instruction that loads one would come in the
    /// second statement, with the line of the first.
    fn compute_here(&self, address: PointerValue<'ctx>) -> Built {
        if self.style == Style::Anchored && address.is_const() {
            self.demand(address.into())?;
        }
        Ok(())
    }

    /// A call without a prototype need not be variadic if the definition is here and is not. LLVM
    /// inlines only a call of the callee's own type.
    fn named_arguments(&self, call: &Call) -> Option<usize> {
        let Operand::Function(callee) = call.callee else { return call.named };
        let callee = &self.unit.job.module.functions[callee];
        let is_fixed = callee.is_defined() && !callee.signature.variadic;
        call.named.filter(|&named| !(is_fixed && named == call.arguments.len()))
    }

    fn mark_call(&self, site: CallSiteValue<'ctx>, call: &Call, convention: &Convention) {
        let context = self.unit.context;
        let flag =
            |name| site.add_attribute(AttributeLoc::Function, abi::attribute(context, name, 0));
        if self.style == Style::Anchored {
            // Two calls made into one would have neither's line.
            flag("nomerge");
            // The code generator would make `memcmp` into loads that have no line.
            flag("nobuiltin");
        }
        let Operand::Function(callee) = call.callee else { return };
        if self.style == Style::Anchored && self.unit.unit.keeps_calls(self.id, callee) {
            flag("noinline");
        }
        let behaviour = &self.unit.job.module.functions[callee].behaviour;
        attributes::mark_call(context, site, behaviour, convention, self.style);
    }

    fn pass(
        &mut self,
        argument: Argument,
        passing: &Passing,
        values: &mut Vec<BasicMetadataValueEnum<'ctx>>,
    ) -> Built {
        if let Passing::Scalar(..) = passing {
            values.push(self.operand(argument.value).into());
            return Ok(());
        }
        let whole = self.aggregate(argument.value, argument.ty);
        let size = abi::layout(&self.unit.job.module.types, argument.ty).size;
        let copy = |align: u64| -> Built<_> {
            let copy = self.temporary(Layout { size, align: align.max(whole.align) })?;
            self.copy(copy, whole, size, false)?;
            Ok(copy.pointer.into())
        };
        match *passing {
            Passing::Ignored | Passing::Scalar(..) => {}
            Passing::Padding => values.push(self.unit.integer(Scalar::Pointer, 0).into()),
            Passing::Parts(ref parts) => {
                for &part in parts {
                    values.push(self.load_part(whole, part)?.into());
                }
            }
            Passing::Run { ref parts, .. } => values.push(self.pack(passing, parts, whole)?.into()),
            // LLVM makes the copy, but takes the original to be aligned as the copy will be.
            Passing::Copied { align } if align <= whole.align => {
                self.compute_here(whole.pointer)?;
                values.push(whole.pointer.into());
            }
            Passing::Copied { align } => values.push(copy(align)?),
            Passing::Reference => values.push(copy(whole.align)?),
        }
        Ok(())
    }

    /// Where an aggregate of type `ty` is.
    pub fn aggregate(&mut self, address: Operand, ty: TypeId) -> Address<'ctx> {
        let align = abi::layout(&self.unit.job.module.types, ty).align;
        Address { pointer: self.pointer(address), align }
    }

    /// Reads the parts of an aggregate into the one value that carries them.
    fn pack(
        &self,
        passing: &Passing,
        parts: &[Part],
        whole: Address<'ctx>,
    ) -> Built<BasicValueEnum<'ctx>> {
        let mut packed: AggregateValueEnum = match abi::carrier(self.unit.context, passing) {
            Some(BasicTypeEnum::StructType(ty)) => ty.get_poison().into(),
            Some(BasicTypeEnum::ArrayType(ty)) => ty.get_poison().into(),
            _ => return self.load_part(whole, parts[0]),
        };
        for (index, &part) in (0..).zip(parts) {
            packed = self.builder.build_insert_value(
                packed,
                self.load_part(whole, part)?,
                index,
                "packed",
            )?;
        }
        Ok(packed.as_basic_value_enum())
    }

    fn unpack(&self, packed: BasicValueEnum<'ctx>, parts: &[Part], whole: Address<'ctx>) -> Built {
        (0..).zip(parts).try_for_each(|(index, &part)| {
            self.store_part(whole, part, self.element(packed, index)?)
        })
    }

    /// An element of a struct or an array. Any other value is its own only element.
    pub fn element(&self, value: BasicValueEnum<'ctx>, index: u32) -> Built<BasicValueEnum<'ctx>> {
        match value {
            BasicValueEnum::StructValue(value) => {
                self.builder.build_extract_value(value, index, "part")
            }
            BasicValueEnum::ArrayValue(value) => {
                self.builder.build_extract_value(value, index, "part")
            }
            only => Ok(only),
        }
    }
}
