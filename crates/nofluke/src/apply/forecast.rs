//! Running saved blends, each on its own series.

use dataset::{Grid, Series};
use forecaster::Forecaster;
use model_file::{Forecasters, SeriesModel};
use rayon::prelude::*;

use super::Options;
use crate::forecast::{Prediction, Predictions, Screening, Steps, check_size};
use crate::job::Job;
use crate::options::Level;
use crate::{Error, Table, period};

/// Why a saved model gives one series no forecast.
#[derive(Debug, thiserror::Error)]
enum Inapplicable {
    #[error("the model was not fitted to a series with this id")]
    UnknownId,
    #[error("its times do not continue those of the model's season ({0}, {1}, …); fit it again")]
    OtherGrid(String, String),
    #[error(
        "it is {0}, but the model's series went {1}, {2}, …; give it in those steps, or fit it again"
    )]
    OtherStep(Grid, String, String),
    #[error(transparent)]
    Values(#[from] forecaster::Error),
}

pub(super) fn predict(
    saved: &Forecasters,
    (table, mut all): (&Table, Vec<Series>),
    Options { horizon, levels, exclude, .. }: &Options,
    job: &mut Job,
) -> Result<Predictions, Error> {
    period::exclude(&mut all, exclude).map_err(|kind| table.error(kind))?;
    let horizon = horizon.map_or(saved.horizon.into(), |own| own.0);
    check_size(table, all.len(), horizon)?;
    let only = saved.series.values().next().filter(|_| saved.series.len() == 1 && all.len() == 1);
    let run = |series: &Series| -> Result<_, Inapplicable> {
        let model = only.or(saved.series.get(&series.id)).ok_or(Inapplicable::UnknownId)?;
        let forecaster = Forecaster::new(model.blend.clone(), saved.shared.clone())?;
        let (shift, values) = (shift(model, &forecaster, &series.grid)?, &series.values);
        Ok((forecaster.forecast(values, shift, horizon)?, forecaster.predictions(values, shift)?))
    };
    let predicted: Vec<_> = all.par_iter().map(run).collect();

    let (mut series, levels) = (Vec::new(), Level::distinct(levels));
    for (one, result) in all.into_iter().zip(predicted) {
        match result {
            Ok((distribution, predictions)) => {
                let (id, times) = (one.id.clone(), (one.grid, one.values.len()));
                let forecast = Steps { series: one, distribution, levels: levels.clone() };
                let screening = Screening::of(&forecast);
                series.push(Prediction { id, times, predictions, screening, forecast });
            }
            Err(reason) => job.skip(&one.id, reason),
        }
    }
    job.require_series(&series, table)?;
    Ok(Predictions { series })
}

/// How many steps after the fitted series this grid starts, which keeps a season in phase.
fn shift(model: &SeriesModel, forecaster: &Forecaster, grid: &Grid) -> Result<isize, Inapplicable> {
    let is_seasonal = forecaster.season().length > 1 || forecaster.has_yearly_cycle();
    let Some(([first, second], spacing)) = model.times.as_ref().zip(grid.spacing()) else {
        return Ok(0);
    };
    let continued = || {
        let place = grid.place_of(first)?;
        (grid.place_of(second)? == place + 1).then_some(-place)
    };
    if is_seasonal {
        return continued().ok_or_else(|| Inapplicable::OtherGrid(first.clone(), second.clone()));
    }
    let ratio = model.spacing.and_then(|own| step_ratio((first, own), (&grid.label(0), spacing)));
    if ratio.is_some_and(|ratio| (ratio - 1.0).abs() > 0.01) && continued().is_none() {
        return Err(Inapplicable::OtherStep(*grid, first.clone(), second.clone()));
    }
    Ok(0)
}

/// One step over another, each with a time of its grid. A plain number can be set beside a date only
/// if it could be a year.
fn step_ratio(a: (&str, f64), b: (&str, f64)) -> Option<f64> {
    let in_days = |(time, step): (&str, f64)| match time.parse() {
        Ok(1500.0..2500.0) => Some(step * dataset::DAYS_A_YEAR),
        Ok(_) => None,
        Err(_) => Some(step),
    };
    let are_numbers = [a.0, b.0].iter().all(|time| time.parse::<f64>().is_ok());
    if are_numbers { Some(a.1 / b.1) } else { Some(in_days(a)? / in_days(b)?) }
}
