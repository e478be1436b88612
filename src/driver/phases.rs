//! Where the time of a build goes.

use std::time::{Duration, Instant};

/// A stopwatch with named laps.
#[derive(Debug)]
pub struct Phases {
    lap_started: Instant,
    laps: Vec<(&'static str, Duration)>,
    /// With the direct back end, how many functions it left to LLVM.
    pub left_to_llvm: Option<usize>,
}

impl Phases {
    pub fn start() -> Self {
        Self { lap_started: Instant::now(), laps: Vec::new(), left_to_llvm: None }
    }

    /// Counts the time since the last lap towards `name`.
    pub fn lap(&mut self, name: &'static str) {
        let elapsed = std::mem::replace(&mut self.lap_started, Instant::now()).elapsed();
        match self.laps.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += elapsed,
            None => self.laps.push((name, elapsed)),
        }
    }

    pub fn laps(&self) -> &[(&'static str, Duration)] {
        &self.laps
    }
}
