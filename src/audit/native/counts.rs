//! The counts of a sampled audit, and the shares that sum them up.

use std::fmt::Write;

use serde::Serialize;

use crate::audit::tally::{self, Tally};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    #[serde(flatten)]
    pub tally: Tally,
    /// Lines whose breakpoint fired in the reference, each counted once.
    pub lines_run: u64,
    /// Those of them whose breakpoint fired in the build under audit too.
    pub lines_stopped_on: u64,
    /// Stops of the reference that another run of it did not make.
    pub not_repeated: u64,
}

impl Counts {
    pub fn add(&mut self, other: &Self) {
        self.tally.add(&other.tally);
        self.lines_run += other.lines_run;
        self.lines_stopped_on += other.lines_stopped_on;
        self.not_repeated += other.not_repeated;
    }
}

/// The table of all the counts, and a line of shares for each row that counts lines.
pub fn table(rows: &[(String, Counts)]) -> String {
    let tallies: Vec<_> = rows.iter().map(|(name, counts)| (name.clone(), counts.tally)).collect();
    let mut text = tally::table(&tallies);
    for (name, counts) in rows.iter().filter(|(_, counts)| counts.lines_run > 0) {
        let Tally { right, wrong, unavailable, .. } = counts.tally;
        let variables = right + wrong + unavailable;
        let _ = writeln!(
            text,
            "  {name}: stops on {} of {} lines; variables {} right, {} unavailable, {} wrong",
            percentage(counts.lines_stopped_on, counts.lines_run),
            counts.lines_run,
            percentage(right, variables),
            percentage(unavailable, variables),
            percentage(wrong, variables),
        );
    }
    text
}

/// Only all is 100%, and only none is 0%.
fn percentage(part: u64, whole: u64) -> String {
    let thousandths = (1000 * part / whole.max(1)).max(u64::from(part > 0));
    format!("{}%", thousandths as f64 / 10.0)
}
