//! References lead to an entry, of the right kind, and not in a circle.

use gimli::constants::*;

use crate::verify::dwarf::{Die, Section, Target, UnitView};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

pub fn check(unit: UnitView, findings: &mut Findings) {
    let is_split = matches!(unit.section, Section::Split(_));
    for reference in unit.references.values() {
        let (from, attribute) = (unit.die(reference.from), reference.attribute);
        let problem = match (unit.resolve(reference.target), reference.target) {
            (Some(target), _) => mismatch(from, attribute, target),
            (None, Target::Entry(_)) => unreachable!("an entry resolves to itself"),
            (None, Target::Local(_)) if unit.is_truncated => None,
            (None, Target::Supplementary) => {
                findings.skip([Rule::Reference], "entries lie in a supplementary file", "");
                None
            }
            (None, Target::Signature(_) | Target::Global(_)) if is_split => {
                findings.skip([Rule::Reference], "a split unit refers to other units", &unit.name);
                None
            }
            (None, Target::Signature(signature)) => {
                Some(format!("names the type signature {signature:#x}, which no unit has"))
            }
            (None, Target::Local(offset) | Target::Global(offset)) => {
                Some(format!("points at {offset:#x}, where no entry starts"))
            }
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
        DW_AT_type => !is_never_type(target.tag),
        _ => !is_origin || may_inherit(from.tag, target.tag),
    };
    if is_circular {
        return Some("leads back to this entry".to_owned());
    }
    (!suits).then(|| format!("of a {} points at a {} ({:#x})", from.tag, target.tag, target.offset))
}

/// Vendors add kinds of type, so it is the others that are listed.
fn is_never_type(tag: DwTag) -> bool {
    matches!(
        tag,
        DW_TAG_compile_unit
            | DW_TAG_partial_unit
            | DW_TAG_type_unit
            | DW_TAG_namespace
            | DW_TAG_subprogram
            | DW_TAG_inlined_subroutine
            | DW_TAG_lexical_block
            | DW_TAG_variable
            | DW_TAG_formal_parameter
            | DW_TAG_member
            | DW_TAG_enumerator
            | DW_TAG_label
            | DW_TAG_inheritance
            | DW_TAG_call_site
            | DW_TAG_call_site_parameter
            | DW_TAG_unspecified_parameters
    )
}

fn may_inherit(heir: DwTag, origin: DwTag) -> bool {
    let is_data = |tag| {
        matches!(tag, DW_TAG_variable | DW_TAG_formal_parameter | DW_TAG_member | DW_TAG_constant)
    };
    match heir {
        DW_TAG_subprogram | DW_TAG_inlined_subroutine => origin == DW_TAG_subprogram,
        DW_TAG_variable | DW_TAG_formal_parameter => is_data(origin),
        _ => true,
    }
}
