//! Runs both builds under one debugger, and has what it shows judged.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::judge::{Judge, Outcome};
use super::lines::Line;
use super::stage::{Build, Stage, library_path};
use super::{Builds, Runs, Sampling};
use crate::debugger::process::Scratch;
use crate::debugger::sample::{Paint, Plan, Sample, Sampler, Snapshot, Start, Target};
use crate::debugger::{Debugger, Error, Launch, Result};

/// The paint for the first run of the reference, in each round. The second gets its complement, so
/// that every unset bit differs. Later rounds catch a test of whether an unset value is zero.
pub const PAINTS: [u8; 5] = [0xaa, 0x00, 0x0f, 0xfe, 0x3c];

/// Where a stretch of stepping starts.
#[derive(Clone, Copy)]
pub enum Origin {
    Main,
    /// At this hit of the line's breakpoint, counting from 1.
    Hit(Line, usize),
}

/// Two sessions of one debugger, one for each build.
pub struct Bench<'a> {
    builds: &'a Builds,
    stage: &'a Stage<'a>,
    sampling: Sampling,
    reference: Sampler<'a>,
    subject: Sampler<'a>,
    scratch: Scratch,
}

impl<'a> Bench<'a> {
    pub fn new(
        debugger: &'a Debugger,
        builds: &'a Builds,
        stage: &'a Stage,
        sampling: Sampling,
    ) -> Result<Self> {
        let sampler = |build| {
            let launch = Launch {
                program: stage.program(build),
                arguments: stage.invocation.arguments.clone(),
                jit: false,
                time_limit: stage.time_limit,
            };
            Sampler::new(debugger, launch)
        };
        let [reference, subject] = [Build::Painted, Build::Subject].map(sampler);
        Ok(Self { builds, stage, sampling, reference, subject, scratch: Scratch::new()? })
    }

    /// Those of `functions` that the reference calls.
    pub fn called(&mut self, functions: &[u64]) -> Result<FxHashSet<u64>> {
        let targets = functions.iter().map(|&address| Target::Address { address }).collect();
        let plan = Plan { looks: false, ..self.plan(targets, 1) };
        let sample = self.run(Build::Painted, PAINTS[0], &plan)?;
        let hit = functions.iter().zip(&sample.stops).filter(|(_, stops)| !stops.is_empty());
        Ok(hit.map(|(&start, _)| start).collect())
    }

    /// The first hits of each of `lines`.
    pub fn lines(&mut self, lines: &[Line], paint: u8) -> Result<Vec<Outcome>> {
        let builds = self.builds;
        let all = &builds.lines;
        let hits = self.sampling.hits;
        let plan_for = |bench: &Self, lines: &[Line]| Plan {
            functions: all.functions_of(lines),
            ..bench.plan(lines.iter().map(|&line| all.target(line)).collect(), hits)
        };
        let plan = plan_for(self, lines);
        let first = self.run(Build::Painted, paint, &plan)?;
        let subject = self.run(Build::Subject, paint, &plan)?;
        let judge = |index: usize, second: &[Arc<Snapshot>]| {
            let first = &first.stops[index][..];
            let stops = Runs { first, second, subject: &subject.stops[index][..] };
            Judge::new(builds).line(lines[index], stops, hits)
        };
        let mut outcomes: Vec<_> = (0..lines.len()).map(|it| judge(it, &first.stops[it])).collect();
        // Where the builds agree, nothing is left for a second run to explain.
        let indices: Vec<_> = (0..lines.len()).filter(|&it| !outcomes[it].is_perfect()).collect();
        if indices.is_empty() {
            return Ok(outcomes);
        }
        let plan = plan_for(self, &indices.iter().map(|&index| lines[index]).collect::<Vec<_>>());
        let second = self.run(Build::Painted, !paint, &plan)?;
        for (index, second) in indices.into_iter().zip(&second.stops) {
            outcomes[index] = judge(index, second);
        }
        Ok(outcomes)
    }

    pub fn stretch(&mut self, origin: Origin, paint: u8) -> Result<Outcome> {
        let plan = match origin {
            Origin::Main => self.plan(vec![Target::Function { function: "main" }], 1),
            Origin::Hit(line, hit) => self.plan(vec![self.builds.lines.target(line)], hit),
        };
        let runs = self.three_runs(paint, &Plan { steps: self.sampling.steps, ..plan })?;
        Ok(Judge::new(self.builds).stretch(runs.as_ref()))
    }

    pub fn end(&mut self, paint: u8) -> Result<Outcome> {
        let functions = self.builds.painted.bare.iter().map(|function| function.start).collect();
        let plan = Plan { runs_to_the_end: true, functions, ..self.plan(Vec::new(), 0) };
        let runs = self.three_runs(paint, &plan)?;
        match runs.as_ref().map(|run| run.end.as_ref()) {
            Runs { first: Some(first), second: Some(second), subject: Some(subject) } => {
                Ok(Judge::new(self.builds).end(Runs { first, second, subject }))
            }
            _ => Err(Error::Lost("it never saw the end".to_owned())),
        }
    }

    fn plan(&self, targets: Vec<Target>, hits: usize) -> Plan {
        let runs_to_the_end = self.stage.shares_files;
        Plan { targets, hits, looks: true, runs_to_the_end, ..Plan::default() }
    }

    fn three_runs(&mut self, paint: u8, plan: &Plan) -> Result<Runs<Sample>> {
        Ok(Runs {
            first: self.run(Build::Painted, paint, plan)?,
            second: self.run(Build::Painted, !paint, plan)?,
            subject: self.run(Build::Subject, paint, plan)?,
        })
    }

    fn run(&mut self, build: Build, byte: u8, plan: &Plan) -> Result<Sample> {
        // On a busy machine, lldb now and then loses its own server just as the program exits.
        match self.attempt(build, byte, plan) {
            Err(Error::Lost(_)) => self.attempt(build, byte, plan),
            first => first,
        }
    }

    fn attempt(&mut self, build: Build, byte: u8, plan: &Plan) -> Result<Sample> {
        let Builds { reference, subject, painted, .. } = self.builds;
        let (sampler, executable) = match build {
            Build::Subject => (&mut self.subject, subject),
            Build::Reference | Build::Painted => (&mut self.reference, reference),
        };
        let settings = [
            // glibc then paints the heap too, though not what it keeps in a thread's cache.
            ("MALLOC_PERTURB_", format!("{:#04x}", byte.max(1))),
            ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0".to_owned()),
            // Otherwise `step` goes through the dynamic linker one instruction at a time.
            ("LD_BIND_NOW", "1".to_owned()),
        ];
        let settings = settings.into_iter().map(|(name, value)| (name.to_owned(), value));
        let environment = settings.chain(library_path(executable));
        let paint = Paint { byte, pot: painted.pot, bare: &painted.bare };
        let start = Start {
            entry: executable.entry,
            name: &self.stage.program(Build::Reference),
            folder: &self.stage.fresh_folder(&self.scratch)?,
            input: &self.stage.input(),
            environment: environment.map(|(name, value)| (name, Some(value))).collect(),
            paint: (build == Build::Painted).then_some(paint),
        };
        sampler.sample(&start, plan)
    }
}
