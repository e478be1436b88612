//! LLVM's types for ours, and the C calling convention of each target.

use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType};

use crate::ir::{Architecture, Scalar, Signature, Signedness, TypeId, Types};

pub fn scalar_type(context: &Context, scalar: Scalar) -> BasicTypeEnum<'_> {
    match scalar {
        Scalar::Bool => context.bool_type().into(),
        Scalar::I8 => context.i8_type().into(),
        Scalar::I16 => context.i16_type().into(),
        Scalar::I32 => context.i32_type().into(),
        Scalar::I64 => context.i64_type().into(),
        Scalar::I128 => context.i128_type().into(),
        Scalar::F80 => context.x86_f80_type().into(),
        Scalar::F128 => context.f128_type().into(),
        Scalar::F32 => context.f32_type().into(),
        Scalar::F64 => context.f64_type().into(),
        Scalar::Pointer => context.ptr_type(AddressSpace::default()).into(),
    }
}

pub fn function_type<'ctx>(
    context: &'ctx Context,
    types: &Types,
    signature: &Signature,
) -> FunctionType<'ctx> {
    let llvm_type = |ty| types.scalar(ty).map(|scalar| scalar_type(context, scalar));
    let parameters: Vec<_> =
        signature.parameters.iter().filter_map(|&ty| llvm_type(ty)).map(Into::into).collect();
    match llvm_type(signature.result) {
        Some(result) => result.fn_type(&parameters, signature.variadic),
        None => context.void_type().fn_type(&parameters, signature.variadic),
    }
}

/// One of LLVM's own attributes, by its name in textual IR.
pub fn attribute(context: &Context, name: &str, value: u64) -> Attribute {
    context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
}

/// How the result and each argument are widened to fill a register, as attributes for both the
/// function and its calls. `extra` has the arguments that a variadic call adds.
pub fn extensions(
    architecture: Architecture,
    types: &Types,
    signature: &Signature,
    extra: impl Iterator<Item = Scalar>,
) -> impl Iterator<Item = (AttributeLoc, &'static str)> {
    let declared = |&ty: &TypeId| types.scalar(ty).zip(types.signedness(ty));
    let extra = extra.map(|scalar| Some((scalar, Signedness::Signed)));
    let arguments =
        signature.parameters.iter().map(declared).chain(extra).zip((0..).map(AttributeLoc::Param));
    let values = arguments.chain([(declared(&signature.result), AttributeLoc::Return)]);
    values.filter_map(move |(integer, place)| Some((place, extension(architecture, integer?)?)))
}

fn extension(
    architecture: Architecture,
    (scalar, signedness): (Scalar, Signedness),
) -> Option<&'static str> {
    match (architecture, scalar, signedness) {
        // On AArch64 Linux whoever receives a narrow value widens it.
        (Architecture::AArch64, ..) => None,
        (_, Scalar::I8 | Scalar::I16, Signedness::Signed) => Some("signext"),
        (_, Scalar::I8 | Scalar::I16, Signedness::Unsigned) => Some("zeroext"),
        // RISC-V keeps even unsigned 32-bit values sign-extended.
        (Architecture::RiscV64, Scalar::I32, _) => Some("signext"),
        _ => None,
    }
}
