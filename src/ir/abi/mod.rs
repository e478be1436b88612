//! How each target passes arguments and results, as gcc does it. It knows no back end.
//!
//! A scalar is left whole, since a code generator knows its registers. What it cannot know is what
//! C makes of an aggregate, which also depends on the registers that earlier arguments have left.

mod aarch64;
mod riscv64;
#[cfg(test)]
mod tests;
mod x86_64;

use super::{
    Architecture, Layout, Member, Scalar, Signature, Signedness, StructId, Type, TypeId, Types,
};

/// Some bytes of an aggregate, and the kind of register that carries them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub offset: u64,
    /// Less than the scalar's size where the aggregate ends first.
    pub size: u64,
    pub scalar: Scalar,
}

/// How one argument or result travels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
    /// `void`, or an aggregate with nothing in it.
    Ignored,
    /// An aggregate with nothing in it, whose alignment skips a word of the stack.
    Padding,
    /// With the way that the sender widens it to fill a register, if it must.
    Scalar(Scalar, Option<Signedness>),
    /// Each part in the next register of its kind. There are enough of them.
    Parts(Vec<Part>),
    /// Parts of one kind in consecutive registers, or on the stack at `align` if those run out.
    Run { parts: Vec<Part>, align: u64 },
    /// A copy among the arguments on the stack.
    Copied { align: u64 },
    /// The address of a copy that the caller makes, or of the memory for a result.
    Reference,
}

/// How the values of one call travel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convention {
    pub result: Passing,
    pub arguments: Vec<Passing>,
}

impl Convention {
    /// For a call with `arguments`. If it is variadic, only so many of them are `named`.
    pub fn of_call(
        architecture: Architecture,
        types: &Types,
        result: TypeId,
        arguments: impl Iterator<Item = TypeId>,
        named: Option<usize>,
    ) -> Self {
        match architecture {
            Architecture::X86_64 => x86_64::convention(types, result, arguments),
            Architecture::AArch64 => aarch64::convention(types, result, arguments),
            Architecture::RiscV64 => riscv64::convention(types, result, arguments, named),
        }
    }

    /// For the named parameters of a function.
    pub fn of_function(architecture: Architecture, types: &Types, signature: &Signature) -> Self {
        let parameters = signature.parameters.iter().copied();
        Self::of_call(architecture, types, signature.result, parameters, None)
    }
}

/// Where a `va_list` keeps its state. Fields are given by their offsets.
pub struct ListLayout {
    /// The pointer to the next argument on the stack.
    pub stack: u64,
    /// The saved integer registers, and then the floating ones. RISC-V saves its registers just
    /// below the arguments on the stack, so it needs neither.
    pub banks: &'static [Bank],
    /// Once an argument does not fit a bank, no later one uses that bank.
    pub closes_banks: bool,
    /// An argument that is aligned to 16 starts in an even integer register.
    pub aligns_pairs: bool,
}

/// The registers of one kind that a variadic function has saved.
pub struct Bank {
    pub is_float: bool,
    /// The pointer that `position` counts from.
    pub area: u64,
    /// The `int` that says where the next register is.
    pub position: u64,
    /// The position after the last register.
    pub end: i32,
    /// The bytes that each register takes.
    pub step: u64,
}

impl ListLayout {
    pub fn of(architecture: Architecture) -> Self {
        match architecture {
            Architecture::X86_64 => x86_64::LIST,
            Architecture::AArch64 => aarch64::LIST,
            Architecture::RiscV64 => riscv64::LIST,
        }
    }
}

/// Where `va_arg` finds an argument of some type.
#[derive(Debug, PartialEq, Eq)]
pub struct Unnamed {
    /// What it has in saved registers if enough were left. Empty if it is always on the stack.
    pub parts: Vec<Part>,
    /// The room that it takes on the stack.
    pub slot: Layout,
    /// What is found there is its address.
    pub is_by_reference: bool,
}

