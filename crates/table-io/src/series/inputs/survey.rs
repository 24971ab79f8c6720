//! The pass that shows each candidate's cells to its census, with where their row stands.

use std::vec;

use super::census::{Census, Standing};
use crate::error::Fault;
use crate::series::deal::Receiver;
use crate::series::stamp::{Calendar, Stamp};
use crate::series::track::Track;
use crate::table::{Column, Record};

pub(super) struct Survey<'a> {
    pub(super) censuses: Vec<Census<'a>>,
    /// How many series have a value.
    pub(super) series: usize,
    /// How many of those have rows past their last.
    pub(super) with_future: usize,
    /// For each id, the rows that are still to come.
    standings: Vec<vec::IntoIter<Standing>>,
}

impl<'a> Survey<'a> {
    pub(super) fn new<'t>(
        candidates: &[Column<'a>],
        by_id: impl ExactSizeIterator<Item = &'t [Track]> + Clone,
        calendar: Calendar,
    ) -> Self {
        let tracks = || by_id.clone().flatten();
        Self {
            censuses: candidates.iter().map(|&column| Census::new(column, by_id.len())).collect(),
            series: tracks().filter(|track| track.has_values()).count(),
            with_future: tracks().filter(|track| track.has_future(calendar)).count(),
            standings: by_id.map(|tracks| standings(tracks, calendar).into_iter()).collect(),
        }
    }
}

/// Where each row stands among the `tracks` of one id, which all have the same rows.
fn standings(tracks: &[Track], calendar: Calendar) -> Vec<Standing> {
    let lasts = tracks.iter().filter_map(|track| track.last_value(calendar));
    let mut ends: Vec<_> = lasts.map(|(moment, _)| moment).collect();
    ends.sort_unstable_by(f64::total_cmp);
    let standing = |(row, (moment, _))| Standing {
        has_value: tracks.iter().any(|track| !f64::is_nan(track.values[row])),
        futures: ends.partition_point(|&end| end < moment) as u16,
    };
    tracks[0].timed_values(calendar).enumerate().map(standing).collect()
}

impl Receiver for Survey<'_> {
    fn take<'r>(&mut self, row: impl Record<'r>, id: usize, _: Option<Stamp>) -> Result<(), Fault> {
        // A file that is being appended to has rows that the first pass never saw.
        if let Some(standing) = self.standings.get_mut(id).and_then(Iterator::next) {
            self.censuses.iter_mut().for_each(|census| census.add(row, id, standing));
        }
        Ok(())
    }
}
