//! A table's rows as series on a time grid.

mod clues;
mod days;
mod deal;
mod ending;
mod gather;
mod grid_fit;
mod inputs;
mod interner;
mod roles;
mod stamp;
mod stated;
mod summary;
mod time_reader;
mod timeline;
mod track;
mod when;

use dataset::Series;
pub use days::read_days;
use deal::{Dealer, Dealt};
use gather::Gatherer;
use interner::Interner;
use roles::Roles;
use stamp::Calendar;
use summary::{Findings, summarise};
use track::{Arranger, Track, date_order};
use when::When;

use crate::error::{Error, Fault};
use crate::input::Input;
use crate::options::{Columns, Options};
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
    let mut dealer = Dealer { rows, order: options.date_order };
    let mut roles = roles::assign(&table, options)?;
    if roles.are_values_rivals {
        roles.keep_value(ending::first_to_end(&mut dealer, &roles)?);
    }
    let mut gatherer = Gatherer::new(&table, &roles.values);
    let Dealt { ids, evidence, shared, time_remark, totals, notes } =
        dealer.deal(&roles, &mut gatherer)?;
    let Gatherer { numbers, tracks, .. } = gatherer;
    let date_order = date_order(evidence, &tracks, &shared)?;
    let calendar = Calendar::new(date_order, &shared);
    let inputs = inputs::gather(&mut dealer, &roles, &tracks, calendar, &options.inputs)?;
    // A pipe's copy or a sheet's text need not stay in memory while the series are arranged.
    drop(dealer);

    roles.set_inputs(inputs.columns);
    let mut arranger = Arranger::new(calendar, table.unit());
    let (series, unusable) = assemble(ids, tracks, inputs.by_id, &roles, &mut arranger)?;
    let marks = numbers.iter().filter_map(NumberReader::mark).chain(inputs.marks).collect();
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

/// Parts the usable series from the others. There must be a usable one.
fn assemble(
    ids: Interner,
    tracks: Vec<Track>,
    inputs: Vec<Vec<dataset::Input>>,
    roles: &Roles,
    arranger: &mut Arranger,
) -> Result<(Vec<Series>, Vec<Unusable>), Fault> {
    let (mut series, mut unusable) = (Vec::with_capacity(tracks.len()), Vec::new());
    let names = ids.into_texts().flat_map(|id| {
        roles.values.iter().map(move |&column| (roles.series_name(&id, column), column))
    });
    let inputs = inputs::by_track(inputs, roles.values.len());
    for ((track, inputs), (id, column)) in tracks.into_iter().zip(inputs).zip(names) {
        match arranger.series(track, inputs, id, column) {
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
