#![doc = include_str!("../README.md")]

pub mod concepts;
pub mod equation;
pub mod experiment;
pub mod forecast;
pub mod paper;
pub mod progress;
pub mod stop;
pub mod words;

use report::{Cell, Document, Table};
use serde::Serialize;
use serde_json::Value;

/// The most rows of a summary that are each about one series.
const SHOWN: usize = 12;

/// A command's result in each form. Only the forms that are asked for are made.
pub trait Presentation {
    /// The answer, in a screenful.
    fn summary(&self) -> Document;
    /// Everything, in full precision. It is an object.
    fn json(&self) -> impl Serialize;
    /// The result table, in full precision.
    fn table(&self) -> Table;
    /// A page with plots.
    fn page(&self) -> Document;
}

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

/// Each step of a forecast as an object with those keys.
fn steps_json(steps: impl Iterator<Item = (String, Vec<f64>)>, levels: &[f64]) -> Value {
    let step = |(time, figures): (String, Vec<f64>)| -> Value {
        let cells = [Value::from(time)].into_iter().chain(figures.into_iter().map(Value::from));
        forecast_columns(levels).zip(cells).collect()
    };
    steps.map(step).collect()
}

/// A value with these decimals, or with more where values typically differ by less than 1.
fn amount(value: impl Into<Option<f64>>, variation: f64, decimals: usize) -> Cell {
    let leading_zeros = if variation > 0.0 { (-libm::log10(variation)).ceil() as usize } else { 0 };
    match leading_zeros {
        ..=8 => Cell::fixed(value, decimals + leading_zeros),
        _ => Cell::significant(value, decimals + 4),
    }
}

/// Says where the rest are, if `table` holds only the first `shown` of `all` rows.
fn first_of(table: Table, shown: usize, all: usize) -> Table {
    if all <= shown {
        return table;
    }
    table.note(format!(
        "These are the first {shown} of {}; --json and --output have all.",
        words::grouped(all)
    ))
}
