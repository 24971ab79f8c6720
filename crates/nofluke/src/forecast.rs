//! Forecasting each series of a table.

use dataset::{Grid, Series};
use forecaster::{Forecaster, SeriesInput, Settings};
use model_file::{Forecasters, SeriesModel};
use rayon::prelude::*;
pub use results::forecast::*;

use crate::job::Job;
use crate::options::{Horizon, Level, Search, Season};
use crate::{Columns, Error, ErrorKind, Monitor, Outcome, Table};

/// The most steps in all the forecasts of one run.
pub(crate) const MAX_STEPS: usize = 20_000_000;

/// What to forecast.
#[derive(Debug, Clone)]
pub struct Options {
    /// How many steps; 6 by default.
    pub horizon: Horizon,
    /// The steps in a season. By default it is found from the dates or the data.
    pub season: Option<Season>,
    /// The bands to give.
    pub levels: Vec<Level>,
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
    let reading = job.read_series(table, &options.columns, None)?;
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

fn check_size(table: &Table, series: usize, horizon: usize) -> Result<(), Error> {
    match series * horizon {
        ..=MAX_STEPS => Ok(()),
        _ => Err(table.error(ErrorKind::TooManySteps { series, horizon })),
    }
}

/// Why a saved model gives one series no forecast.
#[derive(Debug, thiserror::Error)]
enum Inapplicable {
    #[error("the model was not fitted to a series with this id")]
    UnknownId,
    #[error("its times do not continue those of the model's season ({0}, {1}, …); fit it again")]
    OtherGrid(String, String),
    #[error(transparent)]
    Values(#[from] forecaster::Error),
}

/// Runs each series' own saved blend on it.
pub(crate) fn apply(
    saved: &Forecasters,
    (table, all): (&Table, Vec<Series>),
    options: &crate::apply::Options,
    job: &mut Job,
) -> Result<Predictions, Error> {
    let horizon = options.horizon.map_or(saved.horizon.into(), |own| own.0);
    check_size(table, all.len(), horizon)?;
    let only = saved.series.values().next().filter(|_| saved.series.len() == 1 && all.len() == 1);
    let predict = |series: &Series| -> Result<_, Inapplicable> {
        let model = only.or(saved.series.get(&series.id)).ok_or(Inapplicable::UnknownId)?;
        let forecaster = Forecaster::new(model.blend.clone(), saved.shared.clone())?;
        let (shift, values) = (shift(model, &forecaster, &series.grid)?, &series.values);
        Ok((forecaster.forecast(values, shift, horizon)?, forecaster.predictions(values, shift)?))
    };
    let predicted: Vec<_> = all.par_iter().map(predict).collect();

    let (mut series, levels) = (Vec::new(), Level::distinct(&options.levels));
    for (one, result) in all.into_iter().zip(predicted) {
        match result {
            Ok((distribution, predictions)) => series.push(Prediction {
                id: one.id.clone(),
                times: (one.grid, one.values.len()),
                predictions,
                forecast: Steps { series: one, distribution, levels: levels.clone() },
            }),
            Err(reason) => job.skip(&one.id, reason),
        }
    }
    job.require_series(&series, table)?;
    Ok(Predictions { series })
}

/// How many steps after the fitted series this grid starts, which keeps a season in phase.
fn shift(model: &SeriesModel, forecaster: &Forecaster, grid: &Grid) -> Result<isize, Inapplicable> {
    let is_seasonal = forecaster.season().length > 1 || forecaster.has_yearly_cycle();
    let Some([first, second]) = model.times.as_ref().filter(|_| is_seasonal && *grid != Grid::Rows)
    else {
        return Ok(0);
    };
    match (grid.place_of(first), grid.place_of(second)) {
        (Some(first), Some(second)) if second == first + 1 => Ok(-first),
        _ => Err(Inapplicable::OtherGrid(first.clone(), second.clone())),
    }
}
