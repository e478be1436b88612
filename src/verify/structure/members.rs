//! Members fit in their struct, and keep apart.

use gimli::constants::*;

use crate::verify::dwarf::{Die, Language, Location, UnitView};
use crate::verify::findings::Findings;
use crate::verify::rules::Rule;

/// A member and the bits it takes. One of unknown size takes none.
struct Member<'a> {
    die: Die<'a>,
    start: u64,
    end: u64,
}

pub fn check(unit: UnitView, findings: &mut Findings) {
    for record in unit.dies() {
        let is_record =
            matches!(record.tag, DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type);
        let Some(size) = record.size.filter(|_| is_record) else { continue };
        // GNAT's own encodings give such a record a layout that its name explains.
        let is_encoded = |name| memchr::memmem::find(name, b"___XV").is_some();
        if unit.producer.language == Language::CaseBlind && record.name().is_some_and(is_encoded) {
            findings.skip([Rule::MemberBounds, Rule::MemberOverlap], "GNAT encodes a record", "");
            continue;
        }
        let mut members: Vec<_> = record.children().filter_map(|die| member(record, die)).collect();
        // rustc describes an unsized last field as one element of it.
        let is_tail =
            |member: &Member| unit.producer.language == Language::Rust && member.start == size;
        for member in members.iter().filter(|member| member.end > size && !is_tail(member)) {
            let message = format!(
                "member `{}` takes {}, but `{}` has {} bytes",
                member.die.label(),
                member.extent(),
                record.label(),
                size / 8
            );
            // rustc lays out no room for the fields of a variant that can never exist.
            let is_certain = matches!(unit.producer.language, Language::C | Language::Cpp);
            findings.report(Rule::MemberBounds, is_certain, member.die.site(), message);
        }
        if record.tag != DW_TAG_union_type {
            members.retain(|member| member.start < member.end && !may_be_overlaid(member.die));
            members.sort_by_key(|member| member.start);
            check_apart(record, &members, findings);
        }
    }
}

fn member<'a>(record: Die, die: Die<'a>) -> Option<Member<'a>> {
    if !matches!(die.tag, DW_TAG_member | DW_TAG_inheritance) || die.flags.is_declaration {
        return None;
    }
    let start = match die.location {
        Location::Member(start) => start,
        Location::Nowhere if record.tag == DW_TAG_union_type => 0,
        _ => return None,
    };
    // A base class's size counts its virtual bases, which the derived class puts elsewhere.
    let size = die.size.or_else(|| die.value_size()).filter(|_| die.tag == DW_TAG_member);
    Some(Member { die, start, end: start.saturating_add(size.unwrap_or(0)) })
}

/// C++'s `[[no_unique_address]]` lets other members into a class's padding, and leaves no trace.
fn may_be_overlaid(member: Die) -> bool {
    let is_class =
        |ty: Die| matches!(ty.tag, DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type);
    member.unit.producer.language != Language::C
        && member.ty().is_some_and(|ty| ty.underlying_types().any(is_class))
}

fn check_apart(record: Die, sorted: &[Member], findings: &mut Findings) {
    for [first, second] in sorted.array_windows().filter(|[first, second]| second.start < first.end)
    {
        let message = format!(
            "in `{}`, member `{}` ({}) overlaps `{}` ({})",
            record.label(),
            second.die.label(),
            second.extent(),
            first.die.label(),
            first.extent()
        );
        findings.report(
            Rule::MemberOverlap,
            record.unit.producer.is_plain(),
            second.die.site(),
            message,
        );
    }
}

impl Member<'_> {
    fn extent(&self) -> String {
        if (self.start | self.end).is_multiple_of(8) {
            format!("bytes {}..{}", self.start / 8, self.end / 8)
        } else {
            format!("bits {}..{}", self.start, self.end)
        }
    }
}
