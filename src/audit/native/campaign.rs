//! All that is asked of one debugger: the lines, the stretches of stepping and the end.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::bench::{Bench, Origin, PAINTS};
use super::counts::Counts;
use super::judge::Outcome;
use super::lines::Line;
use super::stage::Stage;
use super::{Builds, NativeAuditor};
use crate::debugger::{Debugger, Result};

/// A debugger's time for each stop grows with the number of breakpoints, so each run gets only
/// this many.
const BREAKPOINTS_PER_RUN: usize = 400;

pub struct Campaign<'a> {
    pub auditor: &'a NativeAuditor,
    pub debugger: &'a Debugger,
    pub builds: &'a Builds,
    pub stage: &'a Stage<'a>,
    pub progress: &'a (dyn Fn(String) + Sync),
    /// Those that no thread is using.
    pub benches: Mutex<Vec<Bench<'a>>>,
}

impl<'a> Campaign<'a> {
    /// The lines of the functions that run. In a small program, all lines.
    pub fn lines_to_try(&self) -> Result<Vec<Line>> {
        let lines = &self.builds.lines;
        let all: Vec<_> = lines.all().collect();
        if all.len() <= BREAKPOINTS_PER_RUN {
            return Ok(all);
        }
        let functions = lines.functions_of(&all);
        let batches: Vec<_> = functions.chunks(BREAKPOINTS_PER_RUN).collect();
        let called = self.each("functions", &batches, |bench, batch| bench.called(batch))?;
        let called: FxHashSet<_> = called.into_iter().flatten().collect();
        Ok(all.into_iter().filter(|&line| !lines.is_outside(line, &called)).collect())
    }

    pub fn breakpoints(&self, lines: &[Line]) -> Result<Vec<Outcome>> {
        self.confirmed(lines, |lines, paint| self.first_hits(lines, paint))
    }

    fn first_hits(&self, lines: &[Line], paint: u8) -> Result<Vec<Outcome>> {
        let batches: Vec<_> = lines.chunks(BREAKPOINTS_PER_RUN).collect();
        let outcomes = self.each("lines", &batches, |bench, batch| bench.lines(batch, paint))?;
        Ok(outcomes.into_iter().flatten().collect())
    }

    /// Steps from `main`, and from hits at which the builds are known to be at the same moment.
    /// `known` holds the outcome for each of `lines`, if they have been tried.
    pub fn stretches(&self, lines: &[Line], known: Option<&[Outcome]>) -> Result<Vec<Outcome>> {
        let sampling = self.auditor.sampling;
        let mut random = fastrand::Rng::with_seed(sampling.seed);
        let mut order: Vec<_> = (0..lines.len()).collect();
        random.shuffle(&mut order);
        let tried;
        let candidates: Vec<_> = match known {
            Some(known) => order.iter().map(|&index| (lines[index], &known[index])).collect(),
            None => {
                let some: Vec<_> =
                    order.iter().take(BREAKPOINTS_PER_RUN).map(|&it| lines[it]).collect();
                tried = self.first_hits(&some, PAINTS[0])?;
                some.into_iter().zip(&tried).collect()
            }
        };
        let fit = candidates.into_iter().filter(|(_, outcome)| outcome.hits_in_step > 0);
        let hits = fit.map(|(line, it)| Origin::Hit(line, random.usize(1..=it.hits_in_step)));
        // A short program has been stepped all through after a few.
        let wanted = sampling.stretches.min(1 + lines.len() / sampling.steps * 2);
        let origins: Vec<_> = [Origin::Main].into_iter().chain(hits).take(wanted).collect();
        self.confirmed(&origins, |origins, paint| {
            self.each("stretches", origins, |bench, &origin| bench.stretch(origin, paint))
        })
    }

    pub fn end(&self) -> Result<Vec<Outcome>> {
        self.confirmed(&[()], |once, paint| self.each("end", once, |bench, ()| bench.end(paint)))
    }

    /// Observes each of `parts`, and then again and again those with a departure.
    ///
    /// Two runs of a program that depends on addresses or the time may agree by chance. So a
    /// departure stands only if it comes back in every round. Once enough do for the report, the
    /// rest are left in the counts and out of the findings.
    fn confirmed<Part: Copy>(
        &self,
        parts: &[Part],
        observe: impl Fn(&[Part], u8) -> Result<Vec<Outcome>>,
    ) -> Result<Vec<Outcome>> {
        let mut outcomes = observe(parts, PAINTS[0])?;
        let departs = |outcome: &Outcome| !outcome.departures.is_empty();
        let suspects: Vec<_> = (0..parts.len()).filter(|&it| departs(&outcomes[it])).collect();
        let mut rest = &suspects[..];
        let mut standing = 0;
        let mut group_size = self.auditor.max_findings;
        while !rest.is_empty() && standing < self.auditor.max_findings {
            let (group, later) = rest.split_at(group_size.min(rest.len()));
            let mut group = group.to_vec();
            for paint in &PAINTS[1..] {
                // The debugger is the program's parent, so its process id must differ too.
                self.benches.lock().unwrap_or_else(PoisonError::into_inner).clear();
                let again =
                    observe(&group.iter().map(|&it| parts[it]).collect::<Vec<_>>(), *paint)?;
                for (&index, again) in group.iter().zip(again) {
                    keep_what_recurs(&mut outcomes[index], &again);
                }
                group.retain(|&index| departs(&outcomes[index]));
            }
            standing += group.len();
            rest = later;
            group_size *= 4;
        }
        rest.iter().for_each(|&index| outcomes[index].departures.clear());
        Ok(outcomes)
    }

    /// Does `work` for each of `jobs`, on whichever bench is free.
    fn each<Job: Sync, Answer: Send>(
        &self,
        what: &str,
        jobs: &[Job],
        work: impl Fn(&mut Bench<'a>, &Job) -> Result<Answer> + Sync,
    ) -> Result<Vec<Answer>> {
        let started = AtomicUsize::new(0);
        let benches = || self.benches.lock().unwrap_or_else(PoisonError::into_inner);
        let answers = jobs.par_iter().with_max_len(1).map(|job| {
            let number = started.fetch_add(1, Ordering::Relaxed) + 1;
            (self.progress)(format!("{}: {what}, {number} of {}", self.debugger.kind, jobs.len()));
            let free = benches().pop();
            let mut bench = match free {
                Some(bench) => bench,
                None => Bench::new(self.debugger, self.builds, self.stage, self.auditor.sampling)?,
            };
            let answer = work(&mut bench, job);
            benches().push(bench);
            answer
        });
        answers.collect()
    }
}

fn keep_what_recurs(outcome: &mut Outcome, again: &Outcome) {
    outcome.departures.retain(|it| again.departures.iter().any(|other| it.recurs_as(other)));
    if outcome.departures.is_empty() {
        let not_repeated = outcome.counts.not_repeated + outcome.counts.tally.lines_expected.max(1);
        outcome.counts = Counts { not_repeated, ..Counts::default() };
        outcome.hits_in_step = 0;
    }
}
