//! The column that says when a row is from, or the columns that say it together.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::error::{CellFault, Fault};
use crate::table::{Column, Kind, Row, date};
use crate::wording::excerpt;

#[derive(Clone)]
pub(super) struct When<'a> {
    pub(super) first: Column<'a>,
    /// Each finer part, after the text that joins it to the one before: `2024`, `-Q`, `1`.
    finer: Vec<(&'static str, Column<'a>)>,
}

impl<'a> When<'a> {
    pub(super) fn new(first: Column<'a>) -> Self {
        Self { first, finer: Vec::new() }
    }

    /// This time with one more part.
    pub(super) fn and(mut self, part: Column<'a>) -> Self {
        let joint = match part.kind() {
            Kind::Number if part.is_called("quarter") => "-Q",
            _ if is_clock(part) => " ",
            _ => "-",
        };
        self.finer.push((joint, part));
        self
    }

    /// Whether `part` is the next finer unit of this time.
    pub(super) fn is_refined_by(&self, part: Column<'a>) -> bool {
        let last = self.finer.last().map_or(self.first, |&(_, last)| last);
        let is_unit = |name| part.is_called(name) && names_periods(part);
        let ends_in = |name| self.is_joined() && last.is_called(name);
        if last.is_called("year") && last.kind() == Kind::Number {
            is_unit("month") || is_unit("quarter")
        } else if ends_in("month") {
            is_unit("day") && part.kind() == Kind::Number
        } else {
            // A weight that is noted each morning, at whatever minute, is still daily.
            let different = |when: &Self| BTreeSet::from_iter(when.sample()).len();
            (last.kind() == Kind::Date || ends_in("day"))
                && is_clock(part)
                && different(&self.clone().and(part)) > different(self)
        }
    }

    pub(super) fn is_joined(&self) -> bool {
        !self.finer.is_empty()
    }

    /// As `--time` takes it.
    pub(super) fn name(&self) -> String {
        self.finer.iter().fold(self.first.name(), |name, (_, part)| name + "," + &part.name())
    }

    /// The first times.
    pub(super) fn sample(&self) -> Vec<String> {
        let mut times: Vec<_> = self.first.sample().map(str::to_owned).collect();
        for &(joint, part) in &self.finer {
            times.iter_mut().zip(part.sample()).for_each(|(time, cell)| time.extend([joint, cell]));
        }
        times
    }

    /// The time of `row`, with its parts put together.
    #[inline(always)]
    pub(super) fn text<'r>(&self, row: Row<'r>) -> Cow<'r, str> {
        if self.is_joined() { self.join(row).into() } else { row.cell(self.first.index).into() }
    }

    fn join(&self, row: Row) -> String {
        let mut text = String::with_capacity("2024-01-31 09:00:00.000".len());
        text.push_str(row.cell(self.first.index));
        text.extend(self.finer.iter().flat_map(|&(joint, part)| [joint, row.cell(part.index)]));
        text
    }

    /// Places a fault at the time of `row`.
    #[cold]
    pub(super) fn fault(&self, row: Row, fault: CellFault) -> Fault {
        let value = excerpt(&self.text(row));
        Fault::Cell { line: row.line, column: self.name(), value, fault }
    }
}

/// Whether most cells are times of day. One that is not must be reported, not ignored.
pub(super) fn is_clock(column: Column) -> bool {
    2 * column.sample().filter(|cell| date::is_time_of_day(cell)).count() > column.sample().count()
}

/// Whether the cells could be months, quarters or days within a year, and not a running count.
fn names_periods(column: Column) -> bool {
    let most = if column.is_called("day") { 31 } else { 12 };
    let mut numbers = column.sample().filter_map(|cell| cell.parse::<i64>().ok());
    matches!(column.kind(), Kind::Number | Kind::Text) && numbers.all(|n| (1..=most).contains(&n))
}
