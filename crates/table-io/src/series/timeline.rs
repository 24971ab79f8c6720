//! The time and line of each row of a series, in almost no memory when both advance evenly.

use super::stamp::{Calendar, DAY, Form, Stamp, Time};

#[derive(Default)]
pub(super) struct Timeline {
    runs: Vec<Run>,
}

/// Rows whose times and lines each advance by a fixed step.
struct Run {
    form: Form,
    ticks: i64,
    tick_step: i64,
    line: u32,
    line_step: u32,
    rows: u32,
}

impl Timeline {
    #[inline]
    pub(super) fn push(&mut self, Stamp { ticks, form }: Stamp, line: u32) {
        if let Some(run) = self.runs.last_mut().filter(|run| run.form == form) {
            if run.rows == 1 {
                run.tick_step = ticks.wrapping_sub(run.ticks);
                run.line_step = line - run.line;
            }
            if run.row(run.rows) == (ticks, line) {
                run.rows += 1;
                return;
            }
        }
        if self.runs.is_empty() {
            // Most series need one run, and a first push would make room for four.
            self.runs.reserve_exact(1);
        }
        self.runs.push(Run { form, ticks, tick_step: 0, line, line_step: 0, rows: 1 });
    }

    /// Whether the times rise by one fixed amount, so that the first two show their whole grid.
    pub(super) fn is_even(&self) -> bool {
        let [Run { form, ticks, tick_step: step @ 1.., rows, .. }] = self.runs[..] else {
            return false;
        };
        let has_fixed_unit = match form {
            Form::Whole => true,
            // Two dates that are whole days apart could also be months or weekdays apart.
            Form::Date { ambiguous, .. } => !ambiguous && step % DAY != 0,
            Form::Fraction | Form::Shared => false,
        };
        has_fixed_unit
            && step.checked_mul(rows.into()).and_then(|all| ticks.checked_add(all)).is_some()
    }

    /// Whether `other` has the same times in the same order, on whatever lines.
    pub(super) fn has_times_of(&self, other: &Self) -> bool {
        let times = |run: &Run| (run.form, run.ticks, run.tick_step, run.rows);
        self.runs.iter().map(times).eq(other.runs.iter().map(times))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Each row's time and line, in file order.
    pub(super) fn rows(&self, calendar: Calendar) -> impl Iterator<Item = (Time, u32)> + Clone {
        self.runs.iter().flat_map(move |run| {
            (0..run.rows).map(move |index| {
                let (ticks, line) = run.row(index);
                (Stamp { ticks, form: run.form }.resolve(calendar), line)
            })
        })
    }
}

impl Run {
    fn row(&self, index: u32) -> (i64, u32) {
        let ticks = self.ticks.wrapping_add(self.tick_step.wrapping_mul(index.into()));
        (ticks, self.line + self.line_step * index)
    }
}
