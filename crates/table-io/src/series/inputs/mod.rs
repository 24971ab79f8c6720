//! The columns beside the values that a forecast may use.
//!
//! They take two more passes, once the values are read. The first learns what each candidate holds
//! and stores no cell. The second stores the cells of those that are inputs.

mod census;
mod fill;
mod labels;
mod survey;

use std::iter::{repeat, repeat_n};

use census::{Census, Content};
use dataset::Input;
use fill::{Filler, InputReader};
use survey::Survey;

use super::clues::{Clues, Name};
use super::deal::Dealer;
use super::roles::{Roles, repeated_name};
use super::stamp::Calendar;
use super::track::Track;
use crate::error::Fault;
use crate::limits::{MAX_CELLS, MAX_INPUTS};
use crate::options::{Decimal, Inputs};
use crate::table::Column;

/// The inputs of a file.
#[derive(Default)]
pub(super) struct Gathered<'a> {
    pub(super) columns: Vec<Column<'a>>,
    /// The decimal marks that their numbers depended on.
    pub(super) marks: Vec<Decimal>,
    /// The inputs of each id, in file order. Empty if there are no columns.
    pub(super) by_id: Vec<Vec<Input>>,
}

pub(super) fn gather<'a>(
    dealer: &mut Dealer,
    roles: &Roles<'a>,
    tracks: &[Track],
    calendar: Calendar,
    wanted: &Inputs,
) -> Result<Gathered<'a>, Fault> {
    let candidates = match wanted {
        Inputs::Found => spare_columns(roles, tracks, calendar),
        _ => roles.inputs.clone(),
    };
    if candidates.is_empty() {
        return Ok(Gathered::default());
    }
    let by_id = tracks.chunks(roles.values.len());
    let mut survey = Survey::new(&candidates, by_id.clone(), calendar);
    dealer.deal(roles, &mut survey)?;
    let readers = choose(survey, wanted)?;
    if readers.is_empty() {
        return Ok(Gathered::default());
    }
    check(&readers, tracks)?;
    let mut filler = Filler::new(readers, by_id.map(|tracks| tracks[0].values.len()));
    dealer.deal(roles, &mut filler)?;
    Ok(filler.finish())
}

/// The inputs of each track in turn, where each id has `width` tracks.
pub(super) fn by_track(by_id: Vec<Vec<Input>>, width: usize) -> impl Iterator<Item = Vec<Input>> {
    by_id.into_iter().flat_map(move |inputs| repeat_n(inputs, width)).chain(repeat(Vec::new()))
}

/// The unused columns, if enough series have a future for any to be an input.
fn spare_columns<'a>(roles: &Roles<'a>, tracks: &[Track], calendar: Calendar) -> Vec<Column<'a>> {
    let with_future = || tracks.iter().filter(|track| track.has_future(calendar)).count();
    let with_values = || tracks.iter().filter(|track| track.has_values()).count();
    if roles.unused.is_empty() || 2 * with_future() <= with_values() {
        return Vec::new();
    }
    // Row labels run into the future too, and say nothing about it.
    roles.unused.iter().copied().filter(|&column| Clues::of(column).name != Name::Index).collect()
}

fn choose<'a>(survey: Survey<'a>, wanted: &Inputs) -> Result<Vec<InputReader<'a>>, Fault> {
    let Survey { censuses, series, with_future, .. } = survey;
    let is_found = |census: &Census| match census.content() {
        Content::Nothing | Content::Times | Content::FreeText => false,
        Content::Labels if census.has_blank_label() => 2 * with_future > series,
        Content::Labels | Content::Numbers | Content::Truths => 2 * census.futures() > series,
    };
    let censuses = censuses.into_iter();
    match wanted {
        Inputs::Found => censuses.filter(is_found).map(InputReader::found).collect(),
        Inputs::Required(names) => {
            censuses.zip(names).map(|(census, name)| InputReader::required(census, name)).collect()
        }
        Inputs::None | Inputs::Given(_) => censuses.map(InputReader::new).collect(),
    }
}

fn check(readers: &[InputReader], tracks: &[Track]) -> Result<(), Fault> {
    // In wide form each series has a copy of the inputs, so the file's cells do not bound them.
    let rows: usize = tracks.iter().map(|track| track.values.len()).sum();
    if readers.len() > MAX_INPUTS {
        Err(Fault::TooManyInputs { found: readers.len() })
    } else if rows.saturating_mul(readers.len()) > MAX_CELLS {
        Err(Fault::TooManyInputCells)
    } else {
        let columns = readers.iter().map(|reader| reader.column);
        repeated_name(columns).map_or(Ok(()), |name| Err(Fault::RepeatedInput { name }))
    }
}
