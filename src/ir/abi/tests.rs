//! The cases that the conventions' documents single out. `tests/suite/c/abi.rs` holds random ones
//! against gcc.

use super::*;
use crate::ir::{Bits, Precision, Struct, StructDefinition};
use Architecture::*;

const DOUBLE: TypeId = TypeId::DOUBLE;
const INT: TypeId = TypeId::INT;

/// A struct or a union of `members`, each at its offset.
fn aggregate(types: &mut Types, is_union: bool, size: u64, members: &[(u64, TypeId)]) -> TypeId {
    let member = |&(offset, ty)| Member { name: "m".into(), span: None, ty, offset, bits: None };
    let members = members.iter().map(member).collect();
    let definition =
        Some(StructDefinition { members, layout: Layout { size, align: 4 }, natural_align: 4 });
    let id =
        types.structs.push(Struct { is_union, tag: None, span: None, is_local: false, definition });
    types.intern(Type::Struct(id))
}

/// How `ty` is passed after the arguments `before`.
fn after(architecture: Architecture, types: &Types, before: &[TypeId], ty: TypeId) -> String {
    let arguments = before.iter().copied().chain([ty]);
    let mut convention = Convention::of_call(architecture, types, TypeId::VOID, arguments, None);
    let scalars = |parts: Vec<Part>| parts.iter().map(|part| part.scalar).collect::<Vec<_>>();
    match convention.arguments.pop().unwrap() {
        Passing::Parts(parts) => format!("parts {:?}", scalars(parts)),
        Passing::Run { parts, .. } => format!("run {:?}", scalars(parts)),
        other => format!("{other:?}"),
    }
}

#[test]
fn a_mixed_struct_is_split_while_registers_last() {
    let mut types = Types::default();
    let mixed = aggregate(&mut types, false, 12, &[(0, DOUBLE), (8, INT)]);
    assert_eq!(after(X86_64, &types, &[INT; 5], mixed), "parts [F64, I32]");
    assert_eq!(after(X86_64, &types, &[INT; 6], mixed), "Copied { align: 8 }");
    assert_eq!(after(AArch64, &types, &[], mixed), "run [I64, I64]");
    assert_eq!(after(RiscV64, &types, &[DOUBLE; 7], mixed), "parts [F64, I32]");
    assert_eq!(after(RiscV64, &types, &[DOUBLE; 8], mixed), "run [I64, I64]");
}

#[test]
fn four_floats_are_special_only_on_aarch64() {
    let mut types = Types::default();
    let array = types.intern(Type::Array { element: DOUBLE, length: Some(4) });
    let four = aggregate(&mut types, false, 32, &[(0, array)]);
    assert_eq!(after(X86_64, &types, &[], four), "Copied { align: 8 }");
    assert_eq!(after(AArch64, &types, &[], four), "run [F64, F64, F64, F64]");
    assert_eq!(after(RiscV64, &types, &[], four), "Reference");
}

#[test]
fn x86_64_keeps_misaligned_members_and_x87_arguments_in_memory() {
    let mut types = Types::default();
    let packed = aggregate(&mut types, false, 12, &[(0, INT), (4, DOUBLE)]);
    assert_eq!(after(X86_64, &types, &[], packed), "Copied { align: 8 }");
    let long = types.intern(Type::Floating(Precision::X87LongDouble));
    let wrapped = aggregate(&mut types, false, 16, &[(0, long)]);
    let convention =
        Convention::of_function(X86_64, &types, &Signature::fixed(vec![wrapped], wrapped));
    assert_eq!(convention.result, Passing::Parts(vec![Part::whole(0, Scalar::F80)]));
    assert!(matches!(convention.arguments[..], [Passing::Copied { .. }]));
}

#[test]
fn x86_64_gives_padding_a_register_but_no_stack() {
    let mut types = Types::default();
    let padding = aggregate(&mut types, false, 4, &[(0, INT)]);
    let definition = types.structs.values_mut().find_map(|it| it.definition.as_mut());
    let member = &mut definition.unwrap().members[0];
    member.name.clear();
    member.bits = Some(Bits { start: 0, width: 24 });
    let passings = [5, 6].map(|count| after(X86_64, &types, &vec![INT; count], padding));
    assert_eq!(passings, ["parts [I32]", "Ignored"]);
}

#[test]
fn riscv_aligns_the_stack_even_for_an_empty_struct() {
    let mut types = Types::default();
    let empty = aggregate(&mut types, false, 0, &[]);
    let definition = types.structs.values_mut().find_map(|it| it.definition.as_mut());
    definition.unwrap().layout.align = 16;
    let passings = [7, 8, 9].map(|count| after(RiscV64, &types, &vec![INT; count], empty));
    assert_eq!(passings, ["Ignored", "Ignored", "Padding"]);
}

#[test]
fn unions_of_unions_take_linear_time() {
    let mut types = Types::default();
    let nested = (0..100).fold(DOUBLE, |ty, _| aggregate(&mut types, true, 8, &[(0, ty), (0, ty)]));
    assert_eq!(after(X86_64, &types, &[], nested), "parts [F64]");
    assert_eq!(after(AArch64, &types, &[], nested), "run [F64]");
    assert_eq!(after(RiscV64, &types, &[], nested), "run [I64]");
}
