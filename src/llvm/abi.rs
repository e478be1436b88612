//! LLVM's types for ours, and its spelling of what `ir::abi` decides.

use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::types::{AnyType, BasicMetadataTypeEnum, BasicType, BasicTypeEnum, FunctionType};

use super::ffi;
use crate::backend::Job;
use crate::ir::abi::{Part, Passing};
use crate::ir::{Language, Layout, OptLevel, Scalar, Signedness, TypeId, Types};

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

/// `size` bytes, with no meaning of their own.
pub fn bytes_type(context: &Context, size: u64) -> BasicTypeEnum<'_> {
    ffi::byte_array(context, size).into()
}

/// One of LLVM's own attributes, by its name in textual IR.
pub fn attribute(context: &Context, name: &str, value: u64) -> Attribute {
    context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
}

/// An attribute that carries a type.
pub fn type_attribute(context: &Context, name: &str, ty: BasicTypeEnum) -> Attribute {
    context.create_type_attribute(Attribute::get_named_enum_kind_id(name), ty.as_any_type_enum())
}

/// The one LLVM value that carries a result or a run; `None` if there is none.
pub fn carrier<'ctx>(context: &'ctx Context, passing: &Passing) -> Option<BasicTypeEnum<'ctx>> {
    let of = |part: &Part| scalar_type(context, part.scalar);
    Some(match passing {
        Passing::Ignored | Passing::Padding | Passing::Copied { .. } | Passing::Reference => {
            return None;
        }
        Passing::Scalar(scalar, _) => scalar_type(context, *scalar),
        Passing::Parts(parts) if parts.len() == 1 => of(&parts[0]),
        Passing::Parts(parts) => {
            context.struct_type(&parts.iter().map(of).collect::<Vec<_>>(), false).into()
        }
        Passing::Run { parts, .. } if parts.len() == 1 && !parts[0].scalar.is_float() => {
            of(&parts[0])
        }
        // LLVM keeps the elements of an array together.
        Passing::Run { parts, .. } => of(&parts[0]).array_type(parts.len() as u32).into(),
    })
}

/// A convention in LLVM's terms, for a function and its calls alike.
pub struct Prototype<'ctx> {
    context: &'ctx Context,
    result: Option<BasicTypeEnum<'ctx>>,
    parameters: Vec<BasicMetadataTypeEnum<'ctx>>,
    pub attributes: Vec<(AttributeLoc, Attribute)>,
    /// Whether to tell the optimiser that each scalar has a value, as C requires.
    promises_values: bool,
}

impl<'ctx> Prototype<'ctx> {
    /// With no arguments yet.
    pub fn new(context: &'ctx Context, job: Job, passing: &Passing, result: TypeId) -> Self {
        let mut this = Self {
            context,
            result: carrier(context, passing),
            parameters: Vec::new(),
            attributes: Vec::new(),
            promises_values: job.module.language == Language::C
                && job.options.opt_level >= OptLevel::O1,
        };
        match *passing {
            Passing::Scalar(_, Some(signedness)) => this.extend(AttributeLoc::Return, signedness),
            Passing::Reference => {
                let place = this.push(scalar_type(context, Scalar::Pointer));
                this.point_at(place, "sret", layout(&job.module.types, result));
                this.flag(place, "noalias", 0);
            }
            _ => {}
        }
        this
    }

    pub fn add_argument(&mut self, types: &Types, passing: &Passing, ty: TypeId) {
        let pointer = scalar_type(self.context, Scalar::Pointer);
        match *passing {
            Passing::Ignored => {}
            Passing::Scalar(scalar, extension) => {
                let place = self.push(scalar_type(self.context, scalar));
                if self.promises_values {
                    self.flag(place, "noundef", 0);
                }
                if let Some(signedness) = extension {
                    self.extend(place, signedness);
                }
            }
            Passing::Parts(ref parts) => {
                for part in parts {
                    self.push(scalar_type(self.context, part.scalar));
                }
            }
            Passing::Run { ref parts, align } => {
                let place = self.push(carrier(self.context, passing).expect("a run has parts"));
                if parts[0].scalar.is_float() {
                    self.flag(place, "alignstack", align);
                }
            }
            Passing::Copied { align } => {
                let place = self.push(pointer);
                self.point_at(place, "byval", Layout { align, ..layout(types, ty) });
            }
            Passing::Padding | Passing::Reference => drop(self.push(pointer)),
        }
    }

    /// The type of a function that takes the arguments added so far.
    pub fn function_type(&self, is_variadic: bool) -> FunctionType<'ctx> {
        match self.result {
            Some(result) => result.fn_type(&self.parameters, is_variadic),
            None => self.context.void_type().fn_type(&self.parameters, is_variadic),
        }
    }

    fn push(&mut self, ty: BasicTypeEnum<'ctx>) -> AttributeLoc {
        self.parameters.push(ty.into());
        AttributeLoc::Param(self.parameters.len() as u32 - 1)
    }

    fn flag(&mut self, place: AttributeLoc, name: &str, value: u64) {
        self.attributes.push((place, attribute(self.context, name, value)));
    }

    fn extend(&mut self, place: AttributeLoc, signedness: Signedness) {
        self.flag(place, if signedness == Signedness::Signed { "signext" } else { "zeroext" }, 0);
    }

    fn point_at(&mut self, place: AttributeLoc, role: &str, layout: Layout) {
        let pointee = bytes_type(self.context, layout.size);
        self.attributes.push((place, type_attribute(self.context, role, pointee)));
        self.flag(place, "align", layout.align);
    }
}

/// The layout of a value that is passed or stored.
pub fn layout(types: &Types, ty: TypeId) -> Layout {
    types.layout(ty).expect("the validator requires a complete type")
}
