//! Forecasts: fitted, or made by a saved model.

mod applied;
mod figures;
mod fitted;

use dataset::Series;
use forecaster::{Forecast, Forecaster, Machine, Season, SeasonSource};
use report::{Cell, Table};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::{amount, forecast_columns, row, steps_json};
pub use applied::{Applied, Prediction};
pub use fitted::Fitted;

/// The most steps of a forecast in a summary.
const SHOWN_STEPS: usize = 12;

/// One series' forecast, with the bands to give in percent.
#[derive(Clone, Copy)]
struct Ahead<'a> {
    series: &'a Series,
    forecast: &'a Forecast,
    levels: &'a [f64],
}

impl Ahead<'_> {
    /// Each step's time, then its figures in the order of [`forecast_columns`].
    fn steps(self) -> impl Iterator<Item = (String, Vec<f64>)> {
        let Self { series, forecast, levels } = self;
        forecast.values.iter().enumerate().map(move |(step, &value)| {
            let bands = levels.iter().flat_map(|level| forecast.band(step, level / 100.0));
            (
                series.grid.label(forecast.start + step),
                [value, forecast.p_up(step)].into_iter().chain(bands).collect(),
            )
        })
    }

    fn json(self) -> Value {
        steps_json(self.steps(), self.levels)
    }

    fn amount(self, value: impl Into<Option<f64>>) -> Cell {
        let (value, spread) = (value.into(), self.forecast.spread());
        if spread > 0.0 { amount(value, spread, 2) } else { Cell::exact(value) }
    }

    fn table(self, most: usize) -> Table {
        let mut table = Table::new("The forecast", forecast_columns(self.levels));
        for (time, figures) in self.steps().take(most) {
            let cell =
                |(at, figure)| if at == 1 { Cell::fixed(figure, 2) } else { self.amount(figure) };
            table.push(row![time].into_iter().chain(figures.into_iter().enumerate().map(cell)));
        }
        let table = table.note("p_up is the chance of being above the last observed value.");
        crate::first_of(table, most, self.forecast.values.len())
    }
}

/// Every series' forecast in full precision.
fn result_table<'a>(all: impl Iterator<Item = Ahead<'a>>, levels: &[f64]) -> Table {
    let mut table =
        Table::new("Forecasts", ["id".into()].into_iter().chain(forecast_columns(levels)));
    for ahead in all {
        for (time, figures) in ahead.steps() {
            table.push(
                row![&*ahead.series.id, time]
                    .into_iter()
                    .chain(figures.into_iter().map(Cell::exact)),
            );
        }
    }
    table
}

/// The blend, a line for each part with each regime of a machine beneath it.
fn rule(model: &Forecaster) -> String {
    let lines = model.parts().into_iter().flat_map(|part| {
        let regimes = part.regimes.into_iter().map(|regime| format!("       {regime}"));
        [format!("{:.2} x {}", part.weight, part.name)].into_iter().chain(regimes)
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn shared_rules(machines: &[Machine]) -> Vec<Vec<String>> {
    machines.iter().map(|machine| machine.lines(0)).collect()
}

fn season_sentence(model: &Forecaster, points: usize) -> String {
    let Season { length, source } = model.season();
    let season = match (length, source) {
        _ if length > points => {
            format!("A season of {length} steps is longer than the series, and is not used.")
        }
        (1, _) if model.has_yearly_cycle() => String::new(),
        (1, SeasonSource::Given) => "No season is used.".into(),
        (1, _) => "No season was found.".into(),
        (_, SeasonSource::Given) => format!("The season is {length} steps, as given."),
        (_, SeasonSource::Dates) => format!("The season is {length} steps, from the dates."),
        (_, SeasonSource::Data) => format!("The season is {length} steps, found in the data."),
    };
    let cycle = " A smooth yearly cycle is taken out first, and added back to the forecast.";
    format!("{season}{}", if model.has_yearly_cycle() { cycle } else { "" }).trim().into()
}

/// A JSON array whose items are made as it is written, so that it is never all in memory.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = Value>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
