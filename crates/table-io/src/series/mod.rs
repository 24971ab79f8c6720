//! A table's rows as series on a time grid.

mod clues;
mod gather;
mod grid_fit;
mod interner;
mod roles;
mod stamp;
mod stated;
mod summary;
mod time_reader;
mod timeline;
mod track;
mod when;

use std::cmp::Ordering;

use dataset::Series;
use gather::Gatherer;
use interner::Interner;
use roles::Roles;
use stamp::{Calendar, Stamp};
use summary::{Findings, summarise};
use time_reader::{Evidence, TimeReader};
use track::{Arranger, Track};
use when::When;

use crate::error::{Error, Fault};
use crate::input::Input;
use crate::options::{Columns, DateOrder, Options};
use crate::table::{self, Column, Contents, NumberReader};

/// The series of a file, and how they were read.
#[derive(Debug)]
pub struct Reading {
    /// The usable series, in order of first appearance. There is at least one.
    pub series: Vec<Series>,
    /// The series that were left out.
    pub unusable: Vec<Unusable>,
    /// The columns that were used.
    pub columns: Columns,
    /// One line on how the file was read, naming each guess.
    pub summary: String,
}

/// A series that was left out.
#[derive(Debug)]
pub struct Unusable {
    /// Its id.
    pub id: String,
    /// What is wrong with it.
    pub reason: Fault,
}

/// Reads the series in a table.
pub fn read_series<'a>(input: impl Into<Input<'a>>, options: &Options) -> Result<Reading, Error> {
    let input = input.into();
    read(input, options).map_err(|fault| Error::new(input.name(), fault))
}

fn read(input: Input, options: &Options) -> Result<Reading, Fault> {
    let (table, rows) = table::open(input, options, Contents::Numbers)?;
    let roles = roles::assign(&table, options)?;
    let mut gatherer = Gatherer::new(&table, &roles, options.date_order);
    let notes = rows.for_each(&mut gatherer)?;

    let Gatherer { numbers, times, ids, tracks, totals, .. } = gatherer;
    let time_remark = times.as_ref().and_then(TimeReader::remark);
    let (evidence, shared) = times.map_or((Evidence::Irrelevant, Vec::new()), TimeReader::finish);
    let date_order = date_order(evidence, &tracks, &shared)?;
    let order = date_order.unwrap_or(DateOrder::DayFirst);
    let mut arranger = Arranger::new(Calendar { order, shared: &shared }, table.unit());
    let (series, unusable) = assemble(ids, tracks, &roles, &mut arranger)?;

    let marks = numbers.iter().filter_map(NumberReader::mark).collect();
    let findings =
        Findings { marks, date_order, time_remark, totals, notes, changes: arranger.changes };
    let columns = Columns {
        column: roles.values_name(options),
        time: roles.time.as_ref().map(When::name),
        id: roles.id.map(Column::name),
    };
    Ok(Reading {
        summary: summarise(&table, &roles, &series, &findings),
        series,
        unusable,
        columns,
    })
}

/// Where no date settles the order, the grid may: the firsts of each month over two years, read
/// the wrong way, are two clumps of twelve days.
fn date_order(
    evidence: Evidence,
    tracks: &[Track],
    shared: &[Stamp],
) -> Result<Option<DateOrder>, Fault> {
    let regular =
        |order| tracks.iter().filter(|track| track.fit(Calendar { order, shared }).is_ok()).count();
    match evidence {
        Evidence::Irrelevant => Ok(None),
        Evidence::Settled(order) => Ok(Some(order)),
        Evidence::Open(doubt) => {
            match regular(DateOrder::DayFirst).cmp(&regular(DateOrder::MonthFirst)) {
                Ordering::Greater => Ok(Some(DateOrder::DayFirst)),
                Ordering::Less => Ok(Some(DateOrder::MonthFirst)),
                Ordering::Equal => Err(doubt),
            }
        }
    }
}

/// Parts the usable series from the others. There must be a usable one.
fn assemble(
    ids: Interner,
    tracks: Vec<Track>,
    roles: &Roles,
    arranger: &mut Arranger,
) -> Result<(Vec<Series>, Vec<Unusable>), Fault> {
    let (mut series, mut unusable) = (Vec::with_capacity(tracks.len()), Vec::new());
    let names = ids.into_texts().flat_map(|id| {
        roles.values.iter().map(move |&column| (roles.series_name(&id, column), column))
    });
    for (track, (id, column)) in tracks.into_iter().zip(names) {
        match arranger.series(track, id, column) {
            Ok(usable) => series.push(usable),
            Err(left_out) => unusable.push(left_out),
        }
    }
    if !series.is_empty() {
        return Ok((series, unusable));
    }
    Err(match unusable.into_iter().next() {
        None => Fault::NoValues { column: roles.values[0].name() },
        Some(Unusable { reason, .. }) if roles.id.is_none() && roles.values.len() == 1 => reason,
        Some(Unusable { id, reason }) => Fault::NoneUsable { id, reason: Box::new(reason) },
    })
}
