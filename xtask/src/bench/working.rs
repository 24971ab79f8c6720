//! The forecaster on working data: daily or finer, with inputs and holidays, beside Chronos-2.

use std::collections::BTreeMap;

use control::Monitor;
use dataset::{Grid, Input, Series};
use forecaster::Settings;
use jiff::SignedDuration;
use metrics::Sample;
use report::{Cell, Table};
use views::row;

use super::{Peers, timed};

const MINUTES_A_DAY: i64 = 24 * 60;

/// The deciles of each step of one forecast.
type Deciles = Vec<[f64; 9]>;

#[derive(serde::Deserialize)]
struct Task {
    name: String,
    start: String,
    minutes: i64,
    /// It only scales the errors.
    season: usize,
    horizon: usize,
    /// How many values are known at each.
    origins: Vec<usize>,
    values: Vec<f64>,
    inputs: BTreeMap<String, Vec<f64>>,
}

/// One forecaster on one task.
#[derive(serde::Deserialize)]
struct Run {
    seconds: f64,
    forecasts: Vec<Deciles>,
}

pub(super) fn run(peers: Option<&Peers>, with_chronos: bool) -> anyhow::Result<Vec<Table>> {
    let Some(peers) = peers else { return Ok(Vec::new()) };
    let tasks: Vec<Task> = peers.python("working_data.py", &[])?;
    let mut theirs = Vec::<Run>::new();
    if with_chronos {
        peers.require("requirements-chronos.txt")?;
        theirs = peers.python("chronos_deciles.py", &[])?;
    }
    let columns = [
        "task",
        "MASE",
        "over Chronos-2's",
        "quantile loss",
        "over Chronos-2's",
        "seconds",
        "Chronos-2's over ours",
    ];
    let (mut table, mut logs) = (Table::new("Working data, on one thread", columns), Vec::new());
    for (at, task) in tasks.iter().enumerate() {
        let (forecasts, seconds) = timed(1, || {
            task.origins.iter().map(|&known| task.forecast(known)).collect::<anyhow::Result<_>>()
        })?;
        let [mase, loss] = task.score(&Run { seconds, forecasts: forecasts? });
        let ratios = theirs.get(at).map_or([f64::NAN; 3], |run| {
            let [their_mase, their_loss] = task.score(run);
            [mase / their_mase, loss / their_loss, run.seconds / seconds]
        });
        logs.push(ratios.map(libm::log));
        table.push(cells(&task.name, [mase, loss, seconds], ratios));
    }
    let mean = |at: usize| {
        Sample::from_iter(logs.iter().map(|own| own[at])).mean().map_or(f64::NAN, libm::exp)
    };
    table.push(cells("Geometric mean", [f64::NAN; 3], [0, 1, 2].map(mean)));
    Ok(vec![table])
}

fn cells(name: &str, figures: [f64; 3], ratios: [f64; 3]) -> impl Iterator<Item = Cell> {
    let cell =
        |figure: f64, decimals| Cell::fixed(Some(figure).filter(|own| !own.is_nan()), decimals);
    let pair = move |(at, decimals): (usize, _)| {
        [cell(figures[at], decimals), cell(ratios[at], decimals - 1)]
    };
    row![name].into_iter().chain([3, 3, 2].into_iter().enumerate().flat_map(pair))
}

impl Task {
    /// Our deciles, from the first `known` values and the inputs up to the horizon.
    fn forecast(&self, known: usize) -> anyhow::Result<Deciles> {
        let (start, end) = (self.start.parse::<jiff::civil::Date>()?, known + self.horizon);
        let grid = match self.minutes {
            MINUTES_A_DAY => Grid::Days { start, step: 1 },
            minutes => Grid::Clock {
                start: start.into(),
                step: SignedDuration::from_mins(minutes),
                offset: None,
            },
        };
        let input = |(name, cells): (&String, &Vec<f64>)| Input {
            name: name.clone(),
            values: cells[..end].into(),
            labels: [].into(),
        };
        let mut values = self.values[..known].to_vec();
        values.resize(end, f64::NAN);
        let series = Series {
            id: String::new(),
            values,
            grid,
            inputs: self.inputs.iter().map(input).collect(),
        };
        let settings = Settings { horizon: self.horizon, ..Settings::default() };
        let forecast = forecaster::fit(&[(&series).into()], &settings, &Monitor::default())
            .series
            .remove(0)?
            .forecast;
        let decile = |step, at: usize| match at.abs_diff(4) {
            0 => forecast.values[step],
            tenths => forecast.band(step, tenths as f64 / 5.0)[usize::from(at > 4)],
        };
        Ok((0..self.horizon).map(|step| std::array::from_fn(|at| decile(step, at))).collect())
    }

    /// The MASE of the medians, and twice the mean pinball loss of the deciles on the same scale.
    fn score(&self, run: &Run) -> [f64; 2] {
        let score = |(&known, deciles): (&usize, &Deciles)| {
            let (past, future) = self.values.split_at(known);
            let scale = metrics::mae(&past[self.season..], &past[..known - self.season])
                .unwrap_or(f64::NAN);
            let loss = |at: usize| {
                let share = (at + 1) as f64 / 10.0;
                let errors = future.iter().zip(deciles).map(|(value, own)| value - own[at]);
                let losses =
                    errors.map(|error| 2.0 * f64::max(share * error, (share - 1.0) * error));
                losses.sum::<f64>() / deciles.len() as f64 / scale
            };
            [loss(4), (0..9).map(loss).sum::<f64>() / 9.0]
        };
        let scores = Vec::from_iter(self.origins.iter().zip(&run.forecasts).map(score));
        [0, 1].map(|at| scores.iter().map(|own| own[at]).sum::<f64>() / scores.len() as f64)
    }
}
