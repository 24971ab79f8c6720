#![doc = include_str!("../README.md")]

pub mod paper;
pub mod progress;
mod words;

/// A table row from values of any types that convert to cells.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$(::report::Cell::from($cell)),*] };
}

/// Each value against its place, counted from `first`.
fn indexed(first: usize, values: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    (first..).zip(values).map(|(index, &value)| (index as f64, value))
}

/// The columns of a forecast with bands at these levels in percent.
fn forecast_columns(levels: &[f64]) -> impl Iterator<Item = String> {
    let ends = levels.iter().flat_map(|level| [format!("lo{level}"), format!("hi{level}")]);
    ["time", "value", "p_up"].map(String::from).into_iter().chain(ends)
}
