//! Sets of addresses, held as sorted ranges that neither overlap nor touch.

pub use gimli::Range;

/// Makes a set of any non-empty ranges.
pub fn normalize(ranges: &mut Vec<Range>) {
    ranges.sort_unstable_by_key(|range| range.begin);
    ranges.dedup_by(|next, kept| {
        let touches = next.begin <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}

/// The range of `set` that holds `address`.
pub fn find(set: &[Range], address: u64) -> Option<Range> {
    let next = set.get(set.partition_point(|range| range.end <= address))?;
    (next.begin <= address).then_some(*next)
}

/// The first address of `ranges` that is not in `set`.
pub fn first_outside(set: &[Range], ranges: &[Range]) -> Option<u64> {
    ranges.iter().find_map(|range| match find(set, range.begin) {
        Some(holder) => (holder.end < range.end).then_some(holder.end),
        None => Some(range.begin),
    })
}

pub fn size(set: &[Range]) -> u64 {
    set.iter().map(|range| range.end - range.begin).sum()
}

/// How many addresses of `ranges` are in `set`.
pub fn shared_size(set: &[Range], ranges: &[Range]) -> u64 {
    let shared = |range: &Range| -> u64 {
        let later = &set[set.partition_point(|other| other.end <= range.begin)..];
        let touched = later.iter().take_while(|other| other.begin < range.end);
        touched.map(|other| other.end.min(range.end) - other.begin.max(range.begin)).sum()
    };
    ranges.iter().map(shared).sum()
}

pub fn display(range: Range) -> String {
    format!("{:#x}..{:#x}", range.begin, range.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(pairs: &[(u64, u64)]) -> Vec<Range> {
        let mut ranges = pairs.iter().map(|&(begin, end)| Range { begin, end }).collect();
        normalize(&mut ranges);
        ranges
    }

    #[test]
    fn touching_ranges_act_as_one() {
        let outer = set(&[(20, 30), (4, 8), (1, 4), (2, 3)]);
        assert_eq!(size(&outer), 17);
        assert_eq!(first_outside(&outer, &set(&[(2, 8), (20, 30)])), None);
        assert_eq!(first_outside(&outer, &set(&[(2, 9)])), Some(8));
        assert_eq!(first_outside(&outer, &set(&[(19, 21)])), Some(19));
        assert_eq!(shared_size(&outer, &set(&[(6, 22), (29, 40)])), 5);
    }
}
