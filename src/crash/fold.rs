//! Chooses the frames of a deep recursion that are left out.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

/// So many of a function's innermost frames are shown, and so many of its outermost.
const INNERMOST: usize = 3;
const OUTERMOST: usize = 2;

/// Fewer frames are not worth a line that stands for them.
const SHORTEST_FOLD: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stretch {
    /// One frame.
    Shown,
    Folded(Range<usize>),
}

/// `functions` has one for each frame, the innermost first.
pub fn stretches(functions: &[u64]) -> Vec<Stretch> {
    let mut totals = FxHashMap::<u64, usize>::default();
    functions.iter().for_each(|&function| *totals.entry(function).or_default() += 1);
    let mut seen = FxHashMap::<u64, usize>::default();
    let mut stretches = Vec::new();
    let mut start = 0;
    for (index, function) in functions.iter().enumerate() {
        let position = seen.entry(*function).or_default();
        *position += 1;
        if *position > INNERMOST && *position + OUTERMOST <= totals[function] {
            continue;
        }
        match index - start {
            SHORTEST_FOLD.. => stretches.push(Stretch::Folded(start..index)),
            few => stretches.extend(std::iter::repeat_n(Stretch::Shown, few)),
        }
        stretches.push(Stretch::Shown);
        start = index + 1;
    }
    stretches
}

/// The position of each function's first frame.
pub fn first_of_each(functions: &[u64]) -> FxHashSet<usize> {
    let mut seen = FxHashSet::default();
    (0..functions.len()).filter(|&index| seen.insert(functions[index])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folds(functions: &[u64]) -> Vec<(usize, usize)> {
        let stretches = stretches(functions);
        let length = |it: &Stretch| if let Stretch::Folded(range) = it { range.len() } else { 1 };
        assert_eq!(stretches.iter().map(length).sum::<usize>(), functions.len());
        let folded = |it| {
            if let Stretch::Folded(range) = it { Some((range.start, range.end)) } else { None }
        };
        stretches.into_iter().filter_map(folded).collect()
    }

    #[test]
    fn only_the_middle_of_a_deep_recursion_is_folded() {
        assert_eq!(folds(&[7; 12]), []);
        assert_eq!(folds(&[[1].as_slice(), &[7; 100], &[2]].concat()), [(4, 99)]);
        assert_eq!(folds(&[7, 8].repeat(50)), [(6, 96)]);
        assert_eq!(folds(&Vec::from_iter(0..100)), []);
    }
}
