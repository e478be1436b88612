//! Entries lie where a debugger looks for them.

use gimli::constants::*;

use crate::verify::dwarf::{Die, UnitView};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

pub fn check(unit: UnitView, findings: &mut Findings) {
    for die in unit.dies() {
        // What a vendor's entry may hold is the vendor's affair.
        let Some(parent) = die.parent().filter(|parent| parent.tag < DW_TAG_lo_user) else {
            continue;
        };
        if !may_hold(parent, die.tag) {
            let message = format!("a {} cannot lie in a {}", die.tag, parent.tag);
            findings.error(Rule::EntryPlace, die.site(), message);
        }
    }
}

fn may_hold(parent: Die, child: DwTag) -> bool {
    let is_in_code = || parent.function().is_some() || parent.tag == DW_TAG_entry_point;
    let is_record = || {
        matches!(
            parent.tag,
            DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type | DW_TAG_interface_type
        )
    };
    match child {
        DW_TAG_call_site | DW_TAG_GNU_call_site | DW_TAG_inlined_subroutine => is_in_code(),
        DW_TAG_call_site_parameter => parent.tag == DW_TAG_call_site,
        DW_TAG_formal_parameter => is_in_code() || parent.tag == DW_TAG_subroutine_type,
        DW_TAG_enumerator => parent.tag == DW_TAG_enumeration_type,
        DW_TAG_inheritance => is_record(),
        DW_TAG_member => {
            is_record()
                || matches!(parent.tag, DW_TAG_variant | DW_TAG_variant_part | DW_TAG_common_block)
        }
        DW_TAG_variant => parent.tag == DW_TAG_variant_part,
        _ => true,
    }
}
