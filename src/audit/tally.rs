//! The counts of one trace, and the table that shows them.

use std::fmt::Write;

use serde::Serialize;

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
