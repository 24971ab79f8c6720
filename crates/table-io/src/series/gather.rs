//! Deals the rows of a table out to their series, in one pass.

use std::iter::repeat_n;
use std::mem::take;

use indexmap::IndexMap;

use super::roles::Roles;
use super::stamp::{Stamp, TimeReader};
use super::track::Track;
use crate::error::{CellFault, Fault};
use crate::limits::MAX_SERIES;
use crate::options::DateOrder;
use crate::table::{Kind, NumberReader, Row, Table, is_missing, is_total};

pub(super) struct Gatherer<'a> {
    roles: &'a Roles<'a>,
    pub(super) numbers: NumberReader,
    pub(super) times: Option<TimeReader<'a>>,
    pub(super) tracks: Tracks,
    /// The place in `tracks` of the last row's series, which is usually the next row's too.
    current: usize,
    /// How many rows of totals were left out.
    pub(super) totals: usize,
    /// Without times, only its label gives a total away. Among ids of text it may name a series.
    label_marks_total: bool,
    empty_lines_are_cells: bool,
    /// Empty lines since the last row of a lone column. They count only if another row follows.
    pending_cells: usize,
}

/// Each series by its id, in order of first appearance.
pub(super) type Tracks = IndexMap<Box<str>, Track>;

impl<'a> Gatherer<'a> {
    pub(super) fn new(table: &Table, roles: &'a Roles, order: Option<DateOrder>) -> Self {
        Self {
            roles,
            numbers: roles.value.number_reader(),
            times: roles.time.map(|column| TimeReader::new(column, order)),
            tracks: Tracks::default(),
            current: 0,
            totals: 0,
            label_marks_total: roles.time.is_none()
                && roles.id.is_none_or(|id| id.kind() == Kind::Number),
            empty_lines_are_cells: table.empty_lines_are_cells(),
            pending_cells: 0,
        }
    }

    #[inline]
    pub(super) fn add(&mut self, row: Row) -> Result<(), Fault> {
        let stamp = match self.stamp(row) {
            Ok(stamp) => stamp,
            Err(fault) => return self.pass_over(row).then_some(()).ok_or(fault),
        };
        if self.label_marks_total && is_total(row.cell(0)) {
            self.totals += 1;
            return Ok(());
        }
        let cell = row.cell(self.roles.value.index);
        let value = self.numbers.read(cell).map_err(|fault| self.roles.value.fault(row, fault))?;
        self.turn_to(id(self.roles, row)?)?;
        let track = &mut self.tracks[self.current];
        if self.empty_lines_are_cells && !track.values.is_empty() {
            self.pending_cells += row.empty_lines_above as usize + usize::from(cell.is_empty());
            if cell.is_empty() {
                return Ok(());
            }
            track.values.extend(repeat_n(f64::NAN, take(&mut self.pending_cells)));
        }
        track.values.push(value);
        if let Some(stamp) = stamp {
            track.timeline.push(stamp, row.line);
        }
        Ok(())
    }

    /// Makes the series called `id` the current one.
    #[inline]
    fn turn_to(&mut self, id: &str) -> Result<(), Fault> {
        // Ids are short, so comparing them in line beats the call that `==` makes.
        let current = self.tracks.get_index(self.current);
        if !current.is_some_and(|(current, _)| current.bytes().eq(id.bytes())) {
            self.current = self.tracks.get_index_of(id).map_or_else(|| self.start(id), Ok)?;
        }
        Ok(())
    }

    fn start(&mut self, id: &str) -> Result<usize, Fault> {
        if self.tracks.len() == MAX_SERIES {
            return Err(Fault::TooManySeries);
        }
        // The series before is most likely complete, and its spare room would stay unused.
        if let Some((_, previous)) = self.tracks.last_mut() {
            previous.values.shrink_to_fit();
        }
        Ok(self.tracks.insert_full(id.into(), Track::default()).0)
    }

    #[inline]
    fn stamp(&mut self, row: Row) -> Result<Option<Stamp>, Fault> {
        self.times.as_mut().map(|times| times.read(row)).transpose()
    }

    /// Whether a row without a time can be left out: it is a total, or has no value either.
    fn pass_over(&mut self, row: Row) -> bool {
        self.totals += usize::from(is_total(row.cell(0)));
        let mut cells = self.roles.time.iter().chain([&self.roles.value]);
        is_total(row.cell(0)) || cells.all(|column| is_missing(row.cell(column.index)))
    }
}

#[inline]
fn id<'a>(roles: &Roles, row: Row<'a>) -> Result<&'a str, Fault> {
    let Some(column) = roles.id else { return Ok("") };
    match row.cell(column.index) {
        "" => Err(column.fault(row, CellFault::NoId)),
        id => Ok(id),
    }
}
