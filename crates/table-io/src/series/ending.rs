//! Tells the values from the inputs among columns of numbers: only the inputs run into the future.

use super::deal::{Dealer, Dealt, Receiver};
use super::roles::Roles;
use super::stamp::{Calendar, Stamp};
use super::track::{Track, date_order};
use crate::error::{Fault, Role};
use crate::limits::MAX_SERIES;
use crate::table::{Column, Record};

/// Marks a row on which no candidate is blank, or several are.
const NO_LONE_BLANK: f64 = -1.0;

/// One number a row, however many candidates there are: the place of the only one that is blank.
/// A row on which all are blank is missing, because it says nothing about which ends first.
struct Blanks<'a> {
    candidates: &'a [Column<'a>],
    /// One for each id.
    tracks: Vec<Track>,
}

/// The place among `roles.values` of the column that, in most series, is the only one to be blank
/// on the latest row.
pub(super) fn first_to_end(dealer: &mut Dealer, roles: &Roles) -> Result<usize, Fault> {
    let mut blanks = Blanks { candidates: &roles.values, tracks: Vec::new() };
    let Dealt { evidence, shared, .. } = dealer.deal(roles, &mut blanks)?;
    let calendar = Calendar::new(date_order(evidence, &blanks.tracks, &shared)?, &shared);
    let latest = blanks.tracks.iter().filter_map(|track| track.last_value(calendar));
    let votes: Vec<_> = latest.map(|(_, place)| place).collect();
    let count = |place| votes.iter().filter(|&&vote| vote == place as f64).count();
    (0..roles.values.len()).find(|&place| 2 * count(place) > votes.len()).ok_or_else(|| {
        let candidates = roles.values.iter().map(|column| column.name()).collect();
        Fault::AmbiguousColumn { role: Role::Value, candidates }
    })
}

impl Blanks<'_> {
    fn mark<'r>(&self, row: impl Record<'r>) -> f64 {
        let places = 0..self.candidates.len();
        let mut blanks = places.filter(|&place| row.lacks_number(self.candidates[place].index));
        match (blanks.next(), blanks.count()) {
            (Some(place), 0) => place as f64,
            (Some(_), others) if others + 1 == self.candidates.len() => f64::NAN,
            _ => NO_LONE_BLANK,
        }
    }
}

impl Receiver for Blanks<'_> {
    fn take<'r>(
        &mut self,
        row: impl Record<'r>,
        id: usize,
        stamp: Option<Stamp>,
    ) -> Result<(), Fault> {
        if id == MAX_SERIES {
            return Err(Fault::TooManySeries);
        } else if id == self.tracks.len() {
            self.tracks.push(Track::default());
        }
        let mark = self.mark(row);
        self.tracks[id].push(mark, stamp, row.line());
        Ok(())
    }
}
