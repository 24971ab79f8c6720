//! Running saved blends, each on its own series.

use dataset::{Grid, Series};
use forecaster::Forecaster;
use model_file::{Forecasters, SeriesModel};
use rayon::prelude::*;

use crate::forecast::{Prediction, Predictions, Steps, check_size};
use crate::job::Job;
use crate::options::{Horizon, Level};
use crate::{Error, Table};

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

pub(super) fn predict(
    saved: &Forecasters,
    (table, all): (&Table, Vec<Series>),
    horizon: Option<Horizon>,
    levels: &[Level],
    job: &mut Job,
) -> Result<Predictions, Error> {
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
