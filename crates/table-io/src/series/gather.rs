//! Deals the rows of a table out to their series, in one pass.

use std::collections::BTreeMap;

use super::roles::Roles;
use super::stamp::{Stamp, TimeReader};
use super::track::Track;
use crate::error::{CellFault, Fault};
use crate::limits::MAX_SERIES;
use crate::options::DateOrder;
use crate::table::{Kind, NumberReader, Row, Table, is_missing};

const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

pub(super) struct Gatherer<'a> {
    roles: &'a Roles<'a>,
    pub(super) numbers: NumberReader,
    pub(super) times: Option<TimeReader<'a>>,
    pub(super) tracks: Tracks,
    /// How many rows of totals were left out.
    pub(super) totals: usize,
    empty_lines_are_cells: bool,
    /// Empty lines since the last row of a lone column. They count only if another row follows.
    pending_cells: usize,
}

/// The series met so far.
#[derive(Default)]
pub(super) struct Tracks {
    tracks: Vec<Track>,
    places: BTreeMap<Box<str>, usize>,
    /// The id and place of the last row's series, which is usually the next row's too.
    current: Option<(String, usize)>,
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(table: &Table, roles: &'a Roles, order: Option<DateOrder>) -> Self {
        Self {
            roles,
            numbers: roles.value.number_reader(),
            times: roles.time.map(|column| TimeReader::new(column, order)),
            tracks: Tracks::default(),
            totals: 0,
            empty_lines_are_cells: table.empty_lines_are_cells(),
            pending_cells: 0,
        }
    }

    #[inline]
    pub(super) fn add(&mut self, row: Row) -> Result<(), Fault> {
        let cell = row.cell(self.roles.value.index);
        let stamp = match self.stamp(row) {
            Ok(stamp) if stamp.is_some() || !self.is_untimed_total(row) => stamp,
            Err(fault) if !is_total(row) => {
                return if self.is_void(row) { Ok(()) } else { Err(fault) };
            }
            _ => {
                self.totals += 1;
                return Ok(());
            }
        };
        let value = self.numbers.read(cell).map_err(|fault| self.roles.value.fault(row, fault))?;
        let id = match self.roles.id.map(|column| (column, row.cell(column.index))) {
            Some((column, "")) => return Err(column.fault(row, CellFault::NoId)),
            Some((_, id)) => id,
            None => "",
        };
        let track = self.tracks.find(id)?;
        if self.empty_lines_are_cells && !track.values.is_empty() {
            self.pending_cells += row.empty_lines_above as usize + usize::from(cell.is_empty());
            if cell.is_empty() {
                return Ok(());
            }
            track
                .values
                .extend(std::iter::repeat_n(f64::NAN, std::mem::take(&mut self.pending_cells)));
        }
        track.values.push(value);
        if let Some(stamp) = stamp {
            track.timeline.push(stamp, row.line);
        }
        Ok(())
    }

    fn stamp(&mut self, row: Row) -> Result<Option<Stamp>, Fault> {
        let Some((reader, column)) = self.times.as_mut().zip(self.roles.time) else {
            return Ok(None);
        };
        reader.read(row).map(Some).map_err(|fault| column.fault(row, fault))
    }

    /// Whether a row has neither a time nor a value.
    fn is_void(&self, row: Row) -> bool {
        self.roles.time.iter().chain([&self.roles.value]).all(|c| is_missing(row.cell(c.index)))
    }

    /// Without times, only its label gives a total away. Among ids it may be a series' name,
    /// unless the ids are numbers.
    fn is_untimed_total(&self, row: Row) -> bool {
        is_total(row) && self.roles.id.is_none_or(|column| column.kind() == Kind::Number)
    }
}

fn is_total(row: Row) -> bool {
    let label = row.cell(0).trim_end_matches(':');
    TOTALS.iter().any(|total| label.eq_ignore_ascii_case(total))
}

impl Tracks {
    #[inline]
    fn find(&mut self, id: &str) -> Result<&mut Track, Fault> {
        let place = match &self.current {
            Some((current, place)) if current == id => *place,
            _ => self.switch_to(id)?,
        };
        Ok(&mut self.tracks[place])
    }

    fn switch_to(&mut self, id: &str) -> Result<usize, Fault> {
        let place = match self.places.get(id) {
            Some(&place) => place,
            None => self.start(id)?,
        };
        let (current, current_place) = self.current.get_or_insert_default();
        id.clone_into(current);
        *current_place = place;
        Ok(place)
    }

    fn start(&mut self, id: &str) -> Result<usize, Fault> {
        let place = self.tracks.len();
        if place == MAX_SERIES {
            return Err(Fault::TooManySeries);
        }
        // The series before is most likely complete, and its spare room would stay unused.
        if let Some(previous) = self.tracks.last_mut() {
            previous.values.shrink_to_fit();
        }
        self.places.insert(id.into(), place);
        self.tracks.push(Track::default());
        Ok(place)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter()
    }

    /// Each series with its id, in order of first appearance.
    pub(super) fn into_named(self) -> impl ExactSizeIterator<Item = (String, Track)> {
        let mut ids = vec![Box::default(); self.tracks.len()];
        for (id, place) in self.places {
            ids[place] = id;
        }
        ids.into_iter().map(String::from).zip(self.tracks)
    }
}
