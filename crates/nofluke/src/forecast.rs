//! Forecasting each series of a table.

use dataset::Series;
use forecaster::{ListedDay, SeriesInput, Settings};
pub use results::forecast::*;
use table_io::Inputs;

use crate::job::Job;
use crate::options::{Horizon, Level, Period, Search, Season};
use crate::{Columns, Error, ErrorKind, Monitor, Note, Outcome, Table, holidays, inputs};

/// The most steps in all the forecasts of one run.
const MAX_STEPS: usize = 20_000_000;

/// What to forecast.
#[derive(Debug, Clone)]
pub struct Options {
    /// How many steps; by default, as many as the inputs reach past the last value, or else 6.
    pub horizon: Option<Horizon>,
    /// The steps in a season. By default it is found from the dates or the data.
    pub season: Option<Season>,
    /// Columns that help to forecast, between commas, or `none`. By default, those that are filled in
    /// past the last value.
    pub inputs: Option<String>,
    /// A table of dates that are holidays, with an optional name for each.
    pub holidays: Option<Table>,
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
            horizon: None,
            inputs: None,
            holidays: None,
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
    let days = holidays::read(options.holidays.as_ref())?;
    let inputs = options.inputs.clone().map_or(Inputs::Found, Inputs::Given);
    let mut reading = job.read_series(table, &options.columns, None, inputs)?;
    let settings =
        settings(&mut reading.series, options, days).map_err(|kind| table.error(kind))?;
    let (seed, all) = (settings.seed, Vec::from_iter(reading.series.iter().map(SeriesInput::from)));
    let found = forecaster::fit(&all, &settings, monitor);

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
    if !settings.holidays.is_empty()
        && !series.iter().any(|one| one.forecaster.blend().has_listed_holidays())
    {
        let warning = "no listed holiday has moved the values so far, so none moves the forecast";
        job.note(Note::Warning(warning.into()));
    }
    let (shared_machines, cut_short, columns) = (found.shared, found.cut_short, reading.columns);
    Ok(job.finish(Forecasts { series, shared_machines, cut_short, columns }))
}

/// Leaves the excluded periods out of `all`, and checks that the rest can be forecast as asked.
fn settings(
    all: &mut [Series],
    options: &Options,
    holidays: Vec<ListedDay>,
) -> Result<Settings, ErrorKind> {
    inputs::prepare(all, &options.exclude)?;
    holidays::require_days(&holidays, all)?;
    let horizon = horizon(options.horizon, all, Settings::default().horizon)?;
    inputs::require_futures(all, horizon)?;
    let Search { seed, effort } = options.search;
    Ok(Settings { horizon, season: options.season.map(|own| own.0), holidays, effort, seed })
}

/// The horizon that was `given`, or that the inputs of `all` reach, or else the `usual` one.
pub(crate) fn horizon(
    given: Option<Horizon>,
    all: &[Series],
    usual: usize,
) -> Result<usize, ErrorKind> {
    let reached = || inputs::future_rows(all).map(|rows| rows.min(stop_rule::MAX_STEPS));
    let (series, horizon) = (all.len(), given.map(|own| own.0).or_else(reached).unwrap_or(usual));
    match series * horizon {
        ..=MAX_STEPS => Ok(horizon),
        _ => Err(ErrorKind::TooManySteps { series, horizon, limit: MAX_STEPS }),
    }
}
