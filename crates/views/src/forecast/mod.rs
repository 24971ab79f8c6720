//! Forecasts: fitted, or made by a saved model.

mod applied;
mod figures;
mod fitted;
mod prose;

use report::{Cell, Rows, Table};
use results::forecast::Steps;

/// The most steps of a forecast in a summary.
const SHOWN_STEPS: usize = 12;

/// A number in a series' units.
fn amount(steps: &Steps, value: impl Into<Option<f64>>) -> Cell {
    let (value, spread) = (value.into(), steps.distribution.spread());
    let is_whole = steps.distribution.is_count() && value.is_some_and(|value| value.fract() == 0.0);
    if spread > 0.0 && !is_whole { crate::amount(value, spread, 2) } else { Cell::exact(value) }
}

/// The time and the value of the first step.
fn next_value(steps: &Steps) -> [Cell; 2] {
    let Steps { series, distribution, .. } = steps;
    [series.grid.label(distribution.start).into(), amount(steps, distribution.values[0])]
}

fn table(steps: &Steps, most: usize) -> Table {
    let table = crate::steps::table("The forecast", steps.iter().take(most), &steps.levels, |x| {
        amount(steps, x)
    });
    let table = table.note("p_up is the chance of being above the last observed value.");
    crate::first_of(table, most, steps.iter().len())
}

fn rows<'a>(all: impl Iterator<Item = &'a Steps> + Clone + 'a) -> Rows<'a> {
    let levels = all.clone().next().map_or(&[][..], |steps| &steps.levels);
    crate::steps::rows(all.map(|steps| (&*steps.series.id, steps.iter())), levels)
}
