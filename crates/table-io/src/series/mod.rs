//! A table's rows as series on a time grid.

mod clues;
mod gather;
mod lattice;
mod roles;
mod stamp;
mod summary;
mod timeline;
mod track;

use std::cmp::Ordering;
use std::path::Path;

use dataset::Series;
use gather::{Gatherer, Tracks};
use roles::Roles;
use stamp::{Evidence, TimeReader};
use summary::{Findings, summarise};
use track::Changes;

use crate::error::{Error, Fault};
use crate::options::{DateOrder, Options};
use crate::table::{self, Column, Contents};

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

/// The names of the columns that were used, as [`Options`] accepts them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Columns {
    /// The column of values.
    pub column: String,
    /// The column of times.
    pub time: Option<String>,
    /// The column that tells series apart.
    pub id: Option<String>,
}

/// Reads the series in the file at `path`, or on standard input if that is `-`.
pub fn read_series(path: &Path, options: &Options) -> Result<Reading, Error> {
    read(path, options).map_err(|fault| Error::new(table::display_name(path), fault))
}

fn read(path: &Path, options: &Options) -> Result<Reading, Fault> {
    let (table, rows) = table::open(path, options, Contents::Numbers)?;
    let roles = roles::assign(&table, options)?;
    let mut gatherer = Gatherer::new(&table, &roles, options.date_order);
    rows.for_each(|row| gatherer.add(row))?;

    let Gatherer { numbers, times, tracks, totals, .. } = gatherer;
    let mut findings = Findings {
        decimal: numbers.mark(),
        time_remark: times.as_ref().and_then(TimeReader::remark),
        date_order: times.map_or(Ok(None), |times| date_order(times.evidence(), &tracks))?,
        totals,
        changes: Changes::default(),
    };
    let (series, unusable) = assemble(tracks, &roles, &mut findings)?;
    let columns = Columns {
        column: roles.value.name(),
        time: roles.time.map(Column::name),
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
fn date_order(evidence: Evidence, tracks: &Tracks) -> Result<Option<DateOrder>, Fault> {
    let regular = |order| tracks.values().filter(|track| track.fit(order).is_ok()).count();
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
    tracks: Tracks,
    roles: &Roles,
    findings: &mut Findings,
) -> Result<(Vec<Series>, Vec<Unusable>), Fault> {
    let column = roles.value.name();
    let order = findings.date_order.unwrap_or(DateOrder::DayFirst);

    let (mut series, mut unusable) = (Vec::with_capacity(tracks.len()), Vec::new());
    for (id, track) in tracks {
        let id = if roles.id.is_some() { id.into() } else { column.clone() };
        match track.into_series(id, &column, order, &mut findings.changes) {
            Ok(usable) => series.push(usable),
            Err(left_out) => unusable.push(left_out),
        }
    }
    if !series.is_empty() {
        return Ok((series, unusable));
    }
    Err(match unusable.into_iter().next() {
        None => Fault::NoValues { column },
        Some(Unusable { reason, .. }) if roles.id.is_none() => reason,
        Some(Unusable { id, reason }) => Fault::NoneUsable { id, reason: Box::new(reason) },
    })
}