impl Unnamed {
    pub fn of(architecture: Architecture, types: &Types, ty: TypeId) -> Self {
        let mut convention =
            Convention::of_call(architecture, types, TypeId::VOID, [ty].into_iter(), Some(0));
        let passing = convention.arguments.swap_remove(0);
        let is_by_reference = passing == Passing::Reference;
        let own = plain_layout(types, ty);
        let (mut parts, size, align) = match passing {
            Passing::Ignored | Passing::Padding => (Vec::new(), 0, WORD),
            Passing::Scalar(Scalar::F80, _) => (Vec::new(), own.size, own.align),
            Passing::Scalar(scalar, _) => (vec![Part::whole(0, scalar)], own.size, own.align),
            Passing::Parts(parts)
                if architecture == Architecture::X86_64 && x86_64::is_all_padding(types, ty) =>
            {
                (parts, 0, WORD)
            }
            Passing::Parts(parts) => (parts, own.size, own.align),
            Passing::Run { parts, align } => (parts, own.size, align),
            Passing::Copied { align } => (Vec::new(), own.size, align),
            Passing::Reference => (vec![Part::whole(0, Scalar::Pointer)], WORD, WORD),
        };
        if ListLayout::of(architecture).banks.is_empty() {
            parts.clear();
        }
        let slot = Layout { size: size.next_multiple_of(WORD), align: align.max(WORD) };
        Self { parts, slot, is_by_reference }
    }
}

/// The alignment of a variable whose type has `layout`. The x86-64 psABI promises more for a large
/// array, and other compilers' code relies on it.
pub fn variable_alignment(architecture: Architecture, ty: &Type, layout: Layout) -> u64 {
    let is_large_array = matches!(ty, Type::Array { .. }) && layout.size >= 16;
    if is_large_array && architecture == Architecture::X86_64 {
        layout.align.max(16)
    } else {
        layout.align
    }
}

/// The size of an integer register, and of the least slot on the stack.
const WORD: u64 = 8;

impl Part {
    fn whole(offset: u64, scalar: Scalar) -> Self {
        Self { offset, size: scalar.size(), scalar }
    }

    /// As much of `scalar` as lies within an aggregate of `size` bytes.
    fn within(size: u64, offset: u64, scalar: Scalar) -> Self {
        Self { offset, size: scalar.size().min(size - offset), scalar }
    }
}

/// An aggregate of at most two words in integer registers.
fn in_integers(size: u64, align: u64) -> Passing {
    if size > WORD && align >= 2 * WORD {
        return Passing::Run { parts: vec![Part::within(size, 0, Scalar::I128)], align: 2 * WORD };
    }
    let offsets = (0..size).step_by(WORD as usize);
    let parts = offsets.map(|offset| Part::within(size, offset, Scalar::I64)).collect();
    Passing::Run { parts, align: WORD }
}

/// How a `char` or a `short` is widened, where the sender has to.
fn narrow_extension(types: &Types, ty: TypeId, scalar: Scalar) -> Option<Signedness> {
    types.signedness(ty).filter(|_| matches!(scalar, Scalar::I8 | Scalar::I16))
}

/// The layout without what a typedef or `_Atomic` adds, which no convention heeds. A declaration
/// may name an incomplete type, which then counts as empty.
fn plain_layout(types: &Types, mut ty: TypeId) -> Layout {
    while let Some(target) = types[ty].underlying() {
        ty = target;
    }
    types.layout(ty).unwrap_or(Layout { size: 0, align: 1 })
}

fn members(types: &Types, id: StructId) -> &[Member] {
    types.structs[id].definition.as_ref().map_or(&[], |definition| &definition.members)
}

/// Whether it is a bit-field that only aligns the next member.
fn is_zero_width(member: &Member) -> bool {
    member.bits.is_some_and(|bits| bits.width == 0)
}

/// The least integer that holds a bit-field of `width` bits.
fn bit_field_scalar(width: u8) -> Scalar {
    let size = u64::from(width).div_ceil(8).next_power_of_two();
    Scalar::integer(size).expect("no bit-field is wider than `__int128`")
}
