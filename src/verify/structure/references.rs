//! References lead to an entry, of the right kind, and not in a circle.

use gimli::constants::*;

use crate::verify::dwarf::{Die, Operand, Section, Target, UnitView};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

pub fn check(unit: UnitView, findings: &mut Findings) {
    let is_split = matches!(unit.section, Section::Split(_));
    for reference in unit.references.values() {
        let from = unit.die(reference.from);
        let attribute = reference.attribute;
        let problem = match (unit.resolve(reference.target), reference.target) {
            (Some(target), _) => match reference.operand {
                Some(operand) => operand_mismatch(operand, target),
                None => mismatch(from, attribute, target),
            },
            (None, Target::Entry(_)) => unreachable!("an entry resolves to itself"),
            (None, Target::Local(_)) if unit.is_truncated => None,
            (None, Target::Supplementary(_)) if !unit.program.has_supplement => {
                findings.skip([Rule::Reference], "the supplementary file was not found", "");
                None
            }
            (None, Target::Signature(_) | Target::Global(_)) if is_split => {
                findings.skip([Rule::Reference], "a split unit refers to other units", &unit.name);
                None
            }
            (None, Target::Signature(signature)) => {
                Some(format!("names the type signature {signature:#x}, which no unit has"))
            }
            (
                None,
                Target::Local(offset) | Target::Global(offset) | Target::Supplementary(offset),
            ) => Some(format!("points at {offset:#x}, where no entry starts")),
        };
        if let Some(problem) = problem {
            findings.error(Rule::Reference, from.site(), format!("{attribute} {problem}"));
        }
    }
}

fn mismatch(from: Die, attribute: DwAt, target: Die) -> Option<String> {
    let is_origin = matches!(attribute, DW_AT_abstract_origin | DW_AT_specification);
    let is_circular = match attribute {
        DW_AT_type => from.underlying_types().skip(1).any(|ty| ty == from),
        _ => is_origin && target.lineage().any(|origin| origin == from),
    };
    let suits = match attribute {
        // Vendors add kinds of entry, which may stand anywhere.
        _ if target.tag >= DW_TAG_lo_user => true,
        DW_AT_type => is_type(target.tag),
        DW_AT_import if from.tag == DW_TAG_imported_unit => target.parent.is_none(),
        DW_AT_object_pointer => target.tag == DW_TAG_formal_parameter,
        _ => !is_origin || may_inherit(from.tag, target.tag),
    };
    if is_circular {
        return Some("leads back to this entry".to_owned());
    }
    (!suits).then(|| format!("of a {} points at a {} ({:#x})", from.tag, target.tag, target.offset))
}

/// DWARF 5, sections 2.5.1.1 to 2.5.1.6.
fn operand_mismatch(Operand { operation, size }: Operand, target: Die) -> Option<String> {
    let wanted = match operation {
        DW_OP_GNU_parameter_ref => DW_TAG_formal_parameter,
        DW_OP_call2
        | DW_OP_call4
        | DW_OP_call_ref
        | DW_OP_implicit_pointer
        | DW_OP_GNU_implicit_pointer
        | DW_OP_GNU_variable_value => return None,
        _ => DW_TAG_base_type,
    };
    if target.tag != wanted {
        let found = format!("a {} ({:#x})", target.tag, target.offset);
        return Some(format!("has a {operation} of {found}, not of a {wanted}"));
    }
    let bytes = target.size?.div_ceil(8);
    (size != 0 && u64::from(size) != bytes)
        .then(|| format!("has a {operation} of {size} bytes, but its type has {bytes}"))
}

#[rustfmt::skip]
fn is_type(tag: DwTag) -> bool {
    matches!(
        tag,
        DW_TAG_array_type | DW_TAG_class_type | DW_TAG_enumeration_type | DW_TAG_pointer_type
        | DW_TAG_reference_type | DW_TAG_string_type | DW_TAG_structure_type
        | DW_TAG_subroutine_type | DW_TAG_typedef | DW_TAG_union_type | DW_TAG_ptr_to_member_type
        | DW_TAG_set_type | DW_TAG_subrange_type | DW_TAG_base_type | DW_TAG_const_type
        | DW_TAG_file_type | DW_TAG_packed_type | DW_TAG_template_type_parameter
        | DW_TAG_thrown_type | DW_TAG_volatile_type | DW_TAG_restrict_type | DW_TAG_interface_type
        | DW_TAG_unspecified_type | DW_TAG_shared_type | DW_TAG_rvalue_reference_type
        | DW_TAG_template_alias | DW_TAG_coarray_type | DW_TAG_generic_subrange
        | DW_TAG_dynamic_type | DW_TAG_atomic_type | DW_TAG_immutable_type
    )
}

fn may_inherit(heir: DwTag, origin: DwTag) -> bool {
    let is_data = |tag| {
        matches!(tag, DW_TAG_variable | DW_TAG_formal_parameter | DW_TAG_member | DW_TAG_constant)
    };
    match heir {
        DW_TAG_subprogram | DW_TAG_inlined_subroutine => origin == DW_TAG_subprogram,
        DW_TAG_variable | DW_TAG_formal_parameter => is_data(origin),
        // Where GCC inlines, a block stands for the body of a function or of a call.
        DW_TAG_lexical_block => {
            matches!(origin, DW_TAG_lexical_block | DW_TAG_subprogram | DW_TAG_inlined_subroutine)
        }
        // C++ may declare as a class what it defines as a struct.
        DW_TAG_structure_type | DW_TAG_class_type => {
            matches!(origin, DW_TAG_structure_type | DW_TAG_class_type)
        }
        DW_TAG_call_site => matches!(origin, DW_TAG_call_site | DW_TAG_subprogram),
        _ => heir == origin || heir >= DW_TAG_lo_user || is_data(heir) && is_data(origin),
    }
}
