//! Pairs the stops of the build under audit with those of the reference, in order and at least
//! cost, as a diff pairs lines.

/// The cost of a stop that is left without a partner.
pub const UNPAIRED: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    Paired { expected: usize, seen: usize },
    Missed { expected: usize },
    Extra { seen: usize },
}

/// How many stops one side recorded.
#[derive(Clone, Copy)]
pub struct Record {
    pub length: usize,
    /// There may have been more, so that the other side's last stops cannot be judged.
    pub is_cut_off: bool,
}

/// `cost` says how ill an expected stop and a seen one fit, or that they cannot be one moment.
pub fn pair(
    expected: Record,
    seen: Record,
    cost: impl Fn(usize, usize) -> Option<u32>,
) -> Vec<Pairing> {
    // For each pair of positions, the least cost of all that follows, and the first move there.
    let mut best = vec![vec![(0, None); seen.length + 1]; expected.length + 1];
    for at in (0..=expected.length).rev() {
        for other in (0..=seen.length).rev() {
            let has_expected = at < expected.length;
            let has_seen = other < seen.length;
            if !has_expected && expected.is_cut_off || !has_seen && seen.is_cut_off {
                // Were that rest free, hurrying to the end would beat pairing.
                let rest = expected.length - at + seen.length - other;
                best[at][other].0 = rest as u32 * UNPAIRED / 2;
                continue;
            }
            let paired =
                (has_expected && has_seen).then(|| cost(at, other)).flatten().map(|cost| {
                    (
                        cost + best[at + 1][other + 1].0,
                        Pairing::Paired { expected: at, seen: other },
                    )
                });
            let missed = has_expected
                .then(|| (UNPAIRED + best[at + 1][other].0, Pairing::Missed { expected: at }));
            let extra = has_seen
                .then(|| (UNPAIRED + best[at][other + 1].0, Pairing::Extra { seen: other }));
            let cheapest = [paired, missed, extra].into_iter().flatten().min_by_key(|it| it.0);
            best[at][other] = cheapest.map_or((0, None), |(cost, step)| (cost, Some(step)));
        }
    }
    let mut at = 0;
    let mut other = 0;
    let steps = std::iter::from_fn(|| {
        let step = best[at][other].1?;
        at += usize::from(!matches!(step, Pairing::Extra { .. }));
        other += usize::from(!matches!(step, Pairing::Missed { .. }));
        Some(step)
    });
    steps.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A text that ends in `…` is cut off.
    fn diff(expected: &str, seen: &str) -> String {
        let record = |text: &str| Record {
            length: text.trim_end_matches('…').len(),
            is_cut_off: text.ends_with('…'),
        };
        let cost = |a: usize, b: usize| (expected[a..=a] == seen[b..=b]).then_some(0);
        let sign = |step| match step {
            Pairing::Paired { .. } => '=',
            Pairing::Missed { .. } => '-',
            Pairing::Extra { .. } => '+',
        };
        pair(record(expected), record(seen), cost).into_iter().map(sign).collect()
    }

    #[test]
    fn what_lies_past_a_cut_is_not_judged() {
        assert_eq!(diff("abcd", "axbd"), "=+=-=");
        assert_eq!(diff("abc", "a"), "=--");
        assert_eq!(diff("abc…", "bcd…"), "-==");
        assert_eq!(diff("abc", "a…"), "=");
        assert_eq!(diff("", "ab…"), "++");
    }
}
