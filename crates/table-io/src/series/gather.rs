//! Deals the rows of a table out to their series, in one pass.

use std::iter::repeat_n;
use std::mem::take;

use super::interner::Interner;
use super::roles::Roles;
use super::stamp::Stamp;
use super::time_reader::TimeReader;
use super::track::Track;
use crate::error::{CellFault, Fault};
use crate::limits::MAX_SERIES;
use crate::options::DateOrder;
use crate::table::{Kind, NumberReader, Record, Table, Visitor, is_missing};

pub(super) struct Gatherer<'a> {
    roles: &'a Roles<'a>,
    /// One for each column of values.
    pub(super) numbers: Vec<NumberReader>,
    pub(super) times: Option<TimeReader<'a>>,
    pub(super) ids: Interner,
    /// For each id, one for each column of values.
    pub(super) tracks: Vec<Track>,
    /// How many rows of totals were left out.
    pub(super) totals: usize,
    /// Without times, only its label gives a total away. Among ids of text it may name a series.
    label_marks_total: bool,
    has_numbers_for_ids: bool,
    empty_lines_are_cells: bool,
    /// Empty lines since the last row of a lone column. They count only if another row follows.
    pending_cells: usize,
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(table: &Table, roles: &'a Roles<'a>, order: Option<DateOrder>) -> Self {
        let has_numbers_for_ids = roles.id.is_some_and(|id| id.kind() == Kind::Number);
        Self {
            roles,
            numbers: roles.values.iter().map(|column| column.number_reader()).collect(),
            times: roles.time.as_ref().map(|when| TimeReader::new(when, order, roles.id.is_some())),
            ids: Interner::default(),
            tracks: Vec::new(),
            totals: 0,
            label_marks_total: roles.time.is_none() && (roles.id.is_none() || has_numbers_for_ids),
            has_numbers_for_ids,
            empty_lines_are_cells: table.empty_lines_are_cells(),
            pending_cells: 0,
        }
    }

    /// Counts the empty lines of a lone column, and adds them once a value follows. Returns
    /// whether `row` is itself one to wait for.
    fn defer_gap<'r>(&mut self, row: impl Record<'r>) -> bool {
        let values = &mut self.tracks[0].values;
        if values.is_empty() {
            return false;
        }
        let is_empty = row.text(0).is_empty();
        self.pending_cells += row.empty_lines_above() as usize + usize::from(is_empty);
        if !is_empty {
            values.extend(repeat_n(f64::NAN, take(&mut self.pending_cells)));
        }
        is_empty
    }

    /// Where the tracks of the row's id start.
    #[inline]
    fn first_track<'r>(&mut self, row: impl Record<'r>) -> Result<usize, Fault> {
        let id = &*self.roles.id.map_or("".into(), |column| row.text(column.index));
        let number = self.ids.find(id).map_or_else(|| self.start(id, row), Ok)?;
        Ok(number * self.numbers.len())
    }

    #[inline(never)]
    fn start<'r>(&mut self, id: &str, row: impl Record<'r>) -> Result<usize, Fault> {
        // Among words, `NA` may be North America.
        let is_absent = id.is_empty() || (self.has_numbers_for_ids && is_missing(id));
        if let Some(column) = self.roles.id.filter(|_| is_absent) {
            return Err(column.fault(row, CellFault::NoId));
        }
        let count = self.tracks.len() + self.numbers.len();
        if count > MAX_SERIES {
            return Err(Fault::TooManySeries);
        }
        // The series before is most likely complete, and its spare room would stay unused.
        if let Some(previous) = self.tracks.last_mut().filter(|track| track.values.len() > 1) {
            previous.values.shrink_to_fit();
        }
        self.tracks.resize_with(count, Track::default);
        Ok(self.ids.add(id))
    }

    #[inline]
    fn stamp<'r>(&mut self, row: impl Record<'r>) -> Result<Option<Stamp>, Fault> {
        self.times.as_mut().map(|times| times.read(row)).transpose()
    }

    /// Whether a row without a time can be left out: it is a total, or has no value either.
    fn pass_over<'r>(&mut self, row: impl Record<'r>) -> bool {
        self.totals += usize::from(row.is_total());
        let mut cells = self.roles.time.iter().map(|when| &when.first).chain(&self.roles.values);
        row.is_total() || cells.all(|column| is_missing(&row.text(column.index)))
    }
}

impl Visitor for Gatherer<'_> {
    #[inline(always)]
    fn visit<'r>(&mut self, row: impl Record<'r>) -> Result<(), Fault> {
        let stamp = match self.stamp(row) {
            Ok(stamp) => stamp,
            Err(fault) => return self.pass_over(row).then_some(()).ok_or(fault),
        };
        if self.label_marks_total && row.is_total() {
            self.totals += 1;
            return Ok(());
        }
        let first = self.first_track(row)?;
        if self.empty_lines_are_cells && self.defer_gap(row) {
            return Ok(());
        }
        let columns = self.roles.values.iter().zip(&mut self.numbers);
        for ((column, numbers), track) in columns.zip(&mut self.tracks[first..]) {
            let value = numbers.read_in(row, column.index);
            track.push(value.map_err(|fault| column.fault(row, fault))?);
            if let Some(stamp) = stamp {
                track.timeline.push(stamp, row.line());
            }
        }
        Ok(())
    }
}
