//! The counts of one trace, and the table that shows them.

use std::fmt::Write;

use serde::Serialize;

use super::values::Verdict;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    /// How often the debugger stopped.
    pub stops: u64,
    /// How often it had to.
    pub lines_expected: u64,
    pub lines_missed: u64,
    /// Stops in code that never ran.
    pub false_stops: u64,
    /// Stops on a line that ran, but not then.
    pub out_of_order: u64,
    /// Stops whose frames, functions or lines are not the true ones.
    pub wrong_backtraces: u64,
    /// This and the rest count one variable in one frame at one stop.
    pub right: u64,
    pub wrong: u64,
    pub unavailable: u64,
    pub not_comparable: u64,
}

impl Tally {
    /// Counts one variable.
    pub fn count(&mut self, verdict: Verdict) {
        *match verdict {
            Verdict::Right => &mut self.right,
            Verdict::Wrong => &mut self.wrong,
            Verdict::Unavailable => &mut self.unavailable,
            Verdict::NotComparable => &mut self.not_comparable,
        } += 1;
    }

    pub fn add(&mut self, other: &Self) {
        self.stops += other.stops;
        self.lines_expected += other.lines_expected;
        self.lines_missed += other.lines_missed;
        self.false_stops += other.false_stops;
        self.out_of_order += other.out_of_order;
        self.wrong_backtraces += other.wrong_backtraces;
        self.right += other.right;
        self.wrong += other.wrong;
        self.unavailable += other.unavailable;
        self.not_comparable += other.not_comparable;
    }
}

/// One line for each named tally, under a heading.
pub fn table(rows: &[(String, Tally)]) -> String {
    let mut text = format!(
        "{:18}{:>8}{:>8}{:>7}{:>7}{:>9}{:>7}{:>13}{:>16}\n",
        "", "lines", "missed", "false", "order", "right", "wrong", "unavailable", "not comparable"
    );
    for (name, it) in rows {
        let _ = writeln!(
            text,
            "  {name:16}{:>8}{:>8}{:>7}{:>7}{:>9}{:>7}{:>13}{:>16}",
            it.lines_expected,
            it.lines_missed,
            it.false_stops,
            it.out_of_order,
            it.right,
            it.wrong,
            it.unavailable,
            it.not_comparable
        );
    }
    text
}
