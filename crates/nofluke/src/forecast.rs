//! Forecasting each series of a table.

use forecaster::{SeriesInput, Settings};
pub use results::forecast::*;

use crate::job::Job;
use crate::options::{Horizon, Level, Period, Search, Season};
use crate::{Columns, Error, ErrorKind, Monitor, Outcome, Table, period};

/// The most steps in all the forecasts of one run.
const MAX_STEPS: usize = 20_000_000;

/// What to forecast.
#[derive(Debug, Clone)]
pub struct Options {
    /// How many steps; 6 by default.
    pub horizon: Horizon,
    /// The steps in a season. By default it is found from the dates or the data.
    pub season: Option<Season>,
    /// The bands to give.
    pub levels: Vec<Level>,
    /// Periods whose values are treated as missing.
    pub exclude: Vec<Period>,
    /// The columns to read.
    pub columns: Columns,
    /// The seed and the effort.
    pub search: Search,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            horizon: Horizon(Settings::default().horizon),
            season: None,
            levels: Level::USUAL.into(),
            exclude: Vec::new(),
            columns: Columns::default(),
            search: Search::default(),
        }
    }
}

/// Forecasts each series in `table`, and says whether it has a law or only luck.
pub fn forecast(
    table: &Table,
    options: &Options,
    monitor: &Monitor,
) -> Result<Outcome<Forecasts>, Error> {
    let mut job = Job::new(monitor);
    let mut reading = job.read_series(table, &options.columns, None)?;
    period::exclude(&mut reading.series, &options.exclude).map_err(|kind| table.error(kind))?;
    let (Horizon(horizon), Search { seed, effort }) = (options.horizon, options.search);
    check_size(table, reading.series.len(), horizon)?;
    let inputs = reading.series.iter().map(|series| SeriesInput {
        values: &series.values,
        seasons: series.grid.seasons(),
        year: series.grid.steps_a_year(),
    });
    let settings = Settings { horizon, season: options.season.map(|own| own.0), effort, seed };
    let found = forecaster::fit(&Vec::from_iter(inputs), &settings, monitor);

    let (mut series, levels) = (Vec::new(), Level::distinct(&options.levels));
    for (one, finding) in reading.series.into_iter().zip(found.series) {
        let draws = (seed, series.len() as u64);
        match finding {
            Ok(finding) => series.push(SeriesForecast::new(one, finding, levels.clone(), draws)),
            Err(forecaster::Error::CutShort) => job.skip_unstarted(&one.id),
            Err(reason) => job.skip(&one.id, reason),
        }
    }
    job.require_series(&series, table)?;
    let (shared_machines, cut_short, columns) = (found.shared, found.cut_short, reading.columns);
    Ok(job.finish(Forecasts { series, shared_machines, cut_short, columns }))
}

pub(crate) fn check_size(table: &Table, series: usize, horizon: usize) -> Result<(), Error> {
    match series * horizon {
        ..=MAX_STEPS => Ok(()),
        _ => Err(table.error(ErrorKind::TooManySteps { series, horizon, limit: MAX_STEPS })),
    }
}
