//! The column that says when a row is from, or the columns that say it together.

use std::borrow::Cow;
use std::collections::BTreeSet;

use wording::excerpt;

use crate::error::{CellFault, Fault};
use crate::table::{Column, Kind, Record, date};

#[derive(Clone)]
pub(super) struct When<'a> {
    pub(super) first: Column<'a>,
    finer: Vec<Part<'a>>,
}

/// A column, and the text around its cell that makes one time of it and the parts before.
#[derive(Clone, Copy)]
struct Part<'a> {
    before: &'static str,
    column: Column<'a>,
    after: &'static str,
}

impl<'a> When<'a> {
    pub(super) fn new(first: Column<'a>) -> Self {
        Self { first, finer: Vec::new() }
    }

    /// This time with one more part.
    pub(super) fn and(mut self, column: Column<'a>) -> Self {
        let (before, after) = match column.kind() {
            Kind::Number if column.is_called("quarter") => ("-Q", ""),
            Kind::Number if column.is_called("hour") => (" ", ":00"),
            _ if is_clock(column) => (" ", ""),
            _ => ("-", ""),
        };
        self.finer.push(Part { before, column, after });
        self
    }

    /// Whether `part` is the next finer unit of this time.
    pub(super) fn is_refined_by(&self, part: Column<'a>) -> bool {
        let last = self.finer.last().map_or(self.first, |last| last.column);
        let is_unit = |name| part.is_called(name) && names_periods(part);
        let ends_in = |name| self.is_joined() && last.is_called(name);
        if last.is_called("year") && last.kind() == Kind::Number {
            is_unit("month") || is_unit("quarter")
        } else if ends_in("month") {
            is_unit("day") && part.kind() == Kind::Number
        } else {
            // A weight that is noted each morning, at whatever minute, is still daily.
            let different = |when: &Self| BTreeSet::from_iter(when.sample()).len();
            (last.kind() == Kind::Date || last.is_called("date") || ends_in("day"))
                && (is_clock(part) || (part.is_called("hour") && part.kind() == Kind::Number))
                && different(&self.clone().and(part)) > different(self)
        }
    }

    pub(super) fn is_joined(&self) -> bool {
        !self.finer.is_empty()
    }

    /// As `--time` takes it.
    pub(super) fn name(&self) -> String {
        self.finer.iter().fold(self.first.name(), |name, part| name + "," + &part.column.name())
    }

    /// The first times.
    pub(super) fn sample(&self) -> Vec<String> {
        let mut times: Vec<_> = self.first.sample().map(str::to_owned).collect();
        for &Part { before, column, after } in &self.finer {
            let cells = times.iter_mut().zip(column.sample());
            cells.for_each(|(time, cell)| time.extend([before, cell, after]));
        }
        times
    }

    /// The time of `row`, with its parts put together.
    #[inline(always)]
    pub(super) fn text<'r>(&self, row: impl Record<'r>) -> Cow<'r, str> {
        if self.is_joined() { self.join(row).into() } else { row.text(self.first.index) }
    }

    fn join<'r>(&self, row: impl Record<'r>) -> String {
        let mut text = String::with_capacity("2024-01-31 09:00:00.000".len());
        text.push_str(&row.text(self.first.index));
        for &Part { before, column, after } in &self.finer {
            text.extend([before, &row.text(column.index), after]);
        }
        text
    }

    /// Places a fault at the time of `row`.
    #[cold]
    pub(super) fn fault<'r>(&self, row: impl Record<'r>, fault: CellFault) -> Fault {
        let value = excerpt(&self.text(row));
        Fault::Cell {
            unit: self.first.table().unit(),
            line: row.line(),
            column: self.name(),
            value,
            fault,
        }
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
