//! Running saved blends, each on its own series.

use std::collections::BTreeSet;

use dataset::{Grid, Series};
use forecaster::{Forecaster, SeriesInput};
use model_file::{Forecasters, SeriesModel};
use rayon::prelude::*;
use table_io::Inputs;

use super::Options;
use crate::forecast::{Prediction, Predictions, Screening, Steps};
use crate::job::Job;
use crate::options::Level;
use crate::{Error, ErrorKind, Note, Table, forecast, holidays, inputs};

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

/// The inputs that any of the `saved` forecasters needs.
pub(super) fn inputs(saved: &Forecasters) -> Inputs {
    let names = saved.series.values().flat_map(|one| one.blend.inputs()).map(|(name, _)| name);
    Inputs::Required(BTreeSet::from_iter(names).into_iter().map(String::from).collect())
}

pub(super) fn predict(
    saved: &Forecasters,
    (table, mut all): (&Table, Vec<Series>),
    Options { horizon, levels, exclude, holidays, .. }: &Options,
    job: &mut Job,
) -> Result<Predictions, Error> {
    let days = holidays::read(holidays.as_ref())?;
    if !days.is_empty() && !saved.series.values().any(|one| one.blend.has_listed_holidays()) {
        let warning = "the model learned no effect of listed holidays, so these move nothing";
        job.note(Note::Warning(warning.into()));
    }
    let only = saved.series.values().next().filter(|_| saved.series.len() == 1 && all.len() == 1);
    let model_of = |series: &Series| only.or(saved.series.get(&series.id));
    let mut check = || {
        inputs::prepare(&mut all, exclude)?;
        holidays::require_days(&days, &all)?;
        let horizon = forecast::horizon(*horizon, &all, saved.horizon.into())?;
        for (series, model) in all.iter().filter_map(|series| Some((series, model_of(series)?))) {
            let known = model.blend.inputs().into_iter().filter(|&(_, is_known)| is_known);
            let known = known.filter_map(|(name, _)| SeriesInput::from(series).input(name));
            inputs::require_future(series, known, horizon)?;
        }
        Ok(horizon)
    };
    let horizon = check().map_err(|kind: ErrorKind| table.error(kind))?;
    let run = |series: &Series| -> Result<_, Inapplicable> {
        let model = model_of(series).ok_or(Inapplicable::UnknownId)?;
        let mut blend = model.blend.clone();
        blend.list_holidays(&days);
        let forecaster = Forecaster::new(blend, saved.shared.clone())?;
        let (shift, series) = (shift(model, &forecaster, &series.grid)?, series.into());
        Ok((forecaster.forecast(series, shift, horizon)?, forecaster.predictions(series, shift)?))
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
    let is_seasonal = forecaster.counts_phases();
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
