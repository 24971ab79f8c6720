//! Collects the values of each series, in file order.

use std::iter::repeat_n;
use std::mem::take;

use super::deal::Receiver;
use super::stamp::Stamp;
use super::track::Track;
use crate::error::Fault;
use crate::limits::MAX_SERIES;
use crate::table::{Column, NumberReader, Record, Table};

pub(super) struct Gatherer<'a> {
    columns: &'a [Column<'a>],
    /// One for each column of values.
    pub(super) numbers: Vec<NumberReader>,
    /// For each id, one for each column of values.
    pub(super) tracks: Vec<Track>,
    empty_lines_are_cells: bool,
    /// Empty lines since the last row of a lone column. They count only if another row follows.
    pending_cells: usize,
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(table: &Table, columns: &'a [Column<'a>]) -> Self {
        Self {
            columns,
            numbers: columns.iter().map(|column| column.number_reader()).collect(),
            tracks: Vec::new(),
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

    /// Adds the tracks of a new id.
    #[inline(never)]
    fn start(&mut self) -> Result<(), Fault> {
        let count = self.tracks.len() + self.columns.len();
        if count > MAX_SERIES {
            return Err(Fault::TooManySeries);
        }
        // The series before is most likely complete, and its spare room would stay unused.
        if let Some(previous) = self.tracks.last_mut().filter(|track| track.values.len() > 1) {
            previous.values.shrink_to_fit();
        }
        self.tracks.resize_with(count, Track::default);
        Ok(())
    }
}

impl Receiver for Gatherer<'_> {
    #[inline(always)]
    fn take<'r>(
        &mut self,
        row: impl Record<'r>,
        id: usize,
        stamp: Option<Stamp>,
    ) -> Result<(), Fault> {
        let first = id * self.columns.len();
        if first == self.tracks.len() {
            self.start()?;
        }
        if self.empty_lines_are_cells && self.defer_gap(row) {
            return Ok(());
        }
        let columns = self.columns.iter().zip(&mut self.numbers);
        for ((column, numbers), track) in columns.zip(&mut self.tracks[first..]) {
            let value = numbers.read_in(row, column.index);
            track.push(value.map_err(|fault| column.fault(row, fault))?, stamp, row.line());
        }
        Ok(())
    }
}
