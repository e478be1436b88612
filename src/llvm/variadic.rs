//! Takes an argument from a `va_list`.
//!
//! It chooses between registers and the stack with selects, so that the operation stays in one
//! block, as the plan of its locations assumes.

use inkwell::IntPredicate;
use inkwell::values::{BasicValue, BasicValueEnum, IntValue, PointerValue};

use super::function::{Built, FunctionBuilder};
use super::memory::Address;
use super::{abi, ffi};
use crate::ir::abi::{Bank, ListLayout, Part, Unnamed};
use crate::ir::{Operand, Scalar, TypeId};

/// The alignment of a `va_list`, of a saved register and of an argument on the stack.
const WORD: u64 = 8;

/// The registers of one bank that an argument would take.
struct Claim<'ctx> {
    bank: &'static Bank,
    position: Address<'ctx>,
    before: IntValue<'ctx>,
    after: IntValue<'ctx>,
    first: PointerValue<'ctx>,
}

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub fn next_argument(
        &mut self,
        list: Operand,
        ty: TypeId,
        to: Option<Operand>,
    ) -> Built<Option<BasicValueEnum<'ctx>>> {
        let context = self.unit.context;
        let types = &self.unit.job.module.types;
        let unnamed = Unnamed::of(self.unit.job.options.target.architecture, types, ty);
        let list = Address { pointer: self.pointer(list), align: WORD };
        let pieces = self.advance(list, &unnamed)?;
        let first = pieces[0];
        if let Some(scalar) = types.scalar(ty) {
            return self.load(abi::scalar_type(context, scalar), first).map(Some);
        }
        let Some(to) = to.map(|to| self.aggregate(to, ty)) else { return Ok(None) };
        let size = abi::layout(types, ty).size;
        if unnamed.is_by_reference {
            self.copy(to, Address { pointer: self.load_pointer(first)?, ..to }, size, false)?;
        } else if unnamed.parts.is_empty() {
            self.copy(to, first, size, false)?;
        } else {
            for (part, from) in unnamed.parts.iter().zip(pieces) {
                self.copy(self.displace(to, part.offset)?, from, part.size, false)?;
            }
        }
        Ok(None)
    }

    /// Moves the list past an argument. Gives the address of each part, or else of the whole.
    fn advance(&self, list: Address<'ctx>, unnamed: &Unnamed) -> Built<Vec<Address<'ctx>>> {
        let layout = ListLayout::of(self.unit.job.options.target.architecture);
        let stack_field = self.displace(list, layout.stack)?;
        let stack = self.load_pointer(stack_field)?;
        let on_stack = self.round_up(stack, unnamed.slot.align)?;
        let past = self.step(on_stack, unnamed.slot.size)?;
        if unnamed.parts.is_empty() {
            self.store(stack_field, past)?;
            return Ok(vec![Address { pointer: on_stack, align: WORD }]);
        }

        let is_used = |bank: &&Bank| unnamed.parts.iter().any(|part| holds(bank, part));
        let claims = layout
            .banks
            .iter()
            .filter(is_used)
            .map(|bank| self.claim(list, &layout, bank, unnamed));
        let mut claims = claims.collect::<Built<Vec<_>>>()?;
        let mut fits = self.unit.context.bool_type().const_all_ones();
        for claim in &claims {
            let end = self.int(claim.bank.end.into());
            let is_within =
                self.builder.build_int_compare(IntPredicate::SLE, claim.after, end, "fits")?;
            fits = self.builder.build_and(is_within, fits, "fits")?;
        }
        for claim in &claims {
            let otherwise =
                if layout.closes_banks { self.int(claim.bank.end.into()) } else { claim.before };
            self.store(claim.position, self.select(fits, claim.after, otherwise)?)?;
        }
        self.store(stack_field, self.select(fits, stack, past)?)?;

        let locate = |part: &Part| {
            let claim = claims
                .iter_mut()
                .find(|claim| holds(claim.bank, part))
                .expect("each part has a bank");
            let saved = claim.first;
            claim.first = self.step(saved, claim.bank.step)?;
            let pointer = self.select(fits, saved, self.step(on_stack, part.offset)?)?;
            Ok(Address {
                pointer: pointer.into_pointer_value(),
                align: part.scalar.size().min(WORD),
            })
        };
        unnamed.parts.iter().map(locate).collect()
    }

    fn claim(
        &self,
        list: Address<'ctx>,
        layout: &ListLayout,
        bank: &'static Bank,
        unnamed: &Unnamed,
    ) -> Built<Claim<'ctx>> {
        let position = self.displace(list, bank.position)?;
        let before = self.load(self.unit.context.i32_type().into(), position)?.into_int_value();
        let mut start = before;
        if layout.aligns_pairs && !bank.is_float && unnamed.slot.align > WORD {
            let beyond = self.builder.build_int_add(before, self.int(15), "position")?;
            start = self.builder.build_and(beyond, self.int(-16), "position")?;
        }
        let parts = unnamed.parts.iter().filter(|part| holds(bank, part));
        let bytes: u64 = parts.map(|part| part.size.next_multiple_of(bank.step)).sum();
        let after = self.builder.build_int_add(start, self.int(bytes as i64), "position")?;
        let area = self.load_pointer(self.displace(list, bank.area)?)?;
        let first = ffi::build_offset(&self.builder, area, start, 1, false, "saved")?;
        Ok(Claim { bank, position, before, after, first })
    }

    fn int(&self, value: i64) -> IntValue<'ctx> {
        self.unit.integer(Scalar::I32, value).into_int_value()
    }

    fn select<V: BasicValue<'ctx>>(
        &self,
        test: IntValue<'ctx>,
        then: V,
        otherwise: V,
    ) -> Built<BasicValueEnum<'ctx>> {
        self.builder.build_select(test, then, otherwise, "chosen")
    }

    fn load_pointer(&self, from: Address<'ctx>) -> Built<PointerValue<'ctx>> {
        Ok(self
            .load(abi::scalar_type(self.unit.context, Scalar::Pointer), from)?
            .into_pointer_value())
    }

    /// `bytes` further on, which may be past the arguments if that is not the way taken.
    fn step(&self, pointer: PointerValue<'ctx>, bytes: u64) -> Built<PointerValue<'ctx>> {
        let index = self.unit.context.i64_type().const_int(bytes, false);
        ffi::build_offset(&self.builder, pointer, index, 1, false, "next")
    }

    fn round_up(&self, pointer: PointerValue<'ctx>, align: u64) -> Built<PointerValue<'ctx>> {
        if align <= WORD {
            return Ok(pointer);
        }
        let long = self.unit.context.i64_type();
        let bits = self.builder.build_ptr_to_int(pointer, long, "bits")?;
        let negated = self.builder.build_int_neg(bits, "negated")?;
        let padding =
            self.builder.build_and(negated, long.const_int(align - 1, false), "padding")?;
        ffi::build_offset(&self.builder, pointer, padding, 1, false, "aligned")
    }
}

fn holds(bank: &Bank, part: &Part) -> bool {
    bank.is_float == part.scalar.is_float()
}
