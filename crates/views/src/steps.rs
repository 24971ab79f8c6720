//! The steps of a forecast as rows, whichever method made them.

use report::{Cell, Rows, Table};
use results::forecast::{Band, Step};

use crate::row;

fn columns(levels: &[f64]) -> impl Iterator<Item = String> {
    let ends = levels.iter().flat_map(|&level| Band::names(level));
    ["time", "value", "p_up"].map(String::from).into_iter().chain(ends)
}

fn cells(
    step: Step,
    amount: impl Fn(f64) -> Cell,
    chance: fn(f64) -> Cell,
) -> impl Iterator<Item = Cell> {
    let first = row![step.time, amount(step.value), chance(step.p_up)];
    first
        .into_iter()
        .chain(step.bands.into_iter().flat_map(|band| [band.low, band.high]).map(amount))
}

/// One series' steps, for people. `amount` writes a number in its units.
pub(crate) fn table(
    title: &str,
    steps: impl Iterator<Item = Step>,
    levels: &[f64],
    amount: impl Fn(f64) -> Cell,
) -> Table {
    let mut table = Table::new(title, columns(levels));
    steps.for_each(|step| table.push(cells(step, &amount, |chance| Cell::fixed(chance, 2))));
    table
}

/// The steps of every series, each with its id, in full precision.
pub(crate) fn rows<'a>(
    series: impl Iterator<Item = (&'a str, impl Iterator<Item = Step> + 'a)> + 'a,
    levels: &[f64],
) -> Rows<'a> {
    let rows = series.flat_map(|(id, steps)| {
        steps.map(move |step| row![id].into_iter().chain(cells(step, Cell::exact, Cell::exact)))
    });
    Rows::new(["id".into()].into_iter().chain(columns(levels)), rows)
}
