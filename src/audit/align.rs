//! Decides which moment of the true run each of a debugger's stops was.
//!
//! A line runs many times, and a debugger may or may not stop in mid-statement, so this is a
//! sequence alignment. A beam search finds the reading, in order, that leaves least to complain
//! of. A stop that fits badly is then tried against every other visit to its line. So each doubt
//! is settled in the compiler's favour, and what is left is wrong under any reading that was tried.

use super::survey::Line;
use super::timeline::{Need, Timeline};
use crate::debugger::trace::Mode;

/// How many readings are kept after each stop.
const BEAM_WIDTH: usize = 8;
/// How many of its line's next moments a stop is tried against, for each reading.
const LOOKAHEAD: usize = 24;
/// The cost of a required moment with no stop, and of a stop with no moment.
const GAP_COST: usize = 4;
/// A stop that is in the right place is better than two gaps, however wrong its values.
const MAX_MISFIT_COST: usize = 2 * GAP_COST - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    InOrder(usize),
    OutOfOrder(usize),
    Nowhere,
}

/// One way to read the stops so far.
#[derive(Clone, Copy)]
struct Reading {
    cost: usize,
    /// The first moment that later stops can be.
    next: usize,
    /// What the latest stop was taken for.
    moment: Option<usize>,
    /// The reading of the stops before it, as an index into the previous beam.
    parent: usize,
}

pub struct Aligner<'t, Misfit> {
    pub timeline: &'t Timeline<'t>,
    pub mode: Mode,
    /// Each stop's line; `None` for a stop that is not to be placed.
    pub lines: &'t [Option<Line>],
    /// Whether one moment can account for several stops in a row, and for stops out of order.
    pub is_lenient: bool,
    /// How badly a stop fits a moment of its line.
    pub misfit: Misfit,
}

impl<Misfit: Fn(usize, usize) -> usize> Aligner<'_, Misfit> {
    pub fn align(&self) -> Vec<Placement> {
        let in_order = self.in_order();
        if self.is_lenient { self.reconsider(in_order) } else { in_order }
    }

    fn moments_for(&self, stop: usize) -> &[usize] {
        self.lines[stop].map_or(&[], |line| self.timeline.moments_on(line))
    }

    fn in_order(&self) -> Vec<Placement> {
        let role = |moment: usize| self.timeline.moments[moment].role(self.mode);
        let mut required_before = vec![0];
        for moment in 0..self.timeline.moments.len() {
            required_before
                .push(required_before[moment] + usize::from(role(moment).need == Need::Required));
        }
        let mut beams = vec![vec![Reading { cost: 0, next: 0, moment: None, parent: 0 }]];
        for stop in 0..self.lines.len() {
            let moments = self.moments_for(stop);
            let mut misfits = rustc_hash::FxHashMap::default();
            let mut beam = Vec::new();
            for (parent, &Reading { cost, next, .. }) in beams[stop].iter().enumerate() {
                beam.push(Reading { cost: cost + GAP_COST, next, moment: None, parent });
                let earliest = next.saturating_sub(self.is_lenient.into());
                let ahead = &moments[moments.partition_point(|&moment| moment < earliest)..];
                let allowed = ahead.iter().filter(|&&moment| role(moment).need != Need::Forbidden);
                for &moment in allowed.take(LOOKAHEAD) {
                    let passed = required_before[moment + 1] - required_before[next];
                    let is_met = role(moment).satisfies.is_some_and(|required| required >= next);
                    let missed = passed - usize::from(is_met);
                    let misfit =
                        *misfits.entry(moment).or_insert_with(|| (self.misfit)(stop, moment));
                    let cost = cost + missed * GAP_COST + misfit.min(MAX_MISFIT_COST);
                    beam.push(Reading { cost, next: moment + 1, moment: Some(moment), parent });
                    if missed > 0 && misfit == 0 {
                        break;
                    }
                }
            }
            // Every reading must pay for the required moments in the end, so one that has got
            // further is not ranked lower for having paid already. Otherwise a build that skips
            // many lines would be read as never getting anywhere.
            let rank = |it: &Reading| {
                it.cost as isize * 4 - (required_before[it.next] * GAP_COST) as isize * 3
            };
            beam.sort_by_key(|reading| (reading.next, reading.cost));
            beam.dedup_by_key(|reading| reading.next);
            beam.sort_by_key(rank);
            beam.truncate(BEAM_WIDTH);
            beams.push(beam);
        }

        let total = required_before[self.timeline.moments.len()];
        let last = beams[self.lines.len()].iter().enumerate();
        let best =
            last.min_by_key(|(_, it)| it.cost + (total - required_before[it.next]) * GAP_COST);
        let mut index = best.map_or(0, |(index, _)| index);
        let mut placements = vec![Placement::Nowhere; self.lines.len()];
        for (placement, beam) in placements.iter_mut().zip(&beams[1..]).rev() {
            *placement = beam[index].moment.map_or(Placement::Nowhere, Placement::InOrder);
            index = beam[index].parent;
        }
        placements
    }

    /// Moves each stop that fits badly, or nowhere, to the visit of its line that it fits best.
    fn reconsider(&self, mut placements: Vec<Placement>) -> Vec<Placement> {
        let visit = |moment: usize| self.timeline.moments[moment].role(self.mode).satisfies;
        let mut doubtful = Vec::new();
        let mut position = 0;
        let mut met = rustc_hash::FxHashSet::default();
        for (stop, &placement) in placements.iter().enumerate() {
            let mut misfit = usize::MAX;
            if let Placement::InOrder(moment) = placement {
                (position, misfit) = (moment, (self.misfit)(stop, moment));
                met.extend(visit(moment).filter(|_| misfit == 0));
            }
            doubtful.extend((misfit > 0).then_some((stop, misfit, position)));
        }
        for (stop, mut least, position) in doubtful {
            let mut moments = self.moments_for(stop).to_vec();
            let is_unmet = |moment| visit(moment).is_some_and(|required| !met.contains(&required));
            moments.sort_by_key(|&moment| (!is_unmet(moment), moment.abs_diff(position)));
            for moment in moments {
                let misfit = (self.misfit)(stop, moment);
                if misfit < least {
                    (placements[stop], least) = (Placement::OutOfOrder(moment), misfit);
                }
                if least == 0 {
                    break;
                }
            }
            if let Placement::InOrder(moment) | Placement::OutOfOrder(moment) = placements[stop] {
                met.extend(visit(moment));
            }
        }
        placements
    }
}
