//! `forecast --method auto`, and applying what it saves.

use anyhow::ensure;
use dataset::{Grid, Series};
use forecaster::{SeriesInput, Settings};
use model_file::{Forecasters, Model, SeriesModel};
use rayon::prelude::*;
use views::forecast::{Applied, Fitted, Prediction};

use super::forecast::Args;
use crate::input::Skipped;

/// The most steps in all the forecasts of one run.
const MAX_STEPS: usize = 20_000_000;

pub(super) fn run(args: &Args, quiet: bool) -> anyhow::Result<()> {
    let mut destinations = args.outputs.open(&[&args.input.file], args.save.as_deref())?;
    let reading = args.input.read(&args.input.options(), quiet)?;
    let default = Settings::default();
    let settings = Settings {
        horizon: args.horizon.map_or(default.horizon, usize::from),
        season: args.season.map(|length| length as usize),
        effort: args.search.effort.get(),
        seed: args.search.seed,
    };
    check_size(reading.series.len(), settings.horizon)?;
    let requests = reading.series.iter().map(|s| SeriesInput {
        values: &s.values,
        seasons: s.grid.seasons(),
        year: s.grid.steps_a_year(),
    });
    let found = args
        .search
        .run(quiet, |monitor| forecaster::fit(&Vec::from_iter(requests), &settings, monitor))?;

    let (mut series, mut skipped) = (Vec::new(), Skipped::by_reader(&reading));
    for (one, result) in reading.series.iter().zip(&found.series) {
        match result {
            Ok(finding) => series.push((one, finding)),
            Err(reason) => skipped.push(Skipped::new(&one.id, reason)),
        }
    }
    Skipped::ensure_usable(series.len(), &skipped, &args.input)?;
    destinations.save(&reading.columns, || {
        let models = series.iter().map(|(one, finding)| {
            let times = (one.grid != Grid::Rows).then(|| [0, 1].map(|index| one.grid.label(index)));
            (one.id.clone(), SeriesModel { times, forecaster: finding.model.clone() })
        });
        let horizon = settings.horizon as u16;
        Model::Forecast(Forecasters {
            horizon,
            shared: found.shared.clone(),
            series: models.collect(),
        })
    })?;
    let (levels, seed) = (&args.levels.distinct(), settings.seed);
    destinations.deliver(
        &Fitted { series, shared: &found.shared, levels, seed, cut_short: found.cut_short },
        &skipped,
    )
}

fn check_size(series: usize, horizon: usize) -> anyhow::Result<()> {
    ensure!(
        series * horizon <= MAX_STEPS,
        "{series} series of {horizon} steps pass the limit of {MAX_STEPS} forecasts; shorten the horizon"
    );
    Ok(())
}

/// Runs each series' own saved model on it, and adds those that have none to `skipped`.
pub(super) fn apply<'a>(
    saved: &Forecasters,
    all: &'a [Series],
    horizon: Option<usize>,
    levels: &'a [f64],
    skipped: &mut Vec<Skipped>,
) -> anyhow::Result<Applied<'a>> {
    let horizon = horizon.unwrap_or(saved.horizon.into());
    check_size(all.len(), horizon)?;
    let predict = |series: &'a Series| -> anyhow::Result<Prediction<'a>> {
        let only =
            saved.series.values().next().filter(|_| saved.series.len() == 1 && all.len() == 1);
        let Some(model) = only.or(saved.series.get(&series.id)) else {
            anyhow::bail!("the model was not fitted to a series with this id")
        };
        let (shift, values) = (shift(model, &series.grid)?, &series.values);
        let forecast = model.forecaster.forecast(&saved.shared, values, shift, horizon)?;
        Ok(Prediction {
            series,
            rows: model.forecaster.predictions(&saved.shared, values, shift)?,
            forecast,
        })
    };
    let mut series = Vec::new();
    for (one, result) in all.iter().zip(all.par_iter().map(predict).collect::<Vec<_>>()) {
        match result {
            Ok(prediction) => series.push(prediction),
            Err(reason) => skipped.push(Skipped::new(&one.id, &reason)),
        }
    }
    Ok(Applied { series, levels })
}

/// How many steps after the fitted series this grid starts, which keeps a season in phase.
fn shift(model: &SeriesModel, grid: &Grid) -> anyhow::Result<isize> {
    let is_seasonal = model.forecaster.season().length > 1 || model.forecaster.has_yearly_cycle();
    let Some([first, second]) = model.times.as_ref().filter(|_| is_seasonal && *grid != Grid::Rows)
    else {
        return Ok(0);
    };
    match (grid.place_of(first), grid.place_of(second)) {
        (Some(first), Some(second)) if second == first + 1 => Ok(-first),
        _ => anyhow::bail!(
            "its times do not continue those of the model's season ({first}, {second}, …); fit it again"
        ),
    }
}
